#pragma once

#include "core/data/sources/Pieces.h"
#include "core/engine/graph/ImageRequest.h"

namespace texelscope {

class DeviceContext;

/// A small likeness of an image that is too large to hold: a level of its file's pyramid, or else the means
/// of its blocks. Those are found in turns, coarsely at first, and then kept on disk.
class ReducedCopy {
public:
    /// The original has no steps.
    ReducedCopy(DeviceContext& context, ImageRequest original, const Task& task);

    const ImageRequest& original() const { return m_original; }
    /// As it is now. Each turn makes another.
    const std::shared_ptr<const Dataset>& dataset() const { return m_dataset; }
    /// How many texels of the original one of its own stands for.
    const Real3& block() const { return m_block; }
    double fraction() const {
        return m_bricks.empty() ? 1 : static_cast<double>(m_next) / static_cast<double>(m_bricks.size());
    }

    void advance(DeviceContext& context, const Task& task, double milliseconds);

private:
    void planBricks(const Index3& block, const Index3& brick);
    /// Also shows its last texels in place of those that follow, until they are known.
    void place(const Region& region, const HostBuffer& means);
    void publish(DeviceContext& context);
    std::string keyOnDisk() const;

    ImageRequest m_original;
    Real3 m_block;
    std::shared_ptr<const Dataset> m_dataset;
    /// The step that makes it, and the bricks of that step's input.
    ImageRequest m_binned;
    std::vector<Piece> m_bricks;
    std::size_t m_next = 0;
    HostBuffer m_texels;
    std::string m_key;
};

}  // namespace texelscope
