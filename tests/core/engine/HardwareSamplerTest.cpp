#include "core/data/geometry/Cube.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/sampling/Sampling.h"
#include "tests/support/Textures.h"

namespace texelscope::test {
namespace {

/// Every state that can be asked for, ordered so that the texture behind it changes seldom.
std::vector<SamplerState> everyState(int dimensions, const ValueRange& range) {
    std::vector<SamplerState> states;
    const int addressings = 1 << (2 * dimensions);
    for (int index = 0; index < 3 * 2 * 2 * 3 * 2 * 2 * addressings; ++index) {
        int rest = index;
        const auto next = [&](int choices) { return std::exchange(rest, rest / choices) % choices; };
        SamplerState& state = states.emplace_back();
        for (int axis = 0; axis < dimensions; ++axis)
            state.sampler.address[axis] = static_cast<Address>(next(4));
        state.mipFilter = static_cast<Interpolation>(next(2));
        state.lod = 1.25 * next(2);
        state.sampler.interpolation = static_cast<Interpolation>(next(3));
        state.read = static_cast<ReadMode>(next(2));
        state.coordinates = static_cast<Coordinates>(next(2));
        state.memory = static_cast<TextureMemory>(next(3));
        const double most = state.read == ReadMode::Normalised ? 1 : range.high;
        state.sampler.border = {most, 0, most, most};
    }
    return states;
}

Values doublesOf(const std::vector<Number>& numbers) {
    Values values(numbers.size());
    std::ranges::transform(numbers, values.begin(), toDouble);
    return values;
}

/// How far the hardware is from a perfect sampler in the state that it says applied, as a fraction of the
/// range.
double errorOf(DeviceContext& context, const ImageRequest& image, const SamplerState& asked, Lookup lookup,
               const ValueRange& range) {
    const HardwareSample sample = context.hardware().sample(image, asked, lookup, {});
    const SamplerState& applied = sample.plan.state;
    for (int axis = 0; axis < 3 && !lookup.isDirection && applied.coordinates != asked.coordinates; ++axis)
        lookup.at[axis] *= static_cast<double>(image.shape().size[axis]);
    const ExactSample exact = sampleExactly(context, {image.node, sample.plan.first}, applied, lookup, {});
    const double unit = applied.read == ReadMode::Normalised ? colourRange(image.shape().type).high : 1;
    return largestDifference(doublesOf(sample.values), doublesOf(exact.values)) * unit / range.width();
}

/// The error that the hardware is allowed. Signed bytes are normalised with 16 bits. Weights move in steps of
/// 1/256 along each axis, and between levels.
double toleranceOf(const SamplerState& state) {
    return state.sampler.interpolation == Interpolation::Nearest && state.lod == 0 ? 2e-5 : 0.012;
}

std::string textOf(const SamplerState& state, const Real3& at) {
    const auto number = [](auto choice) { return static_cast<int>(choice); };
    return fmt::format(
        "filter {}, address {}{}{}, coordinates {}, read {}, memory {}, lod {}, mip filter {} at {}, {}, {}",
        number(state.sampler.interpolation), number(state.sampler.address.x), number(state.sampler.address.y),
        number(state.sampler.address.z), number(state.coordinates), number(state.read), number(state.memory),
        state.lod, number(state.mipFilter), at.x, at.y, at.z);
}

/// The first state in which the hardware is wrong. Empty if there is none.
std::string firstFault(DeviceContext& context, const ImageRequest& image, const ValueRange& range) {
    const Real3 size = image.shape().size.as<double>();
    for (const SamplerState& state : everyState(dimensionsOf(size), range))
        for (Real3 at :
             {Real3{0.41, 0.57, 0.33}, {-0.03, 1.02, 0.97}, {1.31, -0.43, -0.04}, {0.69, 0.22, 2.29}}) {
            // Linear memory has no edges but its two ends, which have a test of their own.
            if (state.memory == TextureMemory::Linear && at.x != 0.41) continue;
            for (int axis = 0; axis < 3 && state.coordinates == Coordinates::Texel; ++axis)
                at[axis] *= size[axis];
            if (const double error = errorOf(context, image, state, {at}, range);
                !(error <= toleranceOf(state)))
                return fmt::format("{} with {}", error, textOf(state, at));
        }
    return {};
}

}  // namespace

class HardwareSamplerTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    HardwareSample asked(const ImageRequest& image, const SamplerState& state, const Lookup& lookup) {
        return m_engine.call([&](DeviceContext& context, const Task& task) {
            return context.hardware().sample(image, state, lookup, task);
        });
    }

private Q_SLOTS:
    void everyCombinationIsTheExactSampleOfTheStateThatApplied_data() {
        QTest::addColumn<Layout>("layout");
        QTest::addColumn<ValueRange>("range");
        for (const Index3& size : {Index3{13, 1, 1}, {13, 6, 1}, {9, 6, 5}})
            for (const auto& [type, channels, range] : {std::tuple(ScalarType::UInt8, 3, ValueRange{0, 255}),
                                                        {ScalarType::Int8, 1, {-127, 127}},
                                                        {ScalarType::UInt16, 4, {0, 65535}},
                                                        {ScalarType::Int16, 2, {-32767, 32767}},
                                                        {ScalarType::UInt32, 1, {0, 4e9}},
                                                        {ScalarType::Int32, 2, {-2e9, 2e9}},
                                                        {ScalarType::Float16, 4, {-8, 8}},
                                                        {ScalarType::Float32, 5, {-8, 8}}})
                QTest::addRow("%dD %s", dimensionsOf(size), std::string(nameOf(type)).c_str())
                    << Layout{.image = {size, channels, type}, .levels = 4} << range;
    }

