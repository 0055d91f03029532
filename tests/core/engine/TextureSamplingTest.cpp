#include "core/data/geometry/Cube.h"
#include "core/engine/analysis/NonFinite.h"
#include "core/engine/sampling/Sampling.h"
#include "tests/support/Textures.h"

namespace texelscope::test {

/// Sampling across levels and faces, from the back end's own copy of a whole texture.
class TextureSamplingTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    ExactSample sampled(const ImageRequest& image, const SamplerState& state, const Lookup& lookup) {
        return m_engine.call([&](DeviceContext& context, const Task& task) {
            return sampleExactly(context, image, state, lookup, task);
        });
    }

    double firstOf(const ImageRequest& image, const SamplerState& state, const Lookup& lookup) {
        return toDouble(sampled(image, state, lookup).values.front());
    }

    static constexpr SamplerState linear{{Interpolation::Linear}};

private Q_SLOTS:
    void everyImageOfEveryKindOfTextureIsHeldExactly() {
        for (const Layout& layout : {Layout{{{9, 1, 1}, 1, ScalarType::Int16}, 1, 1, 1, 4},
                                     {{{9, 1, 1}, 2}, 1, 3, 1, 2},
                                     {{{7, 5, 1}, 3}, 1, 1, 1, 3},
                                     {{{7, 5, 1}, 5, ScalarType::Float32}, 2, 3, 1, 3},
                                     {{{5, 5, 1}, 3, ScalarType::Float16}, 1, 1, 6, 3},
                                     {{{6, 6, 1}, 1, ScalarType::Float64}, 1, 1, 6, 1},
                                     {{{4, 4, 1}, 4, ScalarType::UInt32}, 1, 2, 6, 3},
                                     {{{9, 6, 3}, 2}, 1, 2, 1, 4}}) {
            ImageRequest image = imageOf(noiseTexture(layout, {0, 250}));
            for (const Subresource& subresource : layout.subresources()) {
                image.subresource = subresource;
                Values values;
                for (const Region& texel : splitIntoSlabs(image.shape().region(), 1))
                    for (const Number& value :
                         sampled(image, {}, {texel.begin.as<double>() + Real3{0.5, 0.5, 0.5}}).values)
                        values.push_back(toDouble(value));
                QCOMPARE(values, valuesOf(image.described(), subresource));
            }
        }
    }

    void onTheGpuATextureIsOneArray() {
        Engine engine(engineOptions());
        const Layout layout{{{4, 4, 1}, 4}, 1, 2, 6, 3};
        engine.call(
            [&, image = imageOf(noiseTexture(layout, {0, 9}))](DeviceContext& context, const Task& task) {
                for (const Subresource& part : layout.subresources())
                    context.residency().whole({image.node, part}, task);
            });
        QCOMPARE(std::ranges::count(engine.ledger()->allocations(), "texture", &Allocation::owner),
                 onGpu() ? 1 : 36);
        QCOMPARE(engine.ledger()->usage(onGpu() ? MemoryPool::Device : MemoryPool::Host).current,
                 12 * 4 * (16 + 4 + 1));
    }

    void aLevelOfDetailBlendsTwoLevels() {
        ImageRequest image =
            imageOf(textureOf({{{8, 4, 1}}, 1, 1, 1, 4}, [](const Subresource& part, const Index3& at, int) {
                return static_cast<double>((50 * part.level) + at.x);
            }));
        QCOMPARE(firstOf(image, {.sampler = linear.sampler, .lod = 0.25}, {{4, 1, 0}}),
                 (0.75 * 3.5) + (0.25 * 51.5));
        QCOMPARE(
            firstOf(image,
                    {.coordinates = Coordinates::Normalised, .lod = 1.6, .mipFilter = Interpolation::Nearest},
                    {{0.9, 0, 0}}),
            101);
        QCOMPARE(firstOf(image, {.lod = 99}, {}), 150);
        image.subresource.level = 1;
        QCOMPARE(firstOf(image, {.lod = -1}, {{3.9, 0, 0}}), 7);
    }

