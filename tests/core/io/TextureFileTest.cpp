#include "core/io/Save.h"
#include "tests/core/io/TextureFiles.h"
#include "tests/support/Textures.h"

namespace texelscope::test {
namespace {

Values flat(std::int64_t count, double value) {
    Values values(count, value);
    return values;
}

}  // namespace

class TextureFileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyImageOfACubeArrayIsFoundInEachContainer() {
        makeTextures(R"(
image = lambda layer, face, level: bytes([100 * layer + 10 * face + level]) * (4 * (4 >> level) ** 2)
dds('a.dds', b''.join(image(l, f, m) for l in range(2) for f in range(6) for m in range(3)), 4, 4, levels=3, dx10=(30, 3, 4, 2))
levels = [b''.join(image(l, f, m) for l in range(2) for f in range(6)) for m in range(3)]
ktx('a.ktx', levels, 0x1401, 1, 0x1908, 4, 4, layers=2, faces=6)
for name, scheme in ('a', 0), ('zstd', 2), ('zlib', 3): ktx2(name + '.ktx2', levels, 41, 4, 4, layers=2, faces=6, scheme=scheme)
)");
        for (const char* name : {"a.dds", "a.ktx", "a.ktx2", "zstd.ktx2", "zlib.ktx2"}) {
            const Dataset dataset = opened(name);
            QCOMPARE(dataset.layout, (Layout{{{4, 4, 1}, 4}, 1, 2, 6, 3}));
            for (const Subresource& image : dataset.layout.subresources())
                QCOMPARE(
                    valuesOf(dataset, image),
                    flat(64 >> (2 * image.level), (100 * image.layer) + (10 * image.face) + image.level));
        }
    }

    void rowsAndVolumesHaveTheirLevels() {
        makeTextures(R"(
dds('row.dds', words('f4', 1, 2, 3, 4, 5, 6, 7, 8), 3, 1, levels=2, dx10=(41, 2, 0, 2))
dds('volume.dds', bytes(range(18)), 2, 2, d=4, levels=2, dx10=(62, 4, 0, 1))
ktx2('volume.ktx2', [bytes(range(16)), bytes([16, 17])], 13, 2, 2, d=4)
)");
        QCOMPARE(valuesOf(opened("row.dds"), {.layer = 1}), (Values{5, 6, 7}));
        QCOMPARE(valuesOf(opened("row.dds"), {.layer = 1, .level = 1}), Values{8});
        for (const char* name : {"volume.dds", "volume.ktx2"}) {
            QCOMPARE(valuesOf(opened(name)), ramp(16));
            QCOMPARE(valuesOf(opened(name), {.level = 1}), (Values{16, 17}));
        }
    }

    void packedAndDepthFormatsGiveTheirNumbers() {
        makeTextures(R"(
dds('1010102.dds', words('u4', 1023 | 341 << 10 | 1 << 30), 1, 1, dx10=(24, 3, 0, 1))
dds('111110.dds', words('u4', 15 << 6 | (16 << 6 | 32) << 11 | 14 << 27), 1, 1, dx10=(26, 3, 0, 1))
dds('shared.dds', words('u4', 256 | 128 << 9 | 511 << 18 | 17 << 27), 1, 1, dx10=(67, 3, 0, 1))
dds('depth.dds', words('u4', 0xffffff | 7 << 24), 1, 1, dx10=(45, 3, 0, 1))
dds('ids.dds', words('u4', 4000000001), 1, 1, dx10=(42, 3, 0, 1))
dds('signed.dds', words('i2', -32768, 5), 1, 1, dx10=(37, 3, 0, 1))
ktx('big.ktx', [words('>u2', 258, 3)], 0x1403, 2, 0x8227, 1, 1, order='>')
)");
        for (const auto& [name, expected] : {std::pair("1010102.dds", Values{1, 1.0 / 3, 0, 1.0 / 3}),
                                             {"111110.dds", {1, 3, 0.5}},
                                             {"shared.dds", {2, 1, 511.0 / 128}},
                                             {"depth.dds", {1, 7}},
                                             {"ids.dds", {4000000001}},
                                             {"signed.dds", {-32768, 5}},
                                             {"big.ktx", {258, 3}}})
            QVERIFY2(largestDifference(valuesOf(opened(name)), expected) < 1e-7, name);
    }

    void legacyMasksNameTheFormatAndThePitchFieldIsIgnored() {
        makeTextures(R"(
old = dict(code=bytes(4), pitch=999)
dds('r8.dds', [1, 2, 3, 4, 5, 6], 3, 2, flags=0x40, bits=8, masks=(255, 0, 0, 0), **old)
dds('r16.dds', words('u2', 60000), 1, 1, flags=0x20000, bits=16, masks=(65535, 0, 0, 0), **old)
dds('4444.dds', words('u2', 0x3f05), 1, 1, flags=0x41, bits=16, masks=(0xf00, 0xf0, 0xf, 0xf000), **old)
dds('565.dds', words('u2', 31 << 11 | 21 << 5), 1, 1, flags=0x40, bits=16, masks=(0xf800, 0x7e0, 0x1f, 0), **old)
dds('bgrx.dds', [3, 2, 1, 9], 1, 1, flags=0x40, bits=32, masks=(0xff0000, 0xff00, 0xff, 0), **old)
dds('bgra.dds', [3, 2, 1, 4], 1, 1, dx10=(87, 3, 0, 0))
)");
        for (const auto& [name, expected] : {std::pair("r8.dds", ramp(6, 1)),
                                             {"r16.dds", {60000}},
                                             {"4444.dds", {1, 0, 1.0 / 3, 0.2}},
                                             {"565.dds", {1, 1.0 / 3, 0}},
                                             {"bgrx.dds", {1, 2, 3}},
                                             {"bgra.dds", {1, 2, 3, 4}}})
            QVERIFY2(largestDifference(valuesOf(opened(name)), expected) < 1e-7, name);
        QCOMPARE(opened("bgra.dds").layout.layers, 1);
    }