    void everyCombinationIsTheExactSampleOfTheStateThatApplied() {
        QFETCH(const Layout, layout);
        QFETCH(const ValueRange, range);
        const ImageRequest image = imageOf(noiseTexture(layout, range));
        QCOMPARE(
            m_engine
                .call([&](DeviceContext& context, const Task&) { return firstFault(context, image, range); })
                .c_str(),
            "");
    }

    void aCubeIsSampledByDirectionAcrossItsSeams() {
        const ImageRequest cube =
            imageOf(noiseTexture({{{8, 8, 1}, 4, ScalarType::Float32}, 1, 2, 6, 4}, {0, 1}));
        for (const SamplerState& state : everyState(0, {0, 1}))
            for (int face = 0; face < 6; ++face)
                for (const auto& [s, t] : {std::pair(0.41, 0.57), {0.01, 0.43}, {0.55, 0.98}, {0.99, 0.02}}) {
                    const Real3 at = directionOf({face, s, t});
                    const double error = m_engine.call([&](DeviceContext& context, const Task&) {
                        return errorOf(context, {cube.node, {.layer = 1}}, state, {at, true}, {0, 1});
                    });
                    QVERIFY2(error <= toleranceOf(state),
                             fmt::format("{} with {}", error, textOf(state, at)).c_str());
                }
    }

    /// Without the rules in between, the texture unit does what their notes say of it.
    void theHardwareReallyIgnoresAndForbidsWhatItIsSaidTo() {
        m_engine.call([](DeviceContext& context, const Task&) {
            const std::array<std::uint8_t, 4> texels{10, 20, 30, 40};
            const auto unit = [&](TextureMemory memory) {
                auto made = context.backend().drawing().makeTextureUnit({{{{4, 1, 1}}}, memory}, "test");
                made->write({}, std::as_bytes(std::span(texels)));
                return made;
            };
            for (const Address mode : {Address::Wrap, Address::Mirror})
                QCOMPARE(unit(TextureMemory::Array)->fetch({{.address = {mode}}}, {5.5, 0, 0})[0], 40);
            QVERIFY_THROWS_EXCEPTION(DeviceError,
                                     unit(TextureMemory::Array)->fetch({{Interpolation::Linear}}, {}));
            QCOMPARE(unit(TextureMemory::Linear)->fetch({{.address = {Address::Wrap}}}, {5.5, 0, 0})[0], 0);
        });
        const HardwareSample sample =
            asked(imageOf(datasetOf({{2, 2, 1}}, {1, 2, 3, 4})),
                  {.sampler = {Interpolation::Linear}, .memory = TextureMemory::Linear}, {{2.5, 0.5, 0}});
        QCOMPARE(toDouble(sample.values[0]), 3);
        QCOMPARE(sample.plan.notes.size(), 2);
    }

