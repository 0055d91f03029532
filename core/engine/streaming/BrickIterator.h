#pragma once

#include "core/data/sources/Pieces.h"
#include "core/engine/graph/ImageRequest.h"
#include "core/engine/memory/Image.h"
#include <cmath>

namespace texelscope {

class DeviceContext;

/// A time limit for incremental work, which lets one increment finish all of it.
inline constexpr double untilDone = HUGE_VAL;

/// The numbers below `count`, in an order in which every prefix is spread evenly.
std::vector<std::size_t> spreadOrder(std::size_t count);

/// Visits a box of an image in bricks, whether the image fits in memory or not. The iteration can be paused
/// and resumed.
class BrickIterator {
public:
    enum class Order : std::uint8_t { Storage, Quickest, Spread };
    /// A callback that receives a brick of the image, in storage whose first texel is at `corner`. Returns
    /// whether to go on.
    using Visitor = std::function<bool(const Storage&, const Index3& corner, const Region& part)>;

    BrickIterator(DeviceContext& context, ImageRequest request, const Region& box, Order order);

    /// Visits bricks for about the given milliseconds. A brick whose visit throws is visited again the next
    /// time.
    void advance(DeviceContext& context, const Task& task, double milliseconds, const Visitor& visit);

    double fraction() const { return static_cast<double>(m_next) / static_cast<double>(m_parts.size()); }

private:
    ImageRequest m_request;
    bool m_streams;
    std::vector<Piece> m_parts;
    std::size_t m_next = 0;
};

}  // namespace texelscope
