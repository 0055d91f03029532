#include "tests/support/Driver.h"
#include "tests/support/Reading.h"

namespace texelscope::test {

class CopiedCommandTest : public QObject {
    Q_OBJECT

    /// Adds a step, and gives "same" if the copied command writes what the window exports. For a refusal,
    /// which must leave the clipboard alone, it gives the window's message.
    static QString outcomeOfCopying(Driver& driver) {
        driver.bench.stacks.add(Step::parse("scale:gain=2"));
        driver.settle();
        QApplication::clipboard()->setText("untouched");
        driver.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        const QString command = QApplication::clipboard()->text();
        if (command == "untouched") return driver.messages();

        const QTemporaryDir elsewhere;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
        const Outcome outcome =
            runProgram("/bin/sh", {"-c", R"(cd "$0" && )" + command, elsewhere.path()}, environment);
        const QStringList written = QDir(elsewhere.path()).entryList(QDir::Files | QDir::Hidden);
        if (written.size() != 1) return command + '\n' + outcome.errors;
        const QTemporaryDir exports;
        driver.exportCurrent(exports.filePath(written.front()).toStdString());
        driver.settle();
        const Dataset made = opened(elsewhere.filePath(written.front()).toStdString());
        const Dataset exported = opened(exports.filePath(written.front()).toStdString());
        const bool isSame = made.layout == exported.layout && made.geometry == exported.geometry &&
                            allValuesOf(made) == allValuesOf(exported);
        return isSame ? "same" : command;
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import os
from PIL import Image
random = np.random.default_rng(1)
for folder in 'slices', 'mixed', 'times', 'deep/er', 'growing': os.makedirs(folder)
for n in range(4):
    for folder in 'slices', 'mixed', 'growing': Image.fromarray(random.integers(0, 99, (6, 8), 'u1')).save(f'{folder}/rock_{n}.png')
    np.save(f'times/t{n}', random.random((5, 6, 7), 'f4'))
Image.fromarray(random.integers(0, 99, (60, 80), 'u1')).save('mixed/-overview.png')
np.savez('wind', u=random.random((5, 6, 7)), v=random.random((5, 6, 7)), **{'-p q': random.random((5, 6))})
for name in 'east', 'north', 'deep/east': np.save(name, random.random((5, 6, 7), 'f4'))
os.symlink('deep/er', 'shortcut')
)");
    }

    void chosenFilesGiveACommandOnlyIfTheirFolderGivesTheSame() {
        for (const QString folder : {"slices", "mixed"}) {
            Driver driver;
            const QString name = folder + "/rock_%1.png";
            driver.drop({name.arg(0), name.arg(1), name.arg(3)});
            VERIFY_CONTAINS(outcomeOfCopying(driver), "3 chosen files");
        }
        for (const QString folder : {"slices", "mixed"}) {
            Driver driver;
            const QString name = folder + "/rock_%1.png";
            driver.drop({name.arg(0), name.arg(1), name.arg(2), name.arg(3)});
            QCOMPARE(outcomeOfCopying(driver), "same");
        }
    }

    void chosenFramesGiveACommandOnlyIfTheyAreAll() {
        std::vector<std::filesystem::path> files{"times/t0.npy", "times/t1.npy", "times/t2.npy"};
        for (const char* expected : {"3 chosen files", "same"}) {
            Driver driver;
            driver.bench.loader.openAsFrames(files);
            driver.settle();
            VERIFY_CONTAINS(outcomeOfCopying(driver), expected);
            files.emplace_back("times/t3.npy");
        }
    }

    void datasetsPartsAndReadingOptionsAreNamed() {
        const Selection part{.frame = 1, .region = Region{{1, 2, 0}, {5, 6, 1}}};
        for (const auto& [path, opening] : std::vector<std::pair<std::filesystem::path, Opening>>{
                 {"mixed", {}},
                 {"times", {.dataset = "t2.npy"}},
                 {"wind.npz", {.dataset = "-p q"}},
                 {"wind.npz", {.dataset = "v,u"}},
                 {"shortcut/../east.npy", {}},
                 {"east.npy",
                  {.options = {.axes = "tyx", .origin = Real3{-1, 2, 0}, .unit = ""}, .selection = part}}}) {
            Driver driver;
            driver.bench.loader.open({path}, opening);
            driver.settle();
            QCOMPARE(outcomeOfCopying(driver), "same");
        }
    }

    void whatNoCommandCanReadIsRefusedWithItsCause() {
        Driver driver;
        driver.bench.live.listen();
        driver.drop({"east.npy", "north.npy"});
        driver.bench.loader.openCombined(
            {driver.bench.document.items()[0].id, driver.bench.document.items()[1].id});
        driver.settle();
        VERIFY_CONTAINS(outcomeOfCopying(driver), "several files");

        withPackage("texelscope.show(np.eye(9), 'eye', strict=True)");
        QTRY_COMPARE(driver.item().dataset->name, "eye");
        VERIFY_CONTAINS(outcomeOfCopying(driver), "it has no file");

        driver.bench.watcher.setEnabled(false);
        driver.drop({"growing"});
        std::filesystem::copy_file("growing/rock_0.png", "growing/rock_4.png");
        VERIFY_CONTAINS(outcomeOfCopying(driver), "have changed");
    }
};

const bool copiedCommandTestRegistered = registerTest<CopiedCommandTest>(Runs::Once);

}  // namespace texelscope::test

#include "CopiedCommandTest.moc"
