#include "core/backend/Operation.h"

namespace texelscope {

Footprint footprintOf(const Operation& operation) {
    return std::visit([](const auto& each) { return each.footprint(); }, operation);
}

std::int64_t costOf(const Operation& operation) {
    return std::visit(
        []<class Kind>(const Kind& each) -> std::int64_t {
            if constexpr (std::is_same_v<Kind, Convolution> || std::is_same_v<Kind, MinMaxFilter>) {
                return 1 + ((each.window.size.x + each.window.size.y + each.window.size.z) / 128);
            } else if constexpr (std::is_same_v<Kind, Median>) {
                return 1 + (each.window.size.product() / (each.sideOfNetwork() > 0 ? 100 : 8));
            } else if constexpr (std::is_same_v<Kind, Bilateral> || std::is_same_v<Kind, BallFilter>) {
                return 1 + (each.window.size.product() / 40);
            } else if constexpr (std::is_same_v<Kind, BlockMean>) {
                return 1 + (each.block.product() / 4);
            } else {
                return std::is_same_v<Kind, UserKernel> ? 16 : 2;
            }
        },
        operation);
}

}  // namespace texelscope
