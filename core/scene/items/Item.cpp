#include "core/scene/items/Item.h"

#include "core/engine/live/LiveSource.h"
#include "core/scene/items/Space.h"

#include "core/data/RenderPass.h"
#include "core/engine/textures/Compression.h"
#include "core/scene/looks/ColourMaps.h"
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace texelscope {
ImagePoint imagePointOf(const Subresource& subresource, const Index3& texel) {
    return {subresource, texel.as<double>() + Real3{0.5, 0.5, 0.5}};
}

bool Item::isLost() const {
    const LiveSource* const source = LiveSource::of(*original);
    return source != nullptr && source->isLost();
}

Real3 Item::fractionAt(const Real3& world) const {
    // A workspace may hold any point, and kernels take positions as 32-bit indices.

    Real3 fraction = worldOf(*dataset).inverted()(world);
    for (int axis = 0; axis < 3; ++axis) {
        const double reach = double{maxAxisLength} / static_cast<double>(fullSize()[axis]);
        fraction[axis] = std::fmin(std::fmax(fraction[axis], -reach), reach);
    }
    return fraction;
}

Region Item::texelsBetween(const Real3& one, const Real3& other) const {
    const Real3 from = positionOf(one);
    const Real3 to = positionOf(other);
    Region box;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::minmax(from[axis], to[axis]);
        box.begin[axis] = std::clamp<std::int64_t>(std::llround(low), 0, size()[axis] - 1);
        box.end[axis] = std::clamp<std::int64_t>(std::llround(high), box.begin[axis] + 1, size()[axis]);
    }
    return box;
}

bool Item::contains(const Real3& position) const {
    const auto [x, y, z] = fractionOf(position);
    return std::min({x, y, z}) >= 0 && std::max({x, y, z}) < 1;
}

bool Item::offers(Arrangement arrangement) const {
    switch (arrangement) {
    case Arrangement::Single: return true;
    case Arrangement::Mips: return dataset->layout.levels > 1;
    case Arrangement::Faces: return dataset->layout.faces > 1;
    case Arrangement::Layers: return dataset->layout.layers > 1;
    case Arrangement::Slices: return isVolume();
    case Arrangement::Channels: return dataset->layout.image.channels > 1;
    case Arrangement::Cross: return dataset->layout.isCube();
    default: return dataset->layout.isCube() || environmentMap() != EnvironmentMap::None;
    }
}

EnvironmentMap Item::environmentMap() const {
    const Index3& size = fullSize();
    if (isVolume() || dataset->layout.faces > 1 || opening.selection.region) return EnvironmentMap::None;
    const EnvironmentMap stated = original->encoding.environment;
    if (stated == EnvironmentMap::CubeStrip) return size.y == 6 * size.x ? stated : EnvironmentMap::None;
    return original->isColour && size.x == 2 * size.y ? EnvironmentMap::LatitudeLongitude : stated;
}

SharedNode Item::originalNode() const {
    const SharedNode uncompressed = uncompressedOf(*graph.result());
    return uncompressed ? uncompressed : input;
}

std::vector<int> Item::shownChannels() const {
    std::vector<int> blended;
    for (int channel = 0; isBlended() && channel < std::ssize(view.looks); ++channel)
        if (view.looks[channel].shown) blended.push_back(channel);
    if (!blended.empty()) return blended;
    if (!isComposite()) return {view.channel.value_or(0)};
    std::vector<int> channels = groups[view.group].colour;
    if (groups[view.group].alpha) channels.push_back(*groups[view.group].alpha);
    return channels;
}

std::vector<int> Item::rangedChannels() const {
    if (isBlended()) return {*view.channel};
    if (showsAllChannels() && view.looks.empty()) {
        // Some channels stand for all of many.
        const auto all = static_cast<int>(dataset->layout.image.channels);
        std::vector<int> some(std::min(all, 16));
        for (int index = 0; int& channel : some) channel = index++ * all / static_cast<int>(some.size());
        return some;
    }
    return hasAlpha() ? groups[view.group].colour : shownChannels();
}

std::vector<int> Item::comparedChannels() const {
    if (!view.blended || view.looks.empty()) return shownChannels();
    std::vector<int> blended;
    for (int channel = 0; channel < std::ssize(view.looks); ++channel)
        if (view.looks[channel].shown || channel == view.channel) blended.push_back(channel);
    return blended;
}

