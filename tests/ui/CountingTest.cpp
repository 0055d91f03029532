#include "core/view/looks/Theme.h"
#include "tests/support/Budgets.h"
#include "tests/support/Driver.h"
#include "ui/panels/filters/LevelHistogram.h"
#include "ui/panels/objects/ObjectPlot.h"

#include <QAbstractItemModelTester>
#include <QScreen>

namespace texelscope::test {

/// Finding and measuring objects in the window. The picture has three squares on a ground of 20: of side 4
/// and value 200, of side 10 and value 180, and of side 6 and value 220.
class CountingTest : public QObject {
    Q_OBJECT

    static void findSquares(Driver& driver, const QStringList& others = {}) {
        driver.drop(QStringList{"squares.npy"} + others);
        driver.bench.loader.show(driver.bench.document.items().front().id);
        driver.settle();
        driver.choose("Threshold");
        driver.choose("Label");
    }

    static QStringList columnOf(const Driver& driver, const QString& name) {
        const QAbstractItemModel& model = *driver.find<QTableView>("Objects").model();
        QStringList cells;
        for (int column = 0; column < model.columnCount(); ++column)
            for (int row = 0;
                 row < model.rowCount() && model.headerData(column, Qt::Horizontal).toString().endsWith(name);
                 ++row)
                cells << model.index(row, column).data().toString();
        return cells;
    }

    static bool isGrey(const QColor& colour) {
        return colour.red() == colour.green() && colour.green() == colour.blue();
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
a = np.full((40, 64), 20, 'u1'); a[3:7, 40:44] = 200; a[12:22, 8:18] = 180; a[26:32, 44:50] = 220
np.save('squares', a + np.indices(a.shape).sum(0).astype('u1') % 2 * (a == 20))
np.save('ramp', np.indices(a.shape)[1].astype('f4')); np.save('left', np.indices(a.shape)[1] < 20))");
    }

    void aThresholdStartsAtOtsusLevelAndTintsItsImage() {
        Driver driver;
        driver.drop({"squares.npy"});
        const QColor ground = driver.colourOf({55, 15, 0});
        driver.choose("Threshold");
        QCOMPARE(driver.item().work.stack.back().step.text(), "threshold:method=otsu");
        QCOMPARE(driver.colourOf({55, 15, 0}), ground);
        QVERIFY(!isGrey(driver.colourOf({12, 16, 0})));
        QCOMPARE(driver.label("Totals of the objects"), "The mask · 152 texels · 5.938% of");

        auto& histogram = driver.find<LevelHistogram>("Histogram of the input");
        driver.drag(histogram, Qt::LeftButton, {qRound(histogram.xOf(100)), 20},
                    {qRound(histogram.xOf(190)), 20});
        QVERIFY(std::abs(driver.item().work.stack.back().step.number("low") - 190) <= 1);
        QVERIFY(isGrey(driver.colourOf({12, 16, 0})) && !isGrey(driver.colourOf({46, 28, 0})));
        driver.press(QKeySequence::Undo);
        driver.pick("Method", "Manual");
        QCOMPARE(driver.item().work.stack.back().step.text(), "threshold:low=22");
        driver.pick("Style of the objects", "Alone");
        QCOMPARE(driver.colourOf({12, 16, 0}), QColor(Qt::white));
    }

