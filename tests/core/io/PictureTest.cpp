#include "core/io/Raw.h"
#include "core/io/Save.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

class PictureTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import os
from PIL import Image
rgba = np.random.default_rng(1).integers(0, 256, (9, 13, 4), 'u1')
rgba[..., 3] *= rgba[..., 3] > 128
def keep(name, image, seen=lambda image: image, **options):
    image.save(name, **options)
    np.save(name + '.npy', np.array(seen(Image.open(name))))
for mode in ['L', 'LA', 'RGB', 'RGBA']: keep(mode + '.png', Image.fromarray(rgba).convert(mode))
keep('palette.png', Image.fromarray(rgba[..., :3]).quantize(11), lambda image: image.convert('RGB'))
keep('bits.png', Image.fromarray(rgba[..., 0] > 99), lambda image: image.convert('L'))
keep('deep.png', Image.fromarray(rgba[..., 0].astype('u2') * 251))
keep('colour.jpg', Image.fromarray(rgba[..., :3]))
keep('grey.jpg', Image.fromarray(rgba[..., 0]), progressive=True)
exif = Image.Exif(); exif[274] = 6
keep('turned.jpg', Image.fromarray(rgba[..., :3]), exif=exif)
keep('misnamed.JPG', Image.fromarray(rgba), format='PNG')
os.mkdir('stack'); os.mkdir('mixed')
for z in [1, 2, 10]: Image.new('L', (2, 1), z).save(f'stack/slice{z}.png')
for size in [1, 2]: Image.new('L', (size, 1)).save(f'mixed/{size}.png')
open('stack/notes.txt', 'w').write('a stray file')
)");
    }

    void valuesAreThoseThatPillowReads() {
        for (const std::string name : {"L.png", "LA.png", "RGB.png", "RGBA.png", "palette.png", "bits.png",
                                       "deep.png", "misnamed.JPG"})
            QVERIFY2(valuesOf(opened(name)) == valuesOf(opened(name + ".npy")), name.c_str());
        for (const std::string name : {"colour.jpg", "grey.jpg", "turned.jpg"})
            QVERIFY2(largestDifference(valuesOf(opened(name)), valuesOf(opened(name + ".npy"))) <= 1,
                     name.c_str());
        QCOMPARE(opened("deep.png").layout.image.type, ScalarType::UInt16);
    }

    void anOrientationTagTurnsTheViewAndNotTheIndices() {
        const Dataset dataset = opened("turned.jpg");
        QCOMPARE(dataset.layout.image.size, (Index3{13, 9, 1}));
        QCOMPARE(dataset.geometry.direction.x, (Real3{0, 1, 0}));
        QCOMPARE(dataset.geometry.direction.y, (Real3{-1, 0, 0}));
    }

    void pillowReadsBackWhatIsWritten() {
        for (const std::string name : {"LA.png", "RGBA.png", "deep.png"})
            save(opened(name), "out-" + name, {});
        QCOMPARE(python(R"(
from PIL import Image
print(*[np.array_equal(Image.open('out-' + name), np.load(name + '.npy')) for name in ['LA.png', 'RGBA.png', 'deep.png']])
)"),
                 "True True True");
    }

    void whatPngCannotHoldIsRefusedBeforeWriting() {
        VERIFY_CONTAINS(errorFrom([] { save(datasetOf({{1, 1, 2}}, {1, 2}), "no.png", {}); }), "--region");
        VERIFY_CONTAINS(errorFrom([] { save(datasetOf({.type = ScalarType::Float32}, {1}), "no.png", {}); }),
                        "--type");
        QVERIFY(!std::filesystem::exists("no.png"));
    }

    void numberedPicturesStackInNaturalOrder() {
        QCOMPARE(valuesOf(opened("stack")), (Values{1, 1, 2, 2, 10, 10}));
        QCOMPARE(openPath("mixed").datasets.size(), 2);
    }

    void rawDataIsReadAsDescribed() {
        writeFile("pairs.bin", std::string_view("head\0\1\0\2\1\0\1\1", 12));
        QCOMPARE(valuesOf(opened("pairs.bin", {.raw = RawLayout{parseRawShape("uint16:2x1x1x2"), 4, true}})),
                 (Values{1, 2, 256, 257}));
        VERIFY_CONTAINS(errorFromReading("pairs.bin", {.raw = RawLayout{parseRawShape("float32:2x2")}}),
                        "only 12");
        QCOMPARE(guessRawShape("foot_20x30x40_int16.raw", 48000),
                 (ImageShape{{20, 30, 40}, 1, ScalarType::Int16}));
        QCOMPARE(guessRawShape("cube.raw", 250), (ImageShape{{5, 5, 5}, 1, ScalarType::UInt16}));
    }
};

const bool pictureTestRegistered = registerTest<PictureTest>(Runs::Once);

}  // namespace texelscope::test

#include "PictureTest.moc"
