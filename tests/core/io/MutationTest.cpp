#include "core/base/Text.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Seeds.h"

#include <fmt/format.h>

#include <QRandomGenerator>
#include <QTest>

namespace texelscope::test {

/// Damages the seeds of each format in the format table.
class MutationTest : public QObject {
    Q_OBJECT

    /// What a dataset says, with the values of all its images in one list.
    struct Reading {
        Layout layout;
        Geometry geometry;
        Values values;
    };
    using Readings = std::map<std::string, Reading>;

    std::map<std::string, Specimen> m_seeds;

    static Readings readingsOf(const Specimen& specimen) {
        Readings all;
        for (const Dataset& dataset : openPath(specimen.writeInto("damaged")).datasets) {
            Reading& reading = all[dataset.name] = {dataset.layout, dataset.geometry};
            for (const Subresource& image : dataset.layout.subresources())
                std::ranges::copy(valuesOf(dataset, image), std::back_inserter(reading.values));
        }
        return all;
    }

    /// Text may end without a line end, so a cut within a file's last number leaves a valid file with another
    /// number.
    static bool shortensLastNumber(std::string_view whole, std::size_t length) {
        const std::string_view rest = whole.substr(length - 1);
        return trimmed(rest, "\r\n ").find_first_not_of("0123456789.e+-") == std::string_view::npos &&
               rest.size() < 24;
    }

    /// How a cut file that reads differs from the whole one. Empty if it differs only as a valid file could.
    static std::string faultOf(const Specimen& seed, std::size_t length, const Readings& whole,
                               Readings cut) {
        // A table does not count its rows, and a legacy VTK file does not count its arrays.
        const bool mayLoseRows = seed.format->name == "Table";
        if (cut.size() != whole.size() && seed.format->name != "VTK") return "has other datasets";
        for (auto& [name, reading] : cut) {
            const auto found = whole.size() == 1 ? whole.begin() : whole.find(name);
            if (found == whole.end()) return "has the dataset " + name;
            const auto& [layout, geometry, values] = found->second;
            if (!mayLoseRows && (reading.layout != layout || reading.geometry != geometry))
                return "has another grid";
            if (mayLoseRows) {
                const auto isNew = [&](double value) {
                    return !std::isnan(value) && std::ranges::count(values, value) == 0;
                };
                if (std::ranges::count_if(reading.values, isNew) > 1)
                    return "has values that the table has not";
                continue;
            }
            if (shortensLastNumber(seed.bytes, length)) reading.values.back() = values.back();
            if (largestDifference(reading.values, values) != 0) return "has other values";
        }
        return {};
    }

    /// Lengths all over a file, and every one near its end, where the texels are.
    static std::vector<std::size_t> cutsOf(std::size_t size) {
        constexpr std::size_t spread = 48;
        constexpr std::size_t last = 24;
        std::vector<std::size_t> lengths;
        for (std::size_t length = 1; length < size;)
            lengths.push_back(std::exchange(
                length,
                length + last >= size ? length + 1 : std::min(length + 1 + (size / spread), size - last)));
        return lengths;
    }

    /// A format that has no seed gets a row too, which fails.
    void addEverySeed() const {
        QTest::addColumn<QString>("name");
        for (const Format& format : formats()) {
            const std::string title(format.name);
            int count = 0;
            for (const auto& [name, seed] : m_seeds) {
                if (seed.format != &format) continue;
                QTest::addRow("%s: %s", title.c_str(), name.c_str()) << name.c_str();
                ++count;
            }
            if (count == 0) QTest::newRow(title.c_str()) << "";
        }
    }

private Q_SLOTS:
    void initTestCase() {
        m_seeds = makeSeeds("seeds");
        for (const auto& [name, seed] : m_seeds) QVERIFY2(seed.format != nullptr, name.c_str());
    }

    void aCutFileIsRefusedByNameOrReadsAsTheWhole_data() { addEverySeed(); }
    void aCutFileIsRefusedByNameOrReadsAsTheWhole() {
        QFETCH(const QString, name);
        QVERIFY2(!name.isEmpty(), "The format needs a seed.");
        const Specimen& seed = m_seeds.at(name.toStdString());
        const Readings whole = readingsOf(seed);
        for (const std::size_t length : cutsOf(seed.bytes.size())) {
            const std::optional<Specimen> cut = seed.cutAt(length);
            if (!cut) continue;
            std::string fault;
            const QString error = errorFrom([&] { fault = faultOf(seed, length, whole, readingsOf(*cut)); });
            QVERIFY2(error.isEmpty() || error.startsWith("damaged/specimen."), qPrintable(error));
            QVERIFY2(fault.empty(),
                     fmt::format("Cut at {} of {} bytes, it {}.", length, seed.bytes.size(), fault).c_str());
        }
    }

    /// An exception that is no Error fails the test too.
    void aMutatedFileIsReadOrRefusedByName_data() { addEverySeed(); }
    void aMutatedFileIsReadOrRefusedByName() {
        QFETCH(const QString, name);
        QVERIFY2(!name.isEmpty(), "The format needs a seed.");
        const ScopedHostBudget budget(32 << 20);
        QRandomGenerator random(5);
        for (int trial = 0; trial < 60; ++trial) {
            Specimen damaged = m_seeds.at(name.toStdString());
            for (int count = 0; count <= trial % 3; ++count)
                damaged.bytes[random.bounded(static_cast<int>(damaged.bytes.size()))] =
                    std::array{'\0', '\xff', '9', static_cast<char>(random())}.at(trial % 4);
            const QString error = errorFrom([&] { readCorners(damaged.writeInto("damaged")); });
            QVERIFY2(error.isEmpty() || error.startsWith("damaged/specimen."), qPrintable(error));
        }
    }
};

const bool mutationTestRegistered = registerTest<MutationTest>(Runs::Once);

}  // namespace texelscope::test

#include "MutationTest.moc"
