#pragma once

#include "core/display/Presenter.h"

namespace texelscope {

class Pipeline;

/// The pixels of a patch whose image is too large to hold. They start from its reduced copy, and become exact
/// tile by tile.
class Sketch {
public:
    /// If the patch is zoomed out and `usesPyramid`, it is drawn from a smaller level.
    Sketch(Pipeline& pipeline, const Patch& patch, bool usesPyramid);

    const Patch& patch() const { return m_asked; }
    std::span<const float> pixels() const { return m_pixels; }
    /// Of its tiles, those that are drawn from the image itself.
    double share() const { return static_cast<double>(m_next) / static_cast<double>(m_tiles.size()); }
    /// The smaller level that it is drawn from, if any.
    std::optional<std::int64_t> level() const;

    /// Does what takes only a moment.
    void begin(Pipeline& pipeline, const Task& task);
    void refine(Pipeline& pipeline, const Task& task, double milliseconds);

private:
    void cutIntoTiles(Pipeline& pipeline, const Region& pixels);
    Patch patchOf(const Region& pixels) const;
    /// What the tiles that are left have to read.
    std::int64_t bytesLeft(Pipeline& pipeline) const;
    void drawNextTile(Pipeline& pipeline, const Task& task);
    void approximateRest(Pipeline& pipeline, const Task& task, double milliseconds);

    Patch m_asked;
    Patch m_drawn;
    std::vector<float> m_pixels;
    std::vector<Region> m_tiles;
    std::size_t m_next = 0;
    /// At the end of the last turn.
    double m_shareBefore = 0;
};

/// A patch's exact values on the host, whatever the size of its image.
std::vector<float> valuesOf(const Patch& patch, Pipeline& pipeline, const Task& task);

}  // namespace texelscope
