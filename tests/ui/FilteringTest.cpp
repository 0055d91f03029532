#include "tests/support/Driver.h"

namespace texelscope::test {

class FilteringTest : public QObject {
    Q_OBJECT

    static QString stackOf(const Driver& driver) {
        QStringList steps;
        for (const Step& step : runningSteps(driver.item().work.stack))
            steps << QString::fromStdString(step.text());
        return steps.join(' ');
    }

    static void click(Driver& driver, const QString& button) {
        driver.find<QAbstractButton>(button).click();
        driver.settle();
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
np.save('ramp', np.tile(np.arange(40, dtype='f4') * 10, (20, 30, 1)))
np.save('scores', np.broadcast_to(np.float32([1, 5, 9, 2]), (6, 8, 10, 4)))
)");
    }

    void aLengthSlidesInItsUnit() {
        Driver driver;
        driver.bench.loader.open({"demo:phantom"});
        driver.settle();
        driver.choose("Gaussian");
        driver.type("Sigma", "2mm");
        auto& slider = driver.find<QSlider>("Sigma slider");
        QVERIFY(slider.isEnabled());
        slider.setValue(slider.maximum());
        driver.settle();
        QCOMPARE(stackOf(driver), "gaussian:sigma=6mm");
    }

    void stepsAreReorderedUndoneAndRedone() {
        Driver driver;
        driver.drop({"ramp.npy"});
        driver.choose("Scale");
        driver.type("Gain", "2");
        driver.choose("Clamp");
        driver.type("High", "150");
        QCOMPARE(driver.label("Value"), "150");
        VERIFY_CONTAINS(driver.label("Cost of the step"), "s · 93.8 KiB");
        click(driver, "Move the step down");
        QCOMPARE(stackOf(driver), "clamp:high=150 scale:gain=2");
        QCOMPARE(driver.label("Value"), "300");
        click(driver, "Remove the step");
        QCOMPARE(driver.label("Value"), "400");

        for (const char* const value : {"300", "150", "400", "400", "200", "200"}) {
            driver.choose("Undo");
            QCOMPARE(driver.label("Value"), value);
        }
        QVERIFY(!driver.bench.history.canUndo());
        driver.press(QKeySequence("Ctrl+Shift+Z"));
        QCOMPARE(stackOf(driver), "scale");
        driver.choose("Sobel");
        QVERIFY(!driver.bench.history.canRedo());
    }

    void aDragIsUndoneAsAWhole() {
        Driver driver;
        driver.drop({"ramp.npy"});
        driver.choose("Box");
        auto& slider = driver.find<QSlider>("Size slider");
        slider.setSliderDown(true);
        for (const int position : {5, 6, 8}) slider.setValue(position);
        slider.setSliderDown(false);
        QCOMPARE(stackOf(driver), "box:size=9");
        driver.choose("Undo");
        QCOMPARE(stackOf(driver), "box");
    }

    void aMaskHasItsOwnRangeAndASliderOverItsInput() {
        Driver driver;
        driver.drop({"ramp.npy"});
        driver.bench.document.edit([](ViewState& view) { view.valueTone.range = {0, 1000}; });
        driver.choose("Threshold");
        driver.pick("Method", "Manual");
        driver.pick("Style of the objects", "Alone");
        auto& slider = driver.find<QSlider>("Low slider");
        slider.setValue(slider.maximum());
        driver.settle();
        QCOMPARE(stackOf(driver), "threshold:low=390");
        driver.type("High", "5");
        QVERIFY(!driver.messages().isEmpty());
        driver.type("Low", "100");
        QCOMPARE(driver.colourOf({14, 5, 10}), QColor(Qt::white));
        QCOMPARE(driver.colourOf({5, 5, 10}), QColor(Qt::black));

        driver.choose("Wipe to the Original");
        QCOMPARE(driver.colourOf({14, 5, 10}), QColor(Qt::white));
        QCOMPARE(driver.colourOf({30, 5, 10}), QColor(76, 76, 76));
        driver.choose("Remove All Filters");
        QVERIFY(driver.item().view.valueTone.range == (ValueRange{0, 1000}));
        QVERIFY(!driver.item().view.comparing.reference);
    }

    void theCrosshairStaysInPlaceOnAnotherGrid() {
        Driver driver;
        driver.drop({"ramp.npy"});
        driver.choose("Bin");
        QVERIFY(driver.item().view.framing.crosshair == (Index3{10, 7, 5}));
        QCOMPARE(driver.label("Value"), "205");
        VERIFY_CONTAINS(driver.table("Facts"), "20 × 15 × 10");
        driver.type("Size", "1x1x20");
        QVERIFY(!driver.item().isVolume());
        driver.choose("Remove All Filters");
        driver.choose("Resample");
        driver.type("Size", "500000000");
        VERIFY_CONTAINS(driver.messages(), "Size");
        QCOMPARE(stackOf(driver), "resample");
    }

