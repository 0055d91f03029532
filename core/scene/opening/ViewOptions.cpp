#include "core/scene/opening/ViewOptions.h"

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/engine/textures/Compression.h"
#include "core/scene/looks/ColourMaps.h"

#include <fmt/ranges.h>

namespace texelscope {

Option ViewOptions::sizeOption(std::string help, int most) {
    return {"--size", "WxH", std::move(help), [this, most](const std::string& text) {
                const auto sides = splitAt(text, "xX");
                if (sides.size() != 2)
                    throw Error(fmt::format("\"{}\" should be WIDTHxHEIGHT, as in 1366x768.", text));
                const auto side = [&](std::string_view word) {
                    const std::int64_t pixels = parseInteger(word, "a side");
                    if (pixels < 1 || pixels > most)
                        throw Error(fmt::format("a side should be from 1 to {}, but is {}.", most, pixels));
                    return static_cast<int>(pixels);
                };
                size = {side(sides[0]), side(sides[1])};
            }};
}

void ViewOptions::settleToneMap() {
    if (!m_toneMap && m_ocio == OcioView()) return;
    view.transform = viewTransformNamed(m_toneMap.value_or("ocio"), m_ocio);
    if (view.isLogarithmic && view.transform->kind != ViewTransform::Kind::None)
        throw Error("--log and --tonemap are two ways to show a wide range. Choose one.");
}

double parseWithin(const std::string& text, const ValueRange& allowed) {
    const double value = parseFinite(text, "it");
    if (value < allowed.low || value > allowed.high)
        throw Error(fmt::format("it should be from {} to {}, but is {}.", allowed.low, allowed.high, value));
    return value;
}

void ViewOptions::requireSlabFits() const {
    if (view.thickness && (view.castsRays() || view.mode.value_or(RenderMode::Slice) == RenderMode::Slice))
        throw Error("--slab needs an axis view, and --mode mip, minip or mean.");
}

void ViewOptions::requireOffered(const ImageRequest& image, const std::vector<int>& panes) const {
    const Index3 length = image.shape().size;
    const int axis = view.pane.value_or(volumePane) == volumePane ? 2 : *view.pane;
    if (image.described().layout.image.size.z == 1 && panes != std::vector{2})
        throw BadData("it is a picture, and has only the view across z.");
    if (view.index >= length[axis])
        throw BadData(fmt::format("it has no slice {} along {}. The last is {}.", *view.index, "xyz"[axis],
                                  length[axis] - 1));
    if (view.transform && view.transform->kind != ViewTransform::Kind::None &&
        !isFloat(colourTypeOf(*image.node)) && !image.described().encoding.linearLight)
        throw BadData(
            "--tonemap is for linear light, and this file has integers that are ready for a screen.");
}

Options ViewOptions::lookOptions() {
    std::vector<std::string_view> presets;
    for (const TransferPreset& preset : transferPresets()) presets.push_back(preset.name);
    return {
        {"--view", "x|y|z|3d", "The slice across an axis, or the 3D view",
         [this](const std::string& text) {
             view.pane = static_cast<int>(parseChoice(text, paneNames, "it"));
         }},
        {"--index", "N", "The slice, along that axis or z; by default the middle one",
         [this](const std::string& text) { view.index = parseCount(text, "the index"); }},
        {"--mode", "MODE", fmt::format("One of {}", fmt::join(renderModeNames, ", ")),
         [this](const std::string& text) {
             view.mode = static_cast<RenderMode>(parseChoice(text, renderModeNames, "it"));
         }},
        {"--slab", "THICKNESS", "Project only so much around the slice, in the file's unit",
         [this](const std::string& text) {
             view.thickness = parseFinite(text, "the thickness");
             if (view.thickness <= 0) throw Error("the thickness should be more than 0.");
         }},
        {"--range", "LOW:HIGH", "The values at the ends of the colour map",
         [this](const std::string& text) { view.range = parseRange(text); }},
        {"--colormap", "NAME", "One of matplotlib's names, such as gray, viridis or RdBu_r",
         [this](const std::string& text) { view.colourMap = knownColourMap(text); }},
        {"--log", "", "Make the range logarithmic",
         [this](const std::string&) { view.isLogarithmic = true; }},
        {"--exposure", "STOPS", "Brighten by so many factors of 2",
         [this](const std::string& text) { view.exposure = parseFinite(text, "the exposure"); }},
        {"--gamma", "VALUE", "Above 1 brightens the low values",
         [this](const std::string& text) { view.gamma = parseWithin(text, {0.1, 10}); }},
        {"--tonemap", "NAME",
         "For linear light: none, reinhard, aces, or a VIEW or DISPLAY/VIEW of OpenColorIO",
         [this](const std::string& text) { m_toneMap = text; }},
        {"--ocio", "FILE",
         "The configuration of OpenColorIO, in place of $OCIO. Without --tonemap, its default view is used",
         [this](const std::string& text) { m_ocio.config = text; }},
        {"--ocio-input", "SPACE", "The colour space of the values in that configuration",
         [this](const std::string& text) { m_ocio.input = text; }},
        {"--preset", "NAME", fmt::format("The transfer function: {}", fmt::join(presets, ", ")),
         [this](const std::string& text) { view.transfer = transferNamed(text); }},
        {"--iso", "VALUE", "The level of the isosurface",
         [this](const std::string& text) { view.surface = parseFinite(text, "the level"); }},
        {"--orbit", "YAW,PITCH", "Degrees from the front to the right, and up; by default 30,20",
         [this](const std::string& text) {
             const Real3 angles = parsePosition(text, 0);
             std::tie(view.orbit.yaw, view.orbit.pitch) = std::pair(angles.x, angles.y);
         }},
        {"--zoom", "FACTOR", "Of the 3D view",
         [this](const std::string& text) {
             view.orbit.zoom = parseFinite(text, "the factor");
             if (view.orbit.zoom < 0.2 || view.orbit.zoom > 200)
                 throw Error("the factor should be from 0.2 to 200.");
         }},
        {"--orthographic", "", "A 3D view without perspective",
         [this](const std::string&) { view.orbit.isPerspective = false; }},
        {"--clip", "FRACTION", "Cut away so much of the 3D view's depth, from the front",
         [this](const std::string& text) {
             view.clipDepth = parseFinite(text, "the fraction");
             if (view.clipDepth < 0 || view.clipDepth > 1) throw Error("the fraction should be from 0 to 1.");
         }},
        {"--shadows", "", "A 3D view with soft shadows and ambient occlusion",
         [this](const std::string&) { view.hasShadows = true; }},
    };
}

}  // namespace texelscope
