#include "core/engine/meshes/MeshExport.h"
#include "tests/support/Budgets.h"

#include <numbers>
#include <random>
#include <set>

namespace texelscope::test {

class MeshTest : public QObject {
    Q_OBJECT

    static Dataset volumeOf(const Index3& size, ScalarType type,
                            const std::function<double(const Real3&)>& at) {
        Values values;
        values.reserve(size.product());
        for (std::int64_t index = 0; index < size.product(); ++index)
            values.push_back(
                at(Index3{index % size.x, index / size.x % size.y, index / size.x / size.y}.as<double>()));
        return datasetOf({size, 1, type}, values);
    }
    static double radiusAt(const Real3& texel) { return lengthOf(texel - Real3{17.2, 16.6, 16.9}); }

    /// Values that are drawn from a list, in which every case of a cube occurs.
    static Dataset noiseOf(const Index3& size, ScalarType type, const Values& choices) {
        std::mt19937 random(size.x);
        return volumeOf(size, type, [&](const Real3&) { return choices[random() % choices.size()]; });
    }

    static Mesh meshed(Dataset dataset, const MeshOptions& options, Engine& engine) {
        return meshOf(engine, imageOf(std::move(dataset)), options, {}).mesh;
    }
    Mesh meshed(Dataset dataset, const MeshOptions& options = {}) {
        return meshed(std::move(dataset), options, m_engine);
    }

    /// Whether no two vertices coincide, and the triangles at each vertex go around it exactly once.
    static bool isClosedManifold(const Mesh& mesh) {
        std::set<std::array<float, 3>> positions;
        for (const MeshSurface& surface : mesh.surfaces) {
            for (const auto& [x, y, z] : surface.vertices)
                if (!std::isfinite(x + y + z) || !positions.insert({x, y, z}).second) return false;
            std::vector<std::map<std::uint32_t, std::uint32_t>> fans(surface.vertices.size());
            for (const auto& [a, b, c] : surface.triangles)
                if (!fans.at(a).emplace(b, c).second || !fans.at(b).emplace(c, a).second ||
                    !fans.at(c).emplace(a, b).second)
                    return false;
            if (!std::ranges::all_of(fans, isOneLoop)) return false;
        }
        return !mesh.surfaces.empty();
    }
    static bool isOneLoop(std::map<std::uint32_t, std::uint32_t> fan) {
        if (fan.size() < 3) return false;
        const std::uint32_t first = fan.begin()->first;
        std::uint32_t next = first;
        while (fan.contains(next)) next = fan.extract(next).mapped();
        return fan.empty() && next == first;
    }

    static bool areSame(const Mesh& one, const Mesh& other) {
        return std::ranges::equal(
            one.surfaces, other.surfaces, [](const MeshSurface& a, const MeshSurface& b) {
                return a.label == b.label && std::ranges::equal(a.vertices, b.vertices) &&
                       std::ranges::equal(a.triangles, b.triangles);
            });
    }
    static bool isNear(double found, double wanted, double fraction) {
        return std::abs(found - wanted) <= fraction * wanted;
    }
    static double ballVolume(double radius) { return 4 * std::numbers::pi * std::pow(radius, 3) / 3; }
    static double ballArea(double radius) { return 4 * std::numbers::pi * radius * radius; }

    Engine m_engine{engineOptions()};

private Q_SLOTS:
    void aSphereHasItsVolumeAndAreaInEveryTypeAndOnAMirroredObliqueGrid() {
        for (const ScalarTraits& type : scalarTypes) {
            // The stored numbers rise outwards, and the values fall.
            Dataset ball = volumeOf({35, 34, 34}, type.type, [](const Real3& at) {
                return std::round(std::clamp(radiusAt(at) - 12, 0.0, 6.0) * 20);
            });
            ball.rescale = {-2, 1000};
            ball.geometry = {
                .spacing = {0.5, 0.5, 0.5},
                .origin = {-90, 7, 300},
                .direction = {{0.6, 0.8, 0}, {0.8, -0.6, 0}, {0, 0, type.bytes == 2 ? -1.0 : 1.0}}};
            const Mesh mesh = meshed(ball, {{.level = 880}});
            const MeshSurface& surface = mesh.surfaces.at(0);
            QVERIFY2(isNear(surface.volume(), ballVolume(7.5), 0.01), type.name.data());
            QVERIFY2(isNear(surface.area(), ballArea(7.5), 0.01), type.name.data());
            const Real3 centre = ball.geometry.worldPosition({17.2, 16.6, 16.9});
            for (const MeshVertex& vertex : surface.vertices)
                QVERIFY(isNear(lengthOf(vertex.as<double>() - centre), 7.5, 0.003));
        }
    }

