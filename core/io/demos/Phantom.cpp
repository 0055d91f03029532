#include "core/io/demos/Phantom.h"

#include "core/data/VisitScalar.h"
#include "core/io/arrays/StoredArray.h"
#include "core/kernels/Scrambled.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>

// Positions are millimetres from the middle of the volume, towards the left, back and top of the head.
// Each shape is a signed distance, negative inside, and is painted over what came before it.

namespace texelscope {
namespace {

using Point = Vector3<float>;

constexpr Index3 phantomSize{224, 256, 192};
constexpr Real3 phantomSpacing{0.85, 0.85, 1.1};

namespace tissue {
constexpr float air = -1000;
constexpr float fat = -70;
constexpr float fluid = 6;
constexpr float whiteMatter = 28;
constexpr float greyMatter = 46;
constexpr float muscle = 56;
constexpr float blood = 84;
constexpr float contrast = 220;
constexpr float marrow = 330;
constexpr float bone = 1250;
}  // namespace tissue

/// Smooth noise between about -1 and 1, with features one unit wide.
class SmoothNoise {
public:
    SmoothNoise() {
        for (std::uint32_t index = 0; index < m_lattice.size(); ++index)
            m_lattice[index] = (static_cast<float>(scrambled(index + 1) >> 8U) / (1U << 23U)) - 1;
    }

