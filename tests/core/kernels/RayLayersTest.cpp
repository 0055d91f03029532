#include "core/kernels/filters/FoldedIds.h"
#include "core/scene/looks/Shading.h"
#include "tests/support/Budgets.h"
#include "tests/support/Volumes.h"

namespace texelscope::test {
namespace {

/// A dataset whose first texel has its outer corner at a place in the world.
Dataset placedAt(Dataset dataset, const Real3& corner, const Real3& spacing = {1, 1, 1}) {
    dataset.geometry = {.spacing = spacing, .spacingAssumed = false};
    dataset.geometry.origin = corner + (spacing / 2);
    return dataset;
}

Dataset uniformBox(const Index3& size) {
    return fieldOf(size, [](const Real3&) { return 1; });
}

VolumeLayer layerOfDataset(const Dataset& dataset, VolumeLayer::Content content) {
    const auto shared = std::make_shared<const Dataset>(dataset);
    return {
        .image = ImageRequest(shared), .dataset = shared, .grid = UnevenGrid(dataset), .content = content};
}

/// Matter of one opacity and colour, whatever its values.
VolumeLayer matterOf(const Dataset& dataset, double opacity, std::uint32_t colour) {
    VolumeLayer layer = layerOfDataset(dataset, VolumeLayer::Content::Values);
    layer.transfer = {{{0, opacity, colour}, {2, opacity, colour}}, 0.5, false};
    return layer;
}

/// An item that only frames the view, seen along x with parallel rays.
Item frameOf(const Dataset& dataset, int sign = -1) {
    Item item = itemOf({}, {}, {}, dataset);
    item.view.framing.orbit.isPerspective = false;
    item.view.rendering.seesThrough = false;
    lookFrom(item, 0, sign);
    return item;
}

Rgba middlePixel(Engine& engine, const Item& item, const std::vector<VolumeLayer>& layers,
                 RayOutput output = RayOutput::Colours) {
    return drawn(engine, VolumeLayout(item, {1, 1}).picture(layers).giving(output)).front();
}

/// The colour that the slices give a label.
QColor sliceColourOf(double label) {
    // Ids beyond the floats are folded, in slices as in 3D.
    const std::array values{static_cast<float>(1 + std::fmod(label - 1, FoldedIds::modulus))};
    return QColor::fromRgba(layerRaster({.style = Layer::Style::Labels}, values, 1, 1, 1).at(0, 0));
}

/// Lighting scales a colour and adds white, which leaves its hue.
bool hasHueOf(const Rgba& pixel, const QColor& colour) {
    const float largest = std::max({pixel.red, pixel.green, pixel.blue, 1.0F});
    const float hue =
        QColor::fromRgbF(pixel.red / largest, pixel.green / largest, pixel.blue / largest).hsvHueF();
    return pixel.alpha > 0 && std::abs(std::remainder(hue - colour.hsvHueF(), 1)) < 0.004;
}

/// A ball of label 3 and radius 4, in the middle of 16³ texels.
Dataset labelledBall() {
    return fieldOf(
        {16, 16, 16}, [](const Real3& at) { return lengthOf(at - Real3{7.5, 7.5, 7.5}) < 4 ? 3 : 0; },
        ScalarType::UInt8);
}

}  // namespace

class RayLayersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// Red fills x from 0 to 24. Blue fills it from 15 to 36, on a coarser grid whose x runs backwards.
    void twoBoxesCompositeToTheirAnalyticColourFromEitherSide() {
        Engine engine(engineOptions());
        const Dataset red = placedAt(uniformBox({24, 12, 8}), {});
        Dataset blue = placedAt(uniformBox({7, 9, 5}), {33, -2, -1}, {3, 2, 2});
        blue.geometry.direction.x = {-1, 0, 0};
        // A texel is 200 / 28 of the units that opacities are given for.
        const double ofRed = -std::log(1 - 0.006) * 200 / 28;
        const double ofBlue = -std::log(1 - 0.01) * 200 / 28;
        for (const int sign : {-1, 1}) {
            VolumePicture picture =
                VolumeLayout(frameOf(red, sign), {1, 1})
                    .picture({matterOf(red, 0.006, 0xff0000), matterOf(blue, 0.01, 0x0000ff)});
            // Uniform smoke has the same brightness everywhere, where solid matter has lit sides.
            for (RayLayer& layer : picture.scene.layers) layer.isSmoke = true;
            std::vector<Real3> stretches{{15, ofRed, 0}, {9, ofRed, ofBlue}, {12, 0, ofBlue}};
            if (sign > 0) std::ranges::reverse(stretches);
            double left = 1;
            std::array<double, 2> light{};
            for (const auto& [length, one, other] : stretches) {
                const double stopped = left * (1 - std::exp(-length * (one + other)));
                light[0] += stopped * one / (one + other);
                light[1] += stopped * other / (one + other);
                left -= stopped;
            }
            // The lamp's light comes through 28.8 units of a box's own matter.
            const auto lit = [](double opacity) { return 0.25 + (0.8 * std::pow(1 - opacity, 28.8)); };
            const Rgba pixel = drawn(engine, picture).front();
            QVERIFY(std::abs(pixel.alpha - (1 - left)) < 1e-3);
            QVERIFY(std::abs(pixel.red - (light[0] * lit(0.006))) < 2e-3);
            QVERIFY(std::abs(pixel.blue - (light[1] * lit(0.01))) < 2e-3);
            QCOMPARE(pixel.green, 0);
        }
    }

