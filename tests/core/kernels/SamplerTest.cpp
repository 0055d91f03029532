#include "core/engine/sampling/Sampling.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

class SamplerTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    std::vector<std::vector<Number>> samplesOf(const Dataset& dataset, const Sampler& sampler,
                                               const std::vector<Real3>& positions) {
        return m_engine.call([&, image = imageOf(dataset)](DeviceContext& context, const Task& task) {
            std::vector<std::vector<Number>> samples;
            samples.reserve(positions.size());
            for (const Real3& at : positions)
                samples.push_back(sampleExactly(context, image, {sampler}, {at}, task).values);
            return samples;
        });
    }

    Values firstChannel(const Dataset& dataset, const Sampler& sampler, const std::vector<Real3>& positions) {
        Values values;
        for (const auto& channels : samplesOf(dataset, sampler, positions))
            values.push_back(toDouble(channels.front()));
        return values;
    }

    Values drawn(const Dataset& dataset, const Slice& slice) {
        return m_engine.call([&, image = imageOf(dataset)](DeviceContext& context, const Task& task) {
            const auto pixels =
                context.backend().drawing().draw(context.residency().whole(image, task).operand(), slice);
            return Values(pixels.begin(), pixels.end());
        });
    }

    static constexpr Sampler linear{Interpolation::Linear};

private Q_SLOTS:
    void linearSampleBetweenCentresIsTheirMean() {
        QCOMPARE(firstChannel(datasetOf({{2, 1, 1}}, {10, 30}), linear, {{1, 0.5, 0.5}}), Values{20});
    }

    void everyModeEqualsScipy() {
        python(R"(
from scipy.ndimage import map_coordinates
random = np.random.default_rng(5)
a = random.normal(size=(5, 6, 7)); at = random.uniform(-15, 22, (400, 3))
at[:200] = random.uniform(-1, 7, (200, 3))
np.save('volume', a); np.save('at', at)
# SciPy's own spline is inexact on short axes, so it gets them with 32 texels more at each end.
for order, kind in enumerate([0, 1, 3]):
    for index, (mode, padding) in enumerate(zip(['nearest', 'grid-wrap', 'reflect', 'grid-constant'], ['edge', 'wrap', 'symmetric', 'constant'])):
        padded = np.pad(a, 32, padding, **({'constant_values': 9} if index == 3 else {}))
        np.save(f'{order}-{index}', map_coordinates(padded, at.T[::-1] + 31.5, order=kind, mode=mode, cval=9))
)");
        const Values flat = valuesOf(opened("at.npy"));
        std::vector<Real3> positions;
        for (std::size_t index = 0; index < flat.size(); index += 3)
            positions.push_back({flat[index], flat[index + 1], flat[index + 2]});
        for (int order = 0; order < 3; ++order)
            for (int index = 0; index < 4; ++index) {
                const auto mode = static_cast<Address>(index);
                const Values values =
                    firstChannel(opened("volume.npy"),
                                 {static_cast<Interpolation>(order), {mode, mode, mode}, {9}}, positions);
                const std::string name = fmt::format("{}-{}.npy", order, index);
                QVERIFY2(largestDifference(values, valuesOf(opened(name))) < (order < 2 ? 1e-12 : 1e-6),
                         name.c_str());
            }
    }

    void eachAxisHasItsOwnModeAtAnyDistance() {
        const Sampler sampler{.address = {Address::Wrap, Address::Mirror, Address::Border}};
        QCOMPARE(firstChannel(datasetOf({{3, 2, 1}}, ramp(6)), sampler,
                              {{3e12 + 1.5, -0.5, 77}, {-0.5, 4e12 + 2.5, 0}}),
                 (Values{1, 5}));
    }

    void nanSpreadsOnlyWhereItHasWeight() {
        const Dataset row = datasetOf({{3, 1, 1}, 1, ScalarType::Float32}, {1, NAN, 3});
        QCOMPARE(largestDifference(firstChannel(row, linear, {{0.5, 0, 0}, {0.6, 0, 0}, {2.5, 0, 0}}),
                                   {1, NAN, 3}),
                 0);
    }

    void oneTexelKeepsAllItsDigits() {
        const std::array<std::uint64_t, 2> large{~std::uint64_t{0}, 1};
        const Dataset row =
            datasetOfBytes({{2, 1, 1}, 1, ScalarType::UInt64}, std::as_bytes(std::span(large)));
        QCOMPARE(toText(samplesOf(row, linear, {{0.5, 0, 0}})[0][0]), "18446744073709551615");
    }

    void fillBecomesNanBeforeAnythingInterpolates() {
        Dataset row = datasetOf({{3, 1, 1}, 1, ScalarType::Int16}, {2, 4, -99});
        row.fill = -99;
        row.rescale = {10, 1};
        QCOMPARE(largestDifference(firstChannel(row, linear, {{1, 0, 0}, {2, 0, 0}}), {31, NAN}), 0);
    }

    void aNearestSliceShowsTheTexels() {
        for (const ScalarTraits& traits : scalarTypes) {
            const Slice acrossX{.corner = {{2, 3, 0}, {0.5F, 0, 0}},
                                .right = {0, -1, 0},
                                .down = {0, 0, 0.5F},
                                .width = 3,
                                .height = 4};
            QCOMPARE(drawn(datasetOf({{4, 3, 2}, 1, traits.type}, ramp(24)), acrossX),
                     (Values{10, 6, 2, 10, 6, 2, 22, 18, 14, 22, 18, 14}));
        }
    }

    void aLinearSliceOfALinearFieldIsThatField() {
        Dataset field = datasetOf({{8, 8, 8}, 1, ScalarType::UInt16}, ramp(512));
        field.rescale = {2, -5};
        const Slice oblique{.corner = {{1, 1, 1}, {}},
                            .right = {0.11F, 0.02F, 0.05F},
                            .down = {0.01F, 0.2F, 0.1F},
                            .width = 41,
                            .height = 19,
                            .sampler = linear};
        Values expected;
        for (int row = 0; row < oblique.height; ++row)
            for (int column = 0; column < oblique.width; ++column) {
                const Real3 at = Real3{0.5, 0.5, 0.5} + oblique.right.as<double>() * (column + 0.5) +
                                 oblique.down.as<double>() * (row + 0.5);
                expected.push_back((2 * (at.x + (8 * at.y) + (64 * at.z))) - 5);
            }
        QVERIFY(largestDifference(drawn(field, oblique), expected) < 1e-3);
    }

    void aSliceTakesItsLanesFromAnyChannels() {
        const Slice slice{.right = {1, 0, 0},
                          .down = {0, 1, 0},
                          .width = 2,
                          .height = 1,
                          .channels = {5, 0, 3, 4},
                          .lanes = 4};
        QCOMPARE(drawn(datasetOf({{2, 1, 1}, 6}, ramp(12)), slice), (Values{5, 0, 3, 4, 11, 6, 9, 10}));
    }

    void aShrunkenSliceAveragesItsTexels() {
        const Slice half{.right = {2, 0, 0}, .down = {0, 2, 0}, .width = 2, .height = 1};
        QCOMPARE(drawn(datasetOf({{4, 2, 1}}, {0, 8, 0, 0, 8, 0, 0, 4}), half), (Values{4, 1}));
    }
};

const bool samplerTestRegistered = registerTest<SamplerTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "SamplerTest.moc"
