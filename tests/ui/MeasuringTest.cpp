#include "tests/support/Dicom.h"
#include "tests/support/Driver.h"
#include "ui/controls/Plot.h"

namespace texelscope::test {

class MeasuringTest : public QObject {
    Q_OBJECT

    static void dragBetween(Driver& driver, const Index3& from, const Index3& to, int axis = 2) {
        driver.drag(driver.canvas(axis), Qt::LeftButton, driver.pointOf(from, axis),
                    driver.pointOf(to, axis));
    }

    /// Between the centres of texels, which a mouse cannot hit exactly.
    static void addAt(Driver& driver, Measurement::Kind kind, std::vector<Real3> positions) {
        for (Real3& position : positions) position = driver.item().fractionOf(position);
        driver.bench.measurer.add(kind, positions);
        driver.settle();
    }

    static void openRamp(Driver& driver) {
        driver.bench.loader.open({"ramp.npy"}, {.options = {.spacing = Real3{1, 2, 3}, .unit = "mm"}});
        driver.settle();
    }

    static Region boxOf(const Driver& driver) {
        return areaOf(driver.item(), *driver.bench.measurer.selected()).box;
    }

private Q_SLOTS:
    void initTestCase() {
        python("z, y, x = np.mgrid[:20, :30, :60]; np.save('ramp', (x + 100 * y + 10000 * z).astype('i4'))");
    }

    void aRulerAndAnAngleAreInPhysicalUnits() {
        Driver driver;
        openRamp(driver);
        driver.press(Qt::Key_U);
        dragBetween(driver, {10, 5, 10}, {40, 25, 10});
        QVERIFY(std::abs(lengthOf(driver.item(), *driver.bench.measurer.selected()) - 50) < 0.3);
        driver.press(QKeySequence("Shift+U"));
        for (const Index3& texel : {Index3{50, 5, 10}, {30, 5, 10}, {50, 15, 10}}) {
            driver.hover(driver.pointOf(texel));
            dragBetween(driver, texel, texel);
        }
        QVERIFY(std::abs(degreesOf(driver.item(), *driver.bench.measurer.selected()) - 45) < 1);
        QVERIFY(!driver.bench.measurer.tool());
        QCOMPARE(driver.item().view.framing.crosshair, driver.item().homeFraming().crosshair);

        addAt(driver, Measurement::Kind::Ruler, {{2.5, 1.5, 0.5}, {4.5, 4.5, 1.5}});
        VERIFY_CONTAINS(driver.table("Measurements"), "Ruler 2\t7 mm");
        driver.bench.stacks.add(Step::parse("resample:size=120x30x7"));
        driver.settle();
        VERIFY_CONTAINS(driver.table("Measurements"), "Ruler 2\t7 mm");
    }

    void aRulerIsTrueToUnevenSlices() {
        withPydicom("for n in (0, 1, 2, 6, 7): dicom(f'uneven/{n}', np.zeros((8, 5), 'i2'), n, "
                    "ImagePositionPatient=[0, 0, 2 * n])");
        Driver driver;
        driver.drop({"uneven"});
        addAt(driver, Measurement::Kind::Ruler, {{1, 1, 1.5}, {1, 1, 3.5}});
        VERIFY_CONTAINS(driver.table("Measurements"), "10 mm");
    }

