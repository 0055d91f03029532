#include "core/scene/looks/Shading.h"

#include "core/base/Text.h"
#include "core/data/Primaries.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/textures/Compression.h"
#include "core/scene/looks/ColourMaps.h"

#include <fmt/format.h>
#include <glm/glm.hpp>

namespace texelscope::glsl {

using glm::abs, glm::clamp, glm::floatBitsToUint, glm::max, glm::min, glm::mix, glm::pow;
using glm::dot, glm::log, glm::sqrt, glm::uint, glm::vec4;
using Real = double;
using Real3 = glm::dvec3;
using Real3x3 = glm::dmat3;
constexpr Real largestReal = std::numeric_limits<Real>::max();

#include "core/scene/looks/Colouring.glsl"

Real3 ocioDisplayed(const Curve& curve, Real3 light) {
    const glm::vec3 rounded(light);
    std::array colour{rounded.x, rounded.y, rounded.z};
    curve.ocio->apply(colour);
    return {colour[0], colour[1], colour[2]};
}

}  // namespace texelscope::glsl

namespace texelscope {
namespace {

const Encoding& encodingOf(const Item& item, bool ofReference) {
    return item.imageAt({.ofReference = ofReference}).node->source()->encoding;
}

/// Whether the user has named the values' colour space, which overrules their file's primaries.
bool namesInput(const ToneMapping& tone) {
    return tone.showsLight() && tone.transform.kind == ViewTransform::Kind::Ocio &&
           !tone.transform.ocio.input.empty();
}

/// Light is shown without a transform that fails, and the pane's title says so.
glsl::Curve curveOf(const ToneMapping& tone, bool isRec709) {
    glsl::Curve curve{tone.gamma, tone.showsLight(),
                      tone.isLogarithmic ? tone.range.high / tone.range.low : 1,
                      tone.showsLight() ? static_cast<int>(tone.transform.kind) : 0};
    if (tone.showsLight() && tone.transform.usesOcio() &&
        failureOf([&] { curve.ocio = &ocioTransformOf(tone.transform, isRec709); }))
        curve.transform = 0;
    return curve;
}

glsl::Curve curveOf(const Item& item, const SliceRequest& request, bool ofReference) {
    const ToneMapping& tone = request.toneOf(item, ofReference);
    const Encoding& encoding = encodingOf(item, ofReference);
    return curveOf(tone, (encoding.primaries || encoding.statesPrimaries) && !namesInput(tone));
}

/// Takes linear colours from their file's primaries to the screen's. Other values stay as they are.
Transform screenColoursOf(const Item& item, const SliceRequest& request, bool ofReference) {
    if (request.colours != 3 || request.showsError || request.isBlended ||
        !item.dataset->encoding.linearLight || !item.view.pass.empty() ||
        namesInput(request.toneOf(item, ofReference)))
        return {};
    // A layer of X, Y and Z holds normals or positions.
    const std::string first =
        lowercased(splitAt(item.dataset->channelNames.at(request.channels.front()), ".").back());
    const std::optional<Primaries> primaries = encodingOf(item, ofReference).primaries;
    return primaries && first.starts_with('r') ? toRec709(*primaries) : Transform();
}

glsl::Range glslRange(const ValueRange& range) {
    return {range.low, range.high, range.width()};
}

glsl::Real3 glslColour(Argb colour) {
    return {redOf(colour), greenOf(colour), blueOf(colour)};
}

/// The lanes that a swizzle picks. One letter is grey, and a missing colour is 0. Alpha is 1 where there is
/// none.
glm::vec4 lanesOfSwizzle(std::string letters, bool hasAlpha) {
    if (letters.empty()) return {0, 1, 2, 3};
    if (letters.size() == 1) letters.resize(3, letters.front());
    letters += std::string("0001").substr(letters.size());
    if (!hasAlpha) std::ranges::replace(letters, 'a', '1');
    glm::vec4 lanes;
    for (int lane = 0; lane < 4; ++lane)
        lanes[lane] = static_cast<float>(std::string_view("rgba01").find(letters[lane]));
    return lanes;
}

glsl::NormalSettings normalSettingsOf(const Colouring& colouring, int colours) {
    const NormalView& normals = colouring.normals;
    const double aside = std::hypot(normals.lightRight, normals.lightUp);
    const bool hasTwo = colouring.swizzle.empty() ? colours == 2 : colouring.swizzle.size() == 2;
    return {static_cast<int>(normals.style),
            normals.rebuildsZ || hasTwo,
            normals.flipsGreen,
            {normals.lightRight, normals.lightUp, std::sqrt(std::max(1 - (aside * aside), 0.0))}};
}

struct SliceColouring {
    glsl::SliceSettings settings;
    /// One display for each channel of a composite. Empty for any other slice.
    std::vector<glsl::ChannelDisplay> displays;
};

SliceColouring sliceColouringOf(const Item& item, const SliceRequest& request, bool ofReference) {
    const ToneMapping& tone = request.toneOf(item, ofReference);
    const Transform toScreen = screenColoursOf(item, request, ofReference);
    const Marks& marks = item.view.marks;
    const bool isLabels = !request.showsError && hasLabelColours(*item.dataset, tone);
    const Colouring& own = item.colouringOf(ofReference);
    const auto column = [](const Real3& axis) { return glsl::Real3(axis.x, axis.y, axis.z); };
    const auto mark = [](bool isOn, Argb colour) { return glsl::Mark{isOn, glslColour(colour) / 255.0}; };
    SliceColouring colouring{
        .settings = {.range = glslRange(tone.range),
                     .curve = curveOf(item, request, ofReference),
                     .lanes = request.channels.size() > 1 && !isLabels ? 4 : 1,
                     .largestOnly = request.showsError,
                     .isLabels = isLabels,
                     .opaque = request.opaqueOf(item, ofReference),
                     .premultiplied = item.dataset->encoding.premultiplied,
                     .convertsPrimaries = toScreen != Transform(),
                     .toScreen = {column(toScreen.axes.x), column(toScreen.axes.y), column(toScreen.axes.z)},
                     .swizzle = lanesOfSwizzle(own.swizzle, std::ssize(request.channels) > request.colours),
                     .one = colourRange(colourTypeOf(*item.shown)).high,
                     .normals = normalSettingsOf(own, request.colours),
                     .nanMark = mark(marks.nan, nanMark),
                     .plusInfinityMark = mark(marks.infinite, plusInfinityMark),
                     .minusInfinityMark = mark(marks.infinite, minusInfinityMark),
                     .negativeMark = mark(marks.negative, negativeMark),
                     .aboveMark = mark(marks.clipped, aboveRangeMark),
                     .belowMark = mark(marks.clipped, belowRangeMark)}};
    const std::vector<ChannelLook>& looks = item.colouringOf(ofReference).looks;
    for (const int channel : request.channels) {
        // The window's frame may be older than the item, and have channels that the item has lost.
        if (!request.isBlended || channel >= std::ssize(looks)) break;
        const auto& [colour, range, shown] = looks[channel];
        colouring.displays.push_back({glslColour(shown ? colour : 0), glslRange(range)});
    }
    return colouring;
}

glsl::LayerSettings layerSettingsOf(const Layer& layer, double pixelRatio) {
    return {.range = glslRange(layer.tone.range),
            .hidesLow = layer.hidesLow,
            .isLabels = layer.showsLabels(),
            .outline = layer.style == Layer::Style::Outlines ? roundedLevel(2 * pixelRatio) : 0,
            .ofAll = {layer.colour.has_value(), glslColour(layer.colour.value_or(0)) / 255.0}};
}

/// The opacity of each path, which falls as their number grows, so that many paths do not merge into a solid
/// block.
double opacityOf(const Paths& paths, bool inVolume) {
    const double usual = (paths.areParticles() ? 20'000 : 300) * (inVolume ? 1 : 4);
    return std::clamp(std::sqrt(usual / paths.count), 0.04, inVolume ? 1 : 0.5);
}

glsl::PathSettings pathSettingsOf(const Item& item, const Paths& paths, bool inVolume) {
    return {.inVolume = inVolume,
            .typicalSpeed = item.view.field.speeds.typical,
            .opacity = opacityOf(paths, inVolume)};
}

/// Flattens settings into uniforms, which GLSL names as in `settings.range.low`.
struct UniformList {
    void add(const std::string& name, bool value) { uniforms.push_back({name, value ? 1 : 0}); }
    void add(const std::string& name, int value) { uniforms.push_back({name, value}); }
    void add(const std::string& name, double value) { uniforms.push_back({name, static_cast<float>(value)}); }
    void add(const std::string& name, const glsl::Real3& value) {
        const glm::vec3 rounded(value);
        uniforms.push_back({name, Float3{rounded.x, rounded.y, rounded.z}});
    }
    void add(const std::string& name, const glsl::Real3x3& value) {
        const auto column = [&](int index) {
            return Real3{value[index].x, value[index].y, value[index].z}.as<float>();
        };
        uniforms.push_back({name, Vector3<Float3>{column(0), column(1), column(2)}});
    }
    void add(const std::string& name, const glsl::Range& range) {
        add(name + ".low", range.low);
        add(name + ".high", range.high);
        add(name + ".width", range.width);
    }
    void add(const std::string& name, const glsl::Mark& mark) {
        add(name + ".isOn", mark.isOn);
        add(name + ".colour", mark.colour);
    }

    Uniforms uniforms;
};

/// Turns the results of Colouring.glsl into bytes, with one colour map.
class PixelPacker {
public:
    explicit PixelPacker(std::string_view colourMap) : m_entries(&colourMapOf(colourMap)) {}

    Argb operator()(const glsl::Pixel& pixel) const {
        if (pixel.index != glsl::noIndex) return (*m_entries)[pixel.index];
        return argbOf(byteOf(pixel.colour.x), byteOf(pixel.colour.y), byteOf(pixel.colour.z),
                      byteOf(pixel.alpha));
    }

private:
    static int byteOf(double fraction) { return roundedLevel(255 * fraction); }

    const ColourMap* m_entries;
};

}  // namespace

std::function<double(double)> ToneMapping::curve() const {
    return [curve = curveOf(*this, false)](double fraction) {
        return glsl::displayed(curve, glsl::Real3(glsl::afterGamma(curve, fraction))).y;
    };
}

const OcioTransform* ocioTransformOf(const Item& item, const SliceRequest& request, bool ofReference) {
    return curveOf(item, request, ofReference).ocio;
}

void requireViewTransform(const Item& item) {
    if (const ToneMapping& tone = item.view.tone();
        tone.showsLight() && tone.transform.usesOcio() &&
        ocioTransformOf(item, SliceRequest(item), false) == nullptr)
        for (const bool isRec709 : {false, true}) ocioTransformOf(tone.transform, isRec709);
}

Uniforms sliceUniforms(const Item& item, const SliceRequest& request, bool ofReference) {
    const auto [settings, displays] = sliceColouringOf(item, request, ofReference);
    UniformList list;
    list.add("settings.range", settings.range);
    list.add("settings.curve.gamma", settings.curve.gamma);
    list.add("settings.curve.encodesSrgb", settings.curve.encodesSrgb);
    list.add("settings.curve.ratio", settings.curve.ratio);
    list.add("settings.curve.transform", settings.curve.transform);
    list.add("settings.lanes", settings.lanes);
    list.add("settings.largestOnly", settings.largestOnly);
    list.add("settings.isLabels", settings.isLabels);
    list.add("hasZeroLines", hasZeroLines(item, request, ofReference));
    list.add("settings.opaque", settings.opaque);
    list.add("settings.premultiplied", settings.premultiplied);
    list.add("settings.convertsPrimaries", settings.convertsPrimaries);
    list.add("settings.toScreen", settings.toScreen);
    list.uniforms.push_back({"settings.swizzle", std::array{settings.swizzle.x, settings.swizzle.y,
                                                            settings.swizzle.z, settings.swizzle.w}});
    list.add("settings.one", settings.one);
    list.add("settings.normals.style", settings.normals.style);
    list.add("settings.normals.rebuildsZ", settings.normals.rebuildsZ);
    list.add("settings.normals.flipsGreen", settings.normals.flipsGreen);
    list.add("settings.normals.light", settings.normals.light);
    list.add("settings.nanMark", settings.nanMark);
    list.add("settings.plusInfinityMark", settings.plusInfinityMark);
    list.add("settings.minusInfinityMark", settings.minusInfinityMark);
    list.add("settings.negativeMark", settings.negativeMark);
    list.add("settings.aboveMark", settings.aboveMark);
    list.add("settings.belowMark", settings.belowMark);
    list.add("channelDisplayCount", static_cast<int>(displays.size()));
    for (std::size_t index = 0; index < displays.size(); ++index) {
        list.add(fmt::format("channelDisplays[{}].colour", index), displays[index].colour);
        list.add(fmt::format("channelDisplays[{}].range", index), displays[index].range);
    }
    return std::move(list.uniforms);
}

Uniforms layerUniforms(const Layer& layer, double pixelRatio) {
    const glsl::LayerSettings settings = layerSettingsOf(layer, pixelRatio);
    UniformList list;
    list.add("settings.range", settings.range);
    list.add("settings.hidesLow", settings.hidesLow);
    list.add("settings.isLabels", settings.isLabels);
    list.add("settings.outline", settings.outline);
    list.add("settings.ofAll", settings.ofAll);
    list.add("opacity", layer.opacity);
    return std::move(list.uniforms);
}

Uniforms pathUniforms(const Item& item, const Paths& paths, bool inVolume) {
    const glsl::PathSettings settings = pathSettingsOf(item, paths, inVolume);
    UniformList list;
    list.add("settings.inVolume", settings.inVolume);
    list.add("settings.typicalSpeed", settings.typicalSpeed);
    list.add("settings.opacity", settings.opacity);
    return std::move(list.uniforms);
}

Shading shadingOf(const Item& item, const SliceRequest& request, bool ofReference) {
    return [colouring = sliceColouringOf(item, request, ofReference),
            pack =
                PixelPacker(request.toneOf(item, ofReference).colourMap)](const PixelValues& values) -> Argb {
        if (sameBits<std::uint32_t>(values[0]) == absentBits) return 0;
        const auto& [settings, displays] = colouring;
        if (displays.empty())
            return pack(glsl::tonedPixel(
                settings,
                glsl::slicePixel(settings, {values[0], values[1], values[2], values[3]}, glsl::noBackground),
                glsl::noBackground));
        glsl::Pixel sum = glsl::clearPixel();
        for (std::size_t index = 0; index < displays.size(); ++index)
            sum = glsl::addChannel(settings, sum, displays[index], values.at(index));
        return pack(glsl::tonedPixel(settings, glsl::compositePixel(sum), glsl::noBackground));
    };
}

bool hasZeroLines(const Item& item, const SliceRequest& request, bool ofReference) {
    return item.colouringOf(ofReference).showsZeroLines && request.channels.size() == 1 &&
           !request.showsError && !request.isPanorama();
}

Argb withZeroLine(Argb colour, float value, const std::array<float, 4>& around) {
    const double cover = glsl::zeroLineCover(value, {around[0], around[1], around[2], around[3]});
    if (cover == 0) return colour;
    const glsl::Real3 lined = glsl::withZeroLine(glslColour(colour) / 255.0, cover) * 255.0;
    return argbOf(roundedLevel(lined.x), roundedLevel(lined.y), roundedLevel(lined.z));
}

double hiddenAt(const Rgba& depths, double z) {
    return glsl::hiddenAt({depths.red, depths.green, depths.blue, depths.alpha}, z);
}

Raster layerRaster(const Layer& layer, std::span<const float> values, int width, int height,
                   double pixelRatio) {
    const glsl::LayerSettings settings = layerSettingsOf(layer, pixelRatio);
    const PixelPacker pack(layer.tone.colourMap);
    const auto at = [&](int x, int y) {
        return values[(std::clamp(y, 0, height - 1) * std::int64_t{width}) + std::clamp(x, 0, width - 1)];
    };
    const auto around = [&, step = settings.outline](int x, int y) {
        return step > 0 ? glm::vec4(at(x + step, y), at(x - step, y), at(x, y + step), at(x, y - step))
                        : glm::vec4(0);
    };
    Raster raster(width, height, 0);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            raster.at(x, y) = pack(glsl::layerPixel(settings, at(x, y), around(x, y)));
    return raster;
}

SliceRequest channelsOfLayer(const SceneLayer& layer) {
    SliceRequest request(*layer.item);
    request.channels.resize(std::min<std::size_t>(request.channels.size(), 4));
    return request;
}

Argb blended(Argb under, Argb over, const Layer& layer) {
    const double weight = layer.opacity * alphaOf(over) / 255;
    const double rest = (1 - weight) * alphaOf(under) / 255;
    if (weight == 0) return under;
    const auto blend = [&](int (*partOf)(Argb)) {
        const double front = weight * partOf(over);
        const double behind = partOf(under);
        const std::array results{(front + (rest * behind)) / (weight + rest), std::min(behind + front, 255.0),
                                 behind * ((front / 255) + 1 - weight), std::max(behind, front)};
        return roundedLevel(results.at(static_cast<std::size_t>(layer.blending)));
    };
    return argbOf(blend(redOf), blend(greenOf), blend(blueOf), roundedLevel(255 * (weight + rest)));
}

Argb colourOfLabel(double label) {
    const glsl::Real3 colour = 255.0 * glsl::labelColour(static_cast<float>(label));
    return argbOf(roundedLevel(colour.x), roundedLevel(colour.y), roundedLevel(colour.z));
}

PathShading pathShadingOf(const Item& item, const Paths& paths, bool inVolume) {
    // A pen has one opacity, so a particle's tail is drawn at its mean strength.
    return [settings = pathSettingsOf(item, paths, inVolume), pack = PixelPacker(pathColourMap),
            strength = paths.areParticles() ? 0.5 : 1](double away, double speed) {
        const glsl::Pixel pixel = glsl::pathPixel(settings, away, speed, strength);
        const glm::vec3 light(glslColour(pack(pixel)) / 255.0);
        return Rgba{light.x, light.y, light.z, static_cast<float>(pixel.alpha)};
    };
}

}  // namespace texelscope
