#include "core/data/Selection.h"

namespace texelscope {
namespace {

class SelectedSource final : public Source {
public:
    SelectedSource(std::shared_ptr<const Source> whole, const Subresource& first, const Index3& corner,
                   bool cropped)
        : m_whole(std::move(whole)), m_first(first), m_corner(corner), m_cropped(cropped) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        m_whole->read(shifted(subresource), {region.begin + m_corner, region.end + m_corner}, out);
    }
    void prepare(const Task& task) const override { m_whole->prepare(task); }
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

    if (selection.level || selection.region) part.layout.levels = 1;
    if (selection.frame && !dataset.frameTimes.empty())
        part.frameTimes = {dataset.frameTimes.at(first.frame)};
    part.geometry.origin = dataset.geometry.worldPosition(region.begin.as<double>());
    part.source = std::make_shared<SelectedSource>(dataset.source, first, region.begin, region != whole);
    return part;
}

}  // namespace texelscope
