#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledRgbaFile.h>

#include "core/data/ChannelGroups.h"
#include "core/io/Save.h"
#include "tests/support/Textures.h"

#include <fmt/ranges.h>

namespace texelscope::test {
namespace {

struct OneTexelPart {
    std::string name;
    std::map<std::string, float> floats;
    std::optional<std::uint32_t> id;
    Imath::V2i corner{0, 0};
};

void writeParts(const char* path, std::vector<OneTexelPart> parts) {
    std::vector<Imf::Header> headers;
    for (const OneTexelPart& part : parts) {
        Imf::Header& header = headers.emplace_back(16, 16, Imath::Box2i(part.corner, part.corner));
        header.setName(part.name);
        header.setType(Imf::SCANLINEIMAGE);
        for (const auto& [name, value] : part.floats)
            header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        if (part.id) header.channels().insert("id", Imf::Channel(Imf::UINT));
    }
    Imf::MultiPartOutputFile file(path, headers.data(), static_cast<int>(headers.size()));
    for (int index = 0; OneTexelPart & part : parts) {
        Imf::FrameBuffer frame;
        for (auto& [name, value] : part.floats)
            frame.insert(name, Imf::Slice::Make(Imf::FLOAT, &value, part.corner, 1, 1));
        if (part.id) frame.insert("id", Imf::Slice::Make(Imf::UINT, &*part.id, part.corner, 1, 1));
        Imf::OutputPart output(file, index++);
        output.setFrameBuffer(frame);
        output.writePixels(1);
    }
}

std::map<std::string, double> valuesByName(const Dataset& dataset) {
    std::map<std::string, double> named;
    for (std::size_t channel = 0; const double value : valuesOf(dataset))
        named[dataset.channelNames.at(channel++)] = value;
    return named;
}

}  // namespace

class ExrTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyPartAndChannelIsOffered() {
        writeParts(
            "parts.exr",
            {{"beauty",
              {{"R", 1}, {"G", 2}, {"B", 3}, {"A", 0}, {"N.X", 4}, {"N.Y", 5}, {"N.Z", 6}, {".odd", 7}}},
             {"ids", {{"depth", 0.1F}}, 4000000001U, {-3, 20}}});
        const Contents contents = openPath("parts.exr");
        QCOMPARE(contents.datasets.size(), 2);
        const Dataset& beauty = contents.datasets[contents.preferred()];
        QCOMPARE(
            valuesByName(beauty),
            (std::map<std::string, double>{
                {"R", 1}, {"G", 2}, {"B", 3}, {"A", 0}, {"N.X", 4}, {"N.Y", 5}, {"N.Z", 6}, {".odd", 7}}));
        QVERIFY(beauty.encoding.premultiplied);
        const std::vector<ChannelGroup> groups = channelGroups(beauty);
        QCOMPARE(groups.size(), 2);
        QCOMPARE(groups[0], (ChannelGroup{"RGBA", {0, 1, 2}, 3}));
        QCOMPARE(groups[1].name, "N.XYZ");

        const Dataset& ids = contents.datasets[contents.indexOf("ids")];
        QCOMPARE(valuesByName(ids), (std::map<std::string, double>{{"depth", 0.1F}, {"id", 4000000001}}));
        QCOMPARE(ids.geometry.origin, (Real3{-3, 20, 0}));
    }

    void tiledLevelsAreMips() {
        {
            Imf::TiledRgbaOutputFile file("mips.exr", 5, 3, 2, 2, Imf::MIPMAP_LEVELS);
            for (int level = 0; level < file.numLevels(); ++level) {
                const std::vector<Imf::Rgba> texels(15, {static_cast<float>(level), 1, 2, 3});
                file.setFrameBuffer(texels.data(), 1, 5);
                file.writeTiles(0, file.numXTiles(level) - 1, 0, file.numYTiles(level) - 1, level);
            }
        }
        QCOMPARE(opened("mips.exr").layout, (Layout{{{5, 3, 1}, 4, ScalarType::Float16}, 1, 1, 1, 3}));
        QCOMPARE(valuesOf(opened("mips.exr"), {.level = 1}), (Values{1, 1, 2, 3, 1, 1, 2, 3}));
    }

    void openExrReadsBackWhatIsWritten() {
        save(textureOf({{{2, 1, 1}, 3, ScalarType::Float16}},
                       [](const Subresource&, const Index3& at, int channel) {
                           return at.x == 1 && channel == 2 ? HUGE_VAL : (0.5 * channel) - 1;
                       }),
             "out.exr", {});
        std::array<Imf::Rgba, 2> texels{};
        Imf::RgbaInputFile file("out.exr");
        file.setFrameBuffer(texels.data(), 1, 2);
        file.readPixels(0);
        QCOMPARE((Values{texels[0].r, texels[0].g, texels[0].b, texels[1].b}),
                 (Values{-1, -0.5, 0, HUGE_VAL}));
    }