    void aChannelHidesThoseBehindItAndAddsToThoseInItsPlace() {
        Engine engine(engineOptions());
        Values values;
        for (int texel = 0; texel < 24 * 4 * 4; ++texel)
            values.insert(values.end(), {texel % 24 < 8 ? 1.0 : 0.0, texel % 24 >= 16 ? 1.0 : 0.0,
                                         texel % 24 >= 16 ? 1.0 : 0.0});
        const Dataset stack = datasetOf({{24, 4, 4}, 3, ScalarType::UInt8}, values);
        VolumeLayer layer = layerOfDataset(stack, VolumeLayer::Content::Values);
        layer.tinted = {{0, {0, 1}, 0x0000ff}, {1, {0, 1}, 0xff0000}, {2, {0, 1}, 0x00ff00}};
        const Rgba blue = middlePixel(engine, frameOf(stack, -1), {layer});
        const Rgba yellow = middlePixel(engine, frameOf(stack, 1), {layer});
        QVERIFY(blue.blue > 0.85 && blue.red < 0.03);
        QVERIFY(yellow.red > 0.85 && yellow.green > 0.85 && yellow.blue < 0.03);
    }

    void aLayerThatAddsLightHidesNothing() {
        Engine engine(engineOptions());
        const Dataset back = placedAt(uniformBox({8, 8, 8}), {});
        std::vector layers{matterOf(back, 0.5, 0xff0000),
                           matterOf(placedAt(uniformBox({8, 8, 8}), {-10, 0, 0}), 0.5, 0x0000ff)};
        QVERIFY(middlePixel(engine, frameOf(back), layers).red < 0.03);
        layers.back().addsLight = true;
        const Rgba both = middlePixel(engine, frameOf(back), layers);
        QVERIFY(both.red > 0.85 && both.blue > 0.85);
    }

    void everyOneOf25EqualSpheresShowsInItsColour_data() {
        QTest::addColumn<ScalarType>("type");
        QTest::addColumn<double>("factor");
        QTest::newRow("uint8") << ScalarType::UInt8 << 1.0;
        QTest::newRow("uint32") << ScalarType::UInt32 << 100'003.0;
        QTest::newRow("int64") << ScalarType::Int64 << 1e12 + 7;
    }