    void linearWeightsMoveInStepsOf256() {
        const ImageRequest row = imageOf(datasetOf({{2, 1, 1}, 1, ScalarType::Float32}, {0, 256}));
        QCOMPARE(toDouble(asked(row, {{Interpolation::Linear}}, {{0.5 + (77.3 / 256), 0, 0}}).values[0]), 77);
    }

    void blocksAreDecodedByTheHardwareWhereItCan_data() {
        QTest::addColumn<int>("format");
        QTest::addColumn<int>("blockBytes");
        QTest::addColumn<double>("tolerance");
        // Up to BC5, a decoder may blend with weights of its own.
        for (const auto& [name, format, bytes, tolerance] : {std::tuple("BC1", 0x83f1, 8, 0.03),

                                                             {"BC1 sRGB", 0x8c4d, 8, 0.06},
                                                             {"BC2", 0x83f2, 16, 0.03},
                                                             {"BC3", 0x83f3, 16, 0.03},
                                                             {"BC3 sRGB", 0x8c4f, 16, 0.06},
                                                             {"BC4", 0x8dbb, 8, 0.03},
                                                             {"BC4 signed", 0x8dbc, 8, 0.06},
                                                             {"BC5", 0x8dbd, 16, 0.03},
                                                             {"BC5 signed", 0x8dbe, 16, 0.06},
                                                             {"BC6H", 0x8e8f, 16, 0},
                                                             {"BC6H signed", 0x8e8e, 16, 0},
                                                             {"BC7", 0x8e8c, 16, 1e-6},
                                                             {"BC7 sRGB", 0x8e8d, 16, 0.004},
                                                             {"ETC2 sRGB", 0x9279, 16, 0.004}})
            QTest::newRow(name) << format << bytes << tolerance;
    }

    void blocksAreDecodedByTheHardwareWhereItCan() {
        QFETCH(const int, format);
        QFETCH(const int, blockBytes);
        QFETCH(const double, tolerance);
        for (const Index3& size : {Index3{30, 21, 1}, {7, 6, 3}}) {
            writeRandomBlocks("blocks.ktx", format, size,
                              (size.x + 3) / 4 * ((size.y + 3) / 4) * size.z * blockBytes);
            const ImageRequest image = imageOf(opened("blocks.ktx"));
            const SamplerState state{.read = ReadMode::Normalised};
            QCOMPARE(asked(image, state, {}).plan.decodedCopy,
                     image.described().encoding.name.starts_with("ETC"));
            QVERIFY(asked(image, {.memory = TextureMemory::Linear}, {}).plan.decodedCopy);
            const double worst = m_engine.call([&](DeviceContext& context, const Task&) {
                double error = 0;
                for (const Region& texel : splitIntoSlabs(Region::whole(size), 1))
                    error = std::max(error, errorOf(context, image, state,
                                                    {texel.begin.as<double>() + Real3{0.5, 0.5, 0.5}},
                                                    colourRange(image.shape().type)));
                return error;
            });
            QVERIFY2(worst <= tolerance, qPrintable(QString::number(worst)));
        }
    }

    void aCompressedCubeKeepsItsFacesAndMips() {
        python(R"(
import struct
blocks = np.random.default_rng(4).bytes(6 * 16 * (9 + 4 + 1 + 1))
open('cube.dds', 'wb').write(b'DDS ' + struct.pack('<7I44x2I4s20x2I12x5I', 124, 0, 10, 10, 0, 0, 4, 32, 4, b'DX10', 0, 0, 98, 3, 4, 1, 0) + blocks)
)");
        ImageRequest image = imageOf(opened("cube.dds"));
        for (const Subresource& part : image.described().layout.subresources())
            for (const Lookup& lookup :
                 {Lookup{directionOf({static_cast<int>(part.face), 0.93, 0.87}), true}, {{0.93, 0.87, 0}}}) {
                image.subresource = part;
                QVERIFY(m_engine.call([&](DeviceContext& context, const Task&) {
                    return errorOf(context, image, {.coordinates = Coordinates::Normalised}, lookup,
                                   {0, 255});
                }) < 1e-6);
            }
    }
};

const bool hardwareSamplerTestRegistered = registerTest<HardwareSamplerTest>(Runs::OnGpu);

}  // namespace texelscope::test

#include "HardwareSamplerTest.moc"
