#include "core/io/Save.h"
#include "tests/support/Driver.h"
#include "tests/support/Textures.h"

namespace texelscope::test {

class SamplerPanelTest : public QObject {
    Q_OBJECT

    static int greyAt(const Driver& driver, const Real3& position) {
        return driver
            .colourAt(driver.canvas(2).layoutOf(driver.item()).currentTile().pixelAt(position).toPoint())
            .red();
    }

private Q_SLOTS:
    void initTestCase() {
        Dataset steps =
            textureOf({{{4, 4, 1}}, 1, 1, 1, 3}, [](const Subresource& image, const Index3& at, int) {
                return static_cast<double>(image.level > 0 ? 200 : (10 * at.x) + (40 * at.y));
            });
        steps.encoding.normalised = true;
        save(steps, "steps.dds", {});
        python("np.save('doubles', np.ones((4, 4)))");
    }

    void theViewsFollowTheAddressModesBeyondTheEdges() {
        Driver driver;
        driver.drop({"steps.dds"});
        driver.raise("sampler");
        for (const auto& [mode, expected] :
             {std::pair("Wrap", 50), {"Mirror", 60}, {"Border", 0}, {"Clamp", 70}}) {
            driver.pick("Address along x", mode);
            QCOMPARE(greyAt(driver, {5.2, 1.2, 0}), expected);
        }
        driver.pick("Address along y", "Border");
        driver.type("Border colour", "0.2");
        QCOMPARE(greyAt(driver, {1.2, -0.8, 0}), 51);
        driver.press(Qt::Key_T);
        QCOMPARE(greyAt(driver, {-0.8, -0.8, 0}), 150);
    }

    void theViewsFollowTheFilterAndTheLevelOfDetail() {
        Driver driver;
        driver.drop({"steps.dds"});
        driver.raise("sampler");
        driver.pick("Filter", "Linear");
        QVERIFY(std::abs(greyAt(driver, {1.75, 1.25, 0}) - 42.5) < 1.5);
        driver.pick("Filter", "Nearest");
        driver.type("Level of detail", "0.25");
        QCOMPARE(greyAt(driver, {0.2, 1.2, 0}), 80);
        driver.pick("Mip filter", "Nearest mip");
        QCOMPARE(greyAt(driver, {0.2, 1.2, 0}), 40);
    }

    void thePanelShowsTheWeightsTheExactResultAndTheHardwares() {
        Driver driver;
        driver.drop({"steps.dds"});
        driver.raise("sampler");
        driver.pick("Filter", "Linear");
        driver.pick("Coordinates", "Texels");
        driver.type("Sampled point", "1, 0.75");
        QCOMPARE(driver.table("Contributing texels").count("\t0.375\t"), 2);
        VERIFY_CONTAINS(driver.table("Sample"), onGpu() ? "0.05882353\t0.0588" : "0.05882353\tneeds a GPU");
        QVERIFY(onGpu() == (std::ranges::count(driver.bench.hardware.allocations(), "steps.dds › Sampler",
                                               &Allocation::owner) > 0));

        driver.pick("Read mode", "Elements");
        driver.pick("Address along x", "Wrap");
        VERIFY_CONTAINS(driver.table("Sample"), onGpu() ? "\t15\t10\t-5" : "\t15\t");
        VERIFY_CONTAINS(driver.label("What the hardware does"),
                        "Filtering integers that are read as elements is forbidden");
        VERIFY_CONTAINS(driver.label("What the hardware does"), "silently clamps");
        driver.raise("filters");
        QCOMPARE(std::ranges::count(driver.bench.hardware.allocations(), "steps.dds › Sampler",
                                    &Allocation::owner),
                 0);
    }

    void aCubeIsSampledByATypedDirection() {
        Driver driver;
        driver.choose("HDR cube map");
        driver.raise("sampler");
        driver.pick("Filter", "Linear");
        driver.type("Sampled point", "1, 0.3, 1");
        for (const char* face : {"+X", "+Z"}) VERIFY_CONTAINS(driver.table("Contributing texels"), face);
    }

    void whatNoTextureCanHoldStillHasItsExactResult() {
        Driver driver;
        driver.drop({"doubles.npy"});
        driver.raise("sampler");
        VERIFY_CONTAINS(driver.table("Sample"), "\t1\t");
        VERIFY_CONTAINS(driver.label("What the hardware does"), "no format for float64");
        QCOMPARE(driver.messages(), "");
    }
};

const bool samplerPanelTestRegistered = registerTest<SamplerPanelTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "SamplerPanelTest.moc"
