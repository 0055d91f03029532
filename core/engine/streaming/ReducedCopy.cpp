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

#include <bit>

namespace texelscope {
namespace {

Index3 reducedSize(const Index3& size, const Index3& block) {
    return Region::whole(size).rounded(block).end / block;
}

/// The blocks are as near to cubes in space as they can be. They do not depend on the type, so that two
/// datasets that are compared get the same.
Index3 blockFor(DeviceContext& context, const Dataset& image) {
    constexpr std::int64_t longestSide = 8192;
    const ImageShape& shape = image.layout.image;
    // The free memory changes from run to run, and a power of two hardly does.
    const std::int64_t room =
        std::bit_floor<std::uint64_t>(std::min(context.budget().bytes(), hostBudget()) / 32 / shape.channels);
    const std::int64_t most = std::clamp<std::int64_t>(
        room, 512, std::min<std::int64_t>(2 * context.backend().slabTexels(), 1 << 26));
    Index3 block = reducedSize(shape.size, {longestSide, longestSide, longestSide});
    while (reducedSize(shape.size, block).product() > most) {
        const auto length = [&](int axis) {
            return shape.size[axis] > 2 * block[axis]
                       ? static_cast<double>(block[axis]) * image.geometry.spacing[axis]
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
    const Layout& layout = m_original.dataset->layout;
    auto [frame, layer, face, level] = m_original.subresource;
    Index3 block;
    for (; level < layout.levels && block != Index3{1, 1, 1}; ++level) {
        m_dataset =
            std::make_shared<const Dataset>(selected(*m_original.dataset, {frame, layer, face, level}));
        block = blockFor(context, *m_dataset);
    }
    m_block =
        m_original.shape().size.as<double>() / m_dataset->layout.image.size.as<double>() * block.as<double>();
    if (block == Index3{1, 1, 1}) return;

    Step bin(filterNamed("bin"));
    bin.arguments = {block.as<double>()};
    // Bricks are read as whole blocks, which is what a mean takes. Labels would be binned by their centres.
    Dataset quantity = *m_dataset;
    quantity.kind = ValueKind::Quantity;
    m_binned = {std::make_shared<const Dataset>(std::move(quantity)), {}, {bin}};
    const std::int64_t bytes = m_binned.shape().bytes();
    // The CPU back end books it, once it computes in it.
    m_texels = HostBuffer(
        bytes, context.budget().pool() == MemoryPool::Host
                   ? nullptr
                   : context.ledger()->book({m_dataset->name + " › Reduced", MemoryKind::Host, bytes}));
    bool isKept = false;
    runAsync(task, [&] {
        m_key = keyOnDisk();
        isKept = !m_key.empty() && DiskCache().load(m_key, m_texels.bytes());
    });
    const ImageShape shape = m_binned.before().shape();
    if (!isKept)
        planBricks(block, brickFor(shape.size, m_dataset->source->chunkSize(),
                                   context.budget().brickBytes() / 2 / shape.texelBytes(), block));
    publish(context);
}

std::string ReducedCopy::keyOnDisk() const {
    const Dataset& image = *m_binned.dataset;
    const std::string content = image.source->fingerprint();
    const ImageShape& shape = image.layout.image;
    return content.empty() ? ""
                           : fmt::format("{} {} {} {} {}", content, formatSize(shape.size), shape.channels,
                                         nameOf(shape.type), m_binned.steps.back().text());
}

void ReducedCopy::planBricks(const Index3& block, const Index3& brick) {
    const Region all = m_binned.dataset->layout.image.region();
    const int axis = dimensionsOf(all.end) - 1;
    const std::vector<Region> layers = splitAlong(all, axis, brick[axis]);
    Index3 tile;
    for (int side = 0; side < 3; ++side)
        tile[side] = std::min(brick[side], divideRoundingUp(longestBrickSide / 2, block[side]) * block[side]);
    for (const std::size_t layer : spreadOrder(layers.size()))
        for (const Region& region : splitIntoTiles(layers[layer], tile)) m_bricks.push_back({{}, region});
}

void ReducedCopy::advance(DeviceContext& context, const Task& task, double milliseconds) {
    if (fraction() == 1) return;
    const Stopwatch stopwatch;
    const Index3 block = m_binned.steps.back().perAxis("size").as<std::int64_t>();
    Streamer streamer(context, task);
    readPieces(m_binned.before().described(), std::span(m_bricks).subspan(m_next), task,
               [&](const Piece& brick, const HostBuffer& texels) {
                   const Region region{brick.region.begin / block, reducedSize(brick.region.end, block)};
                   const HostBuffer means = streamer.apply(m_binned, region, texels);
                   // A job that cut in may have got further.
                   if (std::cmp_not_equal(&brick - m_bricks.data(), m_next)) return false;
                   place(region, means);
                   task.report(++m_next, m_bricks.size());
                   return stopwatch.milliseconds() < milliseconds;
               });
    publish(context);
    if (fraction() < 1 || m_key.empty()) return;
    runAsync(task, [this] {
        if (keyOnDisk() == m_key) DiskCache().store(m_key, m_texels.bytes());
    });
}

void ReducedCopy::place(const Region& region, const HostBuffer& means) {
    const ImageShape shape = m_binned.shape();
    copyOverlap(region, means.bytes(), shape.region(), m_texels.bytes());
    const int axis = dimensionsOf(m_binned.dataset->layout.image.size) - 1;
    const auto block = static_cast<std::int64_t>(m_binned.steps.back().perAxis("size")[axis]);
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
    context.residency().forget([this](const ImageRequest& held) { return held.uses(m_dataset); });
    Dataset now = m_binned.described();
    now.name += " › Reduced";
    now.source = StoredArray::of(now.layout.image).source(bytesInMemory(m_texels));
    m_dataset = std::make_shared<const Dataset>(std::move(now));
}

}  // namespace texelscope
