#pragma once

#include "core/cuda/filters/quads/Quads.cuh"

namespace texelscope::cuda {

/// Four neighbouring threads each give a column of four rows, and each gets one of the rows.
template <class Value>
__device__ Four<Value> rowOfColumns(Four<Value> values) {
    UNROLL for (int step = 1; step <= 2; ++step) {
        const bool isUpper = (threadIdx.x & step) != 0;
        UNROLL for (int low = 0; low < 4; ++low) {
            if ((low & step) != 0) continue;
            const Value got = __shfl_xor_sync(~0U, isUpper ? values[low] : values[low + step], step);
            values[low] = isUpper ? got : values[low];
            values[low + step] = isUpper ? values[low + step] : got;
        }
    }
    return values;
}

/// A region of one array of a result.
template <class Coding>
struct QuadWriter {
    using Value = typename Coding::Value;

    QuadWriter(const ScalarRows& array, const Box& scalars, const Coding& by)
        : rows(array), box(scalars), coding(by), directBegin(roundedUp(box.begin.x, 4)),
          directScalars(rows.movesQuads ? std::max((box.end.x & ~3) - directBegin, 0) : 0) {}

    /// Where the quad lies that `rowOfColumns` gives to the thread whose column starts at `top`.
    __device__ static Int3 quadOfColumn(const Int3& top) { return {top.x & ~3, top.y + (top.x & 3), top.z}; }

    /// The first scalar of the first tile, which starts a quad.
    constexpr Int3 origin() const { return {box.begin.x & ~3, box.begin.y, box.begin.z}; }
    constexpr Int3 size() const { return box.end - origin(); }

    /// Writes what lies inside the region of a quad that does not start before the origin.
    __device__ void write(const Four<Value>& values, const Int3& at) const {
        if (at.y >= box.end.y) return;
        if (static_cast<unsigned int>(at.x - directBegin) >= directScalars) {
            if (at.x < box.end.x) writeScalars(sameBits<Quad<Value>>(values), at);
        } else if (std::is_same_v<Value, float> || rows.bytes == 4) {
            rows.writeQuad(uint4{coding.encode(values[0]), coding.encode(values[1]), coding.encode(values[2]),
                                 coding.encode(values[3])},
                           at);
        } else if constexpr (std::is_integral_v<Value>) {
            // An integer's key differs from its bits by a flip of none or all of them.
            const std::uint32_t flip = 0 - (coding.encode(0) & 1U);
            if (rows.bytes == 1) {
                rows.writeQuad(packedBytes(values) ^ flip, at);
            } else if (rows.type != ScalarType::Float16) {
                const auto [low, high] = packedShorts(values);
                rows.writeQuad(uint2{low ^ flip, high ^ flip}, at);
            } else {
                rows.writeQuad(packedShorts({halfOf(values[0]), halfOf(values[1]), halfOf(values[2]),
                                             halfOf(values[3])}),
                               at);
            }
        }
    }

    /// Writes four rows of one scalar. A whole warp calls it, with its threads along x.
    __device__ void writeColumn(const Four<Value>& values, const Int3& top) const {
        write(rowOfColumns(values), quadOfColumn(top));
    }

    ScalarRows rows;
    Box box;
    Coding coding;
    /// The range of x in which one access writes a quad.
    int directBegin;
    unsigned int directScalars;

private:
    __device__ std::uint32_t halfOf(Value value) const {
        return __half_as_ushort(__float2half_rn(sameBits<float>(coding.encode(value))));
    }

    __device__ __noinline__ void writeScalars(Quad<Value> values, Int3 at) const {
        for (int lane = 0; lane < 4; ++lane, ++at.x) {
            const Value value = laneOf(values, lane);
            if (at.x >= box.begin.x && at.x < box.end.x)
                rows.writeScalar(rows.type == ScalarType::Float16 ? halfOf(value) : coding.encode(value), at);
        }
    }
};

}  // namespace texelscope::cuda
