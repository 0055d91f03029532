#include "core/scene/looks/ColourMaps.h"
#include "core/view/looks/Theme.h"
#include "tests/support/Driver.h"

namespace texelscope::test {

/// What the window makes of the arrays of a training run.
class TrainingRunTest : public QObject {
    Q_OBJECT

    static QString runBeside(Driver& driver, const QString& script) {
        return driver.runClient("y, x = np.mgrid[:30, :40].astype('f4')\n" + script);
    }

    static void click(Driver& driver, const QString& button) {
        QTest::qWait(150);
        driver.find<QToolButton>(button).click();
        driver.settle();
    }

    static const Item& itemNamed(const Driver& driver, const std::string& name) {
        return *std::ranges::find(driver.bench.document.items(), name,
                                  [](const Item& item) { return item.original->name; });
    }

    /// The colour of a texel in one cell of a sheet.
    static QColor colourInCell(const Driver& driver, std::size_t cell, const Real3& position) {
        return driver.colourAt(
            driver.canvas(2).layoutOf(driver.item()).tiles().at(cell).pixelAt(position).toPoint());
    }

private Q_SLOTS:
    void theRangeFollowsTheValuesUntilItIsSet() {
        Driver driver;
        driver.bench.live.listen();
        runBeside(driver, "show({'a': x, 'b': 2 * x})");
        QCOMPARE(driver.bench.document.onScreen().size(), 2U);
        runBeside(driver, "for step in range(1, 101): show({'a': x * 0.9**step, 'b': 2 * x * 0.9**step})");
        const double last = 39 * std::pow(0.9, 100);
        QVERIFY(std::abs((itemNamed(driver, "a").view.valueTone.range.high / last) - 1) < 1e-5);
        QVERIFY(std::abs((itemNamed(driver, "b").view.valueTone.range.high / last) - 2) < 1e-5);

        driver.bench.document.edit([](ViewState& view) { view.valueTone.setRange({0, 5}); });
        runBeside(driver, "show({'a': x, 'b': x})");
        QCOMPARE(itemNamed(driver, "a").view.valueTone.range, (ValueRange{0, 5}));
        QCOMPARE(itemNamed(driver, "b").view.valueTone.range, (ValueRange{0, 39}));
        driver.bench.ranges.reset();
        runBeside(driver, "show(2 * x, 'a'); show(x, 'b', range=(-1, 1), colormap='Magma')");
        runBeside(driver, "show(3 * x, 'b')");
        QCOMPARE(itemNamed(driver, "a").view.valueTone.range, (ValueRange{0, 78}));
        QCOMPARE(itemNamed(driver, "b").view.valueTone, (ToneMapping{{-1, 1}, "magma"}));
        QCOMPARE(runBeside(driver, "print(texelscope.items(), [texelscope.show(x, range=(1, 1)), "
                                   "texelscope.show(x, colormap='no')])"),
                 "['a', 'b'] [False, False]");
    }

