#include "core/engine/streaming/ProgressiveSlice.h"

#include "core/base/Stopwatch.h"
#include "core/engine/streaming/BrickIterator.h"
#include "core/engine/streaming/Streamer.h"

namespace texelscope {
namespace {

Position<float> positionAt(const Real3& place) {
    const Int3 base = place.as<int>();
    return {base, (place - base.as<double>()).as<float>()};
}

Real3 cornerOf(const Slice& slice) {
    return slice.corner.base.as<double>() + slice.corner.offset.as<double>();
}

Patch through(const ProxyImage& proxy, Patch patch) {
    Slice& slice = patch.slice;
    patch.image = proxy.approximation;
    slice.corner = positionAt(cornerOf(slice) * proxy.scale);
    slice.uneven.scale(proxy.scale.as<float>());
    for (Float3* step : {&slice.right, &slice.down, &slice.through}) *step = *step * proxy.scale.as<float>();
    // A slab's planes have come closer than its texels are.
    if (const double length = lengthOf(slice.through.as<double>()); slice.depth > 1 && length < 1) {
        const int depth = static_cast<int>(std::ceil((slice.depth - 1) * length)) + 1;
        slice.through = slice.through * (static_cast<float>(slice.depth - 1) / static_cast<float>(depth - 1));
        slice.depth = depth;
    }
    return patch;
}

}  // namespace

ProgressiveSlice::ProgressiveSlice(DeviceContext& context, const Patch& patch, bool usesPyramid)
    : m_asked(patch), m_drawn(patch) {
    const Slice& slice = patch.slice;
    m_drawn.slice.dimensions = std::max(slice.dimensions, dimensionsOf(patch.image.shape().size));
    // A mean of labels names nothing.
    if (usesPyramid && !slice.isPointSampled)
        if (const auto level =
                levelFor(patch.image, std::array{slice.right.as<double>(), slice.down.as<double>()}))
            m_drawn = through(*level, m_drawn);
    m_pixels.assign(std::size_t{1} * slice.width * slice.height * slice.lanes,
                    sameBits<float>(std::uint32_t{absentBits}));
    cutIntoTiles(context, Region::whole({slice.width, slice.height, 1}));
}

std::shared_ptr<ProgressiveSlice>
ProgressiveSlice::of(DeviceContext& context, const Patch& patch,
                     std::span<const std::shared_ptr<ProgressiveSlice>> known, const Task& task) {
    if (context.budget().fits(patch.image)) return nullptr;
    if (const auto found = std::ranges::find(known, patch, &ProgressiveSlice::patch); found != known.end())
        return *found;
    auto slice = std::make_shared<ProgressiveSlice>(context, patch, true);
    slice->begin(context, task);
    return slice;
}

std::optional<std::int64_t> ProgressiveSlice::level() const {
    const std::int64_t own = m_drawn.image.subresource.level;
    return own != m_asked.image.subresource.level ? std::optional(own) : std::nullopt;
}

Patch ProgressiveSlice::patchOf(const Region& pixels) const {
    Patch part = m_drawn;
    Slice& slice = part.slice;
    const Real3 first = pixels.begin.as<double>();
    if (first != Real3())
        slice.corner = positionAt(cornerOf(slice) + (slice.right.as<double>() * first.x) +
                                  (slice.down.as<double>() * first.y));
    slice.width = static_cast<int>(pixels.size().x);
    slice.height = static_cast<int>(pixels.size().y);
    return part;
}

void ProgressiveSlice::cutIntoTiles(DeviceContext& context, const Region& pixels) {
    const ImageRequest& image = m_drawn.image;
    const auto costOf = [&](const Region& part) { return bytesReadFor(image, footprintOf(patchOf(part))); };
    std::vector<Region> best;
    std::int64_t least = PoolUsage::unlimited;
    for (const int axis : {1, 0}) {
        if (pixels.size()[axis] <= 1) continue;
        const std::vector<Region> halves =
            splitAlong(pixels, axis, divideRoundingUp<std::int64_t>(pixels.size()[axis], 2));
        // Of two cuts that are as good, the one across the longer side.
        const std::int64_t both = costOf(halves[0]) + costOf(halves[1]) - pixels.size()[axis];
        if (both < least) std::tie(best, least) = std::pair(halves, both);
    }
    const ImageShape held{footprintOf(patchOf(pixels)).size(), image.shape().channels, image.shape().type};
    // A download shows its progress in smaller steps.
    const std::int64_t limit =
        std::min(context.budget().brickBytes(),
                 isRemote(*image.node->source()) ? 16 * promptDownloadBytes : PoolUsage::unlimited);
    const std::int64_t cost = costOf(pixels);
    const bool mustCut = held.bytes() > limit || !context.backend().memory().bytesToHold(held);
    // The box around an oblique tile is mostly waste.
    const bool isWorthCutting =
        cost > limit / 2 ? (least < cost + (cost / 2)) : (cost > (2 << 20) && least < cost / 4 * 3);
    if (best.empty() || !(mustCut || isWorthCutting)) {
        m_tiles.push_back(pixels);
        return;
    }
    for (const Region& half : best) cutIntoTiles(context, half);
}

std::int64_t ProgressiveSlice::bytesLeft(DeviceContext& context) const {
    std::int64_t bytes = 0;
    for (const Region& tile : std::span(m_tiles).subspan(m_next))
        bytes += context.regionCache().bytesToRead(m_drawn.image, footprintOf(patchOf(tile)));
    return bytes;
}

void ProgressiveSlice::drawNextTile(DeviceContext& context, const Task& task) {
    const std::size_t index = m_next;
    Patch part = patchOf(m_tiles[index]);
    const Region box = footprintOf(part);
    const Resident brick =
        brickOf(context, part.image, box.size(), context.regionCache().read(context, part.image, box, task));
    part.slice.corner.base = part.slice.corner.base - box.begin.as<int>();
    part.slice.uneven.corner = box.begin.as<float>();
    copyOverlap(m_tiles[index], std::as_bytes(context.backend().drawing().draw(brick.operand(), part.slice)),
                Region::whole({m_drawn.slice.width, m_drawn.slice.height, 1}),
                std::as_writable_bytes(std::span(m_pixels)));
    m_next = std::max(m_next, index + 1);  // A job that cut in may have got further.
}

void ProgressiveSlice::approximateRest(DeviceContext& context, const Task& task, double milliseconds) {
    const ImageRequest& image = m_asked.image;

    const std::optional<ProxyImage> overview = overviewOf(context, image);
    const Patch small =
        through(overview ? *overview : context.proxies().of(context, image, task, milliseconds), m_asked);
    const Resident resident = context.residency().covering(small.image, footprintOf(small), task);
    const Bytes rough = std::as_bytes(context.backend().drawing().draw(resident.operand(), small.slice));
    const Region all = Region::whole({small.slice.width, small.slice.height, 1});
    const std::size_t pixelBytes = small.slice.lanes * sizeof(float);
    for (const Region& tile : std::span(m_tiles).subspan(m_next))
        for (const Region& row : splitAlong(tile, 1, 1))
            std::memcpy(&m_pixels[all.offsetOf(row.begin) * small.slice.lanes],
                        &rough[all.offsetOf(row.begin) * pixelBytes], row.texels() * pixelBytes);
}

void ProgressiveSlice::begin(DeviceContext& context, const Task& task) {
    constexpr std::int64_t momentBytes = 96 << 20;
    constexpr double momentMilliseconds = 100;
    const Stopwatch stopwatch;
    const bool hasOverview = overviewOf(context, m_asked.image).has_value();
    if (bytesLeft(context) <= (hasOverview ? 0 : std::min(momentBytes, 2 * context.budget().brickBytes())))
        while (m_next < m_tiles.size() && stopwatch.milliseconds() < momentMilliseconds)
            drawNextTile(context, task);
    if (fraction() < 1 && (hasOverview || context.proxies().hasBegun(m_asked.image)))
        approximateRest(context, task, 0);
}

void ProgressiveSlice::refine(DeviceContext& context, const Task& task, double milliseconds) {
    const Stopwatch stopwatch;
    while (m_next < m_tiles.size() && stopwatch.milliseconds() < milliseconds) {
        task.checkpoint(m_next, m_tiles.size());
        if (m_next < m_tiles.size()) drawNextTile(context, task);
    }
    // Where many more increments are to come, the reduced copy is worth making.
    constexpr double manyIncrements = 4;
    const double done = fraction() - std::exchange(m_fractionBefore, fraction());
    if (1 - fraction() > manyIncrements * done) approximateRest(context, task, milliseconds);
}

std::vector<float> valuesOf(const Patch& patch, DeviceContext& context, const Task& task) {
    const std::optional<Resident> resident = context.provider().hold(patch.image, task, footprintOf(patch));
    if (!resident) {
        ProgressiveSlice progressive(context, patch, false);
        progressive.refine(context, task, untilDone);
        return {progressive.pixels().begin(), progressive.pixels().end()};
    }
    const std::span<const float> values = context.backend().drawing().draw(resident->operand(), patch.slice);
    return {values.begin(), values.end()};
}

}  // namespace texelscope
