#pragma once

#include "core/data/sources/Source.h"
#include "core/io/sparse/SparseIndex.h"

#include <mutex>

namespace texelscope {

/// Reads a box of a sparse grid as a dense image. Only the tree's outline stays in memory, and each leaf is
/// read when a region needs it.
class SparseSource final : public Source,
                           public SparseImage,
                           public std::enable_shared_from_this<SparseSource> {
public:
    SparseSource(SparseGrid grid, const Region& box) : m_grid(std::move(grid)), m_box(box) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override;
    std::shared_ptr<const SparseImage> sparse(const Subresource& /*subresource*/) const override {
        return shared_from_this();
    }
    void prepare(const Task& task) const override { index(task); }
    Index3 chunkSize() const override { return {leafSide, leafSide, leafSide}; }

    void readBlockMeans(const Index3& factor, WritableBytes out, const Task& task) const override;
    void readUnordered(const Region& region, const TakeTexels& take) const override;

private:
    const SparseIndex& index(const Task& task) const;
    /// Fills `out` with the means of the blocks in a slab of the grid, whose voxels are of type T.
    template <class T>
    void readSlabMeans(const Region& slab, const Index3& factor, WritableBytes out) const;

    SparseGrid m_grid;
    Region m_box;
    mutable std::mutex m_mutex;
    mutable std::optional<SparseIndex> m_index;
};

}  // namespace texelscope
