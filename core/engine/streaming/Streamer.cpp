#include "core/engine/streaming/Streamer.h"
#include "core/base/HostBudget.h"
#include "core/base/Stopwatch.h"
#include "core/base/Text.h"
#include "core/base/Timeline.h"
#include "core/data/sources/Pieces.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

bool isProjection(const Node& node) {
    return node.footprintKind() == Footprint::Kind::Axis || node.footprintKind() == Footprint::Kind::Frames;
}

bool isAlgorithm(const ImageRequest& request) {
    return request.node->footprintKind() == Footprint::Kind::Whole &&
           algorithmIn(request.node->operation(request.subresource)) != nullptr;
}

[[noreturn]] void refuseToStream(const ImageRequest& request, std::int64_t bytes) {
    throw BeyondBudget(fmt::format("{}: the step {} cannot be streamed, because {}. It would need a budget "
                                   "of {}. Crop or bin the data, or raise --gpu-memory and --host-memory.",
                                   request.described().name, lowercased(request.node->definition().title),
                                   request.node->footprintKind() == Footprint::Kind::Whole
                                       ? "it may read any texel"
                                       : "each texel depends on too many others",
                                   formatBytes(bytes)));
}

}  // namespace

Streamer::Streamer(DeviceContext& context, Task task)
    : m_onWorker([&context](const Engine::Work& work, const Task& running) {
          context.residency().withEviction([&] { work(context, running); });
      }),
      m_brickBytes(context.budget().brickBytes()), m_task(std::move(task)) {}

Streamer::Streamer(Engine& engine, std::int64_t brickBytes, Task task)
    : m_onWorker([&engine](const Engine::Work& work, const Task& running) { engine.call(work, running); }),
      m_brickBytes(brickBytes), m_task(std::move(task)) {}

HostBuffer Streamer::read(const ImageRequest& request, const Region& region) {
    if (!request.node->isSource() && !isProjection(*request.node) && !isAlgorithm(request) &&
        halvesOf(request, region).empty())
        return compute(request, region, std::bind_front(&Streamer::readInput, this));
    const HostBuffer texels(region.texels() * request.shape().texelBytes());
    read(request, region, texels.bytes());
    return texels;
}

void Streamer::read(const ImageRequest& request, const Region& region, WritableBytes out) {
    m_task.throwIfCancelled();
    if (request.node->isSource()) {
        constexpr std::int64_t worthAThread = 1 << 20;
        const auto work = [&] { request.described().source->read(request.subresource, region, out); };
        bytesReadFor(request, region) < worthAThread ? work() : runAsync(m_task, work);
    } else if (isAlgorithm(request)) {
        readAlgorithm(request, region, out);
    } else if (isProjection(*request.node)) {
        readProjection(request, region, out);
    } else {
        computeInBricks(request, region, out);
    }
}

/// An algorithm that has no survey needs its whole image in memory.
void Streamer::readAlgorithm(const ImageRequest& request, const Region& region, WritableBytes out) {
    const std::unique_ptr<NodeSurvey> survey = NodeSurvey::of(request);
    m_onWorker(
        [&](DeviceContext& context, const Task& task) {
            const Stopwatch stopwatch;
            if (survey) {
                survey->read(context, *context.surveys().of(context, request, *survey, task), region, out,
                             task.quietly());
            } else {
                const Resident whole = context.provider().whole(
                    request, task.quietly(), fmt::format("The step {}", request.node->definition().title));
                context.backend().memory().download(whole.storage(), region, out);
            }
            m_milliseconds[request.node->key()] += stopwatch.milliseconds();
        },
        m_task);
}

/// A projection reads much to make little, and every brick along its axis reads it again. So it goes through
/// the read cache, in cells.
void Streamer::readProjection(const ImageRequest& request, const Region& region, WritableBytes out) {
    std::shared_ptr<const ReadCache> cache;
    m_onWorker([&](DeviceContext& context, const Task&) { cache = context.regionCache().cacheOf(request); },
               m_task);
    const ImageShape shape = request.shape();
    const ImageRequest input = request.imageOf(request.node->inputs().front());
    const std::int64_t most = std::min(m_brickBytes, ReadCache::capacity() / 2) /
                              std::max({shape.texelBytes(), input.shape().texelBytes(), 4 * shape.channels});
    // Each cell takes a pass through the whole input, so cells are as large as can be, and of whole rows.
    const Index3 size = splitIntoSlabs(shape.region(), std::max<std::int64_t>(most, 1)).front().size();
    readThroughCache(
        *cache, splitIntoTiles(region.rounded(size).intersected(shape.region()), size), region, out,
        [&](const Region& cell, WritableBytes texels) { computeInBricks(request, cell, texels); });
}

