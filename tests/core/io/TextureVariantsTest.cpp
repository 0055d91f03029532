#include "core/io/Save.h"
#include "tests/core/io/TextureFiles.h"
#include "tests/support/Reading.h"
#include "tests/support/Textures.h"

#include <fmt/ranges.h>

namespace texelscope::test {
namespace {

/// The name of the first file whose first texel is not as given. Empty if there is none.
QString firstWrongTexel(const std::map<std::string, Values>& files) {
    for (const auto& [name, expected] : files) {
        Values texel = valuesOf(opened(name));
        texel.resize(opened(name).layout.image.channels);
        if (texel.size() != expected.size() || largestDifference(texel, expected) > 1e-6)
            return QString::fromStdString(fmt::format("{}: {}", name, texel));
    }
    return {};
}

QString convertTexture(const Dataset& dataset, const std::string& to) {
    return QString::fromStdString(
        fmt::format("{}", fmt::join(textsOf(save(dataset, to, {.replace = true})), "\n")));
}

}  // namespace

class TextureVariantsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void legacyCodesPutEachChannelInItsPlace() {
        makeTextures(R"(
bc3 = bytes([200, 200]) + bytes(6) + words('u2', 0x0862, 0x0862, 0, 0)  # 8, 12, 16, 200
for code in 'RXGB', 'xGxR', 'RxBG', 'RBxG', 'xRBG', 'RGxB': dds(f'{code.encode().hex()}.dds', bc3, 4, 4, code=code.encode())
dds('second.dds', bc3, 4, 4, code=b'DXT5', bits=int.from_bytes(b'xGBR', 'little'))
dds('ycocg.dds', bytes([100, 100]) + bytes(6) + words('u2', 0x8c1f, 0x8c1f, 0, 0), 4, 4, code=b'DXT5', signed=b'GIMP-DDS1234YCG1')
dds('a2xy.dds', bc3[:8] + bytes([50, 50]) + bytes(6), 4, 4, code=b'A2XY')
dds('etc.dds', b'\x88\x88\x88' + bytes(5), 4, 4, code=b'ETC2')
dds('number.dds', [3, 2, 1, 4], 1, 1, code=words('u4', 21))
dds('pairs.dds', [1, 2, 3, 4], 2, 1, code=b'GRGB')
dds('bit.dds', [0x80], 3, 1, dx10=(66, 3, 0, 1))
dds('biased.dds', words('u4', 894 | 384 << 10 | 129 << 20 | 3 << 30), 1, 1, dx10=(89, 3, 0, 1))
)");
        const auto named = [](const char* code) { return QByteArray(code).toHex().toStdString() + ".dds"; };
        QCOMPARE(firstWrongTexel({{named("RXGB"), {200, 12, 16}},
                                  {named("xGxR"), {200, 12}},
                                  {named("RxBG"), {8, 200, 16}},
                                  {named("RBxG"), {8, 200, 12}},
                                  {named("xRBG"), {12, 200, 16}},
                                  {named("RGxB"), {8, 12, 200}},
                                  {"second.dds", {200, 12, 16}},
                                  {"ycocg.dds", {110, 102, 86, 255}},
                                  {"a2xy.dds", {200, 50}},
                                  {"etc.dds", {138, 138, 138}},
                                  {"number.dds", {1, 2, 3, 4}},
                                  {"pairs.dds", {2, 1, 4}},
                                  {"bit.dds", {255}},
                                  {"biased.dds", {1, 0, -0.5, 1}}}),
                 "");
    }

    void legacyMasksAreReadAsTheirWritersMeantThem() {
        makeTextures(R"(
old = dict(code=bytes(4))
dds('bumps.dds', [0x81, 127, 255, 0], 1, 1, flags=0x40000, bits=32, masks=(0xff, 0xff00, 0xff0000, 0), **old)
dds('wvu.dds', words('u4', 513 | 511 << 20 | 3 << 30), 1, 1, flags=0x80001, bits=32, masks=(1023, 1023 << 10, 1023 << 20, 3 << 30), **old)
dds('d3dx.dds', words('u4', 1023), 1, 1, flags=0x41, bits=32, masks=(1023 << 20, 1023 << 10, 1023, 3 << 30), **old)
dds('grey.dds', [7], 1, 1, flags=0x20000, bits=8, masks=(255 << 24,) * 3 + (0,), **old)
dds('palette.dds', bytes(4) + bytes([1, 2, 3, 4]) + bytes(1016) + b'\1', 1, 1, flags=0x20, bits=8, **old)
dds('flagless.dds', words('u2', 0x7e0, 0x7e0, 0, 0), 4, 4, flags=0, code=b'DXT1')
dds('padded.dds', [1, 2, 3, 0, 4, 5, 6, 0], 3, 2, flags=0x20000, bits=8, masks=(255, 0, 0, 0), pitch=4, **old)
)");
        QCOMPARE(firstWrongTexel({{"bumps.dds", {-1, 1, 1}},
                                  {"wvu.dds", {-1, 0, 1, 1}},
                                  {"d3dx.dds", {1, 0, 0, 0}},
                                  {"grey.dds", {7}},
                                  {"palette.dds", {1, 2, 3, 4}},
                                  {"flagless.dds", {0, 255, 0, 255}}}),
                 "");
        QCOMPARE(valuesOf(opened("padded.dds")), ramp(6, 1));
    }

