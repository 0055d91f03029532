#include "core/io/Save.h"
#include "core/io/formats/raw/Raw.h"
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
for mode in ['L', 'RGB', 'RGBA']:
    keep(mode + '.tga', Image.fromarray(rgba).convert(mode)); keep(mode + '-rle.tga', Image.fromarray(rgba).convert(mode), compression='tga_rle')
for name in ['L.pgm', 'RGB.bmp', 'RGB.ppm', 'RGB.webp']: keep(name, Image.fromarray(rgba).convert(name.split('.')[0]))
keep('hidden.webp', Image.fromarray(rgba), lossless=True, exact=True)
keep('palette.bmp', Image.fromarray(rgba[..., :3]).quantize(11), lambda image: image.convert('RGB'))
keep('bits.pbm', Image.fromarray(rgba[..., 0] > 99), lambda image: image.convert('L'))
keep('misnamed.png', Image.fromarray(rgba[..., :3]), format='BMP')
os.mkdir('stack'); os.mkdir('mixed')
for z in [1, 2, 10]: Image.new('L', (2, 1), z).save(f'stack/slice{z}.png')
for size in [1, 2]: Image.new('L', (size, 1)).save(f'mixed/{size}.png')
open('stack/notes.txt', 'w').write('a stray file')
)");
    }

    void valuesAreThoseThatPillowReads() {
        for (const std::string name :
             {"L.png",        "LA.png",       "RGB.png",     "RGBA.png",     "palette.png", "bits.png",
              "deep.png",     "misnamed.JPG", "L.tga",       "RGB.tga",      "RGBA.tga",    "L-rle.tga",
              "RGBA-rle.tga", "RGB.bmp",      "palette.bmp", "misnamed.png", "L.pgm",       "RGB.ppm",
              "bits.pbm",     "RGB.webp",     "hidden.webp"})
            QVERIFY2(valuesOf(opened(name)) == valuesOf(opened(name + ".npy")), name.c_str());
        for (const std::string name : {"colour.jpg", "grey.jpg", "turned.jpg"})
            QVERIFY2(largestDifference(valuesOf(opened(name)), valuesOf(opened(name + ".npy"))) <= 1,
                     name.c_str());
        QCOMPARE(opened("deep.png").layout.image.type, ScalarType::UInt16);
    }

    void netpbmAndRadianceFollowTheirSpecifications() {
        using namespace std::string_literals;
        for (const auto& [content, expected] :
             {std::pair("P2\r\n# by hand\r\n2 1\r\n65535\r\n7\t60000"s, Values{7, 60000}),
              {"P5 1 1 65535\n\1\2"s, {258}},
              {"Pf\n1 2\n-1.0\n\0\0\x80\x3f\0\0\0\x40"s, {2, 1}},
              {"Pf\n1 1\n1.0\n\x3f\x80\0\0"s, {1}},
              {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x82"s, {2, 1, 0.5}}}) {
            writeFile("small.picture", content);
            QCOMPARE(valuesOf(opened("small.picture")), expected);
            writeFile("small.picture",
                      content.substr(0, content.size() - (content.starts_with("P2") ? 5 : 1)));
            VERIFY_CONTAINS(errorFromReading("small.picture"), "truncated");
        }
    }

    void aPictureCutShortIsAnError() {
        for (const std::string name :
             {"RGB.tga", "RGBA-rle.tga", "RGB.bmp", "RGB.ppm", "RGB.webp", "hidden.webp"}) {
            writeFile("cut-" + name, readFile(name).substr(0, readFile(name).size() * 2 / 3));
            VERIFY_CONTAINS(errorFromReading("cut-" + name), "truncated");
        }
    }

    void tilesStackRowByRow() {
        python("np.save('atlas', np.arange(8).reshape(2, 4))");
        QCOMPARE(valuesOf(opened("atlas.npy", {.tiles = Index3{2, 1, 1}})), (Values{0, 1, 4, 5, 2, 3, 6, 7}));
        QCOMPARE(opened("atlas.npy", {.tiles = Index3{2, 2, 1}}).layout.image.size, (Index3{2, 1, 4}));
        QVERIFY(!errorFromReading("atlas.npy", {.tiles = Index3{3, 1, 1}}).isEmpty());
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
