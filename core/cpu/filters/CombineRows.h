#pragma once

#include <cstdint>
#include <span>

namespace texelscope {

/// Sets `out[i]` to the sum over k of `weights[k] * rows[k][i]`.
void combineRows(std::span<const float* const> rows, const float* weights, std::int64_t length, float* out);

void combineRows(std::span<const double* const> rows, const double* weights, std::int64_t length,
                 double* out);
/// Sets `out[i]` to the least of `rows[k][i]`. Keys have no weights.
void combineRows(std::span<const std::uint32_t* const> rows, const float* weights, std::int64_t length,
                 std::uint32_t* out);
void combineRows(std::span<const std::uint64_t* const> rows, const float* weights, std::int64_t length,
                 std::uint64_t* out);

}  // namespace texelscope