    void labelsReplaceTheChannelsUntilTheStepGoes() {
        Driver driver;
        driver.drop({"scores.npy"});
        driver.raise("texels");
        const QString before = driver.label("Value");
        driver.choose("Largest Channel");
        QCOMPARE(driver.label("Value"), "2");
        driver.choose("Undo");
        QCOMPARE(driver.label("Value"), before);
        QCOMPARE(driver.messages(), "");
    }

    void theCopiedCommandMakesTheSameResultInAShell() {
        const std::string name = "-it's $(touch hit) `a`;\n.bin";
        writeFile(name, readFile("ramp.npy"));
        Driver driver;
        driver.bench.loader.open(
            {name},
            {.options = {.raw = RawLayout{{{40, 30, 20}, 1, ScalarType::Float32}, 128},
                         .spacing = Real3{1, 2, 3}},
             .selection = {.region = Region{{2, 0, 0}, {Selection::toTheEnd, 9, 7}}}},
            {.steps = {Step::parse("gaussian:sigma=1x2x0,border=wrap"), Step::parse("rotate:z=10")}});
        driver.settle();
        driver.choose("Copy as Command");
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
        // The back ends round differently, and the command would leave such light work to the CPU.
        const QString command = QApplication::clipboard()->text().replace(
            "texelscope filter ", onGpu() ? "texelscope filter --backend cuda " : "texelscope filter ");
        const Outcome outcome = runProgram("/bin/sh", {"-c", command}, environment);
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QVERIFY(!std::filesystem::exists("hit"));
        driver.exportCurrent("exported.nrrd");
        driver.settle();
        QCOMPARE(valuesOf(opened(name.substr(0, name.find('.')) + "-part-filtered.nrrd")),
                 valuesOf(opened("exported.nrrd")));
    }

    void theTimelineListsAStepWithItsLaunch() {
        Driver driver;
        driver.drop({"ramp.npy"});
        driver.choose("Median");
        driver.raise("timeline");
        auto& table = driver.find<QTreeWidget>("Activities");
        QTreeWidgetItemIterator row(&table);
        for (; *row != nullptr; ++row) {
            table.setCurrentItem(*row);
            if (driver.table("The chosen activity").contains("Bytes\t188 KiB")) break;
        }
        QVERIFY2(*row != nullptr, qPrintable(driver.table("Activities")));
        const QString details = driver.table("The chosen activity");
        VERIFY_CONTAINS(details, "ramp.npy › Median");
        QCOMPARE(details.contains("Block\t256 × 1 × 1") && details.contains("Occupancy"), onGpu());
    }

    void aKernelRerunsWhenItIsSavedAndKeepsItsLastGoodVersion() {
        constexpr int patience = 30'000;
        const auto save = [](const std::string& expression) {
            writeFile("mine.cu", "PARAMETER(gain, 2, 0, 10);\n__device__ float texel(int3 at, const Sampler& "
                                 "image) {\n    return " +
                                     expression + ";\n}\n");
        };
        Driver driver;
        driver.drop({"ramp.npy"});
        save("gain * image(at.x, at.y, at.z)");
        driver.bench.kernels.add("mine.cu");
        driver.settle();
        if (!onGpu()) {
            VERIFY_CONTAINS(driver.label("Fault of the kernel"), "NVIDIA");
            QCOMPARE(driver.label("Value"), "200");
            return;
        }
        QCOMPARE(driver.label("Value"), "400");
        driver.type("gain", "3");
        save("gain + at.x");
        QTRY_COMPARE_WITH_TIMEOUT(driver.label("Value"), "23", patience);
        save("nonsense");
        QTRY_VERIFY_WITH_TIMEOUT(
            driver.bench.kernels.faultOf(absolute(std::filesystem::path("mine.cu"))).contains("mine.cu(3)"),
            patience);
        VERIFY_CONTAINS(driver.label("Fault of the kernel"), "nonsense");
        driver.choose("Undo");
        QCOMPARE(driver.label("Value"), "22");
        driver.bench.hardware.use(std::nullopt);
        driver.settle();
        QCOMPARE(driver.label("Value"), "200");
        VERIFY_CONTAINS(driver.label("Fault of the kernel"), "NVIDIA");
    }
};

const bool filteringTestRegistered = registerTest<FilteringTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "FilteringTest.moc"
