#include "tests/support/Driver.h"

namespace texelscope::test {

class LiveViewingTest : public QObject {
    Q_OBJECT

    static QString runBeside(Driver& driver, const QString& script) {
        return driver.runClient("z, y, x = np.mgrid[:20, :30, :40]\n" + script);
    }

private Q_SLOTS:
    void showingAgainKeepsTheViewAndTheFilters() {
        Driver driver;
        driver.bench.live.listen();
        runBeside(driver, "show((x + 100 * z).astype('f4'), '<b>density', spacing=(2, 1, 0.5))");
        QCOMPARE(driver.item().dataset->name, "<b>density");
        QCOMPARE(driver.item().dataset->geometry.spacing, (Real3{0.5, 1, 2}));
        driver.press(Qt::Key_PageUp);
        driver.bench.stacks.add(Step::parse("scale:gain=2"));
        driver.settle();
        const Framing framing = driver.item().view.framing;
        const QColor before = driver.colourOf(framing.crosshair);

        QCOMPARE(runBeside(driver, "show(x.astype('f4'), '<b>density')\n"
                                   "print(np.array_equal(texelscope.fetch('<b>density'), 2 * x))"),
                 "True");
        QCOMPARE(driver.bench.document.rowCount(), 1);
        QCOMPARE(driver.item().view.framing, framing);
        QCOMPARE(driver.label("Value"), "40");
        QVERIFY(driver.colourOf(framing.crosshair).lightness() < before.lightness());
        QCOMPARE(driver.messages(), "");
    }

    void aMaskLiesOverAFileInItsGeometry() {
        writeFile("ct.nrrd",
                  "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 40 30 20\nspacings: 2 3 4\nencoding: raw\n\n" +
                      std::string(24'000, 1));
        Driver driver;
        driver.bench.live.listen();
        driver.drop({"ct.nrrd"});
        QCOMPARE(
            runBeside(
                driver,
                "show(x > 9, 'mask', over='ct.nrrd', labels=True); print(texelscope.fetch('ct.nrrd').shape)"),
            "(20, 30, 40)");
        QCOMPARE(driver.item().dataset->name, "ct.nrrd");
        QCOMPARE(driver.item().view.layers.at(0).style, Layer::Style::Labels);
        QCOMPARE(driver.item().layerItems.begin()->second->dataset->geometry.spacing, (Real3{2, 3, 4}));
        QVERIFY(driver.colourOf({15, 5, 10}).saturation() > 0);
        QCOMPARE(driver.colourOf({5, 5, 10}).saturation(), 0);
    }

    void theViewFollowsAppendedFramesAndClosingFreesThem() {
        Driver driver;
        driver.bench.live.listen();
        for (const int value : {1, 2, 3})
            runBeside(driver, QString("show(np.full((9, 9), %1, 'u1'), 'run', append=True)").arg(value));
        QCOMPARE(driver.item().view.subresource.frame, 2);
        QCOMPARE(driver.label("Value"), "3");
        driver.press(Qt::Key_Comma);
        QCOMPARE(driver.label("Value"), "2");

        driver.press(Qt::CTRL | Qt::Key_W);
        const auto held = [&](bool onHost) {
            return std::ranges::count_if(driver.engine.ledger()->allocations(), [&](const Allocation& each) {
                return each.owner == "run" && (each.kind == MemoryKind::Host) == onHost;
            });
        };
        QTRY_COMPARE(held(false), 0);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, runBeside(driver, "texelscope.fetch('run')"));

        // The host keeps them while the closing can be undone, which is for 20 closings.
        QTRY_COMPARE(held(true), 3);
        writeFile("dot.pgm", "P5 1 1 255\na");
        for (int closing = 0; closing < 20; ++closing) {
            driver.drop({"dot.pgm"});
            driver.press(Qt::CTRL | Qt::Key_W);
        }
        QTRY_COMPARE(held(true), 0);
    }

    void whatIsShownSurvivesAMoveToTheCpu() {
        Driver driver;
        driver.bench.live.listen();
        runBeside(driver, "show(x.astype('i2'), 'a')");
        driver.bench.hardware.use(std::nullopt);
        driver.settle();
        QCOMPARE(runBeside(driver, "print(np.array_equal(texelscope.fetch('a'), x))"), "True");
        QCOMPARE(driver.label("Value"), "20");
    }
};

const bool liveViewingTestRegistered = registerTest<LiveViewingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "LiveViewingTest.moc"
