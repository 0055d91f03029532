#include "core/view/looks/Theme.h"
#include "tests/support/Driver.h"
#include "ui/style/Styling.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDockWidget>
#include <QLineEdit>
#include <QMenuBar>
#include <QProgressBar>
#include <QPushButton>
#include <QSlider>
#include <QToolBar>
#include <QToolButton>

namespace texelscope::test {

class WindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { python("np.save('series', np.zeros((2, 5, 6, 7, 3), 'u1'))"); }

    void everyControlIsNamedAndNoMenuIsEmpty() {
        Driver driver;
        const QAbstractItemModelTester tester(&driver.bench.document);
        driver.drop({"series.npy"});
        driver.choose("Gaussian");
        for (const QWidget* widget : driver.window.findChildren<QWidget*>()) {
            const bool isControl = widget->inherits("QAbstractButton") || widget->inherits("QSlider") ||
                                   widget->inherits("QComboBox") || widget->inherits("QLineEdit");
            if (isControl && widget->isVisible())
                QVERIFY2(!widget->accessibleName().isEmpty() && !widget->toolTip().isEmpty(),
                         widget->metaObject()->className());
        }
        for (const QAction* menu : driver.window.menuBar()->actions())
            QVERIFY(!QMenu::menuInAction(menu)->isEmpty());
        QCOMPARE(driver.window.size(), QSize(1366, 768));
        driver.press({"Ctrl+W"});
    }

    void aNewPictureAloneRepaintsItsAnnotations() {
        struct PaintCounter : QObject {
            bool eventFilter(QObject* /*watched*/, QEvent* event) override {
                paints += event->type() == QEvent::Paint ? 1 : 0;
                return false;
            }
            int paints = 0;
        } counter;
        Driver driver;
        driver.drop({"series.npy"});
        driver.canvas(2).findChild<QWidget*>()->installEventFilter(&counter);
        Q_EMIT driver.bench.renderer.rendered();
        QTRY_VERIFY(counter.paints > 0);
    }

    void slowWorkShowsProgressAndCanBeCancelled() {
        Driver driver;
        bool delivered = false;
        const auto endless = [](DeviceContext&, const Task& task) {
            while (!task.cancelled()) task.checkpoint(1, 4);
            task.throwIfCancelled();
            return true;
        };
        driver.bench.jobs.compute({.label = "Waiting"}, endless, [&](bool) { delivered = true; });
        QTRY_VERIFY(driver.window.findChild<QProgressBar*>()->isVisible());
        QCOMPARE(driver.window.findChild<QProgressBar*>()->value(), 25);
        driver.find<QToolButton>("Cancel").click();
        driver.settle();
        QVERIFY(!delivered);
        QCOMPARE(driver.messages(), "");
    }

    void aStaleResultIsDroppedWhereItArrives() {
        Driver driver;
        std::vector<int> delivered;
        for (const int number : {1, 2}) {
            driver.bench.jobs.compute(
                {.terms = {.key = "same"}}, [number](DeviceContext&, const Task&) { return number; },
                [&](int result) { delivered.push_back(result); });
            driver.engine.call(
                [](DeviceContext&, const Task&) {});  // It has now finished, and its result is on the way.
        }
        driver.settle();
        QCOMPARE(delivered, std::vector{2});
    }

    void theDevicePanelNamesTheCpuAndItsReason() {
        const Driver driver;
        VERIFY_CONTAINS(driver.table("Device properties"),
                        "Name\t" + QString::fromStdString(processorName()));
        QCOMPARE(driver.find<QComboBox>("Device").currentText(), "CPU");
        const std::string reason = describeDevices().reason;
        if (!reason.empty()) VERIFY_CONTAINS(driver.label("Why no GPU is used"), reason.c_str());
    }

    void layoutThemeAndRecentFilesAreRemembered() {
        {
            Driver driver(engineOptions(), DisplayPath::Interop, true);
            driver.drop({"series.npy"});
            driver.choose("Light Theme");
            driver.window.findChild<QDockWidget*>("display")->close();
            driver.window.close();
        }
        applyTheme(Shade::Dark);
        Driver driver(engineOptions(), DisplayPath::Interop, true);
        QVERIFY(theme().panel.lightness() > 200);
        QVERIFY(driver.find<QPushButton>("series.npy").isVisible());
        QVERIFY(!driver.window.findChild<QDockWidget*>("display")->isVisible());
        driver.choose("Reset Layout");
        QVERIFY(driver.window.findChild<QDockWidget*>("display")->isVisible());
        applyTheme(Shade::Dark);
    }
};

const bool windowTestRegistered = registerTest<WindowTest>(Runs::Once);

}  // namespace texelscope::test

#include "WindowTest.moc"