std::vector<int> Item::listedChannels() const {
    constexpr std::int64_t most = 6;
    if (dataset->layout.image.channels > most) return shownChannels();
    std::vector<int> all(dataset->layout.image.channels);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

std::optional<Item> Item::withOwnToneOf(std::optional<int> channel) const {
    if (!channel || *channel >= std::ssize(view.looks) || view.comparing.showsError()) return std::nullopt;
    Item own = *this;
    ToneMapping& tone = own.view.valueTone;
    if (channel != view.channel) tone.range = view.looks[*channel].range;
    if (showsPolar() && channel == 1)
        tone = {{-std::numbers::pi, std::numbers::pi}, std::string(cyclicColourMap)};
    tone.confine();
    return own;
}

void Item::showAlone(std::optional<int> channel) {
    view.blended = !channel && !dataset->channelDisplays.empty() && !view.looks.empty();
    if (!view.blended) view.channel = channel;
}

void Item::keepLooksInStep(const ViewState& before) {
    if (view.looks.empty() || !view.channel) return;
    ValueRange& own = view.looks.at(*view.channel).range;
    if (view.channel == before.channel)
        own = view.valueTone.range;
    else
        view.valueTone.setRange(own);
    // The range of another channel is still the fitted one.
    if (view.channel != before.channel && before.fittedRange == before.valueTone.range && isLive())
        view.fittedRange = own;
}

const Colouring& Item::colouringOf(bool ofReference) const {
    const auto own =
        std::ranges::find(view.otherColourings, originalNode()->derivation(), &Colouring::derivation);
    const bool showsOriginal =
        comparesWithOriginal() && view.comparing.reference && (ofReference || view.comparing.showsReference);
    return showsOriginal && own != view.otherColourings.end() ? *own : view;
}

ImageRequest Item::imageAt(const ImagePoint& imagePoint) const {
    const Comparing& comparing = view.comparing;
    if (comparing.reference && (imagePoint.ofReference || comparing.showsReference))
        return ImageRequest(shown, imagePoint.subresource).imageOf(comparing.reference->node);
    return {comparing.showsError() && compared.error ? compared.error : shown, imagePoint.subresource};
}

ImagePoint Item::pinned() const {
    return {view.subresource, view.framing.crosshair.as<double>() + view.framing.offset};
}

void Item::pin(const ImagePoint& imagePoint) {
    if (imagePoint.subresource.level != view.subresource.level) view.sampling.lod = 0;
    view.subresource = imagePoint.subresource;
    if (imagePoint.channel) view.channel = imagePoint.channel;
    for (int axis = 0; axis < 3; ++axis) {
        const double texel =
            std::clamp(std::floor(imagePoint.position[axis]), 0.0, static_cast<double>(size()[axis] - 1));
        view.framing.crosshair[axis] = static_cast<std::int64_t>(texel);
        view.framing.offset[axis] = imagePoint.position[axis] - texel;
    }
}

std::optional<Index3> Item::texelAt(const ImagePoint& imagePoint) const {
    const Int3 lengths = sizeAt(imagePoint.subresource.level).as<int>();
    Index3 texel;
    for (int axis = 0; axis < 3; ++axis) {
        const auto reach = static_cast<double>(2 * maxAxisLength);
        texel[axis] = addressed(
            static_cast<int>(std::clamp(std::floor(imagePoint.position[axis]), -reach, reach)), lengths[axis],
            view.beyondEdges ? view.sampling.sampler.address[axis] : Address::Border);
        if (texel[axis] == beyondBorder) return std::nullopt;
    }
    return texel;
}

void Item::setLevel(double level) {
    level = std::clamp(level, 0.0, static_cast<double>(dataset->layout.levels - 1));
    ImagePoint imagePoint = pinned();
    imagePoint.subresource.level = std::llround(level);
    for (int axis = 0; axis < 3; ++axis)
        imagePoint.position[axis] *= static_cast<double>(sizeAt(imagePoint.subresource.level)[axis]) /
                                     static_cast<double>(size()[axis]);
    pin(imagePoint);
    view.sampling.lod = level - std::round(level);
}

void Item::keepRelationsOf(const ViewState& earlier) {
    view.layers = earlier.layers;
    view.activeLayerId = earlier.activeLayerId;
    view.objects = earlier.objects;
    view.comparing = earlier.comparing;
}

Framing Item::homeFraming() const {
    Framing framing{.crosshair = {size().x / 2, size().y / 2, size().z / 2}};
    if (dataset->layout.isCube() && !opening.selection.face) framing.arrangement = Arrangement::Cross;
    // A picture of light that is twice as wide as high is nearly always a light probe, unless it is tiny.
    const bool isProbe = original->encoding.linearLight && isFloat(original->valueType()) &&
                         fullSize().x >= 256 && original->layout.frames == 1 &&
                         original->layout.image.channels <= 4;
    if (environmentMap() != EnvironmentMap::None &&
        (isProbe || original->encoding.environment != EnvironmentMap::None))
        framing.arrangement = Arrangement::Panorama;
    return framing;
}

/// Takes the tone of the render's pass that is on screen.
void Item::followPass() {
    if (view.passTones.empty()) return;
    const std::string name = renderPassOf(*dataset, shownChannels().front()).name;
    const auto own = view.passTones.find(name);
    if (name == view.pass || own == view.passTones.end()) return;
    view.passTones[std::exchange(view.pass, name)] = std::exchange(view.valueTone, own->second);
}

void Item::confineView() {
    const auto confine = [](std::int64_t& index, std::int64_t count) {
        index = std::clamp<std::int64_t>(index, 0, count - 1);
    };
    const Layout& layout = dataset->layout;
    confine(view.subresource.frame, layout.frames);
    confine(view.subresource.layer, layout.layers);
    confine(view.subresource.face, layout.faces);
    confine(view.subresource.level, layout.levels);
    Framing& framing = view.framing;
    for (int axis = 0; axis < 3; ++axis) confine(framing.crosshair[axis], size()[axis]);
    if (!offers(framing.arrangement)) framing.arrangement = Arrangement::Single;
    if (!isVolume()) framing.soleAxis.reset();
    framing.panoramaCamera = {std::remainder(framing.panoramaCamera.yaw, 360),
                              std::clamp(framing.panoramaCamera.pitch, -90.0, 90.0),
                              std::clamp(framing.panoramaCamera.fieldOfView, 0.2, 140.0)};
    framing.orbit.yaw = std::remainder(framing.orbit.yaw, 360);
    framing.orbit.pitch = std::remainder(framing.orbit.pitch, 360);
    if (view.channel >= layout.image.channels) view.channel.reset();
    if (view.group >= groups.size()) view.group = 0;
    if (std::ssize(view.looks) != layout.image.channels) view.looks.clear();
    followPass();
    view.tone().confine();
    view.comparing.wipe = std::clamp(view.comparing.wipe, 0.0, 1.0);
    if (std::ranges::count(view.layers, view.activeLayerId, &Layer::itemId) == 0) view.activeLayerId = 0;
}

}  // namespace texelscope
