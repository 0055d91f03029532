#include "core/engine/textures/Compression.h"
#include "core/cpu/blocks/HostBlocks.h"
#include "core/data/sources/HeldImages.h"
#include "core/engine/graph/Filtered.h"
#include "core/io/Save.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Textures.h"
#include <QTest>

namespace texelscope::test {

class CompressionTest : public QObject {
    Q_OBJECT

    /// Waves with an edge and a little noise, whose sides are no multiples of a block's.
    static Dataset pictureOf(ScalarType type, std::int64_t channels, const Layout& like = {{{37, 14, 1}}}) {
        Layout layout = like;
        layout.image = {like.image.size, channels, type};
        Dataset picture = textureOf(layout, [=](const Subresource& image, const Index3& at, int channel) {
            const auto [x, y, z] = at.as<double>();
            const double wave = 0.5 +
                                (0.3 * std::sin((0.07 * x) + (0.05 * y * channel) + z +
                                                static_cast<double>(image.face + image.layer + channel))) +
                                (x > y + 9 ? 0.1 : 0) + (0.004 * std::sin(x * y));
            if (type == ScalarType::Int8) return std::round((250 * wave) - 125);
            return isFloat(type) ? 8 * wave * wave : std::round(255 * wave);
        });
        picture.isColour = true;
        picture.encoding.linearLight = isFloat(type);
        picture.channelNames.clear();
        completeDescription(picture);
        return picture;
    }

    static double psnrOf(const Values& one, const Values& other, double peak) {
        double sum = 0;
        for (std::size_t index = 0; index < one.size(); ++index)
            sum += std::pow(one[index] - other.at(index), 2);
        return 10 * std::log10(peak * peak * static_cast<double>(one.size()) / sum);
    }

    static Values compressed(Engine& engine, const Dataset& picture, const std::string& arguments) {
        return valuesOf(filtered(engine, graphOf(picture, {"compress:" + arguments})).dataset);
    }

    static Values firstChannelsOf(const Dataset& dataset, const Subresource& image, std::int64_t count) {
        Values values = valuesOf(dataset, image);
        std::erase_if(values, [&, index = 0](double) mutable {
            return index++ % dataset.layout.image.channels >= count;
        });
        return values;
    }

    static void addFormats() {
        QTest::addColumn<int>("type");
        QTest::addColumn<int>("channels");
        QTest::addColumn<double>("leastPsnr");
        using enum ScalarType;
        // A line of n steps across a block's range r has errors of r / n / √12, and the endpoints add their
        // own rounding.
        for (const auto& [name, type, channels, psnr] : {std::tuple("bc1", UInt8, 3, 35.0),
                                                         {"bc3", UInt8, 4, 36},
                                                         {"bc4", UInt8, 1, 45},
                                                         {"bc4s", Int8, 1, 45},
                                                         {"bc5", UInt8, 2, 45},
                                                         {"bc5s", Int8, 2, 45},
                                                         {"bc6h", Float16, 3, 40},
                                                         {"bc6hs", Float16, 3, 40},
                                                         {"bc7", UInt8, 4, 38},
                                                         {"astc4x4", UInt8, 4, 37},
                                                         {"astc6x5", UInt8, 3, 36}})
            QTest::newRow(name) << static_cast<int>(type) << channels << psnr;
    }

    static std::pair<Dataset, std::string> caseOfRow() {
        QFETCH(const int, type);
        QFETCH(const int, channels);
        return {pictureOf(static_cast<ScalarType>(type), channels),
                std::string("format=") + QTest::currentDataTag()};
    }

private Q_SLOTS:
    void theResultIsNearTheInputAndTheBestIsNearest_data() { addFormats(); }
    void theResultIsNearTheInputAndTheBestIsNearest() {
        QFETCH(const double, leastPsnr);
        Engine engine(engineOptions());
        const auto [picture, format] = caseOfRow();
        const double peak = picture.encoding.linearLight ? 8 : 255;
        const double fast = psnrOf(compressed(engine, picture, format), valuesOf(picture), peak);
        const double best =
            psnrOf(compressed(engine, picture, format + ",quality=best"), valuesOf(picture), peak);
        // BC6H lessens relative errors, which PSNR does not measure.
        QVERIFY2(fast > leastPsnr && best >= fast - (peak == 8 ? 0.5 : 0),
                 qPrintable(QString("%1 and %2 dB").arg(fast).arg(best)));
    }

    void aFileHoldsWhatTheStepShows_data() { addFormats(); }
    void aFileHoldsWhatTheStepShows() {
        Engine engine(engineOptions());
        const auto [picture, format] = caseOfRow();
        const Dataset shown = filtered(engine, graphOf(picture, {"compress:" + format})).dataset;
        for (const char* name : {"blocks.dds", "blocks.ktx2"}) {
            save(shown, name, {.replace = true});
            QVERIFY(opened(name).encoding.decoded);
            QCOMPARE(firstChannelsOf(opened(name), {}, picture.layout.image.channels), valuesOf(shown));
        }
    }

    void bricksAndTheCpuGiveTheSameTexels_data() { addFormats(); }
    void bricksAndTheCpuGiveTheSameTexels() {
        Engine engine(engineOptions());
        Engine host({.backend = {BackendKind::Cpu}});
        const auto [picture, format] = caseOfRow();
        const Graph graph = graphOf(picture, {"compress:" + format});
        const Region part{{5, 3, 0}, {30, 13, 1}};
        const auto partOf = [&](Engine& worker, Wanted wanted) {
            std::vector<std::byte> texels(part.texels() * graph.result()->layout().image.texelBytes());
            filtered(worker, graph, {}, wanted).dataset.source->read({}, part, texels);
            return texels;
        };
        QVERIFY(partOf(engine, Wanted::Parts) == partOf(host, Wanted::Everything));
        QCOMPARE(compressed(engine, picture, format + ",quality=best"),
                 compressed(host, picture, format + ",quality=best"));
    }

