#include "core/io/store/DiskCache.h"
#include "tests/support/Commands.h"
#include "tests/support/Questions.h"

#include <csignal>
#include <sys/stat.h>

namespace texelscope::test {

class KeptStateTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 60'000;

    static QDir keptFolder() { return {qEnvironmentVariable("XDG_DATA_HOME") + "/texelscope"}; }
    static QStringList kept() { return keptFolder().entryList({"open-*.texelscope"}); }

    /// Runs the program until it has autosaved, and then sends it a signal.
    static void runUntil(int signal, const QStringList& arguments) {
        const qsizetype before = kept().size();
        QProcess program;
        program.start(QCoreApplication::applicationDirPath() + "/texelscope",
                      arguments + QStringList{"--backend", "cpu"});
        QTRY_COMPARE_WITH_TIMEOUT(kept().size(), before + 1, patience);
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::all_of(kept(), hasBeenSeen), patience);
        ::kill(static_cast<pid_t>(program.processId()), signal);
        QVERIFY(program.waitForFinished(patience));
    }

    static bool hasBeenSeen(const QString& name) {
        return readWorkspace(keptFolder().filePath(name).toStdString()).items.at(0).view.has_value();
    }

    static void start(Driver& driver) {
        driver.bench.autosave.start();
        driver.settle();
    }

    /// Presses a button of the message that contains `words`.
    static void press(Driver& driver, const QString& words, const QString& button) {
        for (const QLabel* const label : driver.window.findChildren<QLabel*>()) {
            if (!label->isVisible() || label->accessibleName() != "Message" || !label->text().contains(words))
                continue;
            for (QPushButton* const each : label->parentWidget()->findChildren<QPushButton*>())
                if (each->text() == button) each->click();
            driver.settle();
            return;
        }
        QFAIL(qPrintable(driver.messages()));
    }

    static QStringList readableByOthers(const QStringList& folders) {
        QStringList found;
        for (const QString& folder : folders)
            for (QDirIterator entry(folder, QDir::AllEntries | QDir::Hidden | QDir::NoDotDot,
                                    QDirIterator::Subdirectories);
                 entry.hasNext();)
                if (entry.nextFileInfo().permissions().testAnyFlags(QFile::ReadGroup | QFile::ReadOther))
                    found << entry.filePath();
        return found;
    }

