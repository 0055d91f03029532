#include "tests/support/Commands.h"
#include "tests/support/Questions.h"

#include <random>

namespace texelscope::test {

class WorkspaceTest : public QObject {
    Q_OBJECT

    /// A ramp of x + 10 y + 100 z, a copy of it plus 1, a mask, and a file without a header.
    static void makeData(const QString& folder) {
        python("import os; os.makedirs('" + folder + "'); os.chdir('" + folder +
               "')\n"
               "z, y, x = np.mgrid[:6, :8, :10]; ramp = (x + 10 * y + 100 * z).astype('f4')\n"
               "np.save('ramp', ramp); np.save('other', ramp + 1); np.save('mask', (x > 4).astype('u1'))\n"
               "ramp.astype('>i2').tofile('plain.raw')");
    }

    /// Arranges a study that leaves few parts of the view as they were.
    static void arrange(Driver& driver, const std::filesystem::path& folder) {
        Workbench& bench = driver.bench;
        bench.loader.open({folder / "plain.raw"},
                          {.options = {.raw = RawLayout{{{10, 8, 6}, 1, ScalarType::Int16}, 0, true}},
                           .selection = {.region = Region{{2, 0, 0}, {9, 8, Selection::toTheEnd}}}});
        driver.settle();
        for (const char* name : {"mask.npy", "other.npy", "ramp.npy"}) {
            bench.loader.open({folder / name}, {.options = {.spacing = Real3{1, 2, 3}, .unit = "mm"}});
            driver.settle();
        }
        driver.overlay("mask.npy");
        for (const char* step : {"scale:gain=2", "sobel"}) bench.stacks.add(Step::parse(step));
        driver.settle();
        bench.stacks.edit([](Stack& stack) { stack.back().enabled = false; });
        bench.measurer.add(Measurement::Kind::Box, {{0.2, 0.25, 0}, {0.6, 0.5, 0.5}});
        bench.measurer.add(Measurement::Kind::Angle, {{0.1, 0.1, 0.5}, {0.5, 0.1, 0.5}, {0.5, 0.9, 0.5}});
        bench.document.edit([&](ViewState& view) {
            view.framing.crosshair = {3, 2, 1};
            view.framing.cameras.z = {{0.5, -1}, 17.25};
            view.framing.rotations[0] = Transform::rotation({0, 0, 1}, 0.3);
            view.framing.orbit = {-50, 10, 1.5, {0.4, 0.5, 0.6}, false};
            view.valueTone = {{-1.0 / 3, 900}, "magma", 2.2, 1, true};
            view.transfer.points = {{0, 0, 0x102030}, {0.5, 0.25}, {1, 1}};
            view.marks.negative = true;
            view.sampling.sampler = {Interpolation::Linear,
                                     {Address::Wrap, Address::Mirror, Address::Border},
                                     {1, 2, 3, INFINITY}};
            view.comparing = {
                .referenceId = bench.document.items()[2].id, .mode = CompareMode::Wipe, .wipe = 0.8};
            view.slab = {RenderMode::Slice, 7};
            view.rendering = {RenderMode::Maximum, true, {0.1, 0, 0}, {1, 0.9, 1}, true,
                              Real3{0, 1, 0},      0.25, false,       false};
        });
        driver.settle();
    }

    static void verifyArranged(Driver& driver) {
        const std::vector<Item>& items = driver.bench.document.items();
        const ViewState& view = driver.item().view;
        QCOMPARE(items.size(), 4);
        QCOMPARE(driver.item().original->name, "ramp.npy");
        QCOMPARE(driver.item().original->geometry.spacing, (Real3{1, 2, 3}));
        QCOMPARE(view.framing.crosshair, (Index3{3, 2, 1}));
        QCOMPARE(view.valueTone, (ToneMapping{{-1.0 / 3, 900}, "magma", 2.2, 1, true}));
        QCOMPARE(driver.item().work.stack.size(), 2);
        QCOMPARE(driver.item().work.measurements.at(1).name, "Angle 1");
        QCOMPARE(driver.bench.document.find(view.comparing.referenceId)->original->name, "other.npy");
        QCOMPARE(driver.bench.document.find(view.layers.at(0).itemId)->dataset->name, "mask.npy");
        driver.leave();
        VERIFY_CONTAINS(driver.label("Value"), "246");
        QCOMPARE(valuesOf(*items.front().original).at(7), 12);
    }

