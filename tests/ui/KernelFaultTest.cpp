#include "tests/support/Driver.h"

#include <QSignalSpy>

namespace texelscope::test {

class KernelFaultTest : public QObject {
    Q_OBJECT

    /// A process that has lost its GPU never gets it back, so each test runs again in one of its own. Returns
    /// whether it has.
    static bool ranApart() {
        if (qEnvironmentVariableIsSet("TEXELSCOPE_APART")) return false;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TEXELSCOPE_APART", "1");
        const Outcome outcome =
            runProgram(QCoreApplication::applicationFilePath(),
                       {"KernelFaultTest", "cuda", QTest::currentTestFunction()}, environment);
        [&] { QVERIFY2(outcome.status == 0, qPrintable(outcome.out + outcome.errors)); }();
        return true;
    }

    static void start(Driver& driver, const std::string& body) {
        python("np.save('a', np.full((8, 8, 8), 5, 'u1'))");
        writeFile("bad.cu",
                  "__device__ float texel(int3 at, const Sampler& image) {" + body + " return 100; }");
        driver.drop({"a.npy"});
        driver.bench.stacks.add(Step::parse("scale:gain=3"));
        driver.bench.kernels.add("bad.cu");
    }

    static std::string spinFor(int seconds) {
        return fmt::format("auto now = [] {{ long long t; asm volatile(\"mov.u64 %0, %globaltimer;\" : "
                           "\"=l\"(t)); return t; }};"
                           "for (long long end = now() + {}000000000LL; now() < end;) {{}}",
                           seconds);
    }

    static void verifyCarriedOnWithTheCpu(Driver& driver) {
        QTRY_VERIFY(!driver.bench.hardware.state()->inUse.device);
        driver.settle();
        VERIFY_CONTAINS(driver.messages(), "That step is switched off");
        QVERIFY(!driver.item().work.stack.back().enabled);
        QCOMPARE(driver.label("Value"), "15");
        QVERIFY(driver.bench.recovery.hasLost(absolute(std::filesystem::path("bad.cu"))));
        const QSignalSpy asked(&driver.bench.recovery, &Recovery::restartAsked);
        driver.find<QPushButton>("Restart").click();
        QCOMPARE(asked.size(), 1);
        const std::vector<StoredStep> steps =
            readWorkspace(driver.bench.autosave.saveForRestart()).items.at(0).steps;
        QCOMPARE(steps.at(0).text, "scale:gain=3");
        QVERIFY(!steps.at(1).enabled);
    }

private Q_SLOTS:
    void aTrapSwitchesItsStepOffAndTheCpuCarriesOn() {
        if (ranApart()) return;
        Driver driver;
        start(driver, "__trap();");
        verifyCarriedOnWithTheCpu(driver);
    }

    void aTrapInAJobThatNobodyWaitsForIsStillBlamed() {
        if (ranApart()) return;
        Driver driver;
        start(driver, "__trap();");
        const ImageRequest image(driver.item().original, {}, {driver.item().work.stack.back().step});
        QVERIFY_THROWS_EXCEPTION(DeviceLost,
                                 driver.engine.call([&](DeviceContext& context, const Task& task) {
                                     context.provider().hold(image, task);
                                 }));
        verifyCarriedOnWithTheCpu(driver);
    }

    void aKernelThatRunsTooLongCanBeGivenUp() {
        if (ranApart()) return;
        Driver driver;
        start(driver, spinFor(8));
        QTRY_VERIFY(driver.messages().contains("bad.cu has run for over 2 seconds"));
        driver.find<QPushButton>("Switch it off").click();
        verifyCarriedOnWithTheCpu(driver);
    }

    void oneThatEndsByItselfCostsNothing() {
        Driver driver;
        start(driver, spinFor(3));
        QTRY_VERIFY(driver.messages().contains("bad.cu has run for over 2 seconds"));
        driver.settle();
        QCOMPARE(driver.label("Value"), "100");
        QTRY_COMPARE(driver.messages(), "");
    }
};

const bool kernelFaultTestRegistered = registerTest<KernelFaultTest>(Runs::OnGpu);

}  // namespace texelscope::test

#include "KernelFaultTest.moc"
