#pragma once

#include "core/backend/Placement.h"
#include "core/engine/Engine.h"

namespace texelscope {

/// The arrays of every GPU reach this far.
inline constexpr std::int64_t longestBrickSide = 16384;

/// Makes any region of an image without holding the whole. Each step takes bricks with their halos through
/// the back end.
class Streamer {
public:
    /// For the worker thread.
    Streamer(DeviceContext& context, const Task& task);
    /// For any other, which then does the reading and leaves the worker the computing.
    Streamer(Engine& engine, std::int64_t brickBytes, const Task& task);

    /// Throws BeyondBudget for a step that needs too much at once.
    void read(const ImageRequest& request, const Region& region, WritableBytes out);
    HostBuffer read(const ImageRequest& request, const Region& region);

    /// The last step alone, from the texels of the box that its Placement reads.
    HostBuffer apply(const ImageRequest& request, const Region& region, const HostBuffer& input,
                     const HostBuffer& other = {});

    /// The time spent computing so far, by the index of the step.
    const std::map<std::size_t, double>& milliseconds() const { return m_milliseconds; }

private:
    /// Cuts a tile in two. Gives nothing if it is best computed as it is.
    std::vector<Region> halvesOf(const ImageRequest& request, const Region& tile) const;
    HostBuffer compute(const ImageRequest& request, const Region& tile);
    HostBuffer readWrapping(const ImageRequest& request, const Region& box);

    std::function<void(const Engine::Work&)> m_onWorker;
    std::int64_t m_brickBytes;
    Task m_task;
    std::map<std::size_t, double> m_milliseconds;
};

/// Texels from the host as an image in the back end's memory.
Resident brickOf(DeviceContext& context, const ImageRequest& request, const Index3& size,
                 const HostBuffer& texels);

/// How many bytes of its files making a region of an image goes through, roughly.
std::int64_t bytesReadFor(const ImageRequest& request, const Region& region);

/// What `Source::chunkSize` is for a source: a box for which halos and chunks waste little.
Index3 chunkSizeOf(const ImageRequest& request);

}  // namespace texelscope