    void everyOneOf25EqualSpheresShowsInItsColour() {
        QFETCH(const ScalarType, type);
        QFETCH(const double, factor);
        Engine engine(engineOptions());
        const auto labelAt = [&](const Real3& at) {
            const Real3 cell{std::floor(at.x / 7), 0, std::floor(at.z / 7)};
            return lengthOf(at - (cell * 7) - Real3{3, 3, 3}) < 2.5 ? factor * (1 + cell.x + (5 * cell.z))
                                                                    : 0;
        };
        Dataset spheres = fieldOf({35, 7, 35}, labelAt, type);
        spheres.kind = ValueKind::Labels;
        const Item item = firstSightOf(engine, spheres);
        const VolumeLayout layout(item, {48, 48});
        const std::vector<Rgba> pixels = drawn(engine, layout.picture());
        std::set<QRgb> colours;
        for (int sphere = 0; sphere < 25; ++sphere) {
            const Real3 centre = (Int3{sphere % 5, 0, sphere / 5}.as<double>() * 7) + Real3{3, 3, 3};
            const QPointF pixel = layout.pixelOf(item.fractionOf(centre + Real3{0.5, 0.5, 0.5}));
            const Rgba& seen = pixels.at((qFloor(pixel.y()) * 48) + qFloor(pixel.x()));
            colours.insert(sliceColourOf(labelAt(centre)).rgb());
            QVERIFY(seen.alpha == 1 && hasHueOf(seen, sliceColourOf(labelAt(centre))));
        }
        QCOMPARE(colours.size(), 25U);
    }

    /// The objects touch, and some are a single texel thick.
    void aHitIsInsideTheObjectThatIsSeen() {
        Engine engine(engineOptions());
        const auto labelAt = [](const Real3& at) {
            return lengthOf(at - Real3{7, 7, 3}) < 6 ? 1 + std::floor(at.x / 3) + (10 * at.z) : 0;
        };
        const Dataset labels = placedAt(fieldOf({15, 15, 7}, labelAt, ScalarType::UInt16), {}, {1, 1, 2.5});
        Item item = frameOf(labels);
        item.view.framing.orbit = {};
        const VolumeLayout layout(item, {32, 32});
        const VolumePicture picture = layout.picture({layerOfDataset(labels, VolumeLayer::Content::Labels)});
        const std::vector<Rgba> colours = drawn(engine, picture);
        int count = 0;
        for (std::size_t index = 0; const Rgba& hit : drawn(engine, picture.giving(RayOutput::Hits))) {
            const Rgba& colour = colours[index++];
            QCOMPARE(hit.alpha, colour.alpha);
            if (hit.alpha == 0) continue;
            const Index3 texel = layout.positionAt({hit.red, hit.green, hit.blue}).as<std::int64_t>();
            QVERIFY(hasHueOf(colour, sliceColourOf(labelAt(texel.as<double>()))));
            ++count;
        }
        QVERIFY(count > 150);
    }

    void aMaskIsSeenInsideItsScanInEveryMode() {
        Engine engine(engineOptions());
        const Dataset scan =
            placedAt(fieldOf({20, 20, 20},
                             [](const Real3& at) { return lengthOf(at - Real3{9.5, 9.5, 9.5}) < 9 ? 1 : 0; }),
                     {});
        VolumeLayer mask = layerOfDataset(placedAt(labelledBall(), {2, 2, 2}), VolumeLayer::Content::Labels);
        mask.opacity = Layer().opacity;
        mask.colour = 0x0000ff;
        const VolumeLayer volume = layerOfDataset(scan, VolumeLayer::Content::Values);
        Item item = frameOf(scan);
        const auto showsMask = [&] {
            const Rgba pixel = middlePixel(engine, item, {volume, mask});
            return pixel.blue > pixel.red + 0.3;
        };
        QVERIFY(!showsMask());
        item.view.rendering = {};
        for (const RenderMode mode :
             {RenderMode::Maximum, RenderMode::Mean, RenderMode::Surface, RenderMode::Composite}) {
            item.view.rendering.mode = mode;
            QVERIFY(showsMask());
        }

        item.view.rendering.seesThrough = false;
        clipFacingTheEye(item);
        item.view.rendering.clipDepth = 0.8;
        QVERIFY(showsMask());
        item.view.rendering.clipSparesLabels = false;
        QVERIFY(!showsMask());
    }

