#pragma once

#include <cstdint>
#include <span>

namespace texelscope {

/// Sets `out[i]` to the sum over k of `weights[k] * rows[k][i]`, with the widest vectors the processor has.
void weightedSum(std::span<const float> weights, const float* const* rows, std::int64_t length, float* out);

}  // namespace texelscope
