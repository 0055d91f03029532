#include "core/engine/streaming/BrickIterator.h"

#include "core/base/Stopwatch.h"
#include "core/base/Timeline.h"
#include "core/engine/streaming/Streamer.h"

#include <bit>

namespace texelscope {

std::vector<std::size_t> spreadOrder(std::size_t count) {
    std::vector<std::size_t> order{0};
    for (std::size_t step = std::bit_ceil(count); step > 1; step /= 2)
        for (std::size_t index = step / 2; index < count; index += step) order.push_back(index);
    return order;
}

BrickIterator::BrickIterator(DeviceContext& context, ImageRequest request, const Region& box, Order order)
    : m_request(std::move(request)), m_streams(!context.budget().fits(m_request)) {
    const std::int64_t most =
        std::max<std::int64_t>(context.budget().brickBytes() / 2 / m_request.shape().texelBytes(), 1);
    Index3 brick =
        brickFor(box.size(), order == Order::Storage ? Index3{1, 1, 1} : chunkSizeOf(m_request), most);
    // Cutting an axis short breaks the order of storage, unless the slower ones are then one texel thick.
    for (int axis = 0; axis < 3; ++axis) {
        if (brick[axis] <= longestBrickSide) continue;
        brick[axis] = longestBrickSide;
        for (int slower = axis + 1; slower < 3 && order == Order::Storage; ++slower) brick[slower] = 1;
    }
    const std::vector<Region> parts =
        m_streams ? splitIntoTiles(box, brick) : splitIntoSlabs(box, context.backend().slabTexels());
    for (std::size_t position = 0; const std::size_t spread : spreadOrder(parts.size()))
        m_parts.push_back({m_request.subresource, parts[order == Order::Spread ? spread : position++]});
}

void BrickIterator::advance(DeviceContext& context, const Task& task, double milliseconds,
                            const Visitor& visit) {
    const Stopwatch stopwatch;
    const auto take = [&](const Resident& resident, const Index3& corner) {
        const TimelineSubject subject(resident.image->owner());
        const bool goesOn = visit(resident.storage(), corner, m_parts[m_next].region);
        task.checkpoint(++m_next, m_parts.size());
        return goesOn && m_next < m_parts.size() && stopwatch.milliseconds() < milliseconds;
    };
    const auto takeBrick = [&](const Piece& part, const HostBuffer& texels) {
        return take(brickOf(context, m_request, part.region.size(), texels), part.region.begin);
    };
    bool goesOn = m_next < m_parts.size();
    if (!m_streams) {
        const Resident resident = context.residency().whole(m_request, task);
        while (goesOn) goesOn = take(resident, {});
    } else if (m_request.node->isSource()) {
        readPieces(m_request.described(), std::span(m_parts).subspan(m_next), task, takeBrick);
    } else {
        Streamer streamer(context, task);
        while (goesOn) goesOn = takeBrick(m_parts[m_next], streamer.read(m_request, m_parts[m_next].region));
    }
}

}  // namespace texelscope
