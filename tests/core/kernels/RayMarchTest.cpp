#include "tests/support/Volumes.h"

namespace texelscope::test {
namespace {

constexpr QSize rayFrame(96, 80);

/// The distance from the middle of 48 × 32 × 24 texels that are 1 × 1.5 × 2 apart.
Dataset distanceField(ScalarType type, double factor) {
    const Real3 spacing{1, 1.5, 2};
    Dataset field = fieldOf(
        {48, 32, 24},
        [&](const Real3& at) {
            const double value = factor * lengthOf((at - Real3{23.5, 15.5, 11.5}) * spacing);
            return isFloat(type) ? value : std::round(value);
        },
        type);
    field.geometry = {.spacing = spacing, .spacingAssumed = false};
    return field;
}

TransferFunction fixedTransfer(std::vector<TransferFunction::Point> points, double surface = 0) {
    return {std::move(points), surface, false};
}

}  // namespace

class RayMarchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSpheresIsosurfaceIsAtItsRadius_data() {
        QTest::addColumn<ScalarType>("type");
        QTest::addColumn<bool>("perspective");
        for (const ScalarType type : {ScalarType::Float32, ScalarType::Int16, ScalarType::UInt16,
                                      ScalarType::Int32, ScalarType::Float64})
            QTest::newRow(std::string(nameOf(type)).c_str()) << type << (bytesOf(type) == 4);
    }

    void aSpheresIsosurfaceIsAtItsRadius() {
        QFETCH(const ScalarType, type);
        QFETCH(const bool, perspective);
        constexpr double radius = 18;
        Engine engine(engineOptions());
        Dataset field = distanceField(type, 200);
        field.rescale = {-0.005, 100};
        Item item = firstSightOf(engine, field);
        item.view.rendering.mode = RenderMode::Surface;
        item.view.transfer = fixedTransfer(TransferFunction().points, 100 - radius);
        item.view.framing.orbit = {.yaw = 37, .pitch = -21, .isPerspective = perspective};
        const VolumeLayout layout(item, rayFrame);
        int covered = 0;
        for (const Rgba& hit : drawn(engine, layout.picture().giving(RayOutput::Hits))) {
            if (hit.alpha == 0) continue;
            ++covered;
            // Trilinear interpolation of a distance errs by at most the sum of h² / 8r.
            const double distance =
                lengthOf((layout.positionAt({hit.red, hit.green, hit.blue}) - Real3{24, 16, 12}) *
                         field.geometry.spacing);
            QVERIFY2(std::abs(distance - radius) < 0.06, qPrintable(QString::number(distance)));
        }
        // The frame's height is the volume's diagonal, and the eye is 2.25 of those away.
        const double diagonal = 48 * std::numbers::sqrt3;
        const double seen = radius / std::sqrt(1 - std::pow(perspective ? radius / (2.25 * diagonal) : 0, 2));
        QVERIFY(std::abs((covered / (std::numbers::pi * std::pow(seen * rayFrame.height() / diagonal, 2))) -
                         1) < 0.02);
    }

    /// The opacity follows the Beer-Lambert law, whatever the jitter and the angle of the samples.
    void aUniformBlockStopsLightByItsThickness() {
        Engine engine(engineOptions());
        Dataset block = fieldOf({30, 20, 10}, [](const Real3&) { return 7; });
        block.geometry.spacing = {1, 2, 12};
        Item item = firstSightOf(engine, block);
        item.view.transfer = fixedTransfer({{0, 0.01, 0xff0000}, {10, 0.01, 0xff0000}});
        item.view.framing.orbit.isPerspective = false;
        item.view.rendering.cropHigh.y = 0.75;
        for (const auto& [axis, thickness] : {std::pair(0, 30), {1, 30}, {2, 120}}) {
            lookFrom(item, axis, 1);
            const Rgba middle = drawn(engine, VolumeLayout(item, {1, 1}).picture()).front();
            QVERIFY(std::abs(middle.alpha - (1 - std::pow(0.99, 200.0 * thickness / 130))) < 1e-3);
            QVERIFY(middle.red > 2 * middle.green);
        }
    }

    /// Point samples of so thin a shell would give rings, from nothing to several times its opacity.
    void aShellThinnerThanAStepHasNoRings() {
        Engine engine(engineOptions());
        Item item =
            firstSightOf(engine, fieldOf({16, 16, 64}, [](const Real3& at) { return at.z + (0.1 * at.x); }));
        item.view.transfer = fixedTransfer({{30, 0}, {30.05, 0.9}, {30.1, 0}});
        item.view.framing.orbit = {.zoom = 6, .isPerspective = false};
        lookFrom(item, 2, 1);
        const std::vector<Rgba> pixels = drawn(engine, VolumeLayout(item, {40, 40}).picture());
        // The mean of -ln(1 - a) over a from 0 to 0.9, through 0.1 texels.
        const double depth = (0.9 + (0.1 * std::log(0.1))) / 0.9 * 0.1 * 200 / std::hypot(16, 16, 64);
        for (const Rgba& pixel : pixels) QVERIFY(std::abs(pixel.alpha - (1 - std::exp(-depth))) < 0.005);
    }