void Streamer::computeInBricks(const ImageRequest& request, const Region& region, WritableBytes out) {
    // Bricks overlap by their halos, and along a chain of steps that waste would multiply. So computed inputs
    // are made once for the whole region, if the host can hold them.
    const Evaluation whole = Evaluation::onBricks(request, region, m_brickBytes);
    const Footprint::Kind kind = request.node->footprintKind();
    std::int64_t inputBytes = 0;
    for (const ImageRequest& input : whole.inputsOf(0))
        inputBytes += whole.brickOf(input, 0).texels() * input.shape().texelBytes();
    const bool readsOnce = (kind == Footprint::Kind::Point || kind == Footprint::Kind::Halo) &&
                           !std::ranges::all_of(request.node->inputs(), &Node::isSource) &&
                           inputBytes <= std::max<std::int64_t>(hostBudget() / 8, 32 << 20);
    const std::vector<HostBrick> held =
        readsOnce ? readInputs(whole, 0, std::bind_front(&Streamer::readInput, this))
                  : std::vector<HostBrick>();
    const auto readBrick = [&](const ImageRequest& input, const Region& box) {
        return readsOnce ? readWrapping(input, box, held) : readInput(input, box);
    };

    for (std::vector<Region> bricks{region}; !bricks.empty();) {
        const Region brick = bricks.back();
        const std::vector<Region> halves = halvesOf(request, brick);
        try {
            if (halves.empty()) copyOverlap(brick, compute(request, brick, readBrick).bytes(), region, out);
        } catch (const OutOfMemory&) {
            constexpr std::int64_t least = 4096;
            m_brickBytes /= 2;
            if (m_brickBytes < least) throw;
            continue;
        }
        bricks.pop_back();
        bricks.insert(bricks.end(), halves.rbegin(), halves.rend());
    }
}

std::vector<Region> Streamer::halvesOf(const ImageRequest& request, const Region& brick) const {
    const Footprint footprint = footprintOf(request.node->operation(request.subresource));
    const bool readsAnywhere = footprint.kind() == Footprint::Kind::Whole;
    const std::vector<SharedNode>& inputs = request.node->inputs();
    const ImageShape from = request.imageOf(inputs.front()).shape();
    std::int64_t inputBytes = 0;
    for (const SharedNode& input : inputs) inputBytes += input->layout().image.texelBytes();
    // Scratch memory holds floats.
    const std::int64_t texelBytes = std::max({inputBytes, request.shape().texelBytes(), 4 * from.channels});
    // A pass of a projection need not be thicker than its result.
    const auto sizeOf = [&](const Region& part) {
        return (isProjection(*request.node) ? part : footprint.brickOf(part, from.size)).size();
    };
    const auto bytesOf = [&](const Region& part) {
        return std::max(sizeOf(part).as<double>().product(), static_cast<double>(part.texels())) *
               static_cast<double>(texelBytes);
    };

    const double own = bytesOf(brick);
    std::vector<Region> best;
    double least = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
        if (brick.size()[axis] == 1) continue;
        const std::vector<Region> halves =
            splitAlong(brick, axis, divideRoundingUp<std::int64_t>(brick.size()[axis], 2));
        if (std::max(sizeOf(brick)[axis], brick.size()[axis]) > longestBrickSide && !readsAnywhere)
            return halves;
        // Short rows are slow to read.
        const double both = (bytesOf(halves[0]) + bytesOf(halves[1])) * (axis == 0 ? 1.1 : 1);
        if (both < least) std::tie(best, least) = std::pair(halves, both);
    }
    // The box around a long brick that is rotated is mostly waste.
    if (own <= static_cast<double>(m_brickBytes))
        return own > (1 << 20) && least < 0.7 * own ? best : std::vector<Region>();
    if (least < 1.8 * own) return best;
    // The halves of a rotated brick may each still reach across the whole image.
    if (brick.texels() > 1 && 8 * bytesOf(Region::texel(brick.begin)) <= static_cast<double>(m_brickBytes)) {
        const int longest = dominantAxis(brick.size().as<double>());
        return splitAlong(brick, longest, divideRoundingUp<std::int64_t>(brick.size()[longest], 2));
    }
    // Halving gains nothing any more, so the brick may take all the memory that there is.
    if (own > 3 * static_cast<double>(m_brickBytes))
        refuseToStream(request, std::llround(readsAnywhere ? 8 * own / 3 : 4 * own));
    return {};
}