    void theProfileFollowsItsRuler() {
        Driver driver;
        openRamp(driver);
        driver.press(Qt::Key_I);
        addAt(driver, Measurement::Kind::Ruler, {{10.5, 5.5, 10.5}, {30.5, 5.5, 10.5}});
        const auto profile = [&] { return driver.find<Plot>("Plot").series().at(0).values; };
        Values expected(41);
        std::ranges::generate(expected, [value = 100'509.5]() mutable { return value += 0.5; });
        QVERIFY(largestDifference(profile(), expected) < 0.02);
        dragBetween(driver, {20, 5, 10}, {20, 9, 10});
        QVERIFY(std::abs(profile().front() - 100'910) < 15);
        driver.press(QKeySequence("Ctrl+Z"));
        driver.choose("Export the Profile…");
        driver.answerDialog("profile.csv");
        QCOMPARE(python("a = np.loadtxt('profile.csv', delimiter=',', skiprows=1); print(np.allclose(a[:, 0] "
                        "+ 100510, a[:, 1], 0, 0.02), a[-1, 0])")
                     .trimmed(),
                 "True 20.0");
    }

    void aBoxHasTheStatisticsOfItsRamp() {
        Driver driver;
        openRamp(driver);
        driver.press(Qt::Key_Q);
        dragBetween(driver, {29, 14, 10}, {10, 5, 10});
        QCOMPARE(boxOf(driver), (Region{{10, 5, 7}, {30, 15, 14}}));
        // n integers in a row have a variance of (n² - 1) / 12.
        const double deviation = std::sqrt((399 + (1e4 * 99) + (1e8 * 48)) / 12);
        QCOMPARE(driver.table("Statistics of the region"),
                 QString("Count\t1400\nVolume\t8400 "
                         "mm³\nMinimum\t70510\nMaximum\t131429\nMean\t100969.5\nDeviation\t%1\n")
                     .arg(deviation, 0, 'g', 7));
        const Values& bins = driver.find<Plot>("Plot").series().at(0).values;
        QCOMPARE(std::reduce(bins.begin(), bins.end()), 1400);
        driver.choose("Take the Range from the Region");
        QCOMPARE(driver.item().view.tone().range, (ValueRange{70510, 131429}));

        driver.choose("Crop to the Region, as a New Item");
        QCOMPARE(driver.bench.document.rowCount(), 2);
        QCOMPARE(driver.item().size(), (Index3{20, 10, 7}));
        QCOMPARE(driver.item().dataset->geometry.origin, (Real3{10, 10, 21}));
        addAt(driver, Measurement::Kind::Box, {{1, 2, 3}, {3, 4, 5}});
        driver.choose("Crop to the Region, as a New Item");
        QCOMPARE(valuesOf(*driver.item().original).front(), 100'711);
    }

    void anEllipsoidHasTheStatisticsOfNumPysMaskAndNearlyItsAnalyticOnes() {
        Driver driver;
        openRamp(driver);
        addAt(driver, Measurement::Kind::Ellipsoid, {{5, 2, 1}, {55, 29, 19}});
        const Measurer::Reading& reading =
            *driver.bench.measurer.readingOf(*driver.bench.measurer.selected());
        const ChannelStatistics& found = reading.statistics.front();
        const QStringList expected = python(R"(
z, y, x = np.mgrid[:20, :30, :60] + 0.5
a = np.load('ramp.npy')[((x - 30) / 25) ** 2 + ((y - 15.5) / 13.5) ** 2 + ((z - 10) / 9) ** 2 <= 1]
print(a.size, a.min(), a.max(), a.std())
)")
                                         .split(' ');
        QCOMPARE((Values{1.0 * found.texels(), toDouble(found.minimum), toDouble(found.maximum)}),
                 (Values{expected[0].toDouble(), expected[1].toDouble(), expected[2].toDouble()}));
        QCOMPARE(found.deviation, expected[3].toDouble());
        QCOMPARE(found.mean, 29.5 + 1500 + 95'000);
        QCOMPARE(reading.histograms.front().total(), found.texels());
        const double volume = volumeOf(driver.item(), *driver.bench.measurer.selected(), found.texels());
        QVERIFY(std::abs((volume / (4 * std::numbers::pi / 3 * 25 * 27 * 27)) - 1) < 0.01);
        QVERIFY(std::abs((found.deviation / (std::hypot(25, 1350, 90'000) / std::sqrt(5))) - 1) < 0.01);
    }

    void measurementsAreMovedReshapedNamedAndDeletedWithUndo() {
        Driver driver;
        openRamp(driver);
        addAt(driver, Measurement::Kind::Box, {{10, 5, 7}, {30, 15, 14}});
        const Tile tile = driver.canvas(2).layoutOf(driver.item()).currentTile();
        const auto dragFrom = [&](const Real3& from, const Real3& to) {
            driver.drag(driver.canvas(2), Qt::LeftButton, tile.pixelAt(from).toPoint(),
                        tile.pixelAt(to).toPoint());
        };
        dragFrom({20, 5, 0}, {25, 29, 0});
        QCOMPARE(boxOf(driver), (Region{{15, 20, 7}, {35, 30, 14}}));
        dragFrom({15, 20, 0}, {18, 12, 0});
        QCOMPARE(boxOf(driver), (Region{{18, 12, 7}, {35, 30, 14}}));
        driver.type("Name", "<b>liver</b>");
        driver.bench.stacks.add(Step::parse("abs"));
        driver.choose("Delete the Measurement");
        QVERIFY(driver.item().work.measurements.empty());
        driver.choose("Undo");
        VERIFY_CONTAINS(driver.table("Measurements"), "<b>liver</b>");
        for (int undone = 0; undone < 4; ++undone) driver.choose("Undo");
        QVERIFY(driver.item().work.stack.empty());
        QCOMPARE(driver.table("Measurements"), "Box 1\t20 × 20 × 21 mm\n");
        QCOMPARE(boxOf(driver).begin, (Index3{10, 5, 7}));

        driver.press(QKeySequence("Shift+U"));
        dragBetween(driver, {40, 5, 10}, {50, 5, 10});
        driver.press(Qt::Key_Escape);
        QCOMPARE(driver.item().work.measurements.size(), 1);
    }

    void noNameInTheCsvIsAFormula() {
        Driver driver;
        openRamp(driver);
        const QStringList names{"=1+1", "+x", "-2", "@A1", "\t=A1", "a,\"b\"\nµ"};
        for (const QString& name : names) {
            addAt(driver, name == "+x" ? Measurement::Kind::Box : Measurement::Kind::Ruler,
                  {{0, 0, 0}, {2, 3, 1}});
            driver.bench.measurer.edit(
                [&](Measurement& measurement) { measurement.name = QString(name).toStdString(); });
        }
        driver.choose("Export Measurements…");
        driver.answerDialog("all.csv");
        const QString read = python(R"(
import csv
rows = list(csv.DictReader(open('all.csv', newline='', encoding='utf-8')))
print(*(row['name'] for row in rows), sep='|')
print(rows[0]['length'], rows[0]['unit'], *(rows[1][key] for key in ('count', 'volume', 'min', 'max', 'mean')))
)");
        QCOMPARE(read, "'=1+1|'+x|'-2|'@A1|'\t=A1|a,\"b\"\nµ\n7 mm 6 36 0 201 100.5");
    }
};

const bool measuringTestRegistered = registerTest<MeasuringTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "MeasuringTest.moc"