private Q_SLOTS:
    void initTestCase() { python("for name in 'abc': np.save(name, np.full((8, 10), ord(name), 'u1'))"); }
    void init() { keptFolder().removeRecursively(); }

    void theStateOfEachCrashStaysUntilItIsRestoredOrDiscarded() {
        runUntil(SIGKILL, {"a.npy", "--filter", "sobel"});
        runUntil(SIGKILL, {"b.npy"});
        const QStringList crashes = kept();
        // Neither a window that offers them and closes, nor one that crashes, takes them away.
        {
            Driver driver;
            start(driver);
            QCOMPARE(driver.messages().count("did not close properly"), 2);
            driver.press(Qt::Key_Escape);
            driver.press({"Ctrl+Q"});
        }
        QCOMPARE(kept(), crashes);
        runUntil(SIGKILL, {"c.npy"});
        {
            Driver driver;
            Driver beside;
            start(driver);
            start(beside);
            QCOMPARE(beside.messages().count("did not close properly"), 3);
            press(driver, "b.npy", "Discard");
            QCOMPARE(kept().size(), 2);
            press(beside, "b.npy", "Restore");
            VERIFY_CONTAINS(beside.messages(), "Another window has restored or discarded");

            driver.press(Qt::Key_Escape);
            driver.choose("Restore After a Crash");
            press(driver, "a.npy", "Restore");
            QCOMPARE(driver.item().work.stack.at(0).step.text(), "sobel");
            QVERIFY(driver.window.isWindowModified());
            QCOMPARE(kept().size(), 2);
            QVERIFY(!kept().contains(crashes[0]) && !kept().contains(crashes[1]));

            press(driver, "c.npy", "Restore");
            VERIFY_CONTAINS(questionOf(driver), "a.npy: 1 filter");
            answer(driver, "Cancel");
            VERIFY_CONTAINS(driver.messages(), "c.npy");
        }
        QCOMPARE(kept().size(), 1);
    }

    void aSignalEndsTheWindowAndKeepsOnlyUnsavedWork() {
        runUntil(SIGTERM, {"a.npy"});
        QCOMPARE(keptFolder().entryList({"open-*"}), QStringList());
        runUntil(SIGTERM, {"a.npy", "--filter", "sobel"});
        runUntil(SIGHUP, {"b.npy", "--filter", "gaussian"});
        QCOMPARE(kept().size(), 2);
        Driver driver;
        start(driver);
        press(driver, "a.npy", "Restore");
        QCOMPARE(driver.item().work.stack.at(0).step.text(), "sobel");
    }

    void workOfTheLastMomentOutlastsASignal() {
        {
            Driver driver;
            start(driver);
            driver.drop({"a.npy"});
            drawRuler(driver);
            driver.bench.autosave.leaveUnsavedWork();
        }
        Driver driver;
        start(driver);
        press(driver, "a.npy", "Restore");
        QCOMPARE(driver.item().work.measurements.size(), 1U);
    }

    void aScreenshotAsksNothingAndLeavesACrashAlone() {
        runUntil(SIGKILL, {"a.npy", "--filter", "sobel"});
        const QStringList crashes = kept();
        QCOMPARE(texelscope("b.npy --filter gaussian --screenshot one.png", true).status, 0);
        QCOMPARE(texelscope(keptFolder().filePath(crashes[0]) + " --screenshot two.png", true).status, 0);
        QCOMPARE(kept(), crashes);
    }

    void aRestartTakesOverItsStateWithoutOfferingIt() {
        std::filesystem::path state;
        {
            Driver driver;
            driver.drop({"a.npy"});
            drawRuler(driver);
            state = driver.bench.autosave.saveForRestart();
        }
        Driver driver;
        driver.bench.loader.open({state});
        start(driver);
        QCOMPARE(driver.messages(), "");
        QCOMPARE(driver.item().work.measurements.size(), 1U);
        QVERIFY(!exists(state));
    }

    void othersCanReadNothingThatIsKeptNowOrWasBefore() {
        const mode_t mask = umask(022);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const QString home : {"fresh", "used"}) {
            QStringList folders;
            for (const QString kind : {"CONFIG", "CACHE", "DATA"}) {
                environment.insert("XDG_" + kind + "_HOME", QDir(home + '/' + kind).absolutePath());
                QDir().mkpath(home + '/' + kind);
                folders << home + '/' + kind + "/texelscope" + (kind == "CACHE" ? "/reduced" : "");
            }
            if (home == "used") {
                for (const QString& folder : folders) QDir().mkpath(folder);
                for (const char* file :
                     {"CONFIG/texelscope/texelscope.conf", "CACHE/texelscope/reduced/0a",
                      "DATA/texelscope/restart.texelscope", "DATA/texelscope/open-0.texelscope"})
                    writeFile(std::string("used/") + file, "");
                QCOMPARE(readableByOthers(folders).size(), 7);
            }
            QProcess program;
            program.setProcessEnvironment(environment);
            program.start(QCoreApplication::applicationDirPath() + "/texelscope",
                          {"a.npy", "--backend", "cpu"});
            QTRY_VERIFY_WITH_TIMEOUT(QDir(folders[2]).entryList({"open-??*.texelscope"}).size() == 1,
                                     patience);
            QTRY_VERIFY_WITH_TIMEOUT(readFile(folders[0].toStdString() + "/texelscope.conf").find("a.npy") !=
                                         std::string::npos,
                                     patience);
            DiskCache(folders[1].toStdString(), 100).store("key", std::as_bytes(std::span("texels")));
            QTRY_COMPARE_WITH_TIMEOUT(readableByOthers(folders), QStringList(), patience);
            program.terminate();
            QVERIFY(program.waitForFinished(patience));
        }
        umask(mask);
    }
};

const bool keptStateTestRegistered = registerTest<KeptStateTest>(Runs::Once);

}  // namespace texelscope::test

#include "KeptStateTest.moc"
