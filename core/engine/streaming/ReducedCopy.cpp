#include "core/engine/streaming/ReducedCopy.h"

#include "core/base/HostBudget.h"
#include "core/base/Stopwatch.h"
#include "core/base/Text.h"
#include "core/data/sources/Selection.h"
#include "core/engine/streaming/BrickIterator.h"
#include "core/engine/streaming/Streamer.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/store/DiskCache.h"

#include <fmt/format.h>

#include "core/engine/steps/Filters.h"
#include <bit>

namespace texelscope {
namespace {

Index3 reducedSize(const Index3& size, const Index3& block) {
    return Region::whole(size).rounded(block).end / block;
}

/// Chooses the block of texels that one texel of the copy stands for. The blocks are as near to cubes in
/// space as they can be. They do not depend on the type, so that two datasets that are compared get the same.
Index3 blockFor(DeviceContext& context, const ImageRequest& image) {
    const ImageShape shape = image.shape();
    const Geometry& geometry = image.described().geometry;
    constexpr std::int64_t longestSide = 8192;
    // The free memory changes from run to run, and a power of two hardly does.
    const std::int64_t affordable =
        std::bit_floor<std::uint64_t>(std::min(context.budget().bytes(), hostBudget()) / 32 / shape.channels);
    const std::int64_t most =
        std::clamp<std::int64_t>(affordable, 512,
                                 std::min<std::int64_t>(2 * context.backend().slabTexels(),
                                                        isRemote(image.described()) ? 1 << 24 : 1 << 26));
    Index3 block = reducedSize(shape.size, {longestSide, longestSide, longestSide});
    while (reducedSize(shape.size, block).product() > most) {
        const auto length = [&](int axis) {
            return shape.size[axis] > 2 * block[axis]
                       ? static_cast<double>(block[axis]) * geometry.spacing[axis]
                       : HUGE_VAL;
        };
        std::int64_t& finest = block[std::ranges::min({0, 1, 2}, {}, length)];
        finest += 1 + (finest / 16);
    }
    return block;
}

}  // namespace

ReducedCopy::ReducedCopy(DeviceContext& context, ImageRequest original, const Task& task)
    : m_original(std::move(original)) {
    ImageRequest image = m_original;
    if (m_original.node->isSource()) {
        const Dataset& file = *m_original.node->source();
        auto [frame, layer, face, level] = m_original.subresource;
        for (m_block = {}; level < file.layout.levels && m_block != Index3{1, 1, 1}; ++level) {
            image = {std::make_shared<const Dataset>(selected(file, {frame, layer, face, level}))};
            m_block = blockFor(context, image);
        }
    } else {
        m_block = blockFor(context, image);
    }
    const Dataset& whole = m_original.described();
    m_spacing = whole.geometry.spacing * whole.layout.image.size.as<double>() /
                image.shape().size.as<double>() * m_block.as<double>();
    if (m_block == Index3{1, 1, 1} && image.node->isSource()) {
        Dataset level = *image.node->source();
        level.geometry.spacing = m_spacing;
        m_dataset = std::make_shared<const Dataset>(std::move(level));
        return;
    }

    m_binned = {blockMeansOf(image.node, m_block), image.subresource};
    const std::int64_t bytes = m_binned.shape().bytes();
    // The CPU back end books this memory once it computes in it.
    m_texels =
        HostBuffer(bytes, context.budget().pool() == MemoryPool::Host
                              ? nullptr
                              : context.ledger()->book({whole.name + " › Reduced", MemoryKind::Host, bytes}));
    bool isKept = false;
    runAsync(task, [&] {
        m_key = keyOnDisk();
        isKept = !m_key.empty() && DiskCache(reducedCacheName).load(m_key, m_texels.bytes());
    });
    const ImageShape shape = image.shape();
    if (!isKept)
        planBricks(brickFor(shape.size, chunkSizeOf(image),
                            context.budget().brickBytes() / 2 / shape.texelBytes(), m_block));
    publish(context);
}

std::string ReducedCopy::keyOnDisk() const {
    const ImageRequest image = input();
    const std::string content = image.node->isSource() ? image.node->source()->source->fingerprint() : "";
    const ImageShape shape = image.shape();
    return content.empty() ? ""
                           : fmt::format("{} {} {} {} {}{}", content, formatSize(shape.size), shape.channels,
                                         nameOf(shape.type), formatSize(m_block),
                                         image.described().kind == ValueKind::Quantity ? "" : " labels");
}

void ReducedCopy::planBricks(const Index3& brick) {
    const Region all = input().shape().region();
    const int axis = dimensionsOf(all.end) - 1;
    const std::vector<Region> layers = splitAlong(all, axis, brick[axis]);
    Index3 tile;
    for (int side = 0; side < 3; ++side)
        tile[side] =
            std::min(brick[side], divideRoundingUp(longestBrickSide / 2, m_block[side]) * m_block[side]);
    for (const std::size_t layer : spreadOrder(layers.size()))
        for (const Region& region : splitIntoTiles(layers[layer], tile)) m_bricks.push_back({{}, region});
}

void ReducedCopy::advance(DeviceContext& context, const Task& task, double milliseconds) {
    if (fraction() == 1) return;
    const Stopwatch stopwatch;
    Streamer streamer(context, task);
    if (takeSparseMeans(task)) {
        publish(context);
        return;
    }
    if (input().node->isSource()) {
        readPieces(
            input().described(), std::span(m_bricks).subspan(m_next), task,
            [&](const Piece& brick, const HostBuffer& texels) {
                return take(
                           brick,
                           [&](const Region& region) { return streamer.apply(m_binned, region, texels); },
                           task) &&
                       stopwatch.milliseconds() < milliseconds;
            });
    } else {
        const auto meansOf = [&](const Region& region) { return streamer.read(m_binned, region); };
        for (bool goesOn = true; goesOn && m_next < m_bricks.size();)
            goesOn = take(m_bricks[m_next], meansOf, task) && stopwatch.milliseconds() < milliseconds;
    }
    publish(context);
    if (fraction() < 1 || m_key.empty()) return;
    runAsync(task, [this] {
        if (keyOnDisk() == m_key) DiskCache(reducedCacheName).store(m_key, m_texels.bytes());
    });
}

bool ReducedCopy::takeSparseMeans(const Task& task) {
    const ImageRequest image = input();
    const std::shared_ptr<const SparseImage> sparse = m_next == 0 ? sparseImageOf(image) : nullptr;
    if (!sparse || image.described().kind != ValueKind::Quantity) return false;
    const HostBuffer means(m_binned.shape().bytes());
    runAsync(task, [&] {
        namingFile(image.described().name, [&] { sparse->readBlockMeans(m_block, means.bytes(), task); });
    });
    std::ranges::copy(means.bytes(), m_texels.bytes().begin());
    m_next = m_bricks.size();
    return true;
}

bool ReducedCopy::take(const Piece& brick, const std::function<HostBuffer(const Region&)>& meansOf,
                       const Task& task) {
    const Region region{brick.region.begin / m_block, reducedSize(brick.region.end, m_block)};
    const HostBuffer means = meansOf(region);
    if (std::cmp_not_equal(&brick - m_bricks.data(), m_next)) return false;
    place(region, means);
    task.report(++m_next, m_bricks.size());
    return true;
}

void ReducedCopy::place(const Region& region, const HostBuffer& means) {
    const ImageShape shape = m_binned.shape();
    copyOverlap(region, means.bytes(), shape.region(), m_texels.bytes());
    const int axis = dimensionsOf(input().shape().size) - 1;
    const std::int64_t block = m_block[axis];
    std::int64_t known = shape.size[axis];
    for (const Piece& done : std::span(m_bricks).first(m_next))
        if (const std::int64_t begin = done.region.begin[axis] / block; begin >= region.end[axis])
            known = std::min(known, begin);
    Region last = region;
    last.begin[axis] = region.end[axis] - 1;
    Index3 step;
    step[axis] = 1;
    const Bytes texels = means.bytes().last(last.texels() * shape.texelBytes());
    for (Region next = last.shifted(step); next.begin[axis] < known; next = next.shifted(step))
        copyOverlap(next, texels, shape.region(), m_texels.bytes());
}

void ReducedCopy::publish(DeviceContext& context) {
    if (m_dataset)
        context.residency().forget([this](const ImageRequest& held) { return held.node->uses(*m_dataset); });
    Dataset now = m_binned.described();
    now.layout = {m_binned.shape()};
    now.geometry.spacing = m_spacing;
    now.name += " › Reduced";
    now.source = StoredArray::of(now.layout.image).source(bytesInMemory(m_texels));
    m_dataset = std::make_shared<const Dataset>(std::move(now));
}

}  // namespace texelscope
