#include "core/data/sources/Rearranged.h"

#include "core/base/Text.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

class RearrangedSource final : public Source {
public:
    using Read = std::function<void(const Source&, const Subresource&, const Region&, WritableBytes)>;

    RearrangedSource(std::shared_ptr<const Source> original, Read read)
        : m_original(std::move(original)), m_read(std::move(read)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        m_read(*m_original, subresource, region, out);
    }
    void prepare(const Task& task) const override { m_original->prepare(task); }

    bool isSequential() const override { return m_original->isSequential(); }
    Index3 chunkSize() const override { return m_original->chunkSize(); }

private:
    std::shared_ptr<const Source> m_original;
    Read m_read;
};

/// Folds frames or faces into the layers. `count` is their member of the layout, and `index` their member of
/// a subresource.
Dataset foldedIntoLayers(Dataset dataset, std::int64_t Layout::* count, std::int64_t Subresource::* index) {
    const std::int64_t perLayer = std::exchange(dataset.layout.*count, 1);
    dataset.layout.layers *= perLayer;
    dataset.source = std::make_shared<RearrangedSource>(
        dataset.source, [=](const Source& original, Subresource at, const Region& region, WritableBytes out) {
            at.*index = at.layer % perLayer;
            at.layer /= perLayer;
            original.read(at, region, out);
        });
    return dataset;
}

}  // namespace

Dataset stackedTiles(const Dataset& dataset, const Index3& tiles) {
    const Index3& size = dataset.layout.image.size;
    if (size.z > 1) throw BadData("it is a volume already, so it cannot be cut into tiles.");
    if (tiles.x < 1 || tiles.y < 1 || size.x % tiles.x != 0 || size.y % tiles.y != 0)
        throw BadData(fmt::format("its {} texels do not divide into {} × {} tiles.", formatSize(size),
                                  tiles.x, tiles.y));
    const Index3 tile{size.x / tiles.x, size.y / tiles.y, tiles.x * tiles.y};

    Dataset volume = dataset;
    volume.layout.image.size = tile;
    volume.layout.levels = 1;
    volume.coordinates = {};
    volume.encoding.blocks = NativeBlocks::None;
    volume.source =
        std::make_shared<RearrangedSource>(dataset.source, [=](const Source& original, const Subresource& at,
                                                               const Region& region, WritableBytes out) {
            const std::size_t planeBytes = out.size() / region.size().z;
            for (const Region& plane : splitAlong(region, 2, 1)) {
                const std::int64_t z = plane.begin.z;
                const Index3 shift{z % tiles.x * tile.x, z / tiles.x * tile.y, -z};
                original.read(at, plane.shifted(shift),
                              out.subspan((z - region.begin.z) * planeBytes, planeBytes));
            }
        });
    return volume;
}

Dataset withFacesAsLayers(const Dataset& dataset) {
    Dataset flat = foldedIntoLayers(dataset, &Layout::faces, &Subresource::face);
    flat.layout.levels = 1;
    return flat;
}

Dataset withFramesAsLayers(const Dataset& dataset) {
    Dataset flat = foldedIntoLayers(dataset, &Layout::frames, &Subresource::frame);
    flat.frameTimes.clear();
    return flat;
}

}  // namespace texelscope
