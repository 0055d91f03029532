#pragma once

#include "core/cuda/filters/quads/Quads.cuh"

namespace texelscope::cuda {

/// Divides by a multiplication, which is exact while the dividend times the divisor is under 2³¹.
class SmallDivisor {
public:
    constexpr explicit SmallDivisor(int divisor)
        : m_divisor(divisor), m_factor(((1U << 31U) / divisor) + 1) {}

    /// The quotient and the remainder.
    __device__ int2 divide(int dividend) const {
        const auto quotient = static_cast<int>(__umulhi(2 * dividend, m_factor));
        return {quotient, dividend - (quotient * m_divisor)};
    }
    constexpr int get() const { return m_divisor; }

private:
    int m_divisor;
    unsigned int m_factor;
};

/// A box of scalars in shared memory, whose rows are whole quads and are counted on through its planes.
template <class Value>
struct SharedBox {
    __device__ Value* rowAt(const Int3& offset) const {
        return &values[(offset.z * planePitch) + (offset.y * pitch)];
    }
    __device__ Int3 offsetOfRow(int row) const {
        const auto [z, y] = rowsOfPlane.divide(row);
        return {0, y, z};
    }

    Value* values;
    int pitch;
    int planePitch;
    SmallDivisor rowsOfPlane;
    /// The scalars of each row, and the rows of all planes.
    int width;
    int rows;
};

/// Has a block load the columns from `begin` to `end` of a box, all of which lie in the reader's direct
/// range. A few threads share a row, and each loads several of its quads at once.
template <class Reader>
__device__ void loadDirectColumns(const Reader& reader, const Int3& first,
                                  const SharedBox<typename Reader::Value>& box, int begin, int end) {
    constexpr int batch = 6;
    const int quads = (end - begin) / 4;
    const int shareBits = min(32 - __clz((quads - 1) / batch), 6);
    auto thread = static_cast<int>(threadIdx.x);
    // Neighbouring threads take the rows of an array's sector, or the quads of a line of linear memory.
    if constexpr (requires { reader.rows; })
        if (reader.rows.kind == ArrayKind::Linear)
            thread = (thread & ~31) | ((thread & 7) << 2) | ((thread >> 3) & 3);
    const int step = 4 << shareBits;
    for (int row = (thread & 3) + (4 * (thread >> (2 + shareBits))); row < box.rows;
         row += tileThreads >> shareBits)
        for (int x = begin + (thread & (step - 4)); x < end; x += batch * step) {
            const Int3 offset = box.offsetOfRow(row);
            auto* const values = box.rowAt(offset) + x;
            const auto take = [&](int index, const Four<typename Reader::Value>& quad) {
                UNROLL for (int lane = 0; lane < 4; ++lane) values[(index * step) + lane] = quad[lane];
            };
            const int count = (end - x + step - 1) >> (2 + shareBits);
            if (Int3 at = first + offset + Int3{x, 0, 0}; reader.address(at))
                reader.template loadQuads<batch>(at, {step, 0, 0}, count, take);
            else
                for (int index = 0; index < min(count, batch); ++index)
                    take(index, {reader.fill, reader.fill, reader.fill, reader.fill});
        }
}

/// Has a block load a box whose first scalar, at `first`, starts a quad.
template <class Reader>
__device__ void loadBox(const Reader& reader, const Int3& first,
                        const SharedBox<typename Reader::Value>& box) {
    using Value = typename Reader::Value;
    const auto columnOf = [&](int x) { return min(max(x - first.x, 0), box.width); };
    const int begin = columnOf(reader.direct.x);
    const int end = columnOf(reader.direct.y);
    if (begin < end) loadDirectColumns(reader, first, box, begin, end);
    if (end - begin == box.width) return;

    // Each further item is a single quad of a row, or a run of quads at one of its ends that are all alike.
    const int left = columnOf(reader.varying.x);
    const int right = columnOf(reader.varying.y);
    const int singles = (right - left - (end - begin)) / 4;
    const int items = singles + (left > 0 ? 1 : 0) + (right < box.width ? 1 : 0);
    for (auto index = static_cast<int>(threadIdx.x); index < items * box.rows; index += tileThreads) {
        const int item = index / box.rows;
        int2 run = item == singles && left > 0 ? int2{0, left} : int2{right, box.width};
        if (item < singles) {
            run.x = left + (4 * item);
            if (run.x >= begin) run.x += end - begin;
            run.y = run.x + 4;
        }
        const Int3 offset = box.offsetOfRow(index % box.rows);
        const auto quad = sameBits<Four<Value>>(reader.anyQuad(first + offset + Int3{run.x, 0, 0}));
        for (Value* const row = box.rowAt(offset); run.x < run.y; run.x += 4) {
            UNROLL for (int lane = 0; lane < 4; ++lane) row[run.x + lane] = quad[lane];
        }
    }
}

}  // namespace texelscope::cuda
