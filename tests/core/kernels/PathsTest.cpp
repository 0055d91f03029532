#include "core/engine/Engine.h"
#include "core/engine/render/PathRequest.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {
namespace {

Dataset vectorsOf(const Index3& size, int channels, ScalarType type,
                  const std::function<Real3(const Real3&)>& vectorAt) {
    Values values;
    for (const Region& texel : splitIntoSlabs(Region::whole(size), 1))
        for (int channel = 0; channel < channels; ++channel)
            values.push_back(vectorAt(texel.begin.as<double>())[channel]);
    return datasetOf({size, channels, type}, values);
}

std::vector<PathVertex> traced(Engine& engine, const ImageRequest& field, const Paths& paths,
                               const ImageRequest* next = nullptr) {
    return engine.call([&](DeviceContext& context, const Task& task) {
        const auto grid = std::make_shared<const FieldGrid>(field.described(), field.shape().size);
        ReadyPaths ready({field, 0, grid, paths}, context, task);
        if (next != nullptr) ready.tracing.next = &context.residency().whole(*next, task).storage();
        const std::span<const PathVertex> vertices = context.backend().drawing().trace(ready.tracing);
        return std::vector(vertices.begin(), vertices.end());
    });
}

Paths from(const Float3& seed, int segments) {
    return {.count = 1, .seedLow = seed, .seedHigh = seed, .segments = segments};
}

/// The last point of the half that goes with the flow.
Real3 endOf(const std::vector<PathVertex>& vertices) {
    return (std::ranges::find(vertices, -1.0F, &PathVertex::weight) - 1)->position.as<double>();
}

}  // namespace

class PathsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStreamlineInARigidRotationClosesOnItself_data() {
        QTest::addColumn<int>("depth");
        QTest::addColumn<ScalarType>("type");
        QTest::newRow("volume") << 5 << ScalarType::Float32;
        QTest::newRow("plane of doubles") << 1 << ScalarType::Float64;
    }

    /// The texels are twice as long in y, so the circle is an ellipse among them.
    void aStreamlineInARigidRotationClosesOnItself() {
        QFETCH(const int, depth);
        QFETCH(const ScalarType, type);
        Engine engine(engineOptions());
        Dataset field = vectorsOf({41, 21, depth}, depth > 1 ? 3 : 2, type,
                                  [](const Real3& at) { return Real3{-2 * (at.y - 10), at.x - 20, 0}; });
        field.geometry.spacing = {1, 2, 1};
        const std::vector<PathVertex> line = traced(engine, imageOf(field), from({35.5F, 10.5F, 0.5F}, 400));
        double turned = 0;
        for (int index = 0; index < 800; index += 2) {
            const auto placeOf = [&](int vertex) {
                return (line[vertex].position.as<double>() - Real3{20.5, 10.5, 0.5}) * field.geometry.spacing;
            };
            QVERIFY(std::abs(lengthOf(placeOf(index + 1)) - 15) < 0.02);
            QVERIFY(std::abs(line[index].weight - 15) < 0.03);
            turned += std::asin(placeOf(index).cross(placeOf(index + 1)).z / 225);
        }
        QVERIFY(turned > 5 * 2 * std::numbers::pi);
    }

    void pathsStopAtNanAndAtTheEdge() {
        Engine engine(engineOptions());
        const ImageRequest field = imageOf(vectorsOf({40, 4, 4}, 3, ScalarType::Float32, [](const Real3& at) {
            return Real3{at.x == 30 && at.y < 2 ? std::nan("") : 1, 0, 0};
        }));
        QCOMPARE(endOf(traced(engine, field, from({5.25F, 0.5F, 2}, 50))).x, 29.25);
        QCOMPARE(endOf(traced(engine, field, from({5.25F, 3.5F, 2}, 50))).x, 39.25);
        Paths particles{.count = 500, .seedHigh = {40, 4, 4}, .duration = 1.5F};
        for (; particles.tick < 40; ++particles.tick)
            for (const PathVertex& vertex : traced(engine, field, particles))
                QVERIFY(vertex.weight < 0 || (std::isfinite(vertex.position.x) && vertex.position.x <= 40));
    }

    /// A wind from the south-west keeps its bearing: on Mercator's map its path is a line at 45°.
    void pathsKeepTrueDistancesOnTheEarth() {
        Engine engine(engineOptions());
        Dataset field =
            vectorsOf({100, 71, 1}, 2, ScalarType::Float32, [](const Real3&) { return Real3{10, 10, 0}; });
        field.geometry = {.origin = {0, 70, 0},
                          .direction = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
                          .unit = "degrees",
                          .yUp = true};
        const Real3 end = endOf(traced(engine, imageOf(field), from({0.5F, 70.5F, 0.5F}, 150)));
        const double latitude = (70.5 - end.y) * std::numbers::pi / 180;
        QVERIFY(latitude > 1.1);
        QVERIFY(std::abs((std::asinh(std::tan(latitude)) * 180 / std::numbers::pi) - (end.x - 0.5)) < 0.1);
    }

    /// The wind turns from (2, 0) to (0, 4) through the step, and its cells are 1, 2, 4 and 8 long.
    void aParticleFeelsBothFramesAndAStretchedAxis() {
        Engine engine(engineOptions());
        Dataset field =
            vectorsOf({5, 9, 2}, 3, ScalarType::Float32, [](const Real3&) { return Real3{2, 0, 0}; });
        field.coordinates[0] = std::make_shared<AxisCoordinates>(AxisCoordinates{"x", "", {0, 1, 3, 7, 15}});
        const ImageRequest next = imageOf(
            vectorsOf({5, 9, 2}, 3, ScalarType::Float32, [](const Real3&) { return Real3{0, 4, 0}; }));
        Paths step = from({2.5F, 1, 1}, 0);
        std::tie(step.duration, step.blendAfter) = std::pair(2.0F, 1.0F);
        // The particle ends at x = 5, in a box from -0.5 to 19 that five even texels fill.
        QVERIFY(lengthOf(traced(engine, imageOf(field), step, &next).at(1).position.as<double>() -
                         Real3{5.5 / 19.5 * 5, 5, 1}) < 1e-5);
    }
};

const bool pathsTestRegistered = registerTest<PathsTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "PathsTest.moc"
