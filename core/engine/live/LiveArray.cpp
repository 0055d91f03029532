#include "core/engine/live/LiveArray.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"
#include "core/engine/live/ProgramArrays.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

constexpr std::int64_t mostLiveImages = 1 << 18;

ScalarType storedTypeOf(std::string_view name) {
    if (name == "bool") return ScalarType::UInt8;
    if (name == "bfloat16" || name == "complex64") return ScalarType::Float32;
    return name == "complex128" ? ScalarType::Float64 : parseScalarType(name);
}

std::string axesFor(const LiveArray& incoming, const Dataset* changed) {
    const std::size_t rank = incoming.shape.size();
    if (!incoming.axes.empty()) return usualLettersOf(incoming.axes);
    if (changed != nullptr) {
        std::string axes = changed->axes;
        if (axes.size() > rank) std::erase(axes, 't');
        if (axes.size() < rank && axes.find('t') == std::string::npos) axes.insert(axes.begin(), 't');
        if (axes.size() == rank) return axes;
    }
    if (incoming.type.isComplex) return guessAxes(std::vector<std::int64_t>(rank, 5));
    if (incoming.guessesChannelsFirst && (rank == 4 || rank == 5)) return rank == 4 ? "bcyx" : "bczyx";
    return guessAxes(incoming.shape);
}

/// The entry of a list for the axis with that letter.
std::int64_t along(char letter, const std::string& axes, const std::vector<std::int64_t>& list,
                   std::int64_t otherwise = 0) {
    const std::size_t index = axes.find(letter);
    return index == std::string::npos ? otherwise : list.at(index);
}

Index3 alongSpace(const std::string& axes, const std::vector<std::int64_t>& list) {
    return {along('x', axes, list), along('y', axes, list), along('z', axes, list)};
}

void takeSpacing(Geometry& geometry, std::string axes, const std::vector<double>& spacing) {
    std::erase_if(axes, [](char letter) { return letter < 'x'; });
    if (spacing.size() != axes.size() ||
        !std::ranges::all_of(spacing, [](double step) { return step >= 1e-30 && step <= 1e30; }))
        throw BadData(
            fmt::format("its spacing should be a positive number for each of the axes \"{}\".", axes));
    for (std::size_t index = 0; index < axes.size(); ++index)
        geometry.spacing[axes[index] - 'x'] = spacing[index];
    geometry.spacingAssumed = false;
}

/// Gives a dataset another's geometry, scaled so that it covers the same space whatever its size.
void takeGeometry(Dataset& dataset, const Dataset& from) {
    const Real3 block = from.layout.image.size.as<double>() / dataset.layout.image.size.as<double>();
    dataset.geometry = from.geometry;
    dataset.geometry.origin = from.geometry.worldPosition((block - Real3{1, 1, 1}) * 0.5);
    dataset.geometry.spacing = from.geometry.spacing * block;
    if (block == Real3{1, 1, 1}) dataset.coordinates = from.coordinates;
}

void requireIndices(const std::vector<std::int64_t>& at, const std::string& axes) {
    const auto isIndex = [](std::int64_t index) { return index >= 0 && index < maxAxisLength; };
    if (at.size() != axes.size() || !std::ranges::all_of(at, isIndex) || along('c', axes, at) != 0)
        throw BadData(fmt::format(
            R"("at" should be an index for each of the axes "{}", and 0 for any channels.)", axes));
}

void requireLikeFrames(const Layout& series, const Layout& appended) {
    if (series.image != appended.image)
        throw BadData(fmt::format("its frames are {} texels, and this one is {}.",
                                  formatSize(series.image.size), formatSize(appended.image.size)));
    if (series.layers != appended.layers)
        throw BadData(fmt::format("its frames are batches of {}, and this one is a batch of {}.",
                                  series.layers, appended.layers));
}

Dataset describedAnew(const LiveArray& incoming, const std::string& axes, const Layout& layout) {
    Dataset dataset = describedArray(incoming.name, axes, layout);
    if (incoming.over.empty() && incoming.isLabels == true && layout.image.channels == 1)
        dataset.kind = ValueKind::Labels;
    if (incoming.type.isComplex) dataset.channelNames = {"real", "imaginary"};
    if (!incoming.channelNames.empty()) {
        if (std::ssize(incoming.channelNames) != layout.image.channels)
            throw BadData(fmt::format("it has {} channels, but {} names for them.", layout.image.channels,
                                      incoming.channelNames.size()));
        dataset.channelNames = incoming.channelNames;
    }
    dataset.metadata = {{"dtype", incoming.type.name},
                        {"shape", fmt::format("({})", fmt::join(incoming.shape, ", "))}};
    return dataset;
}

}  // namespace