    void aWrongMipCountYieldsToTheFilesSize() {
        makeTextures(R"(
faces = lambda extra: b''.join(bytes([face]) * (5 + extra) for face in range(6))
for name, levels, extra in ('many', 3, 0), ('extra', 3, 1), ('few', 1, 0): dds(name + '.dds', faces(extra), 2, 2, levels=levels, dx10=(61, 3, 4, 1))
dds('none.dds', bytes(4), 2, 2, levels=2, dx10=(61, 3, 0, 1)); dds('cut.dds', bytes(4), 2, 2, levels=2, dx10=(61, 3, 0, 1), mipmapped=True)
)");
        for (const char* name : {"many.dds", "extra.dds", "few.dds"}) {
            QCOMPARE(opened(name).layout.levels, 2);
            QCOMPARE(valuesOf(opened(name), {.face = 5}), Values(4, 5));
            VERIFY_CONTAINS(warningsOf(opened(name)), "mip levels");
        }
        QCOMPARE(opened("none.dds").layout.levels, 1);
        VERIFY_CONTAINS(errorFromReading("cut.dds"), "truncated");
    }

    /// Base 100, multiplier 0 and modifier -3 give 801 of 2047, or 797 of 1023 when signed.
    void eacKeepsAllElevenBits() {
        makeTextures("for name, number in ('u', 0x9270), ('s', 0x9271): ktx(name + '.ktx', [bytes([100]) + "
                     "bytes(7)], 0, 1, 0, 4, 4, internal=number)");
        QCOMPARE(
            firstWrongTexel({{"u.ktx", {(801 << 5) + (801 >> 6)}}, {"s.ktx", {(797 << 5) + (797 >> 5)}}}),
            "");
    }

    /// A block of one colour holds four halves if its bit 9 is set.
    void hdrAstcIsKnownByItsBlocks() {
        makeTextures(R"(
block = b'\xfc' + b'\xff' * 7 + words('f2', 8, 2, 0.5, 1)
ktx('hdr.ktx', [block], 0, 1, 0, 4, 4, internal=0x93b0); dds('hdr.dds', block, 4, 4, dx10=(134, 3, 0, 1)); ktx2('hdr.ktx2', [block], 157, 4, 4)
)");
        for (const char* name : {"hdr.ktx", "hdr.ktx2", "hdr.dds"})
            QCOMPARE(valuesOf(opened(name)).front(), 8);
    }

    void aSwizzleIsAppliedAndSurvivesEveryCopy() {
        makeTextures(R"(
ktx2('bgr1.ktx2', [bytes([1, 2, 3, 4])], 37, 1, 1, KTXswizzle='bgr1'); ktx2('rrrg.ktx2', [bytes([1, 2])], 16, 1, 1, KTXswizzle='rrrg')
ktx2('111r.ktx2', [words('f4', 0.5)], 100, 1, 1, KTXswizzle='111r'); ktx2('000r.ktx2', [bytes([7])], 9, 1, 1, KTXswizzle='000r')
ktx2('rgba.ktx2', [bytes([1, 2])], 16, 1, 1, KTXswizzle='rgba'); ktx2('bad.ktx2', [bytes(1)], 9, 1, 1, KTXswizzle='xyz')
)");
        for (const auto& [name, texel] : std::map<std::string, Values>{{"bgr1.ktx2", {3, 2, 1, 255}},
                                                                       {"rrrg.ktx2", {1, 2}},
                                                                       {"111r.ktx2", {1, 1, 1, 0.5}},
                                                                       {"000r.ktx2", {7}},
                                                                       {"rgba.ktx2", {1, 2}}})
            for (const std::string copy : {"copy.ktx2", "copy.dds"}) {
                convertTexture(opened(name), copy);
                QCOMPARE(firstWrongTexel({{name, texel}, {copy, texel}}), "");
                QCOMPARE(opened(copy).channelNames, opened(name).channelNames);
            }
        QCOMPARE(opened("rrrg.ktx2").channelNames, (std::vector<std::string>{"Y", "A"}));
        VERIFY_CONTAINS(errorFromReading("bad.ktx2"), "KTXswizzle");
    }

