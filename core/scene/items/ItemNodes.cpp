#include "core/scene/items/Item.h"

#include "core/data/geometry/FieldGrid.h"
#include "core/engine/steps/Filters.h"
#include "core/scene/items/ViewAnchor.h"
#include "core/scene/looks/Magnitude.h"

#include <fmt/format.h>

#include "core/base/Text.h"
#include "core/engine/paint/PaintedSource.h"
#include "core/engine/textures/Compression.h"
#include <algorithm>

namespace texelscope {

// The members of Item that keep its nodes, its description and its colouring in step with its stack.

void Item::takeColouringFor(const Derivation& derivation) {
    if (derivation == view.derivation) return;
    Colouring& present = view;
    if (const auto known = std::ranges::find(view.otherColourings, derivation, &Colouring::derivation);
        known != view.otherColourings.end()) {
        std::swap(present, *known);
        return;
    }
    Colouring fresh = Colouring::usualFor(*dataset);
    fresh.derivation = derivation;
    if (std::ssize(present.looks) == dataset->layout.image.channels)
        std::tie(fresh.looks, fresh.blended) = std::tie(present.looks, present.blended);
    if (present.channel && *present.channel < dataset->layout.image.channels &&
        dataset->isColour == original->isColour)
        fresh.channel = present.channel;
    if (isMagnitude(*shown) || showsPolar()) fresh.valueTone.colourMap = "viridis";
    fresh.fittedRange = fresh.valueTone.range = {0, present.valueTone.range.width()};
    // The edges of an opaque picture's alpha are nothing, and would hide those of its colours.
    fresh.checkerboard = blocksOf(*shown) != nullptr;
    view.otherColourings.push_back(std::exchange(present, fresh));
}

void Item::followLabelling() {
    const ValueKind kind = view.holdsLabels == true ? ValueKind::Labels : ValueKind::Quantity;
    if (origin || !view.holdsLabels || original->kind == kind) return;
    Dataset taken = *original;
    taken.kind = kind;
    original = std::make_shared<const Dataset>(std::move(taken));
}

void Item::takeForLabels(bool isLabels) {
    if (origin || (!view.holdsLabels && original->kind != ValueKind::Quantity)) return;
    view.holdsLabels = isLabels;
    followStack();
}

void Item::followPainting() {
    const Painting& painting = work.painting;
    const Layout& layout = original->layout;
    const bool fits =
        painting.size() == layout.image.size && layout.image.channels * layout.layers * layout.faces == 1;
    inputFault = painting.isEmpty() || fits
                     ? ""
                     : fmt::format("Its labels were painted on one channel of {}, which the file no longer "
                                   "has. They are kept, and show again once it does.",
                                   formatSize(painting.size()));
    if (painting.isEmpty() || !fits) {
        if (!input || input->source() != original) input = sourceNode(original);
        return;
    }
    const PaintedSource* const source = input ? PaintedSource::of(*input->source()) : nullptr;
    if (source == nullptr || source->original() != original || source->painting() != painting)
        input = sourceNode(std::make_shared<const Dataset>(painted(original, painting)));
}

void Item::buildNodes() {
    if (!origin) followPainting();
    graph = ItemGraph(input, work.stack, otherInputs);
    shown = filteredNode();
    field = std::shared_ptr<const Dataset>(shown, &shown->description());
    if (!canBeField(*field)) field.reset();
    if (field && view.field.colour == FieldView::Colour::Magnitude) shown = magnitudeNodeOf(shown);
    if (field && view.field.colour == FieldView::Colour::Direction) shown = directionOf(shown);
    if (field && view.field.colour == FieldView::Colour::Polar && field->layout.image.channels == 2)
        shown = polarOf(shown);
}

/// A step that picks channels leaves the quantity as it is, but not the channels that make its colours.
void Item::followChannels() {
    const Colouring usual = Colouring::usualFor(*dataset);
    if (usual.looks.size() == view.looks.size()) return;
    std::tie(view.channel, view.group, view.looks, view.blended) =
        std::tie(usual.channel, usual.group, usual.looks, usual.blended);
    view.fittedRange = view.valueTone.range;
}

void Item::followStack() {
    followLabelling();
    const ViewAnchor before = anchorOf(*this);
    const std::int64_t channelsBefore = dataset->layout.image.channels;
    buildNodes();
    dataset = origin ? original : input->source();
    if (shown != input || view.field.exaggeration != 1) {
        Dataset described = shown == input ? *dataset : shown->description();
        std::tie(described.name, described.source) = std::tie(original->name, original->source);
        described.geometry.exaggeration = view.field.exaggeration;
        dataset = std::make_shared<const Dataset>(std::move(described));
    }
    grid = UnevenGrid(*dataset);
    groups = channelGroups(*dataset);
    view.subresource.level = std::min(view.subresource.level, dataset->layout.levels - 1);
    view.subresource.frame = std::min(view.subresource.frame, dataset->layout.frames - 1);
    carryView(*this, ViewState(view), before);
    takeColouringFor(shown->derivation());
    if (dataset->layout.image.channels != channelsBefore) followChannels();
}

void Item::requireComplete() const {
    if (!inputFault.empty()) throw Error(fmt::format("{} is out of date. {}", original->name, inputFault));
    if (graph.fault)
        throw Error(fmt::format("The step {} of {} cannot run. {}", graph.fault->title, original->name,
                                messageOf(graph.fault->failure)));
}

}  // namespace texelscope