    void directionsPickTheFacesOfOpenGl() {
        const ImageRequest cube =
            imageOf(textureOf({{{2, 2, 1}}, 1, 1, 6}, [](const Subresource& part, const Index3& at, int) {
                return static_cast<double>((10 * part.face) + (2 * at.y) + at.x);
            }));
        // Each direction points at the top right texel of its face, by table 8.19 of the specification.
        for (int face = 0; const Real3& direction :
                           {Real3{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}})
            QCOMPARE(firstOf(cube, {}, {direction, true}), (10 * face++) + 1);
        QCOMPARE(firstOf(cube, linear, {{1, 0.5, 1}, true}), (41 + 0) / 2.0);
        QVERIFY(std::abs(firstOf(cube, linear, {{1, 1, 1}, true}) - ((41 + 0 + 23) / 3.0)) < 1e-9);
    }

    void aSmoothSkyHasNoSeams() {
        constexpr double side = 32;
        const auto sky = [](const Real3& direction) {
            return direction.dot({1, 2, 3}) / std::sqrt(direction.dot(direction));
        };
        const ImageRequest cube =
            imageOf(textureOf({{{32, 32, 1}, 1, ScalarType::Float32}, 1, 1, 6},
                              [&](const Subresource& part, const Index3& at, int) {
                                  const Real3 centre = (at.as<double>() + Real3{0.5, 0.5, 0}) * (1 / side);
                                  return sky(directionOf({static_cast<int>(part.face), centre.x, centre.y}));
                              }));
        for (int face = 0; face < 6; ++face)
            for (const auto& [s, t] : {std::pair(0.001, 0.5), {0.999, 0.45}, {0.55, 0.001}, {0.5, 0.999}}) {
                const Real3 direction = directionOf({face, s, t});
                QVERIFY(std::abs(firstOf(cube, linear, {direction, true}) - sky(direction)) < 5e-3);
            }
    }

    void normalisedReadsScaleAndUndoSrgb() {
        Dataset colour = datasetOf({.channels = 4}, {0, 188, 255, 51});
        colour.encoding.srgb = true;
        const std::vector<Number> values =
            sampled(imageOf(colour), {.read = ReadMode::Normalised}, {}).values;
        QVERIFY(largestDifference({toDouble(values[1]), toDouble(values[2]), toDouble(values[3])},
                                  {0.5028865, 1, 0.2}) < 1e-7);
        QCOMPARE(firstOf(imageOf(datasetOf({.type = ScalarType::Int8}, {-128})),
                         {.read = ReadMode::Normalised}, {}),
                 -1);
    }

    void theWeightsOfASampleSumToOneAndGiveIt() {
        const ImageRequest image = imageOf(noiseTexture({{{9, 8, 1}, 1, ScalarType::Float32}}, {0, 1}));
        const ExactSample sample =
            sampled(image, {{Interpolation::Linear, {Address::Border}, {7}}}, {{0.25, 3.75, 0}});
        QCOMPARE(sample.contributions.size(), 3);
        QVERIFY(!sample.contributions[0].texel && sample.contributions[0].weight == 0.25);
        QCOMPARE(sample.contributions[1].texel, (Int3{0, 3, 0}));
        QCOMPARE(sample.contributions[1].weight, 0.75 * 0.75);
    }

    void theSearchForNanVisitsEachOnceAndStartsOver() {
        const std::vector<std::pair<Subresource, Index3>> planted{
            {{}, {5, 2, 0}}, {{}, {1, 6, 0}}, {{.face = 2, .level = 2}, {1, 0, 0}}, {{.face = 5}, {7, 7, 0}}};
        ImageRequest image =
            imageOf(textureOf({{{8, 8, 1}, 2, ScalarType::Float32}, 1, 1, 6, 3},
                              [&](const Subresource& part, const Index3& at, int channel) {
                                  return channel == 1 && std::ranges::count(planted, std::pair(part, at)) > 0
                                             ? std::log(static_cast<double>(-at.y))
                                             : 1;
                              }));
        Index3 at;
        for (std::size_t step = 0; step <= planted.size(); ++step) {
            const TexelPlace found = m_engine.call([&](DeviceContext& context, const Task& task) {
                return nextNonFinite(context, image, at, task).value();
            });
            QVERIFY(std::pair(found.subresource, found.texel) == planted[step % planted.size()] &&
                    found.channel == 1);
            std::tie(image.subresource, at) = std::pair(found.subresource, found.texel);
        }
    }
};

const bool textureSamplingTestRegistered = registerTest<TextureSamplingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "TextureSamplingTest.moc"
