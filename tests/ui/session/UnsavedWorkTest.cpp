#include "tests/support/Commands.h"
#include "tests/support/Questions.h"

#include <QAbstractItemModelTester>
#include <QSemaphore>

namespace texelscope::test {

class UnsavedWorkTest : public QObject {
    Q_OBJECT

    static std::size_t rulersIn(const std::filesystem::path& workspace) {
        return readWorkspace(workspace).items.at(0).measurements.size();
    }

    static void saveWithRuler(Driver& driver, const QString& name) {
        driver.drop({"a.npy"});
        drawRuler(driver);
        driver.press({"Ctrl+S"});
        driver.answerDialog(name);
    }

    static void showLive(Driver& driver, int value) {
        withPackage(QString("texelscope.show(np.full((8, 10), %1, 'u1'), name='heat')").arg(value));
        QTRY_COMPARE_WITH_TIMEOUT(driver.label("Value"), QString::number(value), 30'000);
    }

    /// An export that lasts until `gate` is released, and then fails or writes its file.
    static void startSlowExport(Driver& driver, QSemaphore& gate, const std::string& name, bool fails) {
        driver.bench.exporter.exportFile(name, [&gate, name, fails](const Task& task) {
            while (!gate.tryAcquire(1, 10)) task.throwIfCancelled();
            if (fails) throw Error("The disk is full.");
            writeFile(name, "whole");
            return Warnings();
        });
    }

    static void clickWithoutWaiting(const Driver& driver, QMessageBox::StandardButton button) {
        questionBoxOf(driver)->button(button)->click();
        QTest::qWait(50);
    }

private Q_SLOTS:
    void initTestCase() {
        python("y, x = np.mgrid[:8, :10]\n"
               "np.save('a', (x + 10 * y).astype('f4')); np.save('b', (x + 1).astype('f4'))\n"
               "np.save('mask', (x > 4).astype('u1')); np.save('cube', np.arange(512.0).reshape(8, 8, 8))");
    }

    void lookingIsNoWorkAndRaisesNoQuestion() {
        Driver driver;
        driver.drop({"cube.npy", "a.npy", "b.npy"});
        driver.turnWheel(driver.pointOf({3, 3, 4}), 2);
        driver.press({"Shift+W"});
        driver.choose("Gaussian");
        QVERIFY(driver.window.isWindowModified());
        driver.press({"Ctrl+Z"});
        QVERIFY(!driver.window.isWindowModified());
        driver.press({"Ctrl+W"});
        QCOMPARE(driver.bench.document.rowCount(), 2);
        driver.press({"Ctrl+Q"});
        QVERIFY(!driver.window.isVisible());
    }

    void everyKindOfWorkIsAskedAbout() {
        const std::vector<std::pair<QString, std::function<void(Driver&)>>> kinds{
            {"1 measurement", drawRuler},
            {"1 filter", [](Driver& driver) { driver.choose("Gaussian"); }},
            {"1 layer", [](Driver& driver) { driver.overlay("mask.npy"); }},
            {"a comparison", [](Driver& driver) { driver.pick("Reference", "mask.npy"); }},
            {"corrected geometry", [](Driver& driver) { driver.type("Spacing", "2 x 2 x 2 mm"); }},
            {"1 transfer function", [](Driver& driver) {
                 driver.bench.document.edit([](ViewState& view) { view.transfer.points[0].opacity = 0.37; });
             }}};
        for (const auto& [summary, make] : kinds) {
            Driver driver;
            driver.drop({"a.npy", "mask.npy"});
            make(driver);
            QVERIFY2(driver.window.windowHandle()->title().contains('*'), qPrintable(summary));
            driver.press({"Ctrl+Q"});
            VERIFY_CONTAINS(questionOf(driver), "a.npy: " + summary);
            answer(driver, "Cancel");
            QVERIFY(driver.window.isVisible());
            driver.window.close();
            answer(driver, "Discard");
            QVERIFY(!driver.window.isVisible());
        }
    }

    void savingAtTheQuestionQuitsOnlyOnceTheFileIsWritten() {
        Driver driver;
        driver.drop({"a.npy"});
        drawRuler(driver);
        driver.press({"Ctrl+Q"});
        answer(driver, "Save");
        driver.window.findChild<QFileDialog*>()->reject();
        driver.settle();
        QVERIFY(driver.window.isVisible());
        driver.press({"Ctrl+Q"});
        answer(driver, "Save");
        driver.answerDialog("nowhere/quit");
        VERIFY_CONTAINS(driver.messages(), "quit.texelscope");
        QVERIFY(driver.window.isVisible());
        driver.press({"Ctrl+Q"});
        answer(driver, "Save");
        driver.answerDialog("quit");
        QVERIFY(!driver.window.isVisible());
        QCOMPARE(rulersIn("quit.texelscope"), 1U);
    }

    void quittingRightAfterSavingWaitsForTheFile() {
        Driver driver;
        saveWithRuler(driver, "quick");
        QVERIFY(!driver.window.isWindowModified());
        VERIFY_CONTAINS(driver.window.windowTitle(), "quick.texelscope");
        drawRuler(driver);
        QVERIFY(driver.window.isWindowModified());
        driver.bench.workspaces.save();
        driver.window.close();
        driver.settle();
        QVERIFY(!driver.window.isVisible());
        QCOMPARE(rulersIn("quick.texelscope"), 2U);
    }

    void aWorkspaceThatIsDroppedOrHandedOverAsksFirst() {
        {
            Driver earlier;
            saveWithRuler(earlier, "other");
        }
        Driver driver;
        driver.drop({"b.npy"});
        driver.choose("Gaussian");
        driver.drop({"other.texelscope"});
        VERIFY_CONTAINS(questionOf(driver), "before opening other.texelscope");
        answer(driver, "Cancel");
        QCOMPARE(itemNamesOf(driver), QStringList{"b.npy"});

        driver.bench.live.listen();
        QCOMPARE(
            runProgram(QCoreApplication::applicationDirPath() + "/texelscope", {"other.texelscope"}).status,
            0);
        QTRY_VERIFY_WITH_TIMEOUT(questionOf(driver).contains("b.npy: 1 filter"), 30'000);
        answer(driver, "Save");
        driver.answerDialog("mine");
        QCOMPARE(readWorkspace("mine.texelscope").items.at(0).steps.size(), 1U);
        QCOMPARE(itemNamesOf(driver), QStringList{"a.npy"});
        QVERIFY(!driver.window.isWindowModified());

        // Saving to the workspace that is being opened must not bring back its earlier content.
        drawRuler(driver);
        driver.drop({"other.texelscope"});
        answer(driver, "Save");
        QCOMPARE(driver.item().work.measurements.size(), 2U);
        QCOMPARE(questionOf(driver), "");
    }

    void closingAsksAndIsUndoneWithAllThatTheItemHad() {
        Driver driver;
        const QAbstractItemModelTester tester(&driver.bench.document);
        driver.drop({"b.npy", "a.npy", "mask.npy"});
        driver.press(Qt::Key_2);
        driver.overlay("mask.npy");
        driver.pick("Reference", "b.npy");
        driver.choose("Gaussian");
        drawRuler(driver);
        driver.turnWheel(driver.pointOf({3, 3, 0}), 2);
        const ViewState before = driver.item().view;
        driver.press({"Ctrl+W"});
        answer(driver, "Cancel");
        QCOMPARE(driver.bench.document.rowCount(), 3);
        driver.press({"Ctrl+W"});
        answer(driver, "Discard");
        QCOMPARE(itemNamesOf(driver), (QStringList{"b.npy", "mask.npy"}));
        driver.press({"Ctrl+Z"});
        QCOMPARE(itemNamesOf(driver), (QStringList{"b.npy", "a.npy", "mask.npy"}));
        QVERIFY(withoutData(driver.item().view) == withoutData(before));
        QVERIFY(driver.item().view.comparing.reference);
        driver.press({"Ctrl+Z"});
        QVERIFY(driver.item().work.measurements.empty());
        QCOMPARE(driver.item().work.stack.size(), 1U);
    }

    void undoingTheCloseOfAnOverlayOrReferenceJoinsItAgain() {
        Driver driver;
        driver.drop({"a.npy", "b.npy", "mask.npy"});
        driver.overlay("mask.npy");
        driver.overlay("b.npy");
        driver.pick("Reference", "mask.npy");
        const ViewState before = driver.item().view;
        driver.bench.closed.close({driver.item().view.comparing.referenceId});
        driver.settle();
        QCOMPARE(driver.item().view.layers.size(), 1U);
        driver.press({"Ctrl+Z"});
        QVERIFY(withoutData(driver.item().view) == withoutData(before));
    }

    void closingAllIsUndoneAtOnceAndKeepsItsWorkspace() {
        Driver driver;
        driver.drop({"a.npy", "b.npy", "mask.npy"});
        drawRuler(driver);
        driver.press({"Ctrl+S"});
        driver.answerDialog("all");
        driver.choose("Close All");
        QCOMPARE(questionOf(driver), "");
        QCOMPARE(driver.bench.document.rowCount(), 0);
        QVERIFY(!driver.window.isWindowModified());
        driver.press({"Ctrl+Z"});
        QCOMPARE(itemNamesOf(driver), (QStringList{"a.npy", "b.npy", "mask.npy"}));
        QCOMPARE(driver.item().work.measurements.size(), 1U);
        QVERIFY(!driver.window.isWindowModified());
        VERIFY_CONTAINS(driver.window.windowTitle(), "all.texelscope");
    }

    void anOfferToOpenFilesAnotherWayAsksFirst() {
        python("for n in 1, 2: np.save(f'part{n}', np.full((8, 8, 8), n, 'u1'))");
        Driver driver;
        driver.drop({"part1.npy", "part2.npy"});
        driver.choose("Gaussian");
        driver.find<QAbstractButton>("Open as frames").click();
        driver.settle();
        VERIFY_CONTAINS(questionOf(driver), "part1.npy: 1 filter");
        answer(driver, "Discard");
        QCOMPARE(driver.item().original->layout.frames, 2);
    }

    void anUnseenItemThatFailsToLoadKeepsItsWork() {
        python("from PIL import Image; Image.effect_noise((64, 64), 50).save('noise.png')");
        writeWorkspace(
            {{{.id = 1, .path = "a.npy"}, {.id = 2, .path = "noise.png", .steps = {{"sobel"}}}}, 1},
            "unseen.texelscope");
        std::string damaged = readFile("noise.png");
        writeFile("noise.png", damaged.replace(200, 50, 50, 'x'));
        Driver driver;
        driver.drop({"unseen.texelscope"});
        driver.press(Qt::Key_2);
        VERIFY_CONTAINS(driver.messages(), "noise.png");
        QCOMPARE(driver.bench.document.items().at(1).work.stack.size(), 1U);
    }

    void aLiveItemIsAskedAboutAndComesBackWithItsData() {
        Driver driver;
        driver.bench.live.listen();
        showLive(driver, 7);
        QVERIFY(!driver.window.isWindowModified());
        drawRuler(driver);
        driver.press({"Ctrl+Q"});
        VERIFY_CONTAINS(questionOf(driver), "cannot hold what a running program has shown");
        QVERIFY(questionBoxOf(driver)->button(QMessageBox::Save) == nullptr);
        answer(driver, "Cancel");
        driver.press({"Ctrl+W"});
        answer(driver, "Discard");
        driver.press({"Ctrl+Z"});
        QCOMPARE(driver.label("Value"), "7");
        QCOMPARE(withPackage("print(texelscope.fetch('heat').sum())").trimmed(), "560");
        showLive(driver, 8);
        QCOMPARE(driver.bench.document.rowCount(), 1);

        driver.press({"Ctrl+W"});
        answer(driver, "Discard");
        showLive(driver, 9);
        driver.choose("Reopen Closed Items");
        QCOMPARE(driver.bench.document.rowCount(), 1);
        QCOMPARE(driver.item().work.measurements.size(), 1U);
    }

    void quittingWaitsForAnExportAndStaysIfThatFails() {
        QSemaphore gate;
        Driver driver;
        for (const bool fails : {true, false}) {
            startSlowExport(driver, gate, "slow.bin", fails);
            driver.window.close();
            VERIFY_CONTAINS(questionOf(driver), "Exporting slow.bin");
            clickWithoutWaiting(driver, QMessageBox::Save);
            QVERIFY(driver.window.isVisible());
            gate.release();
            driver.settle();
            if (!fails) break;
            QTest::qWait(300);
            QVERIFY(driver.window.isVisible());
        }
        QTRY_VERIFY(!driver.window.isVisible());
        QCOMPARE(readFile("slow.bin"), "whole");
    }

    void anExportCanBeDiscardedAtQuittingAndOutlastsItsItem() {
        QSemaphore gate;
        Driver driver;
        driver.drop({"a.npy"});
        driver.exportCurrent("kept.npy");
        driver.bench.closed.close({driver.item().id});
        driver.settle();
        QCOMPARE(valuesOf(opened("kept.npy")), ramp(80));
        startSlowExport(driver, gate, "never.bin", false);
        driver.window.close();
        clickWithoutWaiting(driver, QMessageBox::Discard);
        QTRY_VERIFY(!driver.window.isVisible());
    }

    void theSecondWindowToSaveIsAsked() {
        Driver first;
        saveWithRuler(first, "both");
        Driver second;
        second.drop({"both.texelscope"});
        drawRuler(first);
        first.press({"Ctrl+S"});
        QCOMPARE(questionOf(first), "");
        second.choose("Gaussian");
        second.press({"Ctrl+S"});
        VERIFY_CONTAINS(questionOf(second), "has changed both.texelscope");
        answer(second, "Cancel");
        QCOMPARE(rulersIn("both.texelscope"), 2U);
        QVERIFY(second.window.isWindowModified());

        second.press({"Ctrl+S"});
        answer(second, "Replace");
        QCOMPARE(rulersIn("both.texelscope"), 1U);
        drawRuler(first);
        first.press({"Ctrl+Q"});
        answer(first, "Save");
        answer(first, "Save As");
        first.answerDialog("apart");
        QVERIFY(!first.window.isVisible());
        QCOMPARE(rulersIn("apart.texelscope"), 3U);
        QCOMPARE(rulersIn("both.texelscope"), 1U);
    }

    void aWorkspaceThatIsNotJsonGivesItsLine() {
        Driver driver;
        for (const auto& [text, cause] : std::vector<std::pair<std::string, QString>>{
                 {"{\n\"version\": 1\n\"items\": []\n}", "not valid JSON in line 3,"},
                 {"{\r\n\"items\": [1,\r\n2,],\r\n\"a\": 1}", "not valid JSON in line 3, near column 3."},
                 {"{\n\"path\": \"C:\\data\"\n}", "not valid JSON in line 2,"},
                 {"{\n\"zoom\": 1e999\n}", "not valid JSON in line 2,"},
                 {"{\n\"items\": [\n{\"id\"", "cut short: its JSON breaks off in line 3."},
                 {"<<<<<<< HEAD\n{}", "not valid JSON in line 1, near column 1."}}) {
            writeFile("typo.texelscope", text);
            driver.press(Qt::Key_Escape);
            driver.drop({"typo.texelscope"});
            VERIFY_CONTAINS(driver.messages(), cause);
        }
    }
};

const bool unsavedWorkTestRegistered = registerTest<UnsavedWorkTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "UnsavedWorkTest.moc"
