#include "core/backend/Operation.h"

namespace texelscope {
namespace {

double nanosecondsOfObjects(const ObjectOperation& operation) {
    const bool floods =
        std::holds_alternative<Maxima>(operation.kind) || std::holds_alternative<Watershed>(operation.kind);
    return floods ? 25 : 5;
}

double nanosecondsOfSpline(const SplineWarp& warp) {
    return warp.lengths.z > 1 ? 45 : 20;
}

double nanosecondsOfFlip(const FlipError& flip) {
    return flip.isHdr ? 400 : 50;
}

double nanosecondsOfBlocks(const BlockCoding& coding) {
    if (coding.decodes) return 3;
    if (coding.codec == NativeBlocks::Bc7) return coding.isThorough ? 6000 : 800;
    return coding.isThorough ? 1500 : 200;
}

}  // namespace

Footprint footprintOf(const Operation& operation) {
    return std::visit([](const auto& each) { return each.footprint(); }, operation);
}

const ObjectOperation* algorithmIn(const Operation& operation) {
    const auto* const objects = std::get_if<ObjectOperation>(&operation);
    return objects != nullptr && objects->isAlgorithm() ? objects : nullptr;
}

double hostNanosecondsOf(const Operation& operation) {
    return std::visit(
        []<class Kind>(const Kind& each) -> double {
            if constexpr (std::is_same_v<Kind, Convolution> || std::is_same_v<Kind, MinMaxFilter>) {
                return 3 + (0.19 * (each.window.size.x + each.window.size.y + each.window.size.z));
            } else if constexpr (std::is_same_v<Kind, Median>) {
                return each.window.size.product() * (each.sideOfNetwork() > 0 ? 0.85 : 2.5);
            } else if constexpr (requires { each.window; }) {
                return 8 + (each.window.size.product() * (std::is_same_v<Kind, Bilateral> ? 0.8 : 0.05));
            } else if constexpr (std::is_same_v<Kind, BlockMean>) {
                return 5 + (7.0 * each.block.product());
            } else if constexpr (std::is_same_v<Kind, Program>) {
                return 5 + (0.5 * static_cast<double>(each.instructions.size()));
            } else if constexpr (std::is_same_v<Kind, ObjectOperation>) {
                return nanosecondsOfObjects(each);
            } else if constexpr (std::is_same_v<Kind, BlockCoding>) {
                return nanosecondsOfBlocks(each);
            } else if constexpr (std::is_same_v<Kind, FlipError>) {
                return nanosecondsOfFlip(each);
            } else if constexpr (std::is_base_of_v<SplineWarp, Kind>) {
                return nanosecondsOfSpline(each);
            } else if constexpr (std::is_base_of_v<Warp, Kind>) {
                return 17;
            } else if constexpr (std::is_base_of_v<NearestWarp, Kind> || std::is_same_v<Kind, Projection>) {
                return 8;
            } else {
                return std::is_same_v<Kind, UserKernel> ? HUGE_VAL : 30;
            }
        },
        operation);
}

std::int64_t costOf(const Operation& operation) {
    return std::visit(
        []<class Kind>(const Kind& each) -> std::int64_t {
            if constexpr (std::is_same_v<Kind, Convolution> || std::is_same_v<Kind, MinMaxFilter>) {
                return 1 + ((each.window.size.x + each.window.size.y + each.window.size.z) / 128);
            } else if constexpr (std::is_same_v<Kind, Median>) {
                return 1 + (each.window.size.product() / (each.sideOfNetwork() > 0 ? 100 : 8));
            } else if constexpr (std::is_same_v<Kind, BlockMean>) {
                return 1 + (each.block.product() / 4);
            } else if constexpr (std::is_same_v<Kind, BlockCoding>) {
                return 1 + (static_cast<std::int64_t>(nanosecondsOfBlocks(each)) / 16);
            } else if constexpr (std::is_same_v<Kind, LibraryBlockCoding>) {
                return each.decodes ? 2 : 1024;
            } else if constexpr (std::is_same_v<Kind, FlipError>) {
                return each.isHdr ? 64 : 8;
            } else if constexpr (requires { each.window; }) {
                return 2 + (each.window.size.product() / 40);
            } else {
                return std::is_same_v<Kind, UserKernel> || std::is_same_v<Kind, ObjectOperation> ? 16 : 2;
            }
        },
        operation);
}

}  // namespace texelscope