    float operator()(const Point& p) const {
        // Rotating the lattice keeps its rows from showing in the slices.
        const Point q = Point{(0.80F * p.y) + (0.60F * p.z), (-0.80F * p.x) + (0.36F * p.y) - (0.48F * p.z),
                              (-0.60F * p.x) - (0.48F * p.y) + (0.64F * p.z)} +
                        Point{512, 512, 512};
        const Vector3<int> cell = q.as<int>();
        const auto ease = [](float t) { return t * t * (3 - 2 * t); };
        const auto mix = [](float a, float b, float t) { return a + ((b - a) * t); };
        const Point t = q - cell.as<float>();
        const auto corner = [&](int x, int y, int z) {
            return m_lattice[((cell.x + x) % side) +
                             (side * (((cell.y + y) % side) + (side * ((cell.z + z) % side))))];
        };
        const auto edge = [&](int y, int z) { return mix(corner(0, y, z), corner(1, y, z), ease(t.x)); };
        const auto face = [&](int z) { return mix(edge(0, z), edge(1, z), ease(t.y)); };
        return mix(face(0), face(1), ease(t.z));
    }

private:
    static constexpr unsigned side = 16;
    std::array<float, std::size_t{side} * side * side> m_lattice{};
};

float lengthOf(const Point& p) {
    return std::sqrt((p.x * p.x) + (p.y * p.y) + (p.z * p.z));
}

/// The signed distance to an ellipsoid. The approximation is close near the surface, where it matters.
inline float ellipsoid(const Point& p, const Point& centre, const Point& radii) {
    const Point d = p - centre;
    const Point q{d.x / radii.x, d.y / radii.y, d.z / radii.z};
    if (std::max({std::abs(q.x), std::abs(q.y), std::abs(q.z)}) > 1.6F) return 99;
    const float k = lengthOf(q);
    return k * (k - 1) / (lengthOf({q.x / radii.x, q.y / radii.y, q.z / radii.z}) + 1e-9F);
}

float blended(float a, float b, float width) {
    const float overlap = std::max(width - std::abs(a - b), 0.0F) / width;
    return std::min(a, b) - (overlap * overlap * width / 4);
}

void paint(float& value, float distance, float material) {
    value += (material - value) * std::clamp(0.5F - distance, 0.0F, 1.0F);
}

/// Paints with an edge as wide as a scanner's, of three or four texels. A sharper edge would be aliased,
/// which shows as rings on a large smooth surface.
void paintBlurred(float& value, float distance, float material) {
    const float inside = std::clamp(0.5F - (distance / 3.8F), 0.0F, 1.0F);
    value += (material - value) * inside * inside * (3 - (2 * inside));
}

Point mirrored(const Point& p) {
    return {std::abs(p.x), p.y, p.z};
}

/// The brain's value at a point. `depth` is the distance inward from the skull.
float brain(const Point& p, float depth, const SmoothNoise& noise) {
    const Point m = mirrored(p);
    float value = tissue::whiteMatter;
    const float fissure =
        std::abs(p.x + 4.2F - (0.012F * p.y));  // Pushed aside by the bleed, and so out of the middle slice.
    const float fold = (std::abs(noise(p * 0.085F)) * 11) + (std::max(depth - 13, 0.0F) * 0.36F);
    paint(value, std::min({fold - 3.1F, depth - 5.5F, fissure - 2.6F + std::max(depth - 40, 0.0F)}),
          tissue::greyMatter);
    paint(value, std::min({fold - 0.55F, depth - 2, fissure - 0.7F + std::max(depth - 38, 0.0F)}),
          tissue::fluid);
    if (depth > 25) {
        paint(value, std::min(ellipsoid(m, {12, 13, 6}, {9, 14, 10}), ellipsoid(m, {26, -6, 5}, {6, 16, 10})),
              tissue::greyMatter - 4);
        const float along = p.y - 4;
        paint(value,
              ellipsoid({m.x - (0.012F * along * along), p.y, p.z + (0.016F * along * along)}, {7, 4, 24},
                        {5.5F, 38, 9}),
              tissue::fluid);
        paint(value, ellipsoid(p, {0, 6, 3}, {2, 13, 9}), tissue::fluid);
        paint(value, ellipsoid(p, {0, 24, 4}, {1.6F, 2, 2}), tissue::marrow);
    }
    // A bleed on the left, and on the right a row of ever smaller beads that shows what a filter costs.
    if (const float bleed = ellipsoid(p, {38, 30, 6}, {9, 12, 10}); bleed < 8) {
        const float ragged = bleed + (2 * noise(p * 0.2F));
        paint(value, ragged - 3, tissue::whiteMatter - 12);
        paint(value, ragged, tissue::blood);
    }
    if (std::abs(p.x + 40) < 5)
        for (int bead = 0; bead < 6; ++bead) {
            const auto step = static_cast<float>(bead);
            paint(value,
                  lengthOf(p - Point{-40, 8 + (step * (9 - (0.55F * step))), 0.5F}) - (3 - (0.48F * step)),
                  tissue::contrast);
        }
    return value;
}

void paintFace(float& value, const Point& p, float spongyBone, const SmoothNoise& noise) {
    const Point m = mirrored(p);
    const float orbit = ellipsoid(m, {30, -66, -16}, {17, 25, 16});
    const float eye = ellipsoid(m, {31, -73, -16}, {11.5F, 11.5F, 11.5F});
    const float sinus = ellipsoid(m, {24, -58, -48}, {13, 16, 14});
    const float nose = ellipsoid(p, {0, -58, -38}, {9, 34, 23});
    paintBlurred(value, std::max(std::min({orbit, sinus, nose}) - 1.8F, -76 - p.y), tissue::bone);
    paintBlurred(value, orbit, tissue::fat);
    paint(value, eye, tissue::muscle + 15);
    paint(value, eye + 1.3F, tissue::fluid);
    paint(value, ellipsoid(m, {31, -80, -16}, {4.5F, 2.2F, 4.5F}), tissue::blood);
    paint(value, sinus, tissue::air);
    paint(value, nose, tissue::muscle);
    if (nose < 1)
        paint(value,
              std::max({nose + 1, 1.5F - m.x,
                        (std::abs(noise({m.x * 0.2F, p.y * 0.03F, p.z * 0.16F})) * 8) - 2.6F}),
              tissue::air);

    const float arch = lengthOf({p.x, (p.y + 40) * 0.72F, 0}) - 27;
    if (p.y > -34 || std::abs(arch) > 8) return;
    const float jaws = std::max(std::abs(arch) - 5, std::abs(std::abs(p.z + 79) - 13) - 6);
    paint(value, jaws, tissue::bone);
    paint(value, jaws + 1.6F, spongyBone);
    const float between = std::abs(std::remainder(std::atan2(p.x, -40 - p.y) * 30, 8.0F)) - 4;
    paint(value, lengthOf({arch, between, (std::abs(p.z + 79) - 7) * 0.5F}) - 3.4F, tissue::bone * 1.6F);
}

void paintNeck(float& value, const Point& p, float spongyBone) {
    const float disc = 2 - std::abs(std::remainder(p.z + 52, 17.0F));
    const float canal = lengthOf({p.x * 0.85F, p.y - 27, 0}) - 7.5F;
    const float vertebra =
        std::max({std::min(lengthOf({p.x * 0.8F, p.y - 8, 0}) - 10, canal - 4.5F), disc, p.z + 52});
    paint(value, vertebra, tissue::bone);
    paint(value, vertebra + 1.4F, spongyBone);
    paint(value, canal, tissue::fluid);
    paint(value, canal + 3, tissue::whiteMatter + 6);
    paint(value, ellipsoid(p, {0, -15, -92}, {11, 6, 52}), tissue::air);
    paint(value, std::max(lengthOf({std::abs(p.x) - 27, p.y - 2, 0}) - 3.4F, p.z + 46), tissue::contrast);
}

float head(const Point& p, const SmoothNoise& noise) {
    const float skull = ellipsoid(p, {0, 4, 22}, {73, 91, 70});
    const float face =
        blended(ellipsoid(p, {0, -36, -46}, {58, 54, 66}), ellipsoid(p, {0, -90, -40}, {9, 13, 19}), 10);
    const float neck = std::max(lengthOf({p.x, p.y - 14, 0}) - 52, p.z);
    const float skin = blended(blended(skull - 6, face, 14), neck, 14);
    if (skin > 1.9F) return tissue::air;
    if (skull < -8.4F) return brain(p, -skull - 6.5F, noise);

    float value = tissue::air;
    paintBlurred(value, skin, tissue::muscle);
    paint(value, skin + 3, tissue::fat);
    if (skull > 0) paint(value, skin + 7, tissue::muscle);
    if (skull > 3)
        paint(value,
              (std::abs(noise({p.x * 0.07F, p.y * 0.07F, p.z * 0.02F})) * 16) - 0.6F +
                  std::max(skin + 6, 0.0F),
              tissue::fat);
    const float spongyBone = tissue::marrow * (1 + (1.1F * noise(p * 0.55F)));
    if (p.y < -20 && p.z < 6) paintFace(value, p, spongyBone, noise);
    paintBlurred(value, skull, tissue::bone);
    paintBlurred(value, skull + 2.9F, spongyBone);
    paintBlurred(value, skull + 4.9F, tissue::bone);
    paintBlurred(value, skull + 6.5F, tissue::fluid);
    if (p.z < -36) paintNeck(value, p, spongyBone);
    return value;
}

/// Noise that is nearly Gaussian, with a standard deviation of about 6.
float scannerNoise(std::int64_t index) {
    const std::uint32_t bits = scrambled(static_cast<std::uint32_t>(index));
    const std::uint32_t sum =
        (bits & 0xffU) + ((bits >> 8U) & 0xffU) + ((bits >> 16U) & 0xffU) + (bits >> 24U);
    return (static_cast<float>(sum) - 510) * 0.04F;
}

}  // namespace

Dataset makePhantom() {
    const ImageShape shape{phantomSize, 1, ScalarType::Int16};
    Geometry geometry{.spacing = phantomSpacing, .unit = "mm", .oriented = true, .spacingAssumed = false};
    geometry.origin = geometry.worldPosition((Index3{1, 1, 1} - phantomSize).as<double>() * 0.5);

    const auto generate = [=](WritableBytes out, const Task& task) {
        const SmoothNoise noise;
        std::atomic<std::int64_t> started = 0;
        tbb::parallel_for(std::int64_t{0}, phantomSize.z, [&](std::int64_t z) {
            task.report(started++, phantomSize.z);
            for (std::int64_t y = 0; y < phantomSize.y; ++y) {
                const Real3 first = geometry.worldPosition(Index3{0, y, z}.as<double>());
                const std::int64_t row = shape.region().offsetOf({0, y, z});
                for (int x = 0; x < phantomSize.x; ++x) {
                    const Point p = (first + Real3{x * phantomSpacing.x, 0, 0}).as<float>();
                    storeScalar(out.data(), row + x,
                                static_cast<std::int16_t>(head(p, noise) + scannerNoise(row + x)));
                }
            }
        });
    };
    return {.layout = {shape},
            .geometry = geometry,
            .window = ValueRange{-40, 130},
            .metadata = {{"description", "A synthetic head in Hounsfield units", true}},
            .source = StoredArray::of(shape).source(bytesDecodedOnce(shape.bytes(), generate))};
}

}  // namespace texelscope
