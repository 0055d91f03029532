#include "core/engine/memory/MemoryBudget.h"

#include "core/base/HostBudget.h"
#include "core/base/Text.h"

#include "core/engine/graph/Plan.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

/// The part of a budget that images may use. Views and scratch memory take the rest.
std::int64_t withHeadroom(std::int64_t bytes) {
    return bytes + std::min<std::int64_t>(bytes / 3, 1 << 30);
}

/// What the user can do about work that is beyond a pool's budget.
std::string_view remedyFor(MemoryPool pool) {
    return pool == MemoryPool::Device
               ? "Crop or bin the data, close other programs, or raise the budget with --gpu-memory."
               : "Crop or bin the data, or raise the budget with --host-memory.";
}

/// The scratch memory of an image's own operation. Nothing if it is an algorithm that the image is too large
/// for.
std::optional<std::int64_t> scratchFor(const ImageRequest& image) {
    if (image.node->footprintKind() != Footprint::Kind::Whole) return 0;
    const Operation operation = image.node->operation(image.subresource);
    const ObjectOperation* const algorithm = algorithmIn(operation);
    if (algorithm == nullptr) return 0;
    const ImageRequest input = image.imageOf(image.node->inputs().front());
    if (!suitsAlgorithms(input.shape().size)) return std::nullopt;
    return scratchBytesOf(*algorithm, input.shape(), input.described().rescale);
}

}  // namespace

MemoryBudget::MemoryBudget(Backend& backend, LiveStore& live, std::shared_ptr<Ledger> ledger,
                           bool streamsRemote)
    : m_backend(&backend), m_live(&live), m_ledger(std::move(ledger)),
      m_pool(backend.identity().device ? MemoryPool::Device : MemoryPool::Host),
      m_streamsRemote(streamsRemote) {}

std::int64_t MemoryBudget::bytes() const {
    return std::min({m_ledger->usage(m_pool).budget, m_available, m_ceiling});
}

std::int64_t MemoryBudget::brickBytes() const {
    return std::clamp<std::int64_t>(bytes() / 8, 4096, hostBrickBytes());
}

std::optional<std::int64_t> MemoryBudget::peakOf(const ImageRequest& request) const {
    if (request.node->isSource()) return m_backend->memory().bytesToHold(request.shape());
    const std::vector<PlanStage> stages = planFor(request, request.shape().region());
    std::vector<std::int64_t> freedAfter(stages.size());
    std::int64_t held = 0;
    std::int64_t most = 0;
    for (std::size_t index = 0; index < stages.size(); ++index) {
        const ImageRequest& image = stages[index].image;
        const std::optional<std::int64_t> own = m_backend->memory().bytesToHold(image.shape());
        const std::optional<std::int64_t> ofFrame =
            image.node->footprintKind() == Footprint::Kind::Frames ? peakOf(frameOfInput(image, 0)) : 0;
        const std::optional<std::int64_t> scratch = scratchFor(image);
        if (!own || !ofFrame || !scratch) return std::nullopt;
        freedAfter[stages[index].lastReader] += *own;
        most = std::max(most, held + *own + *ofFrame + *scratch);
        held += *own - freedAfter[index];
    }
    return most;
}

bool MemoryBudget::isTooFar(const ImageRequest& request) const {
    if (!m_streamsRemote) return false;
    const std::vector<SharedNode> nodes = topologicalOrder(request.node);
    const auto needsWhole = [](const SharedNode& node) {
        return node->footprintKind() == Footprint::Kind::Whole;
    };
    const auto isLargeAndRemote = [&](const SharedNode& node) {
        return node->isSource() && isRemote(*node->source()) && node->layout().levels > 1 &&
               request.imageOf(node).shape().bytes() > 2 * promptDownloadBytes;
    };
    return std::ranges::any_of(nodes, isLargeAndRemote) && std::ranges::none_of(nodes, needsWhole);
}

bool MemoryBudget::fits(const ImageRequest& request) const {
    return hasRoomFor(request) && !isTooFar(request);
}

bool MemoryBudget::hasRoomFor(const ImageRequest& request) const {
    const std::optional<std::int64_t> peak = peakOf(request);
    if (peak && withHeadroom(*peak) <= bytes()) return true;
    m_live->copyToHost(request);
    return false;
}

bool MemoryBudget::fitTogether(const ImageRequest& first, const ImageRequest& second) const {
    const std::optional<std::int64_t> one = peakOf(first);
    const std::optional<std::int64_t> other = peakOf(second);
    if (one && other && withHeadroom(*one + *other) <= bytes()) return true;
    m_live->copyToHost(first);
    m_live->copyToHost(second);
    return false;
}

bool MemoryBudget::fitInTurn(std::span<const ImageRequest> images) const {
    std::int64_t held = 0;
    for (const ImageRequest& image : images) {
        const std::optional<std::int64_t> peak = peakOf(image);
        if (!peak || withHeadroom(held + *peak) > bytes()) {
            for (const ImageRequest& each : images) m_live->copyToHost(each);
            return false;
        }
        held += m_backend->memory().bytesToHold(image.shape()).value();
    }
    return std::ranges::none_of(images, std::bind_front(&MemoryBudget::isTooFar, this));
}

void MemoryBudget::require(const ImageRequest& request, std::string_view doing) const {
    if (hasRoomFor(request)) return;
    const std::optional<std::int64_t> peak = peakOf(request);
    if (!peak)
        throw BeyondDeviceLimits(fmt::format(
            "{} needs all of {} at once, and that is larger than this GPU's arrays. Crop or bin it.", doing,
            request.described().name));
    throw BeyondBudget(fmt::format("{} needs all of {} at once, which takes {}, and there is room for {}. {}",
                                   doing, request.described().name, formatBytes(withHeadroom(*peak)),
                                   formatBytes(bytes()), remedyFor(m_pool)));
}

MemoryAmounts MemoryBudget::measure() {
    const MemoryAmounts memory = m_backend->memory().amounts();
    const std::int64_t available = memory.free + m_ledger->usage(m_pool).current;
    if (available / 2 > m_available) relax();
    m_available = available;
    return memory;
}

void MemoryBudget::shrinkingFor(const std::function<void()>& work) {
    constexpr std::int64_t least = 64 << 10;
    const std::int64_t ceiling = m_ceiling;
    std::exception_ptr first;
    while (!first || bytes() >= least) {
        try {
            work();
            return;
        } catch (const OutOfMemory&) {
            if (!first) first = std::current_exception();
        } catch (const BeyondBudget&) {
            if (!first) throw;
            break;
        }
        const std::int64_t before = bytes();
        measure();
        if (bytes() > before / 2) m_ceiling = before / 2;
    }
    m_ceiling = ceiling;
    std::rethrow_exception(first);
}

}  // namespace texelscope