    void tiesNanAndInfinitiesGiveAClosedManifoldAtEveryWidthOfARow() {
        for (const std::int64_t width : {1, 31, 32, 33}) {
            Dataset noise = noiseOf({width, 11, 12}, ScalarType::Float32,
                                    {0, 1, 1, 2, 3e38, 5, NAN, HUGE_VAL, -HUGE_VAL});
            noise.geometry.origin = {9000, -20000, 0};
            const Mesh mesh = meshed(noise, {{.level = 1}});
            QVERIFY(isClosedManifold(mesh));
            QVERIFY(mesh.surfaces.front().volume() > 0);
        }
    }

    void aFullVolumeIsCappedAtItsBoxEvenWhereItsSlicesAreUneven() {
        Dataset full = volumeOf({4, 5, 3}, ScalarType::UInt8, [](const Real3&) { return 9; });
        full.coordinates[2] = std::make_shared<const AxisCoordinates>(AxisCoordinates{"z", "m", {0, 1, 5}});
        const Mesh mesh = meshed(full, {{.level = 3}});
        QVERIFY(isClosedManifold(mesh));
        std::set<long> heights;
        for (const MeshVertex& vertex : mesh.surfaces.front().vertices)
            heights.insert(std::lround(1000 * vertex.z));
        QCOMPARE(heights, (std::set<long>{-500, 0, 1000, 5000, 7000}));
    }

    void eachTouchingLabelGetsTheSurfaceThatItHasAlone() {
        const Values ids{-7, 3, 0x1p40, 0x1p40 + 1};
        Dataset labels =
            noiseOf({33, 6, 7}, ScalarType::Int64, {0, ids[0], ids[1], ids[2], ids[3], ids[3], ids[3]});
        labels.kind = ValueKind::Labels;
        const Mesh mesh = meshed(labels);
        QVERIFY(isClosedManifold(mesh));
        QCOMPARE(mesh.surfaces.size(), ids.size());
        for (std::size_t index = 0; index < ids.size(); ++index) {
            Values own = valuesOf(labels);
            for (double& value : own) value = value == ids[index] ? 1 : 0;
            const Mesh alone = meshed(datasetOf(labels.layout.image, own), {{.level = 0.5}});
            QCOMPARE(toDouble(mesh.surfaces[index].label.value()), ids[index]);
            QCOMPARE(mesh.surfaces[index].triangles.size(), alone.surfaces.at(0).triangles.size());
            QVERIFY(isNear(mesh.surfaces[index].volume(), alone.surfaces.at(0).volume(), 0.01));
        }
    }

    void slabsAndBackEndsGiveTheSameBytes() {
        Dataset waves = volumeOf({70, 60, 41}, ScalarType::Float64, [](const Real3& at) {
            return at.x < 10 && at.y < 8 ? std::floor(2 * std::sin(at.x + (at.y * at.z))) : 0;
        });
        waves.geometry.direction = Transform::rotation({0.6, 0, 0.8}, 1).axes;
        Engine onCpu(EngineOptions{{BackendKind::Cpu}});
        for (const ValueKind kind : {ValueKind::Quantity, ValueKind::Mask, ValueKind::Labels}) {
            waves.kind = kind;
            const MeshOptions options{
                {.level = kind == ValueKind::Quantity ? std::optional(0.3) : std::nullopt}};
            const Mesh whole = meshed(waves, options, onCpu);
            QVERIFY(areSame(meshed(waves, options), whole));
            const TightBudget budget(1200 << 10);
            Engine tight(budget.options);
            QVERIFY(areSame(meshed(waves, options, tight), whole));
            QVERIFY(tight.ledger()->usage(poolUnderTest()).peak < waves.layout.image.bytes());
        }
    }

    void aMeshThatFindsNoRoomEndsInAnError() {
        Engine engine(engineOptions());
        engine.ledger()->setVeto([](const Allocation& wanted) { return wanted.owner == "Mesh"; });
        QVERIFY(isA<OutOfMemory>(failureOf(
            [&] { meshed(noiseOf({9, 9, 9}, ScalarType::UInt8, {0, 9}), {{.level = 4}}, engine); })));
    }

