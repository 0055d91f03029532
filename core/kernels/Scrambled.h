#pragma once

#include <cstdint>

namespace texelscope {

/// A hash for random numbers that are the same everywhere, with Chris Wellons's "lowbias32" constants.
constexpr std::uint32_t scrambled(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16U)) * 0x7feb'352dU;
    bits = (bits ^ (bits >> 15U)) * 0x846c'a68bU;
    return bits ^ (bits >> 16U);
}

}  // namespace texelscope
