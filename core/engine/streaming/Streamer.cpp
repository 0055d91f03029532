#include "core/engine/streaming/Streamer.h"

#include "core/base/Text.h"
#include "core/base/Timeline.h"
#include "core/data/sources/Pieces.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

/// The box of the dataset that a region of an image is made from.
Region originOf(ImageRequest request, Region region) {
    for (; !request.steps.empty(); request = request.input()) {
        const Index3 size = request.input().shape().size;
        region = Placement::inputOf(request.operation(), region, size).intersected(Region::whole(size));
        if (region.empty()) region = Region::texel({});
    }
    return region;
}

[[noreturn]] void refuseToStream(const ImageRequest& request, std::int64_t bytes) {
    const Filter& filter = *request.steps.back().filter;
    throw BeyondBudget(fmt::format(
        "{}: the step {} cannot be streamed, because {}. It would need a budget of {}. Crop or bin the "
        "data, or raise --gpu-memory and --host-memory.",
        request.dataset->name, filter.name,
        filter.kernel ? "it may read any texel" : "each texel depends on too many others",
        formatBytes(bytes)));
}

}  // namespace

Streamer::Streamer(DeviceContext& context, const Task& task)
    : m_onWorker([&context, task](const Engine::Work& work) {
          context.residency().withEviction([&] { work(context, task); });
      }),
      m_brickBytes(context.budget().brickBytes()), m_task(task) {}

Streamer::Streamer(Engine& engine, std::int64_t brickBytes, const Task& task)
    : m_onWorker([&engine, task](const Engine::Work& work) { engine.call(work, task); }),
      m_brickBytes(brickBytes), m_task(task) {}

HostBuffer Streamer::read(const ImageRequest& request, const Region& region) {
    if (!request.steps.empty() && halvesOf(request, region).empty()) return compute(request, region);
    const HostBuffer texels(region.texels() * request.shape().texelBytes());
    read(request, region, texels.bytes());
    return texels;
}

void Streamer::read(const ImageRequest& request, const Region& region, WritableBytes out) {
    m_task.throwIfCancelled();
    if (request.steps.empty()) {
        constexpr std::int64_t worthAThread = 1 << 20;
        const auto work = [&] { request.described().source->read(request.subresource, region, out); };
        bytesReadFor(request, region) < worthAThread ? work() : runAsync(m_task, work);
        return;
    }
    for (std::vector<Region> tiles{region}; !tiles.empty();) {
        const Region tile = tiles.back();
        const std::vector<Region> halves = halvesOf(request, tile);
        try {
            if (halves.empty()) copyOverlap(tile, compute(request, tile).bytes(), region, out);
        } catch (const OutOfMemory&) {
            constexpr std::int64_t least = 4096;
            m_brickBytes /= 2;
            if (m_brickBytes < least) throw;
            continue;
        }
        tiles.pop_back();
        tiles.insert(tiles.end(), halves.rbegin(), halves.rend());
    }
}

std::vector<Region> Streamer::halvesOf(const ImageRequest& request, const Region& tile) const {
    const Operation operation = request.operation();
    const ImageShape from = request.input().shape();
    // Scratch memory holds floats.
    const std::int64_t texelBytes =
        std::max({from.texelBytes(), request.shape().texelBytes(), 4 * from.channels});
    const auto sizeOf = [&](const Region& part) {
        return Placement::inputOf(operation, part, from.size).size();
    };
    const auto bytesOf = [&](const Region& part) {
        return std::max(sizeOf(part).as<double>().product(), static_cast<double>(part.texels())) *
               static_cast<double>(texelBytes);
    };
    const double own = bytesOf(tile);
    std::vector<Region> best;
    double least = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
        if (tile.size()[axis] == 1) continue;
        const std::vector<Region> halves =
            splitAlong(tile, axis, divideRoundingUp<std::int64_t>(tile.size()[axis], 2));
        if (std::max(sizeOf(tile)[axis], tile.size()[axis]) > longestBrickSide &&
            !std::holds_alternative<UserKernel>(operation))
            return halves;
        // Short rows are slow to read.
        const double both = (bytesOf(halves[0]) + bytesOf(halves[1])) * (axis == 0 ? 1.1 : 1);
        if (both < least) std::tie(best, least) = std::pair(halves, both);
    }
    // The box around a long tile that is turned is mostly waste.
    if (own <= static_cast<double>(m_brickBytes))
        return own > (1 << 20) && least < 0.7 * own ? best : std::vector<Region>();
    if (least < 1.8 * own) return best;
    // The halves of a turned tile may each still reach across the whole image.
    if (tile.texels() > 1 && 8 * bytesOf(Region::texel(tile.begin)) <= static_cast<double>(m_brickBytes)) {
        const int longest = dominantAxis(tile.size().as<double>());
        return splitAlong(tile, longest, divideRoundingUp<std::int64_t>(tile.size()[longest], 2));
    }
    // Halving gains nothing any more, so the brick may take all the room that there is.
    if (own > 3 * static_cast<double>(m_brickBytes))
        refuseToStream(request,
                       std::llround(std::holds_alternative<UserKernel>(operation) ? 8 * own / 3 : 4 * own));
    return {};
}