    void whatIsNotSaidIsJudgedFromTheValues() {
        const auto ruleFor = [&](const std::function<double(double)>& of) {
            const Dataset ball = volumeOf({35, 34, 34}, ScalarType::Float32,
                                          [&](const Real3& at) { return of(radiusAt(at)); });
            const auto [mesh, rule] = meshOf(m_engine, imageOf(ball), {}, {});
            return std::tuple(rule.enclosed, std::round(rule.level),
                              isNear(mesh.surfaces.at(0).volume(), ballVolume(12), 0.02));
        };
        QVERIFY(ruleFor([](double r) { return r - 12; }) == std::tuple(Enclosed::Lower, 0, true));
        QVERIFY(ruleFor([](double r) { return std::clamp(r - 12, -3.0, 3.0); }) ==
                std::tuple(Enclosed::Lower, 0, true));
        QVERIFY(ruleFor([](double r) { return 12 - r; }) == std::tuple(Enclosed::Higher, 0, true));
        QVERIFY(ruleFor([](double r) { return r < 12 ? 7.5 : -1.5; }) ==
                std::tuple(Enclosed::Higher, 3, true));
        QVERIFY(ruleFor([](double r) { return r < 12 ? 7 : 0; }) == std::tuple(Enclosed::Labels, 0, true));
    }

    void smoothingTakesTheStepsOutOfAMaskAndKeepsASpeckBesideIt() {
        const Dataset mask = volumeOf({35, 34, 34}, ScalarType::UInt8, [](const Real3& at) {
            return radiusAt(at) < 12 || at == Real3{1, 1, 1} ? 1 : 0;
        });
        const Mesh rough = meshed(mask);
        const Mesh smooth = meshed(mask, {.smoothingPasses = 20});
        QVERIFY(isClosedManifold(smooth));
        QVERIFY(rough.surfaces[0].area() > 1.05 * ballArea(12));
        QVERIFY(isNear(smooth.surfaces[0].area(), ballArea(12), 0.01));
        QVERIFY(isNear(smooth.surfaces[0].volume(), rough.surfaces[0].volume(), 1e-4));
        QVERIFY(isNear(lengthOf(smooth.surfaces[0].vertices[0].as<double>() - Real3{1, 1, 1}), 0.5, 0.05));
    }

    void simplifyingKeepsTheShapeTheVolumeAndTheTopology() {
        const Dataset ball =
            volumeOf({35, 34, 34}, ScalarType::Float32, [](const Real3& at) { return 12 - radiusAt(at); });
        const Mesh coarse = meshed(ball, {.keptFraction = 0.1});
        QVERIFY(isNear(coarse.triangleCount(), meshed(ball).triangleCount() / 10.0, 0.01));
        QVERIFY(isNear(coarse.surfaces[0].area(), ballArea(12), 0.01));
        for (const MeshVertex& vertex : coarse.surfaces[0].vertices)
            QVERIFY(isNear(radiusAt(vertex.as<double>()), 12, 0.02));

        const Dataset sponge = noiseOf({9, 9, 9}, ScalarType::Float32, {0, 0.5, 0.7, 1});
        const Mesh full = meshed(sponge, {{.level = 0.5}});
        const Mesh least = meshed(sponge, {.wishes = {.level = 0.5}, .keptFraction = 0.001});
        QVERIFY(isClosedManifold(least) && least.triangleCount() < full.triangleCount() / 2);
        // Twice the Euler characteristic counts the shells and their handles.
        QCOMPARE((2 * least.vertexCount()) - least.triangleCount(),
                 (2 * full.vertexCount()) - full.triangleCount());
        QVERIFY(isNear(least.surfaces[0].volume(), full.surfaces[0].volume(), 1e-4));
    }

    void aMeshIsBookedUntilItGoesAndCanBeCancelled() {
        const auto booked = [&] {
            std::int64_t bytes = 0;
            for (const Allocation& own : m_engine.ledger()->allocations())
                bytes += own.owner == "Mesh" ? own.bytes : 0;
            return bytes;
        };
        const Dataset noise = noiseOf({9, 9, 9}, ScalarType::UInt8, {0, 9});
        {
            const Mesh mesh = meshed(noise, {{.level = 4}});
            QCOMPARE(booked(), mesh.bytes());
        }
        const Task task;
        task.cancel();
        QVERIFY(isA<Cancelled>(failureOf([&] { meshOf(m_engine, imageOf(noise), {}, task); })));
        QCOMPARE(booked(), 0);
    }
};

const bool meshTestRegistered = registerTest<MeshTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "MeshTest.moc"