    void skippingEmptySpaceNeverMissesALoneTexel() {
        std::mt19937 random(8);
        Engine engine(engineOptions());
        for (int round = 0; round < 40; ++round) {
            const auto below = [&](int end) { return static_cast<double>(random() % end); };
            const Real3 lone{below(25), below(17), below(33)};
            Item item =
                firstSightOf(engine, fieldOf(
                                         {25, 17, 33}, [&](const Real3& at) { return at == lone ? 100 : 0; },
                                         ScalarType::UInt8));
            item.view.rendering.mode =
                std::array{RenderMode::Maximum, RenderMode::Composite, RenderMode::Surface}[round % 3];
            item.view.transfer = fixedTransfer({{40, 0}, {50, 0.9}}, 50);
            item.view.transfer.projections[0] = {0, 100};
            item.view.framing.orbit = {.yaw = below(360), .pitch = below(170) - 85};
            const VolumeLayout layout(item, rayFrame);
            const QPointF pixel = layout.pixelOf(item.fractionOf(lone + Real3{0.5, 0.5, 0.5}));
            const std::optional<Real3> hit = engine.call([&](DeviceContext& context, const Task& task) {
                return hitAt(context, layout.picture(), pixel.x(), pixel.y(), task);
            });
            QVERIFY(hit && lengthOf(layout.positionAt(*hit) - lone - Real3{0.5, 0.5, 0.5}) < 1);
        }
    }

    void aSignedDistanceFirstShowsItsZeroSurface() {
        Engine engine(engineOptions());
        const auto distance = [](const Real3& at) { return lengthOf(at - Real3{11.5, 11.5, 11.5}) - 7; };
        const auto band = [&](const Real3& at) { return std::clamp(distance(at), -3.0, 3.0) / 50; };
        for (const Dataset& field : {fieldOf({24, 24, 24}, distance), fieldOf({24, 24, 24}, band)}) {
            const Item item = firstSightOf(engine, field);
            QVERIFY(item.view.showsZeroLines);
            const VolumeLayout layout(item, {1, 1});
            const Rgba hit = drawn(engine, layout.picture().giving(RayOutput::Hits)).front();
            const Real3 position = layout.positionAt({hit.red, hit.green, hit.blue});
            QVERIFY(std::abs(lengthOf(position - Real3{12, 12, 12}) - 7) < 0.06);
        }
        const auto ramp = [](const Real3& at) { return at.x - 9; };
        const auto waves = [](const Real3& at) {
            return std::sin(at.x / 2) + std::sin(at.y / 2) + std::sin(at.z / 2);
        };
        QVERIFY(!firstSightOf(engine, fieldOf({24, 24, 24}, ramp)).view.showsZeroLines);
        QVERIFY(!firstSightOf(engine, fieldOf({24, 24, 24}, waves)).view.showsZeroLines);
    }

    /// Smoke of half the density lets through the square root of the light.
    void smokeFirstStopsLightInProportionToItsDensity() {
        Engine engine(engineOptions());
        const auto plume = [](const Real3& at) {
            return std::exp(-(std::pow(at.x - 12, 2) + std::pow(at.z - 12, 2)) / 13);
        };
        Item item = firstSightOf(engine, fieldOf({25, 3, 25}, plume));
        item.view.framing.orbit = {.yaw = 0, .pitch = 0, .isPerspective = false};
        const auto depthAt = [&](double x) {
            item.view.framing.orbit.focus.x = (x + 0.5) / 25;
            return -std::log1p(-drawn(engine, VolumeLayout(item, {1, 1}).picture()).front().alpha);
        };
        QVERIFY(depthAt(12) > 0.5);
        QVERIFY(std::abs((depthAt(15) / depthAt(12)) - plume({15, 0, 12})) < 0.04);
    }

    void nanIsEmptySpaceInEveryMode() {
        Engine engine(engineOptions());
        Item item = firstSightOf(
            engine, fieldOf({20, 20, 20}, [](const Real3& at) { return at.x < 9 ? std::nan("") : at.x; }));
        item.view.valueTone.range = {0, 20};
        item.view.transfer = {};
        item.view.framing.orbit.isPerspective = false;
        lookFrom(item, 0, -1);
        for (const auto& [mode, grey] : {std::pair(RenderMode::Maximum, 19 / 20.0),
                                         {RenderMode::Minimum, 9 / 20.0},
                                         {RenderMode::Mean, 14.24 / 20}}) {
            item.view.rendering.mode = mode;
            QVERIFY(std::abs(drawn(engine, VolumeLayout(item, {1, 1}).picture()).front().red - grey) < 0.006);
        }
        item.view.framing.orbit = {};
        for (const RenderMode mode : {RenderMode::Composite, RenderMode::Surface}) {
            item.view.rendering.mode = mode;
            const std::vector<Rgba> pixels = drawn(engine, VolumeLayout(item, rayFrame).picture());
            QVERIFY(std::ranges::all_of(
                pixels, [](const Rgba& pixel) { return std::isfinite(pixel.red + pixel.alpha); }));
            QVERIFY(pixels[(40 * 96) + 48].alpha > 0.99);
        }
    }
};

const bool rayMarchTestRegistered = registerTest<RayMarchTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "RayMarchTest.moc"
