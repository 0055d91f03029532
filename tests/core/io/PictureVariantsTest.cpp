#include "tests/support/Reading.h"

namespace texelscope::test {
namespace {

/// Writers for the formats that Pillow has few forms of, from their specifications.
constexpr auto pictureWriters = R"(
import io, struct, zlib
from PIL import Image
def bmp(name, data, w, h, bits, kind=0, size=40, more=b'', palette=b'', density=(0, 0)):
    info = struct.pack('<I4H', 12, w, h, 1, bits) if size == 12 else (struct.pack('<IiiHHI4x2i8x', size, w, h, 1, bits, kind, *density)[:size] + more).ljust(size, b'\0')
    start = 14 + len(info) + len(palette)
    open(name, 'wb').write(b'BM' + struct.pack('<I4xI', start + len(data), start) + info + bytes(palette) + bytes(data))
def tga(name, data, w, h, bits, kind=2, flags=0, palette=(0, 0, 0), colours=b'', alpha=None):
    whole = struct.pack('<3B2HB4x2H2B', 0, bool(colours), kind, *palette, w, h, bits, flags) + bytes(colours) + bytes(data)
    if alpha is not None: whole += struct.pack('<H492xBI4x', 495, alpha, len(whole)) + b'TRUEVISION-XFILE.\0'
    open(name, 'wb').write(whole)
def png(name, row, w, depth, kind, **chunks):
    chunks = {'IHDR': struct.pack('>2I2B3x', w, 1, depth, kind), **chunks, 'IDAT': zlib.compress(b'\0' + bytes(row)), 'IEND': b''}
    open(name, 'wb').write(b'\x89PNG\r\n\x1a\n' + b''.join(struct.pack('>I', len(data)) + key.encode() + data + struct.pack('>I', zlib.crc32(key.encode() + data)) for key, data in chunks.items()))
def words(kind, *numbers): return np.array(numbers, kind).tobytes()
)";

void makePictures(const QString& script) {
    python(pictureWriters + script);
}

/// The name of the first file that does not read as its values. Empty if all do.
QString firstMisread(const std::map<std::string, Values>& files) {
    for (const auto& [name, values] : files)
        if (allValuesOf(opened(name)) != values) return QString::fromStdString(name);
    return {};
}

}  // namespace

class PictureVariantsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyBmpHeaderGivesTheSamePicture() {
        makePictures(R"(
for size in 12, 16, 40, 52, 56, 64, 108, 124:
    bmp(f'{size}.bmp', [0x40, 0, 0, 0, 0x80, 0, 0, 0], 2, 2, 1, size=size, palette=[3, 2, 1, 6, 5, 4] if size == 12 else [3, 2, 1, 0, 6, 5, 4, 0])
bmp('down.bmp', [6, 5, 4, 3, 2, 1, 0, 0, 3, 2, 1, 6, 5, 4], 2, -2, 24)
picture = io.BytesIO(); Image.open('40.bmp').convert('RGB').save(picture, 'PNG'); bmp('png.bmp', picture.getvalue(), 2, 2, 0, kind=5)
)");
        for (const std::string name : {"12", "16", "40", "52", "56", "64", "108", "124", "down", "png"})
            QCOMPARE(firstMisread({{name + ".bmp", {4, 5, 6, 1, 2, 3, 1, 2, 3, 4, 5, 6}}}), "");
    }

    void bmpMasksScaleToTheWholeRange() {
        makePictures(R"(
bmp('555.bmp', words('u2', 0x7fff, 16 << 10), 2, 1, 16)
bmp('565.bmp', words('u2', 0xffff, 21 << 5), 2, 1, 16, kind=3, more=words('u4', 0xf800, 0x7e0, 0x1f))
bmp('4444.bmp', words('u2', 0x3f05, 0), 1, 1, 16, kind=3, size=56, more=words('u4', 0xf00, 0xf0, 0xf, 0xf000))
bmp('ce.bmp', [1, 2, 3, 4], 1, 1, 32, kind=6, more=words('u4', 0xff000000, 0xff0000, 0xff00, 0xff))
bmp('unused.bmp', [3, 2, 1, 9], 1, 1, 32)
bmp('deep.bmp', words('u4', 1023 << 20 | 341 << 10), 1, 1, 32, kind=3, more=words('u4', 1023 << 20, 1023 << 10, 1023))
bmp('fixed.bmp', words('i2', -4096, 4096, 16384, 8192), 1, 1, 64, density=(2000, 1000))
bmp('gaps.bmp', bytes(4), 1, 1, 16, kind=3, more=words('u4', 5, 8, 16))
)");
        QCOMPARE(firstMisread({{"555.bmp", {255, 255, 255, 132, 0, 0}},
                               {"565.bmp", {255, 255, 255, 0, 85, 0}},
                               {"4444.bmp", {255, 0, 85, 51}},
                               {"ce.bmp", {4, 3, 2, 1}},
                               {"unused.bmp", {1, 2, 3}},
                               {"deep.bmp", {65535, 21845, 0}},
                               {"fixed.bmp", {2, 0.5, -0.5, 1}}}),
                 "");
        QCOMPARE(opened("fixed.bmp").geometry.spacing, (Real3{0.5, 1, 1}));
        VERIFY_CONTAINS(errorFromReading("gaps.bmp"), "mask");
    }

    void bmpRunsRepeatCopyAndJump() {
        makePictures(R"(
greys = [value for index in range(4) for value in (index, index, index, 0)]
bmp('8.bmp', [0, 3, 1, 2, 3, 0, 2, 1, 0, 0, 0, 2, 2, 0, 2, 3, 0, 1], 4, 2, 8, kind=1, palette=greys)
bmp('4.bmp', [0, 3, 0x12, 0x30, 1, 0x12, 0, 0, 2, 0, 2, 0x33, 0, 1], 4, 2, 4, kind=2, palette=greys)
bmp('24.bmp', [0, 3, 1, 1, 1, 2, 2, 2, 3, 3, 3, 0, 1, 1, 1, 1, 0, 2, 0, 0, 0, 0, 0, 2, 2, 0, 2, 3, 3, 3, 0, 1], 4, 2, 24, kind=4, size=64)
bmp('index.bmp', [4, 0, 0, 0], 1, 1, 8, palette=greys)
)");
        Values expected;
        for (const double grey : {0, 0, 3, 3, 1, 2, 3, 1}) expected.insert(expected.end(), 3, grey);
        for (const char* name : {"8.bmp", "4.bmp", "24.bmp"}) {
            QCOMPARE(valuesOf(opened(name)), expected);
            QCOMPARE(silentCutOf(name), 0);
        }
        VERIFY_CONTAINS(errorFromReading("index.bmp"), "palette");
    }

    void tgaHasPaletteOffsetsAndKindsOfAlpha() {
        makePictures(R"(
tga('offset.tga', [8, 7], 2, 1, 8, kind=1, palette=(7, 2, 24), colours=[3, 2, 1, 6, 5, 4])
tga('spare.tga', [3, 2, 1], 1, 1, 24, palette=(0, 1, 24), colours=[9, 9, 9])
tga('5551.tga', words('u2', 0xfc00, 16), 2, 1, 16, flags=1)
tga('junk.tga', [3, 2, 1, 0], 1, 1, 32, flags=8, alpha=2)
tga('multiplied.tga', [3, 2, 1, 4], 1, 1, 32, flags=8, alpha=4)
tga('across.tga', [0x82, 7, 0, 9], 2, 2, 8, kind=11)
)");
        QCOMPARE(firstMisread({{"offset.tga", {4, 5, 6, 1, 2, 3}},
                               {"spare.tga", {1, 2, 3}},
                               {"5551.tga", {255, 0, 0, 255, 0, 0, 132, 0}},
                               {"junk.tga", {1, 2, 3, 0}},
                               {"multiplied.tga", {1, 2, 3, 4}},
                               {"across.tga", {7, 9, 7, 7}}}),
                 "");
        QCOMPARE(opened("junk.tga").channelNames.back(), "attribute");
        QVERIFY(opened("multiplied.tga").encoding.premultiplied);
    }

    void radianceHasTwoCodingsAndEightOrders() {
        makePictures(R"(
def hdr(name, size, data, head='FORMAT=32-bit_rle_rgbe\n', end='\n'): open(name, 'wb').write(f'#?RADIANCE\n{head}\n{size}\n'.replace('\n', end).encode() + bytes(data))
hdr('planes.hdr', '-Y 1 +X 8', [2, 2, 0, 8, 136, 128, 2, 64, 64, 134, 64, 136, 32, 136, 130])
hdr('old.hdr', '-Y 1 +X 8', [128, 64, 32, 130, 1, 1, 1, 7], head='', end='\r\n')
hdr('turned.hdr', '-X 1 -Y 8', [128, 64, 32, 130] * 8, head='FORMAT=32-bit_rle_xyze\n')
)");
        Values row;
        for (int x = 0; x < 8; ++x) row.insert(row.end(), {2, 1, 0.5});
        QCOMPARE(firstMisread({{"planes.hdr", row}, {"old.hdr", row}, {"turned.hdr", row}}), "");
        Geometry turned;
        turned.turnAsPhotograph(6);
        QCOMPARE(opened("turned.hdr").geometry, turned);
        QVERIFY(opened("turned.hdr").encoding.primaries.has_value());
    }

    void aCmykJpegGivesPillowsColoursAndInks() {
        makePictures(R"(
Image.fromarray(np.random.default_rng(2).integers(0, 256, (9, 13, 4), 'u1'), 'CMYK').save('inks.jpg')
inks = np.array(Image.open('inks.jpg')); np.save('inks', inks); np.save('light', (255 - inks[..., :3]) * (1 - inks[..., 3:] / 255))
)");
        QVERIFY(largestDifference(valuesOf(opened("inks.jpg")), valuesOf(opened("light.npy"))) <= 1.5);
        QVERIFY(largestDifference(valuesOf(opened("inks.jpg", "inks", {})), valuesOf(opened("inks.npy"))) <=
                1);
    }

    void aPngsColourKeyBecomesAlpha() {
        makePictures(R"(
png('rgb.png', [1, 2, 3, 1, 2, 4], 2, 8, 2, tRNS=words('>u2', 1, 2, 3))
png('deep.png', words('>u2', 258, 2), 2, 16, 0, tRNS=words('>u2', 258))
png('narrow.png', [0x60], 2, 2, 0, tRNS=words('>u2', 2))
)");
        QCOMPARE(firstMisread({{"rgb.png", {1, 2, 3, 0, 1, 2, 4, 255}},
                               {"deep.png", {258, 0, 2, 65535}},
                               {"narrow.png", {85, 255, 170, 0}}}),
                 "");
    }

    void pngAndWebpSayHowTheyAreMeant() {
        makePictures(R"(
exif = Image.Exif(); exif[274] = 3
for name in 'turned.png', 'turned.webp': Image.new('RGB', (2, 1)).save(name, exif=exif)
png('srgb.png', [1, 2, 3], 1, 8, 2, sRGB=b'\1', gAMA=words('>u4', 100000))
png('linear.png', [1, 2, 3], 1, 8, 2, gAMA=words('>u4', 100000), pHYs=words('>u4', 1, 4) + b'\0')
)");
        for (const char* name : {"turned.png", "turned.webp"})
            QCOMPARE(opened(name).geometry.direction.x, (Real3{-1, 0, 0}));
        QVERIFY(opened("srgb.png").encoding.srgb && !opened("srgb.png").encoding.linearLight);
        QVERIFY(opened("linear.png").encoding.linearLight);
        QCOMPARE(opened("linear.png").geometry.spacing, (Real3{4, 1, 1}));
    }

    void anAnimationHasItsFramesAndTheirTimes() {
        makePictures(R"(
frames = np.full((3, 6, 7, 4), 255, 'u1'); frames[1:, 2:4, 1:3, 0] = 9; frames[2, 5, 6, 1] = 7
first, *rest = map(Image.fromarray, frames); np.save('frames', frames.ravel())
options = dict(save_all=True, append_images=rest, duration=[40, 60, 50])
first.save('keep.png', **options); first.save('over.png', blend=1, **options); first.save('clear.png', disposal=1, **options)
first.save('frames.webp', lossless=True, **options)
)");
        for (const char* name : {"keep.png", "over.png", "clear.png", "frames.webp"}) {
            QCOMPARE(allValuesOf(opened(name)), valuesOf(opened("frames.npy")));
            QCOMPARE(opened(name).frameTimes, (Values{0, 40, 100}));
            QCOMPARE(silentCutOf(name), 0);
        }
    }
};

const bool pictureVariantsTestRegistered = registerTest<PictureVariantsTest>(Runs::Once);

}  // namespace texelscope::test

#include "PictureVariantsTest.moc"
