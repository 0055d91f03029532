#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include <QTest>

namespace texelscope::test {

class PluginPicturesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import subprocess
from PIL import Image
def run(line): subprocess.run(line.split(), check=True, capture_output=True)
noise = np.random.default_rng(3).integers(1, 256, (2, 9, 14, 4), 'u1')
Image.fromarray(noise[0]).save('rgba.png'); Image.fromarray(noise[0, ..., :3]).save('rgb.png'); Image.fromarray(noise[0, ..., 0]).save('grey.png')
Image.fromarray(noise[0, ..., 0].astype('u2') * 201).save('deep.png'); Image.fromarray(noise[1, ..., :3]).save('next.png')
open('light.pfm', 'wb').write(b'PF\n14 9\n-1.0\n' + (noise[0, ..., :3] / 16).astype('<f4').tobytes())
Image.open('rgb.png').save('moving.png', save_all=True, append_images=[Image.open('next.png')], duration=50)
for name in 'rgba.png rgb.png grey.png deep.png light.pfm moving.png'.split(): run(f'cjxl {name} {name}.jxl --distance=0')
for name in 'rgba.png', 'rgb.png': run(f'avifenc --lossless {name} {name}.avif')
run('avifenc --min 0 --max 0 --yuv 400 grey.png grey.png.avif'); run('avifenc --lossless --fps 20 rgb.png next.png -o moving.png.avif')
run('avifenc --depth 10 --yuv 420 rgb.png lossy.avif'); run('avifdec --depth 16 lossy.avif lossy.png')
run('avifenc --irot 1 rgb.png turned.avif')
)");
    }

    void aLosslessFileEqualsItsOriginal_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"rgba.png.jxl", "rgb.png.jxl", "grey.png.jxl", "deep.png.jxl",
                                 "light.pfm.jxl", "rgba.png.avif", "rgb.png.avif", "grey.png.avif"})
            QTest::newRow(name) << name;
    }
    void aLosslessFileEqualsItsOriginal() {
        QFETCH(const QString, name);
        const Dataset decoded = opened(name.toStdString());
        const Dataset original = opened(name.section('.', 0, 1).toStdString());
        QCOMPARE(decoded.layout, original.layout);
        QCOMPARE(valuesOf(decoded), valuesOf(original));
    }

    void anAnimationHasFramesWithTimes() {
        for (const char* name : {"moving.png.jxl", "moving.png.avif"}) {
            const Dataset animation = opened(name);
            QCOMPARE(animation.frameTimes, Values({0, 50}));
            QCOMPARE(valuesOf(animation, {.frame = 1})[0], valuesOf(opened("next.png"))[0]);
        }
    }

    void aDeepAvifEqualsLibavifsOwnTool() {
        QCOMPARE(valuesOf(opened("lossy.avif")), valuesOf(opened("lossy.png")));
    }

    void aTurnedAvifKeepsItsTexelsAndSaysHowToShowThem() {
        const Dataset turned = opened("turned.avif");
        QCOMPARE(turned.layout.image.size, Index3({14, 9, 1}));
        // A quarter turn against the clock takes the rows' direction upwards.
        QCOMPARE(turned.geometry.direction.x, Real3({0, -1, 0}));
    }
};

const bool pluginPicturesTestRegistered = registerTest<PluginPicturesTest>(Runs::Once);

}  // namespace texelscope::test

#include "PluginPicturesTest.moc"