    void aCubeIsWrittenAsPartsWithTheirMips() {
        const Dataset cube = noiseTexture({{{4, 4, 1}, 4, ScalarType::Float32}, 1, 1, 6, 3}, {-1, 1});
        save(cube, "cube.exr", {});
        const Contents contents = openPath("cube.exr");
        for (const Subresource& image : cube.layout.subresources())
            QCOMPARE(valuesOf(contents.datasets.at(image.face), {.level = image.level}),
                     valuesOf(cube, image));
    }

    void everyPartIsWrittenWithItsChannelsTypes() {
        const Contents contents = openPath("parts.exr");
        QCOMPARE(save(contents.datasets, 0, "copy.exr", {}), Warnings());
        const Contents copy = openPath("copy.exr");
        for (const Dataset& part : contents.datasets) {
            QCOMPARE(valuesByName(copy.datasets[copy.indexOf(part.name)]), valuesByName(part));
            QCOMPARE(copy.datasets[copy.indexOf(part.name)].geometry, part.geometry);
        }
        QCOMPARE(Imf::MultiPartInputFile("copy.exr").header(1).channels()["id"].type, Imf::UINT);
    }

    void attributesAreWrittenAgain() {
        const Imf::Chromaticities wide({0.708F, 0.292F}, {0.17F, 0.797F}, {0.131F, 0.046F});
        Imf::Header header({{-5, -5}, {9, 9}}, {{1, 2}, {1, 2}}, 2);
        header.compression() = Imf::PIZ_COMPRESSION;
        Imf::addChromaticities(header, wide);
        Imf::addTimeCode(header, {1, 2, 3, 4});
        Imf::addWorldToCamera(header, Imath::M44f(7));
        Imf::addOwner(header, "a studio");
        {
            const std::vector<Imf::Rgba> texels(4, {1, 1, 1});
            Imf::RgbaOutputFile file("tagged.exr", header);
            file.setFrameBuffer(texels.data(), 1, 1);
            file.writePixels(1);
        }
        QCOMPARE(opened("tagged.exr").geometry.spacing, (Real3{2, 1, 1}));
        QCOMPARE(save(opened("tagged.exr"), "retagged.exr", {}), Warnings());
        const Imf::Header read = Imf::RgbaInputFile("retagged.exr").header();
        QVERIFY(read.displayWindow() == header.displayWindow() && read.dataWindow() == header.dataWindow());
        QVERIFY(read.pixelAspectRatio() == 2 && read.compression() == Imf::PIZ_COMPRESSION);
        QVERIFY(Imf::chromaticities(read) == wide && Imf::timeCode(read) == Imf::timeCode(header));
        QVERIFY(Imf::worldToCamera(read) == Imath::M44f(7) && Imf::owner(read) == "a studio");
        const Warnings lost = save(opened("tagged.exr"), "tagged.dds", {});
        VERIFY_CONTAINS(QString::fromStdString(fmt::format("{}", fmt::join(textsOf(lost), " "))),
                        "displayWindow");
    }

    void luminanceAndChromaBecomeTheLibrarysColours() {
        std::vector<Imf::Rgba> texels(48);
        for (float step = 0; Imf::Rgba & texel : texels) texel = {1 + (step++ / 9), 0.5F, 0.25F};
        {
            Imf::RgbaOutputFile file("chroma.exr", 8, 6, Imf::WRITE_YC);
            file.setFrameBuffer(texels.data(), 1, 8);
            file.writePixels(6);
        }
        Imf::RgbaInputFile file("chroma.exr");
        file.setFrameBuffer(texels.data(), 1, 8);
        file.readPixels(0, 5);
        Values expected;
        for (const Imf::Rgba& texel : texels) expected.insert(expected.end(), {texel.r, texel.g, texel.b});
        QCOMPARE(valuesOf(opened("chroma.exr")), expected);

        // Pure red has the luminance 0.2126 in Rec. 709.
        writeParts("red.exr", {{"red", {{"Y", 0.2126F}, {"RY", (1 / 0.2126F) - 1}, {"BY", -1}}}});
        QVERIFY(largestDifference(valuesOf(opened("red.exr")), {1, 0, 0}) < 1e-3);
        QCOMPARE(opened("red.exr").channelNames, (std::vector<std::string>{"R", "G", "B"}));
    }

    void aCutFileIsAnError() {
        const std::string whole = readFile("mips.exr");
        for (std::size_t length = 5; length < whole.size(); length += 23) {
            writeFile("cut.exr", whole.substr(0, length));
            QVERIFY(!errorFrom([] {
                         const Dataset dataset = opened("cut.exr");
                         for (const Subresource& image : dataset.layout.subresources())
                             valuesOf(dataset, image);
                     }).isEmpty());
        }
    }
};

const bool exrTestRegistered = registerTest<ExrTest>(Runs::Once);

}  // namespace texelscope::test

#include "ExrTest.moc"