    static void saveArranged(const QString& folder) {
        makeData(folder + "/data");
        Driver driver;
        arrange(driver, folder.toStdString() + "/data");
        driver.press({"Ctrl+S"});
        driver.answerDialog(folder + "/study");
    }

private Q_SLOTS:
    void aMovedWorkspaceOpensAsItWasSaved() {
        makeData("first/dätä 1");
        Driver before;
        arrange(before, "first/dätä 1");
        before.press({"Ctrl+S"});
        before.answerDialog("first/study 1.5");
        ViewState expected = before.item().view;
        before.bench.watcher.setEnabled(false);
        std::filesystem::rename("first", "second");

        Driver driver;
        driver.drop({"second/study 1.5.texelscope"});
        QCOMPARE(driver.messages(), "");
        verifyArranged(driver);
        // Only what refers to other items may differ.
        const ViewState& view = driver.item().view;
        expected.comparing.referenceId = view.comparing.referenceId;
        expected.comparing.reference = view.comparing.reference;
        expected.layers.at(0).itemId = view.layers.at(0).itemId;
        expected.activeLayerId = 0;
        QVERIFY(view == expected);

        driver.bench.measurer.add(Measurement::Kind::Ruler, {{}, {1, 1, 1}});
        driver.press({"Ctrl+S"});
        QCOMPARE(readWorkspace("second/study 1.5.texelscope").items.at(3).measurements.size(), 3);
    }

    void anErrorMapKeepsItsRange() {
        saveArranged("errors");
        Workspace workspace = readWorkspace("errors/study.texelscope");
        ViewState& view = workspace.items.back().view.value();
        view.comparing.mode = CompareMode::AbsoluteError;
        view.errorTone.range = {5, 7};
        writeWorkspace(workspace, "errors/study.texelscope");
        Driver driver;
        driver.drop({"errors/study.texelscope"});
        QCOMPARE(driver.item().view.tone().range, (ValueRange{5, 7}));
    }

    void aFileOfVersion1Opens() {
        makeData("old/data");
        writeFile("old/study.texelscope", resourceText("version-1.texelscope").toStdString());
        Driver driver;
        driver.drop({"old/study.texelscope"});
        QCOMPARE(driver.messages(), "");
        verifyArranged(driver);
    }

    void missingFilesAreKeptUntilTheyAreLocated() {
        saveArranged("lost");
        std::filesystem::create_directory("found");
        for (const std::string name : {"mask.npy", "other.npy"})
            std::filesystem::rename("lost/data/" + name, "found/" + name);
        {
            Driver driver;
            driver.drop({"lost/study.texelscope"});
            VERIFY_CONTAINS(driver.messages(), "other.npy is missing");
            QCOMPARE(driver.bench.document.rowCount(), 2);
            driver.press({"Ctrl+S"});
        }
        Driver driver;
        driver.drop({"lost/study.texelscope"});
        driver.find<QPushButton>("Locate…").click();
        driver.answerDialog("found/mask.npy");
        QCOMPARE(driver.messages(), "");
        verifyArranged(driver);
    }

    void aFileThatHasChangedKeepsItsFiltersAndMeasurements() {
        saveArranged("changed");
        python("np.save('changed/data/ramp', np.full((5, 5, 5), 21, 'u2'))");
        Driver driver;
        driver.drop({"changed/study.texelscope"});
        VERIFY_CONTAINS(driver.label("Value"), "42");
        QCOMPARE(driver.item().work.measurements.size(), 2);
    }

    void aChangedFileKeepsItsMeasurementsWithoutBeingSeen() {
        saveArranged("unseen");
        python("np.save('unseen/data/ramp', np.full((5, 5, 5), 21, 'u2'))");
        Workspace workspace = readWorkspace("unseen/study.texelscope");
        workspace.current = workspace.items.front().id;
        writeWorkspace(workspace, "unseen/study.texelscope");
        Driver driver;
        for (int round = 0; round < 2; ++round) {
            driver.drop({"unseen/study.texelscope"});
            QVERIFY(!driver.bench.document.items().at(3).ready);
            QCOMPARE(driver.bench.document.items().at(3).work.measurements.size(), 2);
            writeWorkspace(driver.bench.workspaces.snapshot(), "unseen/study.texelscope");
        }
    }

    void whatAWorkspaceReplacesCanBeHadBack() {
        saveArranged("swap");
        Driver driver;
        driver.drop({"swap/data/mask.npy"});
        driver.choose("Gaussian");
        driver.drop({"swap/study.texelscope"});
        answer(driver, "Discard");
        verifyArranged(driver);
        driver.find<QPushButton>("Go back").click();
        driver.settle();
        QCOMPARE(driver.bench.document.rowCount(), 1);
        QCOMPARE(driver.item().work.stack.at(0).step.text(), "gaussian");
    }