    /// The numbers are those of the OpenGL, Vulkan and Khronos data format specifications.
    void blocksAreCopiedAsTheyAre() {
        for (const auto& [gl, bytes, vulkan, model] : {std::tuple(0x83f1, 8, 133, 128),
                                                       {0x8c4f, 16, 138, 130},
                                                       {0x8dbe, 16, 142, 132},
                                                       {0x8e8f, 16, 143, 133},
                                                       {0x8e8d, 16, 146, 134},
                                                       {0x9278, 16, 151, 161},
                                                       {0x93d0, 16, 158, 162}}) {
            const std::string blocks =
                writeRandomBlocks("blocks.ktx", gl, {7, 5, 1}, std::int64_t{4} * bytes);
            QCOMPARE(convertTexture(opened("blocks.ktx"), "blocks.dds"), "");
            QCOMPARE(convertTexture(opened("blocks.dds"), "blocks.ktx2"), "");
            QVERIFY(readFile("blocks.dds").ends_with(blocks) && readFile("blocks.ktx2").ends_with(blocks));
            QCOMPARE(static_cast<std::uint8_t>(readFile("blocks.ktx2").at(12)), vulkan);
            QCOMPARE(static_cast<std::uint8_t>(readFile("blocks.ktx2").at(116)), model);
            QVERIFY(largestDifference(valuesOf(opened("blocks.ktx2")), valuesOf(opened("blocks.ktx"))) == 0);
        }
    }

    void blocksThatDdsWouldMisreadAreDecoded() {
        for (const int gl : {0x83f0, 0x9270}) {
            writeRandomBlocks("blocks.ktx", gl, {16, 16, 1}, 128);
            VERIFY_CONTAINS(convertTexture(opened("blocks.ktx"), "blocks.dds"), "decoded");
            QCOMPARE(valuesOf(opened("blocks.dds")), valuesOf(opened("blocks.ktx")));
        }
    }

    void packedTexelsStayPackedInEverySubresource() {
        makeTextures(
            "for n in 24, 26, 67, 85, 55: dds(f'{n}.dds', bytes(range(60 if n in (85, 55) else 120)), "
            "2, 2, levels=2, dx10=(n, 3, 4, 1))");
        for (const std::string name : {"24.dds", "26.dds", "67.dds", "85.dds", "55.dds"}) {
            convertTexture(opened(name), "packed.ktx2");
            convertTexture(opened("packed.ktx2"), "packed.dds");
            QCOMPARE(readFile("packed.dds").substr(128), readFile(name).substr(128));
        }
    }

    void orientationIsKeptOrApplied() {
        makeTextures("ktx2('up.ktx2', [bytes(range(8)), bytes([8, 9])], 9, 2, 4, KTXorientation='ru')");
        convertTexture(opened("up.ktx2"), "up.dds");
        QCOMPARE(valuesOf(opened("up.dds")), (Values{6, 7, 4, 5, 2, 3, 0, 1}));
        QCOMPARE(valuesOf(opened("up.dds"), {.level = 1}), (Values{9, 8}));
        QCOMPARE(convertTexture(opened("up.ktx2"), "still.ktx2"), "");
        QCOMPARE(opened("still.ktx2").geometry, opened("up.ktx2").geometry);
        QCOMPARE(valuesOf(opened("still.ktx2")), ramp(8));
    }

    void primariesAndTransferFunctionsAreKeptOrNamed() {
        makeTextures("ktx2('pq.ktx2', [bytes(8)], 91, 1, 1, primaries=4, transfer=15)");
        QCOMPARE(convertTexture(opened("pq.ktx2"), "same.ktx2"), "");
        QCOMPARE(readFile("same.ktx2").substr(117, 2), "\4\17");
        const QString warnings = convertTexture(opened("pq.ktx2"), "pq.dds");
        QVERIFY2(warnings.contains("chromaticities") && warnings.contains("transfer"), qPrintable(warnings));
    }
};

const bool textureVariantsTestRegistered = registerTest<TextureVariantsTest>(Runs::Once);

}  // namespace texelscope::test

#include "TextureVariantsTest.moc"
