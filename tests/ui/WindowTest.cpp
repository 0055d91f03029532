#include "core/view/export/Export.h"
#include "core/view/looks/Theme.h"
#include "tests/support/Commands.h"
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
#include <QTreeWidget>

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

    void panelsAndToolsAreThereOnlyWhereTheyApply() {
        python("np.save('flat', np.random.default_rng(0).random((6, 7)))");
        Driver driver;
        const auto isThere = [&](const char* dock) {
            return !driver.window.findChild<QDockWidget*>(dock)->isHidden();
        };
        const auto hasTool = [&](const QString& name) {
            return !failureOf([&] { driver.find<QToolButton>(name); });
        };
        driver.drop({"flat.npy"});
        QVERIFY(!isThere("volume") && !isThere("field") && !isThere("compare") && isThere("filters"));
        QVERIFY(!hasTool("Three Slices and 3D") && !hasTool("Eraser") && hasTool("Brush"));
        driver.drop({"series.npy"});
        QVERIFY(isThere("volume") && isThere("compare") && hasTool("Three Slices and 3D"));
    }

    void typingFindsAStepAndAnItem() {
        Driver driver;
        driver.drop({"series.npy"});
        driver.bench.loader.open({"demo:cube"});
        driver.settle();
        for (const char* letters : {"seri", "gaus"}) {
            driver.choose("Find an Action…");
            driver.type("Find an action", letters);
        }
        QCOMPARE(driver.item().dataset->name, "series.npy");
        QCOMPARE(driver.item().work.stack.at(0).step.filter->name, "gaussian");
    }

    void typingWhatMatchesNothingSaysSo() {
        Driver driver;
        driver.choose("Find an Action…");
        driver.type("Find an action", "zzz");
        const QTreeWidget& list = driver.find<QTreeWidget>("Matching actions");
        QVERIFY(list.isVisible() && list.currentItem() == nullptr);
        VERIFY_CONTAINS(list.topLevelItem(0)->text(0), "Nothing matches");
    }

    void aPathIsTypedThroughTheFolderThatIsListed() {
        Driver driver;
        driver.choose("Open…");
        auto* const dialog = driver.window.findChild<QFileDialog*>();
        dialog->setDirectory(QDir::current());
        QVERIFY(QTest::qWaitForWindowActive(dialog));
        const QString path = QDir().absoluteFilePath("series.npy");
        QTest::keyClicks(dialog->findChild<QLineEdit*>("fileNameEdit"), path, {}, 10);
        QCOMPARE(dialog->selectedFiles(), QStringList{path});
    }

    void exportDoesNotProposeTheFileThatItReads() {
        QCOMPARE(texelscope("convert series.npy own.nrrd").status, 0);
        Driver driver;
        driver.drop({"own.nrrd"});
        QCOMPARE(ExportChoices(driver.item(), ExportSubject::Result).fileName, "own-copy.nrrd");
    }

    void messagesOfOneKindFoldAndLeaveTheViewsTheirSize() {
        python("for n in 'abcde': open(n + '.npy', 'wb').write(open('series.npy', 'rb').read()[:200])");
        Driver driver;
        driver.drop({"series.npy"});
        const QSize size = driver.canvas(2).size();
        driver.drop({"a.npy", "b.npy", "c.npy", "d.npy", "e.npy"});
        QVERIFY(driver.messages().startsWith(QDir().absoluteFilePath("e.npy")) &&
                !driver.messages().contains('\n'));
        QCOMPARE(driver.canvas(2).size(), size);
        driver.find<QPushButton>("and 4 more").click();
        QCOMPARE(driver.find<QPlainTextEdit>("Folded messages").blockCount(), 5);
        driver.find<QToolButton>("Dismiss").click();
        QVERIFY(driver.bench.messages.all().empty());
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
