#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Seeds.h"

#include <QRandomGenerator>
#include <QTest>
#include <set>

namespace texelscope::test {

class MutationTest : public QObject {
    Q_OBJECT

    std::map<std::string, Specimen> m_seeds;

    /// An exception that is no Error fails the test too.
    static void verifyReadOrRefusedByName(const Specimen& specimen) {
        const QString error = errorFrom([&] { readCorners(specimen.writeInto("damaged")); });
        QVERIFY2(error.isEmpty() || error.startsWith("damaged/specimen."), qPrintable(error));
    }

private Q_SLOTS:
    void initTestCase() { m_seeds = makeSeeds("seeds"); }

    void everyFormatHasASeedThatReads() {
        std::set<const Format*> seen;
        for (const auto& [name, seed] : m_seeds) {
            QVERIFY2(seed.format != nullptr, name.c_str());
            const QString error = errorFrom([&] { readCorners(seed.writeInto("whole")); });
            QVERIFY2(error.isEmpty(), qPrintable(name.c_str() + error));
            seen.insert(seed.format);
        }
        QCOMPARE(seen.size(), formats().size());
    }

    void aCutOrMutatedFileIsReadOrRefusedByName_data() {
        QTest::addColumn<QString>("name");
        for (const auto& [name, seed] : m_seeds) QTest::newRow(name.c_str()) << name.c_str();
    }

    void aCutOrMutatedFileIsReadOrRefusedByName() {
        QFETCH(const QString, name);
        const ScopedHostBudget budget(32 << 20);
        const auto& [format, bytes] = m_seeds.at(name.toStdString());
        QRandomGenerator random(5);
        const auto anywhere = [&] { return random.bounded(static_cast<int>(bytes.size())); };
        for (int trial = 0; trial < 20; ++trial)
            verifyReadOrRefusedByName({format, bytes.substr(0, anywhere())});
        for (int trial = 0; trial < 60; ++trial) {
            Specimen damaged{format, bytes};
            for (int count = 0; count <= trial % 3; ++count)
                damaged.bytes[anywhere()] =
                    std::array{'\0', '\xff', '9', static_cast<char>(random())}.at(trial % 4);
            verifyReadOrRefusedByName(damaged);
        }
    }
};

const bool mutationTestRegistered = registerTest<MutationTest>(Runs::Once);

}  // namespace texelscope::test

#include "MutationTest.moc"