    void aUsersKernelWaitsForPermission() {
        python("np.save('five', np.full((8, 8, 8), 5, 'u1'))");
        writeFile("a,b.cu", "PARAMETER(gain, 1, 0, 9) __device__ float texel(int3 at, const Sampler& image) "
                            "{ return gain * image(at); }");
        writeWorkspace({{{.id = 1, .path = "five.npy", .steps = {{"kernel:gain=3", "a,b.cu"}}}}},
                       "kernel.texelscope");
        Driver driver;
        driver.drop({"kernel.texelscope"});
        VERIFY_CONTAINS(driver.messages(), "a,b.cu");
        QCOMPARE(driver.label("Value"), "5");
        QVERIFY(driver.item().work.stack.at(0).awaitsCompiler);
        driver.find<QPushButton>("Run it").click();
        driver.settle();
        QVERIFY(driver.item().work.stack.at(0).enabled);
        QCOMPARE(driver.label("Value"), onGpu() ? "15" : "5");

        // The window knows the file now, and compiles it before it is allowed.
        driver.bench.loader.close(driver.item().id);
        driver.drop({"kernel.texelscope"});
        QVERIFY(!driver.item().work.stack.at(0).enabled);
        driver.find<QPushButton>("Run it").click();
        driver.settle();
        QVERIFY(driver.item().work.stack.at(0).enabled);
    }

    void aNameThatIsNotUtf8AndADemoComeBack() {
        writeWorkspace({{{.id = 1, .path = "caf\xe9.npy"}, {.id = 2, .path = "demo:wind"}}},
                       "names.texelscope");
        const Workspace read = readWorkspace("names.texelscope");
        QCOMPARE(read.items.at(0).path.filename().string(), "caf\xe9.npy");
        QCOMPARE(read.items.at(1).path.string(), "demo:wind");
    }

    void aNewerOrDamagedOneIsRefusedAndWhatIsOpenStays() {
        makeData("bad/data");
        const QString good = resourceText("version-1.texelscope");
        Driver driver;
        driver.drop({"bad/data/mask.npy"});
        for (const auto& [text, cause] : std::vector<std::pair<QString, QString>>{
                 {QString(good).replace("\"version\": 1", "\"version\": 3"),
                  "it is a workspace of version 3"},
                 {good.left(900), "it is cut short"},
                 {"{}", "it is not a Texelscope workspace"},
                 {QString(good).replace("magma", "lava"), "items[3].view.colors.tone.colormap should be"}}) {
            writeFile("bad/study.texelscope", text.toStdString());
            driver.drop({"bad/study.texelscope"});
            VERIFY_CONTAINS(driver.messages(), "study.texelscope: " + cause);
            QCOMPARE(driver.item().original->name, "mask.npy");
        }
        VERIFY_CONTAINS(texelscope("stats bad/study.texelscope").errors,
                        "only the window and the command render open");
    }

    void anyNumbersInOneLeaveTheWindowAlive() {
        makeData("odd/data");
        const QString good = resourceText("version-1.texelscope");
        const QStringList odd{"0", "-1", "3", "1e300", "-1e300", "1e-300", "9000000000000000000"};
        const qsizetype lastView = good.lastIndexOf("\"view\"");
        std::mt19937 random(1);
        Driver driver;
        for (int round = 0; round < 25; ++round) {
            QString text = good.left(lastView);
            for (const QString& line : good.mid(lastView).split('\n')) {
                // Whole numbers stay whole, or the file would only be refused.
                const QString number = line.contains('.') ? odd[static_cast<qsizetype>(random() % odd.size())]
                                                          : odd[random() % 2 == 0 ? 1 : 6];
                const bool stays = random() % 12 != 0 || line.contains("\"id\"") || line.contains("version");
                text += stays ? line
                              : QString(line).replace(QRegularExpression("(?<=\\s)-?[0-9][0-9.e-]*"), number);
            }
            writeFile("odd/study.texelscope", text.toStdString());
            driver.drop({"odd/study.texelscope"});
            QCOMPARE(driver.bench.document.rowCount(), 4);
        }
    }

    void afterACrashTheNextStartOffersTheLastState() {
        saveArranged("crash");
        const QString kept = qEnvironmentVariable("XDG_DATA_HOME") + "/texelscope";
        const auto countKept = [&] { return QDir(kept).entryList({"open-*.texelscope"}).size(); };
        QProcess doomed;
        doomed.start(QCoreApplication::applicationDirPath() + "/texelscope",
                     {"crash/study.texelscope", "--backend", "cpu"});
        QTRY_COMPARE_WITH_TIMEOUT(countKept(), 1, 30'000);
        {
            Driver beside;
            beside.bench.autosave.start();
            beside.settle();
            QVERIFY(beside.bench.messages.all().empty());
        }
        doomed.kill();
        doomed.waitForFinished();
        {
            Driver driver;
            driver.bench.autosave.start();
            driver.settle();
            driver.find<QPushButton>("Restore").click();
            driver.settle();
            verifyArranged(driver);
            QCOMPARE(countKept(), 1);
        }
        QCOMPARE(countKept(), 0);
    }
};

const bool workspaceTestRegistered = registerTest<WorkspaceTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "WorkspaceTest.moc"
