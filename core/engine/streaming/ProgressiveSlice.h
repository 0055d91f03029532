#pragma once

#include "core/engine/render/Canvas.h"

namespace texelscope {

class DeviceContext;

/// The pixels of a patch whose image is too large to hold. They start from its reduced copy, and become exact
/// tile by tile.
class ProgressiveSlice {
public:
    /// Sets up the slice of a patch. If the patch is zoomed out and `usesPyramid`, it is drawn from a smaller
    /// level.
    ProgressiveSlice(DeviceContext& context, const Patch& patch, bool usesPyramid);

    /// The slice of a patch: one that is known, or a new one that has begun. Null if the patch's image can be
    /// held, and so is drawn directly.
    static std::shared_ptr<ProgressiveSlice> of(DeviceContext& context, const Patch& patch,
                                                std::span<const std::shared_ptr<ProgressiveSlice>> known,
                                                const Task& task);

    const Patch& patch() const { return m_asked; }
    std::span<const float> pixels() const { return m_pixels; }
    /// The fraction of the tiles that are drawn from the image itself.
    double fraction() const { return static_cast<double>(m_next) / static_cast<double>(m_tiles.size()); }
    /// The smaller level that the slice is drawn from, if any.
    std::optional<std::int64_t> level() const;

    /// Does the first part of the work, which takes only a moment.
    void begin(DeviceContext& context, const Task& task);
    void refine(DeviceContext& context, const Task& task, double milliseconds);

private:
    void cutIntoTiles(DeviceContext& context, const Region& pixels);
    Patch patchOf(const Region& pixels) const;
    /// The bytes that the remaining tiles have to read.
    std::int64_t bytesLeft(DeviceContext& context) const;
    void drawNextTile(DeviceContext& context, const Task& task);
    void approximateRest(DeviceContext& context, const Task& task, double milliseconds);

    Patch m_asked;
    Patch m_drawn;
    std::vector<float> m_pixels;
    std::vector<Region> m_tiles;
    std::size_t m_next = 0;
    /// The value of `fraction()` at the end of the last increment.
    double m_fractionBefore = 0;
};

/// A patch's exact values on the host, whatever the size of its image.
std::vector<float> valuesOf(const Patch& patch, DeviceContext& context, const Task& task);

}  // namespace texelscope