    void theFirstNanStaysWithinReach() {
        Driver driver;
        driver.bench.live.listen();
        std::future<QString> run = std::async(std::launch::async, withPackage, R"(
import time
x = np.mgrid[:30, :40][1].astype('f4')
for step in range(600): texelscope.show(np.where(x < step - 299, np.nan, step + 0 * x), 'u', strict=True)
for _ in range(1200):
    if not os.path.exists('resume'): time.sleep(0.05)
for step in range(600, 900): texelscope.show(step + 0 * x, 'u', strict=True)
)");
        const auto awaitUpdates = [&](std::int64_t count) {
            QTRY_COMPARE_WITH_TIMEOUT(driver.bench.live.history(1).count, count, 60'000);
            QTest::qWait(40);
            driver.settle();
        };
        awaitUpdates(600);
        const LiveHistory::Overview history = driver.bench.live.history(1000);
        QCOMPARE(history.firstNan, 300);
        QCOMPARE(history.stretches[302].nan, 90);
        QCOMPARE(history.stretches[302].mean(), 302.0);
        QVERIFY(history.kept.size() < 210);

        click(driver, "First NaN");
        QCOMPARE(driver.label("Update"), "Update 300 of 599");
        QCOMPARE(driver.label("Value"), "300");
        QCOMPARE(driver.colourOf({0, 15, 0}), nanColour);
        click(driver, "Previous update");
        writeFile("resume", "");
        awaitUpdates(900);
        run.get();
        QCOMPARE(driver.label("Value"), "299");
        click(driver, "Live");
        QCOMPARE(driver.label("Value"), "899");
        click(driver, "Previous update");
        QCOMPARE(driver.label("Value"), "898");
    }

    void anotherRunStartsAnotherHistory() {
        Driver driver;
        driver.bench.live.listen();
        runBeside(driver, "for value in 1, np.nan, 3: show(value + 0 * x, 'u')");
        click(driver, "First NaN");
        runBeside(driver, "for value in 4, 5: show(value + 0 * x, 'u')");
        QCOMPARE(driver.label("Value"), "5");
        QCOMPARE(driver.bench.live.history(1).count, 2);
        QVERIFY(!driver.bench.live.history(1).firstNan);

        for (int command = 0; command < 3; ++command) runBeside(driver, "show(x, 'u')");
        QCOMPARE(driver.bench.live.history(1).count, 3);
    }

    void channelsComeFirstInPicturesAndFeatureMapsGetASheet() {
        Driver driver;
        driver.bench.live.listen();
        runBeside(driver, "show(np.stack([x * 0 + 1, x * 0, x / 39]), 'picture')");
        QCOMPARE(driver.colourOf({0, 15, 0}), QColor(255, 0, 0));
        runBeside(driver, "show(np.stack([[x / 10 - 2] * 3] * 2), 'batch', axes='NCHW')");
        QCOMPARE(driver.item().view.framing.arrangement, Arrangement::Layers);
        QCOMPARE(colourInCell(driver, 1, {0.5, 20.5, 0.5}), QColor(0, 0, 0));
        QCOMPARE(colourInCell(driver, 1, {13.5, 20.5, 0.5}).red(), qRound(255 * (-0.7 + 2) / 4));

        runBeside(driver, "show((np.arange(16)[:, None, None] + 0 * x)[None], 'features', axes='nchw')");
        for (const std::size_t channel : {0U, 5U, 15U})
            QCOMPARE(colourInCell(driver, channel, {10.5, 25.5, 0.5}).red(), 17 * static_cast<int>(channel));
        driver.hover(driver.canvas(2).layoutOf(driver.item()).tiles().at(9).image.center().toPoint());
        QVERIFY2(driver.label("Value").endsWith(": 9"), qPrintable(driver.label("Value")));
    }

    void complexNumbersShowTheirMagnitudeAndPhase() {
        Driver driver;
        driver.bench.live.listen();
        QCOMPARE(runBeside(driver, "z = (x * np.exp(0.1j * y)).astype('c8'); show(z, 'z'); "
                                   "print(np.array_equal(texelscope.fetch('z'), z))"),
                 "True");
        VERIFY_CONTAINS(driver.label("Value"), "magnitude: 20  phase: 1.5");
        QCOMPARE(colourInCell(driver, 0, {39.5, 15.5, 0.5}).rgb(), colourMapOf("viridis").back());
        QCOMPARE(colourInCell(driver, 1, {10.5, 15.5, 0.5}).rgb(),
                 colourMapOf("twilight").at(static_cast<int>(256 * (0.5 + (0.75 / std::numbers::pi)))));
    }

    void aSeriesIsPlotted() {
        Driver driver;
        driver.bench.live.listen();
        runBeside(driver, "loss = np.zeros(200_000, 'f4'); loss[150_000] = 8; show(loss, 'loss')");
        QCOMPARE(driver.item().view.valueTone.range, (ValueRange{0, 8}));
        const QImage pane = driver.canvas(2).parentWidget()->grab(driver.canvas(2).geometry()).toImage();
        const auto isInked = [&](std::int64_t x) {
            const QPoint place = driver.pointOf({x, 0, 0}) + QPoint(0, 31);
            return std::ranges::any_of(std::array{-2, -1, 0, 1, 2}, [&](int shift) {
                return pane.pixelColor(place + QPoint(shift, 0)).blue() > 100;
            });
        };
        QVERIFY(isInked(150'000));
        QVERIFY(!isInked(140'000));
    }

    void idsThatNoFloatTellsApartGetColoursOfTheirOwn() {
        Driver driver;
        driver.bench.live.listen();
        for (const char* arguments :
             {"'alone'", "'labelled', labels=True", "'over', over='alone', labels=True"}) {
            runBeside(driver, QString("show(2**60 + x.astype('i8') // 10, %1)").arg(arguments));
            std::set<QRgb> colours;
            for (const std::int64_t x : {4, 14, 24, 34}) colours.insert(driver.colourOf({x, 8, 0}).rgb());
            QCOMPARE(colours.size(), 4U);
            VERIFY_CONTAINS(driver.label("Value"), "1152921504606846978");
        }
    }

    void aFetchedImageIsShownAgainInItsPlace() {
        python("import nibabel\nnibabel.save(nibabel.Nifti1Image(np.ones((4, 5, 6), 'f4'), np.diag([-2, 3, "
               "4, 1])), 'scan.nii')");
        Driver driver;
        driver.bench.live.listen();
        driver.drop({"scan.nii"});
        const Geometry geometry = driver.item().dataset->geometry;
        QCOMPARE(runBeside(driver, "scan = texelscope.fetch('scan.nii', geometry=True); "
                                   "show(scan.with_array(scan.array * 2), 'twice'); print(scan.spacing)"),
                 "(4.0, 3.0, 2.0)");
        QCOMPARE(driver.item().dataset->name, "twice");
        QCOMPARE(driver.item().dataset->geometry, geometry);
    }
};

const bool trainingRunTestRegistered = registerTest<TrainingRunTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "TrainingRunTest.moc"