    void rowsAndObjectsLeadToEachOther() {
        Driver driver;
        findSquares(driver);
        auto& table = driver.find<QTableView>("Objects");
        const QAbstractItemModelTester tester(table.model());
        QCOMPARE(columnOf(driver, "mean"), QStringList({"200", "180", "220"}));
        QTest::mouseClick(table.horizontalHeader()->viewport(), Qt::LeftButton, {},
                          {table.columnViewportPosition(1) + 20, 8});
        driver.settle();
        QCOMPARE(columnOf(driver, "count"), QStringList({"16", "36", "100"}));

        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(1, 1)).center());
        driver.settle();
        QCOMPARE(driver.item().view.framing.crosshair, Index3(47, 29, 0));
        const QPoint edge = (driver.pointOf({43, 27, 0}) + driver.pointOf({44, 27, 0})) / 2;
        QVERIFY(std::ranges::any_of(std::array{0, 1, 2}, [&](int step) {
            return driver.colourAt(edge + QPoint(step, 0)) == Qt::white;
        }));

        QTest::mouseClick(&driver.canvas(2), Qt::LeftButton, {}, driver.pointOf({10, 20, 0}));
        driver.settle();
        QCOMPARE(driver.bench.objects.selected(), std::vector({false, true, false}));
        const QPoint inThirdCell = table.visualRect(table.model()->index(2, 2)).topLeft() + QPoint(1, 1);
        const QPoint inWindow = table.viewport()->mapTo(&driver.window, inThirdCell);
        QTRY_COMPARE(driver.window.screen()->grabWindow(driver.window.winId()).toImage().pixelColor(inWindow),
                     theme().selection);
    }

    void thePlotSelectsAndAColumnColours() {
        Driver driver;
        findSquares(driver);
        auto& plot = driver.find<ObjectPlot>("Plot of the objects");
        driver.drag(plot, Qt::LeftButton, plot.pointOf(30, 0.5).toPoint(), plot.pointOf(101, 0.4).toPoint());
        QCOMPARE(driver.bench.objects.selected(), std::vector({false, true, true}));
        driver.pick("Plot upwards", "mean");
        driver.drag(plot, Qt::LeftButton, plot.pointOf(15, 210).toPoint(), plot.pointOf(60, 190).toPoint());
        QCOMPARE(driver.bench.objects.selected(), std::vector({true, false, false}));

        driver.pick("Colour by", "mean");
        const QColor lowest = driver.colourOf({12, 16, 0});
        const QColor highest = driver.colourOf({46, 28, 0});
        QVERIFY(lowest.blue() > lowest.green() + 30 && highest.green() > highest.blue() + 100);
    }

    void otherItemsGiveValuesAndTheWholeAndAWorkspaceKeepsThem() {
        Driver driver;
        findSquares(driver, {"ramp.npy", "left.npy"});
        driver.pick("Values from", "ramp.npy");
        driver.pick("Share of", "left.npy");
        const auto check = [](const Driver& window) {
            QCOMPARE(columnOf(window, "mean"), QStringList({"41.5", "12.5", "46.5"}));
            QCOMPARE(window.label("Totals of the objects"), "3 objects · 152 texels · 12.5% of");
        };
        check(driver);
        driver.choose("Export the Objects as CSV…");
        driver.answerDialog("window.csv");
        driver.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        const Outcome outcome = runProgram("/bin/sh", {"-c", QCoreApplication::applicationDirPath() + '/' +
                                                                 QApplication::clipboard()->text()});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QCOMPARE(readFile("window.csv"), readFile("squares-objects.csv"));

        driver.bench.workspaces.saveAs("counted.texelscope");
        driver.settle();
        Driver later;
        later.drop({"counted.texelscope"});
        check(later);
    }

    void countObjectsFindsTheDemosNucleiUntuned() {
        Driver driver;
        driver.bench.loader.open({"demo:cells"});
        driver.settle();
        QVERIFY(driver.window.findChild<QDockWidget*>("objects")->isHidden());
        driver.choose("Count Objects");
        QVERIFY2(driver.label("Totals of the objects").startsWith("120 objects"),
                 qPrintable(driver.label("Totals of the objects")));
        driver.press(QKeySequence::Undo);
        QVERIFY(driver.item().work.stack.empty());
    }

    void anImageBeyondTheBudgetHasItsLevelAndItsTable() {
        python("np.save('large', np.tile(np.load('squares.npy'), (64, 8, 8)).astype('u2'))");
        // A GPU's budget also holds the textures of the views, which take about 9 MiB.
        const TightBudget tight((onGpu() ? 20 : 8) << 20);
        Driver driver(tight.options);
        driver.drop({"large.npy"});
        driver.choose("Threshold");
        QCOMPARE(toDouble(driver.bench.analysis.summary()->steps.at(0).level.value_or(0.0)), 21);
        driver.choose("Label");
        VERIFY_CONTAINS(driver.label("Totals of the objects"), "192 objects · 622,592 texels");
    }

    void aWatershedWaitsForItsSeeds() {
        Driver driver;
        findSquares(driver);
        driver.choose("Watershed");
        VERIFY_CONTAINS(driver.label("Fault of the step"), "Seeds");
        driver.pick("Seeds", "Step 2: Label");
        QCOMPARE(driver.label("Totals of the objects"), "3 objects · 2,560 texels · 100% of");
    }
};

const bool countingTestRegistered = registerTest<CountingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "CountingTest.moc"
