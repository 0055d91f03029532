#pragma once

#include "core/data/sources/ReadCache.h"
#include "core/engine/Engine.h"
#include "core/engine/graph/Evaluation.h"
#include <set>

namespace texelscope {

/// The longest side of a brick, which the arrays of every GPU allow.
inline constexpr std::int64_t longestBrickSide = 16384;

/// Makes any region of an image without holding the whole. Each step takes bricks with their halos through
/// the back end.
class Streamer {
public:
    /// A streamer for the worker thread.
    Streamer(DeviceContext& context, Task task);
    /// A streamer for any other thread, which then does the reading and leaves the worker the computing.
    Streamer(Engine& engine, std::int64_t brickBytes, Task task);

    /// Computes a region of an image into `out`. Throws BeyondBudget for a step that needs too much at once.
    void read(const ImageRequest& request, const Region& region, WritableBytes out);
    HostBuffer read(const ImageRequest& request, const Region& region);

    /// A region of an image's last operation alone, from the texels of the brick that it reads of its one
    /// input.
    HostBuffer apply(const ImageRequest& request, const Region& region, const HostBuffer& input);

    /// The time spent computing so far, by the key of the node.
    const std::map<std::string, double>& milliseconds() const { return m_milliseconds; }

private:
    /// A box of an image on the host.
    struct HostBrick {
        ImageRequest image;
        Region box;
        HostBuffer texels;
    };
    using InputReader = std::function<HostBuffer(const ImageRequest& input, const Region& box)>;

    /// Cuts a brick in two. Gives nothing if it is best computed as it is.
    std::vector<Region> halvesOf(const ImageRequest& request, const Region& brick) const;
    void computeInBricks(const ImageRequest& request, const Region& region, WritableBytes out);
    HostBuffer compute(const ImageRequest& request, const Region& region, const InputReader& readBrick);
    HostBuffer readInput(const ImageRequest& input, const Region& box);
    std::vector<HostBrick> readInputs(const Evaluation& evaluation, std::int64_t pass,
                                      const InputReader& readBrick);
    /// Reads a box that may wrap round the image's edges, from `held` or the recent bricks if they have it.
    HostBuffer readWrapping(const ImageRequest& request, const Region& box, std::span<const HostBrick> held);
    void readAlgorithm(const ImageRequest& request, const Region& region, WritableBytes out);
    void readProjection(const ImageRequest& request, const Region& region, WritableBytes out);

    std::function<void(const Engine::Work&, const Task&)> m_onWorker;
    std::int64_t m_brickBytes;
    Task m_task;
    std::map<std::string, double> m_milliseconds;
    /// The keys of the nodes that some step has yet to read.
    std::multiset<std::string> m_awaited;
    /// The bricks of awaited nodes that were read last, newest first, so that an image that two steps read is
    /// not computed twice.
    std::list<HostBrick> m_recent;
};

/// Texels from the host as an image in the back end's memory.
Resident brickOf(DeviceContext& context, const ImageRequest& request, const Index3& size,
                 const HostBuffer& texels);

/// The shortcuts of an image that is a sparse source without steps, or null.
std::shared_ptr<const SparseImage> sparseImageOf(const ImageRequest& request);

/// How many bytes of its files making a region of an image goes through, roughly.
std::int64_t bytesReadFor(const ImageRequest& request, const Region& region);

/// The chunk size of a computed image, like `Source::chunkSize` for a source: a box for which halos and
/// chunks waste little.
Index3 chunkSizeOf(const ImageRequest& request);

}  // namespace texelscope
