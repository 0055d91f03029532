#pragma once

#include "core/data/sources/Pieces.h"
#include "core/engine/graph/ImageRequest.h"

namespace texelscope {

class DeviceContext;

/// The name of the disk cache that keeps the copies of files.
inline constexpr std::string_view reducedCacheName = "reduced";

/// A downsampled copy of an image that is too large to hold: a level of its file's pyramid, or else the means
/// of its blocks. The means are found in increments, coarsely at first, and those of a source are kept on
/// disk.
class ReducedCopy {
public:
    ReducedCopy(DeviceContext& context, ImageRequest original, const Task& task);

    const ImageRequest& original() const { return m_original; }
    /// The copy as it is now. Each increment makes another dataset, whose spacing says how large its texels
    /// are.
    const std::shared_ptr<const Dataset>& dataset() const { return m_dataset; }

    double fraction() const {
        return m_bricks.empty() ? 1 : static_cast<double>(m_next) / static_cast<double>(m_bricks.size());
    }

    void advance(DeviceContext& context, const Task& task, double milliseconds);

private:
    void planBricks(const Index3& brick);
    /// Takes all the means at once from a sparse source. Returns false for any other.
    bool takeSparseMeans(const Task& task);
    /// Takes the means of the next brick. Returns false if a job that cut in has done so.
    bool take(const Piece& brick, const std::function<HostBuffer(const Region&)>& meansOf, const Task& task);
    ImageRequest input() const { return m_binned.imageOf(m_binned.node->inputs().front()); }
    /// Stores the means of a region, and repeats its last texels in place of those that follow, until those
    /// are known.
    void place(const Region& region, const HostBuffer& means);
    void publish(DeviceContext& context);
    std::string keyOnDisk() const;

    ImageRequest m_original;
    /// The texels that one of the copy's stands for, and the copy's spacing.
    Index3 m_block{1, 1, 1};
    Real3 m_spacing;
    std::shared_ptr<const Dataset> m_dataset;
    /// The means of the blocks, and the bricks of the image that they are taken from.
    ImageRequest m_binned;
    std::vector<Piece> m_bricks;
    std::size_t m_next = 0;
    HostBuffer m_texels;
    std::string m_key;
};

}  // namespace texelscope