ElementType::ElementType(std::string named)
    : name(std::move(named)), isBfloat16(name == "bfloat16"), isComplex(name.starts_with("complex")),
      stored(storedTypeOf(name)) {}

ElementType elementTypeOf(const Dataset& live) {
    return ElementType(live.metadata.front().value);
}

LiveArrayPlan::LiveArrayPlan(const LiveArray& incoming, const Dataset* old, const Dataset* under) {
    if (incoming.at && incoming.appends) throw BadData("a region cannot be appended.");
    if (incoming.at && old == nullptr)
        throw BadData("it is not open, so no region of it can change. Show all of it first.");
    const Dataset* const changed = incoming.at || incoming.appends ? old : nullptr;
    axes = axesFor(incoming, changed);
    array = {namedAxes(axes, incoming.shape), incoming.type.stored};
    if (incoming.type.isComplex) {
        if (axes.find('c') != std::string::npos)
            throw BadData("the real and imaginary parts are its channels, so no other axis can be.");
        array.axes.insert(array.axes.begin(), {AxisRole::Channel, 2});
    }
    array.checkedBytes();
    const Layout own = array.layout();
    region = own.image.region();

    result = changed != nullptr ? *changed : describedAnew(incoming, axes, own);
    result.source.reset();
    Layout& layout = result.layout;
    if (const std::string type = elementTypeOf(result).name;
        type != incoming.type.name || layout.image.channels != own.image.channels)
        throw BadData(fmt::format("it has {} channels of {}, and this array has {} of {}.",
                                  layout.image.channels, type, own.image.channels, incoming.type.name));

    if (incoming.at) {
        const std::vector<std::int64_t>& at = *incoming.at;
        requireIndices(at, axes);
        first = {.frame = along('t', axes, at, layout.frames - 1), .layer = along('b', axes, at)};
        region = region.shifted(alongSpace(axes, at));
        layout.requireContains(region, 0);
        layout.requireContains(
            {.frame = first.frame + own.frames - 1, .layer = first.layer + own.layers - 1});
    } else if (changed != nullptr) {
        requireLikeFrames(layout, own);
        first.frame = std::exchange(layout.frames, layout.frames + own.frames);
    }
    if (layout.frames * layout.layers > mostLiveImages)
        throw BadData(fmt::format("it has {} images, and the limit is {}.", layout.frames * layout.layers,
                                  mostLiveImages));

    if (under != nullptr)
        takeGeometry(result, *under);
    else if (old != nullptr && old->layout.image.size == layout.image.size)
        takeGeometry(result, *old);
    if (incoming.geometry && result.geometry != *incoming.geometry) {
        result.geometry = *incoming.geometry;
        result.coordinates = {};
    }
    if (!incoming.spacing.empty()) takeSpacing(result.geometry, axes, incoming.spacing);
}

Strided LiveArrayPlan::stridedOf(const LiveArray& incoming, const Subresource& image) const {
    const auto& [handle, offset, strides] = incoming.onDevice.value();
    return {offset + (image.frame * along('t', axes, strides)) + (image.layer * along('b', axes, strides)),
            alongSpace(axes, strides), along('c', axes, strides, incoming.type.scalarBytes()),
            incoming.type.isBfloat16};
}

void requireInside(const LiveArray& incoming, std::int64_t allocationBytes) {
    const auto& [handle, offset, strides] = incoming.onDevice.value();
    if (strides.size() != incoming.shape.size()) throw BadData("it should have a stride for each axis.");
    // A double is exact for every size that could fit, and cannot overflow.
    auto low = static_cast<double>(offset);
    double high = low + incoming.type.bytes();
    bool isAligned = offset % incoming.type.scalarBytes() == 0;
    for (std::size_t axis = 0; axis < strides.size(); ++axis) {
        (strides[axis] < 0 ? low : high) +=
            static_cast<double>(strides[axis]) * static_cast<double>(incoming.shape[axis] - 1);
        isAligned = isAligned && strides[axis] % incoming.type.scalarBytes() == 0;
    }
    if (!isAligned) throw BadData("its elements are not aligned.");
    if (low < 0 || high > static_cast<double>(allocationBytes))
        throw BadData(fmt::format(
            "it reaches from byte {:.0f} to {:.0f} of an allocation of {}. Check its size and strides.", low,
            high, allocationBytes));
}

}  // namespace texelscope
