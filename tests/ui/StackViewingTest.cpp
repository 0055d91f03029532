#include "core/engine/sampling/ExactTexels.h"
#include "core/io/Save.h"
#include "tests/support/Driver.h"
#include "tests/support/Textures.h"

namespace texelscope::test {

class StackViewingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// Channel c is 100 (c + 1) in column c, and 0 elsewhere.
    void aCompositeGivesEachChannelItsColourAndRange() {
        Dataset stack = textureOf({{{6, 2, 1}, 6, ScalarType::UInt16}},
                                  [](const Subresource&, const Index3& at, int channel) {
                                      return at.x == channel ? 100 * (channel + 1) : 0;
                                  });
        stack.channelDisplays = {{0x0000ff}, {0xff0000}, {}, {}, {}, {0x00ff80}};
        save(stack, "stack.ome.tif", {});
        Driver driver;
        driver.drop({"stack.ome.tif"});
        QCOMPARE(
            (std::array{driver.colourOf({0, 0, 0}), driver.colourOf({1, 0, 0}), driver.colourOf({5, 0, 0})}),
            (std::array{QColor(0, 0, 255), QColor(255, 0, 0), QColor(0, 255, 128)}));

        auto& list = driver.find<QListWidget>("Channels of the composite");
        list.setCurrentRow(1);
        driver.type("High end of the range", "1000");
        driver.pick("Channel's colour", "Yellow");
        list.item(5)->setCheckState(Qt::Unchecked);
        driver.settle();
        QCOMPARE(
            (std::array{driver.colourOf({0, 0, 0}), driver.colourOf({1, 0, 0}), driver.colourOf({5, 0, 0})}),
            (std::array{QColor(0, 0, 255), QColor(51, 51, 0), QColor(0, 0, 0)}));
        driver.press(Qt::Key_R);
        QCOMPARE(driver.colourOf({0, 0, 0}), QColor(255, 255, 255));
        driver.press(Qt::Key_R);
        QCOMPARE(driver.colourOf({1, 0, 0}), QColor(51, 51, 0));
    }

    void aPyramidsLevelsKeepTheirDepth() {
        Dataset volume = textureOf({{{130, 4, 3}}}, [](const Subresource&, const Index3& at, int) {
            return static_cast<double>((50 * at.z) + (2 * (at.x % 2)));
        });
        volume.geometry.setSpacing(2, 10);
        save(volume, "pyramid.zarr", {});
        Driver driver;
        driver.drop({"pyramid.zarr"});
        driver.press(Qt::Key_M);
        QCOMPARE(driver.item().size(), (Index3{65, 2, 3}));
        QCOMPARE(driver.label("Value"), "51");
    }

    void aLargeVolumeShowsItsFirstSliceBeforeTheRestIsRead() {
        python("np.save('large', np.broadcast_to(np.arange(200, dtype='u1')[:, None, None], (200, 600, 600)) "
               "+ np.tri(600, dtype='u1'))");
        Driver driver;
        std::vector<int> panesDrawn;
        connect(&driver.bench.renderer, &Renderer::rendered, this, [&] {
            panesDrawn.push_back(static_cast<int>(std::ranges::count_if(std::array{0, 1, 2}, [&](int axis) {
                return driver.bench.renderer.frame(driver.item().id, axis) != nullptr;
            })));
        });
        driver.drop({"large.npy"});
        QCOMPARE(panesDrawn.back(), 3);
        QCOMPARE(driver.label("Value"), "101");
        VERIFY_CONTAINS(driver.table("Facts"), "Maximum\t200");

        // The planes that are asked for are all that is read, so the rest still needs the file.
        const ImageRequest image = imageOf(opened("large.npy"));
        driver.bench.watcher.setEnabled(false);
        driver.engine.call([&](DeviceContext& context, const Task& task) {
            QCOMPARE(toDouble(valuesAt(context, image, 0, std::array{Int3{0, 0, 100}}, task).front()), 101);
            QVERIFY(context.provider().isDelayed(image, {{0, 5, 0}, {600, 6, 200}}));
            std::filesystem::resize_file("large.npy", 40'000'000);
            QVERIFY_THROWS_EXCEPTION(FileError, context.provider().hold(image, task));
        });
    }
};

const bool stackViewingTestRegistered = registerTest<StackViewingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "StackViewingTest.moc"
