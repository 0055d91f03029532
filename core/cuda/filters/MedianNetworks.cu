#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/quads/Tiles.cuh"

namespace texelscope::cuda {
namespace {

/// Selects medians with a network of fixed size, for any window that it can hold. Two neighbours along y have
/// `Shared` keys in common, which are sorted once, and `Own` more each. Inputs that the window does not fill
/// are given the least or the largest key, so that the median stays in the middle.
template <int Shared, int Own>
class NetworkWorker {
public:
    static constexpr int blocks = Shared + Own > 27 ? 2 : 3;

    static bool holds(const Int3& size) {
        const int own = size.x * size.z;
        return own <= Own && size.product() - own <= Shared && (size.y == 1) == (Shared == 0);
    }

    NetworkWorker(const Window& window, const TileLayout& layout, const Int3& strides) {
        int lows = ((Shared + Own) / 2) - (window.size.product() / 2);
        const auto padding = [&] { return Input{0, bytesOf(layout.values() + (lows-- > 0 ? 0 : 1))}; };
        int shared = 0;
        int own = 0;
        window.forEach([&](const Int3& offset) {
            const Input input{1, bytesOf(offset.dot(strides))};
            if (offset.y > -window.before.y) {
                m_inputs.at(shared++) = input;
                return;
            }
            m_inputs.at(Shared + own) = input;
            m_inputs.at(Shared + Own + own++) = {1, input.offset + bytesOf(window.size.y * strides.y)};
        });
        for (; shared < Shared; ++shared) m_inputs.at(shared) = padding();
        for (; own < Own; ++own) m_inputs.at(Shared + own) = m_inputs.at(Shared + Own + own) = padding();
    }

    __device__ Four<std::uint32_t> operator()(const BrickView<std::uint32_t>& at, const Int3& /*top*/) const {
        Four<std::uint32_t> medians{};
        UNROLL for (int row = 0; row < 4; row += 2) {
            const int place = bytesOf(at.moved({0, row, 0}).place);
            const auto upper = sortedKeys<Own>(at.values, place, Shared);
            const auto lower = sortedKeys<Own>(at.values, place, Shared + Own);
            if constexpr (Shared == 0) {
                medians[row] = upper[Own / 2];
                medians[row + 1] = lower[Own / 2];
            } else {
                const auto shared = sortedKeys<Shared>(at.values, place, 0);
                medians[row] = medianOfBoth(shared, upper);
                medians[row + 1] = medianOfBoth(shared, lower);
            }
        }
        return medians;
    }

private:
    /// Where a key is in shared memory, in bytes: at `offset`, plus the upper neighbour's place times
    /// `follows`.
    struct Input {
        int follows = 0;
        int offset = 0;
    };

    static constexpr int bytesOf(int keys) { return 4 * keys; }

    template <int Count>
    __device__ std::array<std::uint32_t, Count> sortedKeys(const std::uint32_t* brick, int place,
                                                           int first) const {
        std::array<std::uint32_t, Count> keys{};
        UNROLL for (int index = 0; index < Count; ++index) {
            const Input& input = m_inputs[first + index];
            keys[index] = *reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const std::byte*>(brick) +
                                                                  ((place * input.follows) + input.offset));
        }
        return sorted(keys);
    }

    std::array<Input, Shared + (2 * Own)> m_inputs{};
};

template <class Worker>
bool selectWith(const Median& median, const OperationArgs& job, const Stream& stream) {
    return Worker::holds(median.window.size) &&
           runWindowKernel("sorting windows", median.window, median.border, narrowKeysOf(job, false), job,
                           stream, [&](const TileLayout& layout, const Int3& strides) {
                               return Worker(median.window, layout, strides);
                           });
}

template <class... Workers>
bool selectWithFirstOf(const Median& median, const OperationArgs& job, const Stream& stream) {
    return (selectWith<Workers>(median, job, stream) || ...);
}

}  // namespace

bool applyInTiles(const Median& median, const OperationArgs& job, const Stream& stream) {
    return selectWithFirstOf<NetworkWorker<0, 3>, NetworkWorker<0, 5>, NetworkWorker<0, 9>,
                             NetworkWorker<0, 15>, NetworkWorker<0, 25>, NetworkWorker<3, 2>,
                             NetworkWorker<6, 3>, NetworkWorker<12, 5>, NetworkWorker<20, 5>,
                             NetworkWorker<18, 9>, NetworkWorker<42, 7>, NetworkWorker<36, 15>>(median, job,
                                                                                                stream);
}

}  // namespace texelscope::cuda
