#include "tests/support/Fixtures.h"

namespace texelscope::test {

class LimitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFilePastALimitIsRefusedAtOpening_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("refusal");
        for (const QString& line : python(resourceText("beyond_limits.py")).split('\n'))
            QTest::newRow(qPrintable(line.section(' ', 0, 0)))
                << line.section(' ', 0, 0) << line.section(' ', 1);
    }

    void aFilePastALimitIsRefusedAtOpening() {
        QFETCH(const QString, name);
        QFETCH(const QString, refusal);
        VERIFY_CONTAINS(errorFrom([&] { openPath(name.toStdString()); }), refusal);
    }
};

const bool limitsTestRegistered = registerTest<LimitsTest>(Runs::Once);

}  // namespace texelscope::test

#include "LimitsTest.moc"
