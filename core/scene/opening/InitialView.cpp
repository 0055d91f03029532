#include "core/scene/opening/InitialView.h"

#include "core/data/RenderPass.h"
#include "core/data/TypedText.h"
#include "core/data/sources/Combined.h"
#include "core/engine/live/LiveArray.h"
#include "core/engine/textures/Compression.h"
#include "core/scene/items/Space.h"
#include "core/scene/looks/ColourMaps.h"
#include "core/scene/slices/PaneAxes.h"
#include "core/scene/volumes/VolumeCamera.h"

namespace texelscope {
namespace {

/// Looks the way that the slice across an axis does.
void lookThrough(Item& item, int axis) {
    const PaneAxes axes(item, axis);
    const Vector3<Real3> steps = sceneOf(*item.dataset).axes;
    const Real3 forward = steps[axes.across].cross(steps[axes.down]) * axes.acrossSign * axes.downSign;
    lookFrom(item, axis, forward.dot(steps[axis]) > 0 ? -1 : 1);
    item.view.framing.orbit.isPerspective = false;
}

/// Shows a signed distance by its zero surface and its zero lines, with zero in the middle of the colour map.
void showZeroLevel(ViewState& view) {
    const double reach = std::max(std::abs(view.valueTone.range.low), std::abs(view.valueTone.range.high));
    view.valueTone.range = {-reach, reach};
    view.valueTone.colourMap = divergingColourMap;
    view.showsZeroLines = true;
    view.sampling.sampler.interpolation = Interpolation::Linear;
    view.rendering.mode = RenderMode::Surface;
}

/// Gives each pass of a render a tone that suits it, and takes that of the pass on screen.
void findPassTones(Item& item, DeviceContext& context, const Task& task) {
    using Kind = RenderPass::Kind;
    ViewState& view = item.view;
    view.passTones.clear();
    if (!view.derivation.empty()) return;
    for (int channel = 0; channel < item.dataset->layout.image.channels && isRender(*item.dataset);
         ++channel) {
        const RenderPass pass = renderPassOf(*item.dataset, channel);
        if (view.passTones.contains(pass.name)) continue;
        const FittingRange fitting = firstRange(context, item.shownImage(), pass.channels, task);
        ToneMapping& tone =
            view.passTones[pass.name] = {.range = fitting.range, .holdsIds = pass.kind == Kind::Ids};
        tone.encodesSrgb =
            pass.kind == Kind::Light && item.dataset->encoding.linearLight && item.dataset->isColour;
        if (fitting.diverges) tone.colourMap = divergingColourMap;
        // The background is dark, whether its depth is 0 or far.
        if (pass.kind == Kind::Depth) tone.colourMap = fitting.leavesOutZero ? "viridis" : "viridis_r";
        if (pass.kind == Kind::Ids) tone.colourMap = labelColourMap;
    }
    view.pass = renderPassOf(*item.dataset, item.shownChannels().front()).name;
    if (!view.pass.empty()) view.valueTone = view.passTones.at(view.pass);
    if (view.passTones.size() == 1) view.passTones.clear();
}

void applyTone(Item& item, const InitialView& start) {
    ToneMapping& tone = item.view.tone();
    tone.range = start.range.value_or(tone.range);
    tone.colourMap = start.colourMap.value_or(tone.colourMap);
    tone.gamma = start.gamma.value_or(tone.gamma);
    tone.isLogarithmic = tone.isLogarithmic || start.isLogarithmic;
    tone.transform = start.transform.value_or(tone.transform);
    if (start.transform && start.transform->kind != ViewTransform::Kind::None) {
        if (!tone.encodesSrgb && !start.range) tone.range = colourRange(colourTypeOf(*item.shown));
        tone.encodesSrgb = true;
    }
    tone.confine();
    if (start.exposure) tone.setExposure(*start.exposure);
}

}  // namespace

Contents contentsOf(const std::filesystem::path& path, const Opening& opening) {
    if (opening.components.empty()) {
        Contents contents = openPath(path, opening.options);
        if (opening.dataset) namingFile(path.string(), [&] { contents.addFieldNamed(*opening.dataset); });
        return contents;
    }
    Contents field{.format = "field"};
    std::vector<Dataset> components;
    for (const auto& [file, options, name, selection] : opening.components) {
        const Contents own = openPath(file, options);
        components.push_back(namingFile(file.string(), [&, &name = name, &selection = selection] {
            const Dataset whole = withChannelsOf(own.datasets[own.indexOf(name)], selection);
            return selection.region ? selected(whole, {.level = selection.level, .region = selection.region})
                                    : whole;
        }));
        field.files.insert(field.files.end(), own.files.begin(), own.files.end());
    }
    field.datasets = {namingFile(*opening.dataset, [&] { return combined(components, *opening.dataset); })};
    return field;
}

Item itemOf(const std::filesystem::path& path, const Opening& opening, const Contents& contents,
            const Dataset& stored) {
    const Selection& selection = opening.selection;
    const Dataset dataset = withChannelsOf(stored, selection);
    dataset.layout.requireContains(selection.first());
    Item item{.path = path,
              .files = contents.files,
              .opening = opening,
              .format = contents.format,
              .isOneOfSeveral = contents.datasets.size() > 1,
              .groups = channelGroups(dataset)};
    item.opening.dataset = dataset.name;
    ViewState& view = item.view;
    view.subresource = selection.first();
    Dataset part = dataset;
    if (selection.region) {
        part = selected(dataset,
                        {.level = std::exchange(view.subresource.level, 0), .region = selection.region});
        part.name += " [" + regionText(*selection.region) + ']';
    }
    item.dataset = item.original = std::make_shared<const Dataset>(std::move(part));
    item.shown = item.input = sourceNode(item.original);
    item.graph = ItemGraph(item.input);
    item.grid = UnevenGrid(*item.dataset);
    view.framing = item.homeFraming();
    static_cast<Colouring&>(view) = Colouring::usualFor(dataset);
    view.plotsCurve = isSeries(dataset);
    if (dataset.encoding.normalised) view.sampling.read = ReadMode::Normalised;
    if (dataset.layout.levels > 1) view.sampling.coordinates = Coordinates::Normalised;
    if (isField(dataset)) {
        view.field = {
            .colour = FieldView::Colour::Magnitude, .showsArrows = true, .showsStreamlines = item.isVolume()};
        // The components get their ranges when they are first shown.
        view.fittedRange = view.valueTone.range;
        item.followStack();
    }
    return item;
}

Item withInitialLook(Item item, bool replaces, DeviceContext& context, const Task& task) {
    const Region needed = replaces ? Region::whole(item.size()) : Region::texel(item.view.framing.crosshair);
    const std::optional<Resident> resident = context.provider().hold(item.shownImage(), task, needed);
    const std::optional<ProxyImage> overview = overviewOf(context, item.shownImage());
    const auto judged = [&] { return overview ? overview->approximation : item.shownImage(); };
    // A running program says when it shows labels.
    if (const Dataset& file = *item.original; item.hasFile() && file.layout.image.channels == 1 &&
                                              !isFloat(file.valueType()) && !item.view.holdsLabels &&
                                              file.kind == ValueKind::Quantity) {
        item.looksLikeLabels = holdsLabels(context, judged().imageOf(item.input), 0, task);
        item.takeForLabels(*item.looksLikeLabels);
    }
    // Paths need the whole field.
    item.view.field.showsStreamlines = item.view.field.showsStreamlines && resident.has_value();
    for (int channel = 0; ChannelLook & look : item.view.looks)
        look.range = firstRange(context, judged(), std::array{channel++}, task).range;
    const FittingRange fitting = firstRange(context, judged(), item.rangedChannels(), task);
    item.view.valueTone.range = fitting.range;
    if (fitting.diverges) item.view.valueTone.encodesSrgb = false;
    if (fitting.diverges && !item.dataset->invertedGrey) item.view.valueTone.colourMap = divergingColourMap;
    // Integers that no range of floats resolves are ids, which get a colour each.
    if (const ValueRange& range = fitting.range; hasLargeIds(*item.dataset, range) && item.usesColourMap() &&
                                                 (std::max(-range.low, range.high) > 0x1p53 ||
                                                  range.width() < 1e-6 * std::max(-range.low, range.high))) {
        item.view.valueTone.holdsIds = true;
        item.view.valueTone.colourMap = labelColourMap;
    }
    findPassTones(item, context, task);
    item.view.transfer = item.view.firstTransfer =
        firstTransfer(context, judged(), item.rangedChannels(), fitting, task);
    if (item.view.transfer.matter == TransferFunction::Matter::SignedDistance) showZeroLevel(item.view);
    if (item.field && item.view.field.showsVectors())
        item.view.field.speeds = speedsOf(context, item.fieldImage(), task);
    // The range of a step's result follows the edits of that step.
    if (item.origin) item.view.fittedRange = item.view.valueTone.range;
    item.ready = true;
    return item;
}

Item withInitialLiveLook(Item item, DeviceContext& context, const Task& task) {
    const Layout layout = item.original->layout;
    if (elementTypeOf(*item.original).isComplex) {
        item.view.field.colour = FieldView::Colour::Polar;
        item.followStack();
    }
    // Feature maps, the parts of a complex picture and a batch are seen all at once.
    if (dimensionsOf(layout.image.size) == 2) {
        if (layout.image.channels > 1 && !item.dataset->isColour)
            item.view.framing.arrangement = Arrangement::Channels;
        else if (layout.layers > 1)
            item.view.framing.arrangement = Arrangement::Layers;
    }
    item = withInitialLook(std::move(item), true, context, task);
    item.view.fittedRange = item.view.valueTone.range;
    return item;
}

Item initialItem(Item listed, const InitialView& view, DeviceContext& context, const Task& task) {
    Item item = withInitialLook(std::move(listed), false, context, task);
    item.work.bindings.insert(view.bindings.begin(), view.bindings.end());
    NamedNodes named;
    for (const OtherInput& other : view.others) {
        item.otherInputs[other.name] = {other.node};
        named[other.name] = other.node;
    }
    // A card would only show the fault, which a command must throw.
    if (!view.isInWindow) std::ignore = Graph(item.input, view.steps, std::move(named));
    // A command draws an environment map as the flat picture that it is.
    if (!view.isInWindow && item.view.framing.arrangement == Arrangement::Panorama)
        item.view.framing.arrangement = Arrangement::Single;
    // A command draws the result of its steps, and nothing else.
    if (!view.isInWindow) item.view.objects.style = ObjectsView::Style::Alone;
    for (const Step& step : view.steps)
        item.work.stack.push_back({step, true, view.isInWindow && step.filter->kernel != nullptr});
    const Derivation derivation = item.view.derivation;
    const std::size_t looks = item.view.looks.size();
    item.followStack();
    item.confineView();
    if (item.view.derivation != derivation || item.view.looks.size() != looks) {
        item = withInitialLook(std::move(item), false, context, task);
        item.view.fittedRange = item.view.valueTone.range;
    }
    if (view.isLogarithmic && !view.range)
        item.view.valueTone.range =
            positiveRange(context, item.shownImage(), item.rangedChannels(), task).range;
    applyStart(item, view);
    return item;
}

void applyStart(Item& item, const InitialView& start) {
    ViewState& view = item.view;
    const int axis = start.pane.value_or(volumePane) == volumePane ? 2 : *start.pane;
    if (start.pane) view.framing.soleAxis = start.castsRays() ? volumePane : axis;
    if (start.index) view.framing.crosshair[axis] = *start.index;
    if (start.orbit != Orbit()) view.framing.orbit = start.orbit;
    if (start.castsRays() && start.pane == axis) lookThrough(item, axis);
    view.rendering.mode = start.mode.value_or(view.rendering.mode);
    if (start.mode && !start.castsRays()) view.slab = {*start.mode, start.thickness};
    applyTone(item, start);
    // A transfer function of fixed values and colours would take no notice of these.
    const bool isRecoloured = start.colourMap && view.rendering.mode == RenderMode::Composite;
    const bool isDistance = view.transfer.matter == TransferFunction::Matter::SignedDistance;
    if ((start.range || isRecoloured) && !view.transfer.followsRange && !isDistance) view.transfer = {};
    if (isDistance && start.transfer && !start.mode) view.rendering.mode = RenderMode::Composite;
    view.transfer = start.transfer.value_or(view.transfer);
    if (start.range && view.transfer != start.transfer)
        view.transfer.projections.fill(view.transfer.followsRange ? ValueRange{0, 1} : *start.range);
    if (start.surface) view.transfer.surface = view.transfer.placeOf(*start.surface, view.valueTone.range);
    view.rendering.hasShadows = view.rendering.hasShadows || start.hasShadows;
    if (start.clipDepth) {
        clipFacingTheEye(item);
        view.rendering.clipDepth = *start.clipDepth;
    }
}

}  // namespace texelscope