    void oneBlockAtATimeGivesTheBitsOfEightAtATime() {
        for (const NativeBlocks codec :
             {NativeBlocks::Bc1, NativeBlocks::Bc3, NativeBlocks::Bc5, NativeBlocks::Bc6h, NativeBlocks::Bc7})
            for (const bool isThorough : {false, true}) {
                const ScalarType type = codec == NativeBlocks::Bc6h ? ScalarType::Float16 : ScalarType::UInt8;
                // Every other block is opaque, so the lanes take different ways.
                const Dataset noise =
                    textureOf({{{36, 4, 1}, 4, type}}, [](const Subresource&, const Index3& at, int channel) {
                        return channel == 3 && at.x / 4 % 2 == 0
                                   ? 255
                                   : static_cast<double>((((at.x * at.x * 7) + (at.y * 31)) * (channel + 3)) %
                                                         256);
                    });
                const HostBuffer texels = wholeImageOf(noise, {}, {});
                std::array<std::array<std::byte, 9UL * 16>, 2> blocks{};
                const BlockCoding coding{{}, codec, false, isThorough};
                encodeSingly(coding,
                             {noise.layout.image, texels.data(), Region::whole({9, 1, 1}), blocks[0].data()});
                encodeInLanes(
                    coding, {noise.layout.image, texels.data(), Region::whole({9, 1, 1}), blocks[1].data()});
                QVERIFY(blocks[0] == blocks[1]);
            }
    }

    void bc7KeepsEveryFlatColourAndAnOpaqueAlpha() {
        Engine engine(engineOptions());
        const Dataset flats =
            textureOf({{{1024, 4, 1}, 4}}, [](const Subresource&, const Index3& at, int channel) {
                return static_cast<double>((at.x / 4 * ((2 * channel) + 1)) % 256);
            });
        QCOMPARE(compressed(engine, flats, "format=bc7"), valuesOf(flats));
        const Dataset opaque =
            textureOf({{{32, 8, 1}, 4}}, [](const Subresource&, const Index3& at, int channel) {
                return channel == 3 ? 255 : static_cast<double>((2 * at.x) + (4 * at.y));
            });
        const Values values = compressed(engine, opaque, "format=bc7");
        for (std::size_t alpha = 3; alpha < values.size(); alpha += 4) QCOMPARE(values[alpha], 255);
    }

    void bc1CutsOutWhatIsLessThanHalfOpaque() {
        Engine engine(engineOptions());
        const Dataset picture = pictureOf(ScalarType::UInt8, 4);
        const Values before = valuesOf(picture);
        const Values after = compressed(engine, picture, "format=bc1");
        for (std::size_t alpha = 3; alpha < before.size(); alpha += 4)
            QCOMPARE(after[alpha], before[alpha] < 128 ? 0 : 255);
    }

    void bc6hKeepsItsWholeRange() {
        Engine engine(engineOptions());
        const Values flats{0, 0x1p-24, 0.001, 1, 1000, 65504, -3.5, -65504};
        const Dataset picture =
            textureOf({{{32, 4, 1}, 3, ScalarType::Float16}},
                      [&](const Subresource&, const Index3& at, int) { return flats[at.x / 4]; });
        Values expected = valuesOf(picture);
        QCOMPARE(compressed(engine, picture, "format=bc6hs"), expected);
        std::ranges::replace_if(expected, [](double value) { return value < 0; }, 0);
        QCOMPARE(compressed(engine, picture, "format=bc6h"), expected);
    }

    void cubesArraysVolumesAndMipsAreWrittenWhole() {
        Engine engine(engineOptions());
        for (const Layout& layout : {Layout{{{6, 6, 1}}, 1, 2, 6, 3}, Layout{{{9, 5, 3}}, 1, 1, 1, 4}}) {
            const Dataset shown =
                filtered(engine, graphOf(pictureOf(ScalarType::UInt8, 4, layout), {"compress:format=bc3"}))
                    .dataset;
            for (const char* name : {"all.dds", "all.ktx2"}) {
                save(shown, name, {.replace = true});
                const Dataset read = opened(name);
                QCOMPARE(read.layout, shown.layout);
                for (const Subresource& image : layout.subresources())
                    QCOMPARE(valuesOf(read, image), valuesOf(shown, image));
            }
        }
    }

    void otherTypesAndGreyKeepTheirLook() {
        Engine engine(engineOptions());
        const auto firstOf = [&](ScalarType type, double value, const std::string& format) {
            Dataset grey = datasetOf({{4, 4, 1}, 1, type}, Values(16, value));
            grey.isColour = true;
            grey.encoding.linearLight = isFloat(type);
            const Values all = compressed(engine, grey, format);
            return Values(all.begin(), all.begin() + (std::ssize(all) / 16));
        };
        QCOMPARE(firstOf(ScalarType::UInt16, 100 * 257, "format=bc7"), Values(3, 100));
        QCOMPARE(firstOf(ScalarType::Float32, 0.5, "format=bc7"), Values(3, 188));
        QCOMPARE(firstOf(ScalarType::Float32, 0.2, "format=bc4"), Values{51});
        QCOMPARE_LT(largestDifference(firstOf(ScalarType::UInt8, 188, "format=bc6h"), Values(3, 0.5029)),
                    0.001);
        QCOMPARE(firstOf(ScalarType::Float32, 20, "format=astc4x4"), Values(3, 20));
    }
};

const bool compressionTestRegistered = registerTest<CompressionTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "CompressionTest.moc"