HostBuffer Streamer::readInput(const ImageRequest& input, const Region& box) {
    HostBuffer texels = readWrapping(input, box, {});
    if (m_awaited.contains(input.node->key())) m_recent.push_front({input, box, texels});
    if (constexpr std::size_t most = 3; m_recent.size() > most) m_recent.pop_back();
    return texels;
}

std::vector<Streamer::HostBrick> Streamer::readInputs(const Evaluation& evaluation, std::int64_t pass,
                                                      const InputReader& readBrick) {
    std::vector<HostBrick> bricks;
    for (const ImageRequest& input : evaluation.inputsOf(pass))
        bricks.push_back({input, evaluation.brickOf(input, pass)});
    // The input with the longest way from its source has the widest halo, so the others may find their texels
    // in what it reads.
    std::vector<HostBrick*> order(bricks.size());
    std::ranges::transform(bricks, order.begin(), [](HostBrick& brick) { return &brick; });
    if (order.size() > 1)
        std::ranges::stable_sort(order, std::greater(), [](const HostBrick* brick) {
            return topologicalOrder(brick->image.node).size();
        });
    for (const HostBrick* const brick : order) m_awaited.insert(brick->image.node->key());
    for (HostBrick* const brick : order) {
        m_awaited.erase(m_awaited.find(brick->image.node->key()));
        brick->texels = readBrick(brick->image, brick->box);
    }
    return bricks;
}

HostBuffer Streamer::readWrapping(const ImageRequest& request, const Region& box,
                                  std::span<const HostBrick> held) {
    const auto copyOf = [&](const auto& bricks, const Region& part) {
        for (const HostBrick& brick : bricks) {
            if (brick.image != request || !brick.box.contains(part)) continue;
            HostBuffer texels(part.texels() * request.shape().texelBytes());
            copyOverlap(brick.box, brick.texels.bytes(), part, texels.bytes());
            return texels;
        }
        return HostBuffer();
    };
    if (HostBuffer texels = copyOf(held, box)) return texels;
    if (HostBuffer texels = copyOf(m_recent, box)) return texels;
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
        copyOverlap(part, readWrapping(request, part.within(image), held).bytes(), box, texels.bytes());
    }
    return texels;
}

HostBuffer Streamer::apply(const ImageRequest& request, const Region& region, const HostBuffer& input) {
    return compute(request, region, [&](const ImageRequest&, const Region&) { return input; });
}

HostBuffer Streamer::compute(const ImageRequest& request, const Region& region,
                             const InputReader& readBrick) {
    const Evaluation evaluation = Evaluation::onBricks(request, region, m_brickBytes);
    const HostBuffer texels(region.texels() * request.shape().texelBytes());
    // The result lasts from pass to pass, and only the worker may free it.
    Resident result;
    const std::exception_ptr failure = failureOf([&] {
        for (std::int64_t pass = 0; pass < evaluation.passes(); ++pass) {
            const std::vector<HostBrick> bricks = readInputs(evaluation, pass, readBrick);
            m_onWorker(
                [&](DeviceContext& context, const Task& task) {
                    std::vector<Resident> inputs(bricks.size());
                    std::ranges::transform(bricks, inputs.begin(), [&](const HostBrick& brick) {
                        return brickOf(context, brick.image, brick.box.size(), brick.texels);
                    });
                    if (!result.image) result = brickOf(context, request, evaluation.resultBox().size(), {});
                    m_milliseconds[request.node->key()] +=
                        evaluation.run(context.residency(), inputs, *result.image, pass, task.quietly());
                    if (pass + 1 < evaluation.passes()) return;
                    const TimelineSubject subject(result.image->owner());
                    context.backend().memory().download(
                        result.storage(), region.within(evaluation.resultBox()), texels.bytes());
                    result = {};
                },
                m_task);
        }
    });
    if (result.image) m_onWorker([&](DeviceContext&, const Task&) { result = {}; }, {});
    if (failure) std::rethrow_exception(failure);
    return texels;
}

Resident brickOf(DeviceContext& context, const ImageRequest& request, const Index3& size,
                 const HostBuffer& texels) {
    const Dataset& dataset = request.described();
    ImageShape shape = dataset.layout.image;
    shape.size = size;
    const auto image = std::make_shared<Image>(context.backend(), context.ledger(), shape,
                                               request.node->source()->name + " › Bricks");
    const TimelineSubject subject(image->owner());
    image->setHostCopy(texels);
    context.residency().withEviction([&] {
        image->onDevice();
        image->synchroniseDevice({});
    });
    return {image, dataset.rescale};
}

}  // namespace texelscope