HostBuffer Streamer::compute(const ImageRequest& request, const Region& tile) {
    const ImageRequest from = request.input();
    const HostBuffer input =
        readWrapping(from, Placement::inputOf(request.operation(), tile, from.shape().size));
    const std::optional<ImageRequest> other = request.otherInput();
    return apply(request, tile, input, other ? read(*other, tile) : HostBuffer());
}

HostBuffer Streamer::readWrapping(const ImageRequest& request, const Region& box) {
    const ImageShape shape = request.shape();
    if (shape.region().contains(box)) return read(request, box);
    const HostBuffer texels(box.texels() * shape.texelBytes());
    // The copies of the image that the box meets.
    Region copies;
    for (int axis = 0; axis < 3; ++axis) {
        const auto copyAt = [&](std::int64_t index) {
            return (index - (index < 0 ? shape.size[axis] - 1 : 0)) / shape.size[axis];
        };
        std::tie(copies.begin[axis], copies.end[axis]) =
            std::pair(copyAt(box.begin[axis]), copyAt(box.end[axis] - 1) + 1);
    }
    for (const Region& copy : splitIntoSlabs(copies, 1)) {
        const Region image = shape.region().shifted(copy.begin * shape.size);
        const Region part = box.intersected(image);
        copyOverlap(part, read(request, part.within(image)).bytes(), box, texels.bytes());
    }
    return texels;
}

HostBuffer Streamer::apply(const ImageRequest& request, const Region& region, const HostBuffer& input,
                           const HostBuffer& other) {
    const ImageRequest from = request.input();
    const Placement placement(request.operation(), region, from.shape().size);
    const Region wanted = region.within(placement.result);
    const HostBuffer texels(region.texels() * request.shape().texelBytes());
    m_onWorker([&](DeviceContext& context, const Task& task) {
        Backend& backend = context.backend();
        const Resident in = brickOf(context, from, placement.input.size(), input);
        const Resident second =
            other ? brickOf(context, *request.otherInput(), region.size(), other) : Resident();
        const Resident result = brickOf(context, request, placement.result.size(), {});
        const TimelineSubject subject(result.image->owner());
        double milliseconds = 0;
        for (const Region& slab :
             slabsFor(backend, placement.operation, wanted, result.image->shape().channels)) {
            task.yield();
            milliseconds += backend.apply(
                placement.operation, {in.operand(), other ? std::optional(second.operand()) : std::nullopt,
                                      slab, &result.image->onDevice(), task});
        }
        backend.download(result.storage(), wanted, texels.bytes());
        m_milliseconds[request.steps.size() - 1] += milliseconds;
    });
    return texels;
}

Resident brickOf(DeviceContext& context, const ImageRequest& request, const Index3& size,
                 const HostBuffer& texels) {
    const Dataset dataset = request.described();
    ImageShape shape = dataset.layout.image;
    shape.size = size;
    const auto image = std::make_shared<Image>(context.backend(), context.ledger(), shape,
                                               request.dataset->name + " › Bricks");
    const TimelineSubject subject(image->owner());
    image->setHostCopy(texels);
    context.residency().withEviction([&] {
        image->onDevice();
        image->synchroniseDevice({});
    });
    return {image, dataset.rescale};
}

std::int64_t bytesReadFor(const ImageRequest& request, const Region& region) {
    const ImageShape shape = request.dataset->layout.imageAt(request.subresource.level);
    return originOf(request, region)
               .rounded(request.dataset->source->chunkSize())
               .intersected(shape.region())
               .texels() *
           shape.texelBytes();
}

Index3 chunkSizeOf(const ImageRequest& request) {
    constexpr std::int64_t least = 64;
    Index3 chunkSize = request.dataset->source->chunkSize();
    const Index3 reach = originOf(request, Region::texel(request.shape().size / 2)).size();
    const bool looksAround = reach != Index3{1, 1, 1};
    for (int axis = 0; axis < 3 && looksAround; ++axis)
        chunkSize[axis] = std::max({chunkSize[axis], 8 * (reach[axis] - 1), least});
    return chunkSize;
}

}  // namespace texelscope
