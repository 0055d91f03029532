#include "core/cuda/filters/WarpPlan.cuh"

namespace texelscope::cuda {
namespace {

using Reader = QuadReader<ValueCoding<float>>;

/// The channels of the eight texels from `first` on, x fastest.
using Taps = std::array<Four<float>, 8>;

constexpr Int3 offsetOfTap(int tap) {
    return {tap & 1, (tap >> 1) & 1, tap >> 2};
}

__device__ Taps tapsFrom(const Reader& in, const Int3& first, bool isPlanar) {

    std::array<Int3, 2> ends{first, first + Int3{1, 1, isPlanar ? 0 : 1}};
    const bool isInside = (first.x | first.y | first.z) >= 0 && ends[1].x < in.size.x &&
                          ends[1].y < in.size.y && ends[1].z < in.size.z;
    if (!isInside) {
        UNROLL for (Int3& end : ends)
            end = {addressed(end.x, in.size.x, in.mode), addressed(end.y, in.size.y, in.mode),
                   addressed(end.z, in.size.z, in.mode)};
    }
    const auto texelOf = [&](int tap) {
        const auto [x, y, z] = offsetOfTap(tap);
        return Int3{ends[x].x, ends[y].y, ends[z].z};
    };
    std::array<uint4, 8> bits{};
    const auto fetchAll = [&](const auto& fetch) {
        UNROLL for (int tap = 0; tap < 8; ++tap) bits[tap] = fetch(texelOf(tap));
    };
    // The test of the array's kind comes first, or else each fetch would wait for the one before it.
    if (in.texels.channel.kind == ArrayKind::Volume)
        fetchAll([&](const Int3& at) {
            return tex3D<uint4>(in.texels.channel.texture, centreOf(at.x), centreOf(at.y), centreOf(at.z));
        });
    else
        fetchAll([&](const Int3& at) { return in.texels.fetch<uint4>(at); });
    auto taps = sameBits<Taps>(decodedEach(in.coding, sameBits<std::array<std::uint32_t, 32>>(bits)));
    if (isInside) return taps;
    UNROLL for (int tap = 0; tap < 8; ++tap) {
        const auto [x, y, z] = texelOf(tap);
        UNROLL for (float& value : taps[tap]) value = (x | y | z) < 0 ? in.fill : value;
    }
    return taps;
}

/// A thread makes a texel.
__global__ void __launch_bounds__(tileThreads, 3)
    fetchingWarpKernel(const __grid_constant__ QuadJob<ValueCoding<float>> job,
                       const __grid_constant__ WarpPlan plan) {
    const Int3 at =
        job.out.origin() + Vector3<unsigned int>{4 * linearThread(), (blockIdx.y * blockDim.y) + threadIdx.y,
                                                 (blockIdx.z * blockDim.z) + threadIdx.z}
                               .as<int>();
    if (at.x >= job.out.box.end.x || at.y >= job.out.box.end.y || at.z >= job.out.box.end.z) return;
    const Int3 texel{at.x / 4, at.y, at.z};
    Int3 first;
    Float3 fraction;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        const Fixed place = plan.rows[axis].at(texel);
        first[axis] = static_cast<int>(place >> fractionBits);
        fraction[axis] = fractionOf(static_cast<std::uint64_t>(place));
    }
    const Taps taps = tapsFrom(job.in, first, plan.isPlanar);
    const bool isFilled = plan.isBounded && !plan.isInside(texel);
    Four<float> results{};
    UNROLL for (int channel = 0; channel < 4; ++channel) {
        const auto tapAt = [&](const Int3& offset) { return taps[offset.dot({1, 2, 4})][channel]; };
        float result = quickBlend(tapAt, fraction, plan.isPlanar);
        if (!isfinite(result)) result = Warp::blended(tapAt, fraction);
        results[channel] = isFilled ? job.in.fill : result;
    }
    job.out.write(results, at);
}

}  // namespace

void warpByFetches(const QuadJob<ValueCoding<float>>& array, const WarpPlan& plan, const Stream& stream) {
    const Int3 size = array.out.size();
    const int planes = size.z < 4 ? 1 : 4;
    constexpr int across = 4;
    const int down = tileThreads / across / planes;

    launch({Warp::activity, array.bytes}, fetchingWarpKernel,
           {dim3(divideRoundingUp(size.x, 4 * across), divideRoundingUp(size.y, down),
                 divideRoundingUp(size.z, planes)),
            dim3(across, down, planes)},
           stream, array, plan);
}

}  // namespace texelscope::cuda
