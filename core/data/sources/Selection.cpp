#include "core/data/sources/Selection.h"

#include "core/data/sources/Channels.h"

#include <cmath>

namespace texelscope {
namespace {

class SelectedSource final : public Source {
public:
    SelectedSource(std::shared_ptr<const Source> whole, const Subresource& first, const Index3& corner,
                   bool cropped)
        : m_whole(std::move(whole)), m_first(first), m_corner(corner), m_cropped(cropped) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        m_whole->read(shifted(subresource), region.shifted(m_corner), out);
    }
    std::shared_ptr<const SparseImage> sparse(const Subresource& subresource) const override {
        return m_cropped ? nullptr : m_whole->sparse(shifted(subresource));
    }
    void prepare(const Task& task) const override { m_whole->prepare(task); }
    bool isSequential() const override { return m_whole->isSequential(); }
    Index3 chunkSize() const override { return m_whole->chunkSize(); }
    std::string fingerprint() const override {
        std::string text = m_whole->fingerprint();
        for (const std::int64_t index :
             {m_first.frame, m_first.layer, m_first.face, m_first.level, m_corner.x, m_corner.y, m_corner.z})
            if (!text.empty()) text += ' ' + std::to_string(index);
        return text;
    }

    HostBuffer inMemory(const Subresource& subresource) const override {
        return m_cropped ? HostBuffer() : m_whole->inMemory(shifted(subresource));
    }

    HostBuffer blocks(const Subresource& subresource) const override {
        return m_cropped ? HostBuffer() : m_whole->blocks(shifted(subresource));
    }

private:
    Subresource shifted(const Subresource& by) const {
        return {m_first.frame + by.frame, m_first.layer + by.layer, m_first.face + by.face,
                m_first.level + by.level};
    }

    std::shared_ptr<const Source> m_whole;
    Subresource m_first;
    Index3 m_corner;
    bool m_cropped;
};

/// Gives `part` the geometry of a region in the level of the given size. A smaller level covers the same
/// space as level 0.
void placeWithin(Dataset& part, const Dataset& dataset, const Index3& size, const Region& region) {
    Real3 corner = region.begin.as<double>();
    for (int axis = 0; axis < 3; ++axis) {
        const double ratio =
            static_cast<double>(dataset.layout.image.size[axis]) / static_cast<double>(size[axis]);
        // A level that halves an odd length drops a texel or adds one, and its texels are still twice as
        // large.
        const double nearestPower = std::exp2(std::round(std::log2(ratio)));
        const bool halves = std::abs((static_cast<double>(dataset.layout.image.size[axis]) / nearestPower) -
                                     static_cast<double>(size[axis])) < 1;
        double scale = halves ? nearestPower : ratio;
        if (dataset.geometry.spacingAssumed) scale = 1;
        part.geometry.spacing[axis] *= scale;
        corner[axis] = ((corner[axis] + 0.5) * scale) - 0.5;
        if (const SharedCoordinates& listed = dataset.coordinates.at(axis))
            part.coordinates.at(axis) = std::make_shared<AxisCoordinates>(AxisCoordinates{
                listed->name,
                listed->unit,
                {listed->values.begin() + region.begin[axis], listed->values.begin() + region.end[axis]}});
    }
    part.geometry.origin = size == dataset.layout.image.size ? dataset.worldPositionOf(region.begin)
                                                             : dataset.geometry.worldPosition(corner);
}

}  // namespace

Dataset selected(const Dataset& dataset, const Selection& selection) {
    const Subresource first = selection.first();
    dataset.layout.requireContains(first);
    const Region whole = dataset.layout.imageAt(first.level).region();
    Region region = selection.region.value_or(whole);
    for (int axis = 0; axis < 3; ++axis)
        if (region.end[axis] == Selection::toTheEnd) region.end[axis] = whole.end[axis];
    dataset.layout.requireContains(region, first.level);

    Dataset part = dataset;
    part.layout.image.size = region.size();
    if (region != whole) part.encoding.blocks = NativeBlocks::None;
    if (selection.frame) part.layout.frames = 1;
    if (selection.layer) part.layout.layers = 1;
    if (selection.face) part.layout.faces = 1;

    if (selection.level || selection.region) {
        part.layout.levels = 1;
        part.layout.pyramid.clear();
    }
    if (selection.frame && !dataset.frameTimes.empty())
        part.frameTimes = {dataset.frameTimes.at(first.frame)};
    if (region != dataset.layout.image.region()) placeWithin(part, dataset, whole.end, region);
    part.source = std::make_shared<SelectedSource>(dataset.source, first, region.begin, region != whole);
    return withChannelsOf(part, selection);
}

Dataset withChannelsOf(const Dataset& dataset, const Selection& selection) {
    return selection.channels ? withChannels(dataset, channelsNamed(dataset, *selection.channels)) : dataset;
}

}  // namespace texelscope
