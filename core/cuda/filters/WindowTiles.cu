#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/Sliding.cuh"
#include "core/cuda/filters/quads/Tiles.cuh"

namespace texelscope::cuda {
namespace {

template <Derivative::Kind Kind, bool IsDeep>
struct DerivativeWorker {
    static constexpr int blocks = 4;

    __device__ Four<float> operator()(const BrickView<float>& at, const Int3& top) const {
        Four<float> results{};
        UNROLL for (int row = 0; row < 4; ++row) {
            const auto plane = [&](int z) {
                return Derivative::termsOf<float>(Kind, [&](int x, int y) { return at({x, row + y, z}); });
            };
            const Float3 padding = isPadded ? paddingAt(top + Int3{0, row, 0}) : Float3();
            results[row] = IsDeep ? Derivative::resultOf(Kind, plane(-1), plane(0), plane(1), padding)
                                  : Derivative::resultInPlane(Kind, plane(0), padding);
        }
        return results;
    }
    __device__ __noinline__ Float3 paddingAt(Int3 texel) const { return derivative.paddingAt<float>(texel); }

    Derivative derivative;
    bool isPadded = derivative.isPadded();
};

/// The least of the keys at a list of offsets in the brick.
struct ListedWorker {
    static constexpr int blocks = 4;

    __device__ Four<std::uint32_t> operator()(const BrickView<std::uint32_t>& at, const Int3& /*top*/) const {
        Four<std::uint32_t> least{~0U, ~0U, ~0U, ~0U};
        for (const int4& four : offsets) {
            const auto own = sameBits<Four<int>>(__ldg(&four));
            UNROLL for (int row = 0; row < 4; ++row) {
                const std::uint32_t* const centre = &at.values[at.moved({0, row, 0}).place];
                least[row] = min(min(least[row], min(centre[own[0]], centre[own[1]])),
                                 min(centre[own[2]], centre[own[3]]));
            }
        }
        return least;
    }

    std::span<const int4> offsets;
};

/// 2 to the power of `x` in one instruction. What would be subnormal is 0, which no intrinsic offers.
__device__ float quickExp2(float x) {
    float power = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
    return power;
}

struct BilateralWorker {
    static constexpr int blocks = 3;

    explicit BilateralWorker(const Bilateral& own)
        : bilateral(own), perSquare(own.perSquare.as<float>()), perValue(static_cast<float>(own.perValue)) {
        for (int tap = 0; tap < own.window.size.y; ++tap)
            alongY.at(tap) = static_cast<float>(-own.perSquare.y * std::pow(tap - own.window.before.y, 2));
    }

    /// Each tap takes five instructions, since one of them both scales a value and subtracts the centre. The
    /// scaled centre is rounded for that. Where that matters, or anything overflows, the plain form decides.
    __device__ Four<float> operator()(const BrickView<float>& at, const Int3& /*top*/) const {
        const Int3& radius = bilateral.window.before;
        Four<float> centres{};
        Four<float> sums{};
        Four<float> weights{};
        UNROLL for (int row = 0; row < 4; ++row) centres[row] = __fmul_rn(at({0, row, 0}), perValue);
        for (int z = -radius.z; z <= radius.z; ++z) {
            // Sums by plane lose fewer digits than one long sum.
            Four<float> planeSums{};
            Four<float> planeWeights{};
            for (int x = -radius.x; x <= radius.x; ++x) {
                const float ofLine =
                    fmaf(perSquare.x, static_cast<float>(x * x), perSquare.z * static_cast<float>(z * z));
                slide<4>(&at.values[at.moved({x, -radius.y, z}).place], at.strides.y, bilateral.window.size.y,
                         [&](int tap, const auto& inputOf) {
                             const float inSpace = alongY[tap] - ofLine;
                             UNROLL for (int row = 0; row < 4; ++row) {
                                 const float difference = fmaf(inputOf(row), perValue, -centres[row]);
                                 const float weight = quickExp2(fmaf(-difference, difference, inSpace));
                                 planeSums[row] = fmaf(weight, difference, planeSums[row]);
                                 planeWeights[row] += weight;
                             }
                         });
            }
            UNROLL for (int row = 0; row < 4; ++row) {
                sums[row] += planeSums[row];
                weights[row] += planeWeights[row];
            }
        }
        Four<float> results{};
        UNROLL for (int row = 0; row < 4; ++row) {
            const float centre = at({0, row, 0});
            const float rounding = fmaf(centre, perValue, -centres[row]);
            results[row] = centre + (((sums[row] / weights[row]) - rounding) / perValue);
            if (!isnan(centre) && (fabsf(rounding) > 0x1p-10F || !isfinite(results[row])))
                results[row] = plainly(at.moved({0, row, 0}));
        }
        return results;
    }
    __device__ __noinline__ float plainly(BrickView<float> at) const { return bilateral(at, {}); }

    Bilateral bilateral;
    Float3 perSquare;
    float perValue;
    /// The spatial term of each tap along y, up to a radius of 24.
    std::array<float, 49> alongY{};
};

template <Derivative::Kind Kind, bool IsDeep>
bool differentiate(const Derivative& derivative, const OperationArgs& job, const Stream& stream) {
    const auto [coding, border] = job.withoutIntercept(derivative.border);
    return runWindowKernel(
        "differentiating", derivative.window, border, coding, job, stream,
        [&](const TileLayout&, const Int3&) { return DerivativeWorker<Kind, IsDeep>{derivative}; });
}

}  // namespace

bool applyInTiles(const Derivative& derivative, const OperationArgs& job, const Stream& stream) {
    using enum Derivative::Kind;
    if (!derivative.suitsFloats(job.in().storage->shape().type)) return false;
    const bool isDeep = derivative.window.size.z > 1;
    if (derivative.kind == Sobel)
        return (isDeep ? differentiate<Sobel, true> : differentiate<Sobel, false>)(derivative, job, stream);
    return (isDeep ? differentiate<Laplace, true> : differentiate<Laplace, false>)(derivative, job, stream);
}

bool applyInTiles(const Bilateral& bilateral, const OperationArgs& job, const Stream& stream) {
    return runWindowKernel("weighing neighbours", bilateral.window, bilateral.border, job.values<float>(),
                           job, stream,
                           [&](const TileLayout&, const Int3&) { return BilateralWorker(bilateral); });
}

bool applyInTiles(const BallFilter& ball, const OperationArgs& job, DeviceBuffer& scratch,
                  const Stream& stream) {
    const auto workerFor = [&](const TileLayout&, const Int3& strides) {
        std::vector<int> offsets;
        for (const Int3& offset : ball.offsets()) offsets.push_back(offset.dot(strides));
        // The centre pads the list to whole quads.
        offsets.resize(divideRoundingUp<std::size_t>(offsets.size(), 4) * 4);
        const BufferView onHost(offsets.data(), std::ssize(std::as_bytes(std::span(offsets))));
        copyAsync(onHost, scratch.resize(onHost.size()), stream);
        return ListedWorker{scratch.view().as<int4>()};
    };
    return runWindowKernel("searching balls", ball.window, ball.border, narrowKeysOf(job, ball.largest), job,
                           stream, workerFor);
}

}  // namespace texelscope::cuda
