#include "app/commands/Viewing.h"

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/view/looks/ColourMaps.h"

#include <fmt/ranges.h>

namespace texelscope {

Option ViewingInvocation::sizeOption(std::string help, int most) {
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

void ViewingInvocation::settleToneMap() {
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

std::vector<NamedInput> ViewingInvocation::openOthers(const Dataset& whole) {
    // A view cuts out only a region and channels. The frame, layer and face only say where the view starts.
    const Selection cut{.level = selection.region ? selection.level : std::nullopt,
                        .region = selection.region,
                        .channels = selection.channels};
    std::vector<NamedInput> others = openNamedInputs(whole, cut);
    view.others.clear();
    for (const NamedInput& other : others)
        view.others.push_back(
            {other.name,
             other.path,
             {.options = other.options, .dataset = other.dataset, .selection = other.selection}});
    return others;
}

Options ViewingInvocation::withViewingOptions(Options more) {

    std::vector<std::string_view> presets;
    for (const TransferPreset& preset : transferPresets()) presets.push_back(preset.name);
    const Options own{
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
        {.name = "--filter",
         .placeholder = "STEP",
         .help = "A filter step, as in the filter command. Repeat it for more",
         .take = [this](const std::string& text) { view.steps.push_back(Step::parse(text)); },
         .repeats = true},
        {.name = "--overlay",
         .placeholder = "FILE",
         .help = "An image, a mask or labels to lay over the first file. Repeat it for more",
         .take =
             [this](const std::string& text) {
                 const auto [path, name] = filePlaceOf(text);
                 view.overlays.push_back({.path = path, .opening = {.dataset = name}});
             },
         .repeats = true},
        withOption(),
    };
    more.insert(more.end(), own.begin(), own.end());
    return withSharedOptions(std::move(more));
}

}  // namespace texelscope