    void aCubeThatCountsItsFacesAsItsArraySizeIsOneCube() {
        makeTextures("dds('six.dds', bytes(range(6)), 1, 1, dx10=(61, 3, 4, 6))");
        QCOMPARE(opened("six.dds").layout, (Layout{.faces = 6}));
        QCOMPARE(valuesOf(opened("six.dds"), {.face = 5}), Values{5});
    }

    void blocksRoundUpAtEachLevel() {
        makeTextures(
            "dds('odd.dds', b''.join(bytes([n, n]) + bytes(6) for n in range(1, 10)), 10, 6, levels=3, "
            "code=b'ATI1')");
        const Dataset dataset = opened("odd.dds");
        QCOMPARE(valuesOf(dataset).back(), 6);
        QCOMPARE(valuesOf(dataset, {.level = 1}), (Values{7, 7, 7, 7, 8, 7, 7, 7, 7, 8, 7, 7, 7, 7, 8}));
        QCOMPARE(valuesOf(dataset, {.level = 2}), flat(2, 9));
    }

    void rowsPadInKtx1AndNotInKtx2() {
        makeTextures(
            "ktx('pad.ktx', [bytes([1, 2, 3, 0, 4, 5, 6, 0])], 0x1401, 1, 0x1907, 1, 2)\nktx2('pad.ktx2', "
            "[bytes(range(1, 7))], 23, 1, 2)");
        QCOMPARE(valuesOf(opened("pad.ktx")), ramp(6, 1));
        QCOMPARE(valuesOf(opened("pad.ktx2")), ramp(6, 1));
    }

    void whatIsNotSupportedIsRefusedByName() {
        makeTextures(R"(
ktx2('hdr.ktx2', [bytes(16)], 0, 4, 4, scheme=4, model=168)
ktx('pvr.ktx', [bytes(32)], 0, 1, 0, 8, 8, internal=0x8c00); dds('video.dds', bytes(24), 4, 4, dx10=(103, 3, 0, 1))
dds('vast.dds', bytes(16), 60000, 60000, dx10=(2, 3, 0, 1)); ktx2('vast.ktx2', [bytes(16)], 37, 60000, 60000, scheme=2)
)");
        for (const auto& [name, cause] : {std::pair("hdr.ktx2", "UASTC HDR 6x6"),
                                          {"pvr.ktx", "PVRTC1"},
                                          {"video.dds", "NV12"},
                                          {"vast.dds", "truncated"},
                                          {"vast.ktx2", "truncated"}})
            VERIFY_CONTAINS(errorFromReading(name), cause);
    }

    void aFileCutAnywhereIsAnErrorAndNeverZeros() {
        for (const std::string name : {"a.dds", "a.ktx", "a.ktx2", "zstd.ktx2"}) {
            const std::string whole = readFile(name);
            for (std::size_t length = 1; length < whole.size(); length += 7) {
                writeFile("cut", whole.substr(0, length));
                QVERIFY2(!errorFromReading("cut").isEmpty(), fmt::format("{} at {}", name, length).c_str());
            }
        }
    }

    void whatIsWrittenReadsBackWithEverySubresource() {
        for (const Layout& layout : {Layout{{{8, 8, 1}, 4, ScalarType::Float16}, 1, 2, 6, 4},
                                     {{{5, 3, 1}, 3}, 1, 3, 1, 3},
                                     {{{4, 3, 5}, 1, ScalarType::Int16}, 1, 1, 1, 3},
                                     {{{9, 1, 1}, 2, ScalarType::UInt32}, 1, 1, 1, 2}})
            for (const char* name : {"out.dds", "out.ktx2"}) {
                const Dataset written = noiseTexture(layout, {0, 250});
                save(written, name, {.replace = true});
                const Dataset read = opened(name);
                QCOMPARE(read.layout, layout);
                for (const Subresource& image : layout.subresources())
                    QCOMPARE(valuesOf(read, image), valuesOf(written, image));
            }
    }

    void othersReadWhatIsWritten() {
        Dataset picture = textureOf(
            {{{3, 2, 1}, 4}, 1, 1, 1, 2}, [](const Subresource& image, const Index3& at, int channel) {
                return static_cast<double>((100 * image.level) + (12 * at.y) + (4 * at.x) + channel);
            });
        picture.encoding.normalised = true;
        for (const char* name : {"picture.dds", "picture.ktx2"}) save(picture, name, {});
        QCOMPARE(python(R"(
import struct
from PIL import Image
data = open('picture.ktx2', 'rb').read()
levels = [struct.unpack_from('<2Q', data, 80 + 24 * n) for n in range(2)]
print(np.array_equal(Image.open('picture.dds'), np.arange(24).reshape(2, 3, 4)), struct.unpack_from('<9I', data, 12),
      [data[start:start + size] for start, size in levels] == [bytes(range(24)), bytes(range(100, 104))])
)"),
                 "True (37, 1, 3, 2, 0, 0, 1, 2, 0) True");
    }
};

const bool textureFileTestRegistered = registerTest<TextureFileTest>(Runs::Once);

}  // namespace texelscope::test

#include "TextureFileTest.moc"
