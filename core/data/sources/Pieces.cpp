#include "core/data/sources/Pieces.h"

#include "core/base/HostBudget.h"

#include "core/base/Waiting.h"
#include <algorithm>
#include <deque>
#include <future>

namespace texelscope {
namespace {

constexpr std::int64_t usualPieceTexels = 8 << 20;

/// The most texels in a piece: half a brick, which leaves memory for the halo of a filter.
std::int64_t mostPieceTexels(const ImageShape& shape) {
    return std::max<std::int64_t>(hostBrickBytes() / 2 / shape.texelBytes(), 1);
}

/// How many of a dataset's pieces are best read at the same time.
std::size_t piecesAtOnce(const Dataset& dataset, std::span<const Piece> pieces) {
    if (dataset.source->isSequential()) return 1;
    // With two reads under way, a filter's next input is read while the previous one is computed.
    if (!isRemote(dataset) || pieces.empty()) return 2;
    // Over the network, each thread that can wait should have a chunk to wait for, several times over, since
    // one request may fetch many.
    const Region& first = pieces.front().region;
    const std::int64_t chunks =
        (first.rounded(dataset.source->chunkSize()).size() / dataset.source->chunkSize()).product();
    const std::int64_t affordable = std::min<std::int64_t>(hostBudget() / 8, 256 << 20) /
                                    (first.texels() * dataset.layout.image.texelBytes());
    constexpr auto threads = static_cast<std::int64_t>(mostWaitingThreads);
    return std::clamp<std::int64_t>(std::min(8 * threads / chunks, affordable), 2, threads);
}

void waitYielding(const std::future<void>& done, const Task& task) {
    while (done.wait_for(std::chrono::microseconds(200)) == std::future_status::timeout)
        failureOf([&] { task.yield(); });
}

}  // namespace

Index3 brickFor(const Index3& size, const Index3& chunkSize, std::int64_t mostTexels, const Index3& unit) {
    Index3 units;
    for (int axis = 0; axis < 3; ++axis)
        units[axis] = divideRoundingUp(std::min(chunkSize[axis], size[axis]), unit[axis]);
    while ((units * unit).product() > mostTexels && units.product() > 1) {
        // Files and kernels both like long rows.
        const auto weight = [&](int axis) {
            return units[axis] > 1 ? units[axis] * unit[axis] * (axis > 0 ? 8 : 1) : 0;
        };
        std::int64_t& longest = units[std::ranges::max({2, 1, 0}, {}, weight)];
        longest = divideRoundingUp<std::int64_t>(longest, 2);
    }
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t all = divideRoundingUp(size[axis], unit[axis]);
        const std::int64_t times = std::min(mostTexels, usualPieceTexels) / (units * unit).product();
        units[axis] = std::min(units[axis] * std::max<std::int64_t>(times, 1), all);
        if (units[axis] < all) break;
    }
    return units * unit;
}

Index3 brickFor(const Dataset& dataset, std::int64_t level, const Index3& unit) {
    const ImageShape shape = dataset.layout.imageAt(level);
    return brickFor(shape.size, dataset.source->chunkSize(), mostPieceTexels(shape), unit);
}

std::vector<Piece> slabsOf(const Dataset& dataset, const std::vector<Subresource>& images) {
    const Index3 chunkSize = dataset.source->chunkSize();
    std::vector<Piece> pieces;
    for (const Subresource& image : images) {
        const ImageShape shape = dataset.layout.imageAt(image.level);
        const Index3& size = shape.size;
        const std::int64_t liked = size.z > 1 ? size.x * size.y * std::min(chunkSize.z, size.z)
                                              : size.x * std::min(chunkSize.y, size.y);
        const std::int64_t texels =
            std::min(std::max(liked, usualPieceTexels / shape.channels), 2 * mostPieceTexels(shape));
        for (const Region& slab : splitIntoSlabs(shape.region(), std::max(texels, size.x)))
            pieces.push_back({image, slab});
    }
    return pieces;
}

void readPieces(const Dataset& dataset, std::span<const Piece> pieces, const Task& task,
                const std::function<bool(const Piece&, const HostBuffer&)>& take) {
    constexpr std::int64_t worthAThread = 16 << 10;
    const std::int64_t texelBytes = dataset.layout.image.texelBytes();
    const std::size_t ahead = piecesAtOnce(dataset, pieces);
    std::vector<HostBuffer> ring(ahead + 1);
    std::deque<std::future<void>> reads;
    const auto texelsOf = [&](std::size_t index) {
        HostBuffer& buffer = ring[index % ring.size()];
        const std::int64_t bytes = pieces[index].region.texels() * texelBytes;
        if (std::ssize(buffer.bytes()) < bytes) buffer = HostBuffer(bytes);
        return buffer.part(0, bytes);
    };
    const auto start = [&](std::size_t index) {
        if (index >= pieces.size()) return;
        const HostBuffer texels = texelsOf(index);
        reads.push_back(std::async(std::ssize(texels.bytes()) < worthAThread && !isRemote(dataset)
                                       ? std::launch::deferred
                                       : std::launch::async,
                                   [&dataset, piece = pieces[index], texels] {
                                       dataset.source->read(piece.image, piece.region, texels.bytes());
                                   }));
    };
    for (std::size_t index = 0; index < ahead; ++index) start(index);
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        waitYielding(reads.front(), task);
        reads.front().get();
        reads.pop_front();
        task.yield();
        start(index + ahead);
        if (!take(pieces[index], texelsOf(index))) return;
    }
}

void runAsync(const Task& task, const std::function<void()>& work) {
    task.throwIfCancelled();
    std::future<void> done = std::async(std::launch::async, work);
    waitYielding(done, task);
    done.get();
}

}  // namespace texelscope