    void theClippingPlaneLeavesTheMatterBehindIt() {
        Engine engine(engineOptions());
        const Dataset box = placedAt(uniformBox({24, 12, 8}), {});
        for (const int sign : {-1, 1}) {
            Item item = frameOf(box, sign);
            item.pin({{}, {6, 6, 4}});
            clipFacingTheEye(item);
            const double kept = (sign < 0 ? 18 : 6) * 200.0 / 28;
            QVERIFY(std::abs(middlePixel(engine, item, {matterOf(box, 0.01, 0)}).alpha -
                             (1 - std::pow(0.99, kept))) < 1e-3);
        }
    }

    void depthsSayHowMuchOfALineIsHidden() {
        Engine engine(engineOptions());
        const Dataset ball = placedAt(labelledBall(), {});
        const double texel = 200 / (16 * std::numbers::sqrt3);
        const Rgba solid = middlePixel(
            engine, frameOf(ball), {layerOfDataset(ball, VolumeLayer::Content::Labels)}, RayOutput::Depths);
        QCOMPARE(hiddenAt(solid, -4.1 * texel), 0);
        QCOMPARE(hiddenAt(solid, -3.7 * texel), 1);
        const Rgba haze = middlePixel(engine, frameOf(ball), {matterOf(ball, 0.005, 0)}, RayOutput::Depths);
        for (const double length : {0, 8, 16})
            QVERIFY(std::abs(hiddenAt(haze, (length - 8) * texel) - (1 - std::pow(0.995, length * texel))) <
                    0.06);
    }

    /// The lamp is above and to the left of the eye, so a ball shades a wall below it and to the right.
    void aBallCastsItsShadowAwayFromTheLamp() {
        Engine engine(engineOptions());
        const auto labelAt = [](const Real3& at) {
            return at.x > 16 || lengthOf(at - Real3{8, 15.5, 15.5}) < 4 ? 1 : 0;
        };
        const Dataset scene = placedAt(fieldOf({20, 32, 32}, labelAt, ScalarType::UInt8), {});
        for (const auto content : {VolumeLayer::Content::Labels, VolumeLayer::Content::Values}) {
            Item item = frameOf(scene);
            const auto lightAt = [&](double texelsAlongLamp, bool hasShadows) {
                item.view.rendering.hasShadows = hasShadows;
                VolumePicture picture = VolumeLayout(item, {1, 1}).picture({layerOfDataset(scene, content)});
                const double along = texelsAlongLamp * 200 / std::hypot(20, 32, 32);
                picture.scene.rays.pixelToEye = {.axes = {},
                                                 .origin = Real3{0.45 * along, 0.6 * along, 0}.as<float>()};
                return drawn(engine, picture).front().red;
            };
            const double behind = 8.5 / 0.66;
            QVERIFY(lightAt(behind, true) < 0.7 * lightAt(behind, false));
            QVERIFY(lightAt(-behind, true) > 0.93 * lightAt(-behind, false));
        }
    }

    /// Each image fits the budget alone. A mean of the stripes' labels would be a third label.
    void layersThatDoNotFitTogetherAreReducedWithoutMixingLabels() {
        const TightBudget budget(1 << 20);
        Engine engine(budget.options);
        const ImageShape shape{{48, 48, 48}, 1, ScalarType::UInt32};
        Values stripes(shape.size.product(), 2);
        for (std::size_t index = 0; index < stripes.size(); index += 2) stripes[index] = 8;
        Dataset labels = datasetOf(shape, stripes);
        labels.kind = ValueKind::Labels;
        const VolumePicture picture =
            VolumeLayout(frameOf(labels), {1, 1})
                .picture(
                    {layerOfDataset(labels, VolumeLayer::Content::Labels),
                     matterOf(datasetOf({{46, 48, 48}, 1, shape.type}, Values(std::size_t{46} * 48 * 48)), 0,
                              0)});
        QVERIFY(isA<BeyondBudget>(engine.call([&](DeviceContext& context, const Task&) {
            return failureOf([&] { requireFullResolution(context, picture); });
        })));
        const Rgba pixel = drawn(engine, picture).front();
        QVERIFY(hasHueOf(pixel, sliceColourOf(2)) || hasHueOf(pixel, sliceColourOf(8)));
    }
};

const bool rayLayersTestRegistered = registerTest<RayLayersTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "RayLayersTest.moc"
