#include "core/cuda/filters/Fields.h"

#include "core/cuda/filters/Channels.cuh"

namespace texelscope::cuda {
namespace {

struct FieldJob {
    explicit FieldJob(const OperationArgs& job)
        : components(static_cast<int>(job.in().storage->shape().channels)),
          results(static_cast<int>(job.out->shape().channels)),
          in{readerFor(job, 0), readerFor(job, 1), readerFor(job, components - 1)},
          out{ChannelWriter(*job.out, 0), ChannelWriter(*job.out, results / 2),
              ChannelWriter(*job.out, results - 1)},
          floats(job.values<float>()), box(job.region) {}

    static ChannelReader<ValueCoding<double>> readerFor(const OperationArgs& job, int channel) {
        return {*job.in().storage, channel, {}, job.values<double>()};
    }

    /// The vector at a texel. Floats are only for an input whose values they hold exactly.
    template <class Real>
    __device__ Vector3<Real> vectorAt(const Int3& texel) const {
        if constexpr (sizeof(Real) == 8) {
            return {in[0](texel), in[1](texel), components > 2 ? in[2](texel) : 0};
        } else {
            const auto bits = ArrayTexels<float>{in[0].channel}.fetch<uint4>(texel);
            const auto [x, y, z] = decodedEach(floats, std::array<std::uint32_t, 3>{bits.x, bits.y, bits.z});
            return {x, y, components > 2 ? z : 0};
        }
    }

    int components;
    int results;
    std::array<ChannelReader<ValueCoding<double>>, 3> in;
    std::array<ChannelWriter, 3> out;
    ValueCoding<float> floats;
    Box box;
};

template <class Real>
__global__ void fieldKernel(const __grid_constant__ FieldJob job, FieldQuantity quantity,
                            const __grid_constant__ GridView grid) {
    forEachTexel(job.box, [&](const Int3& texel) {
        const Vector3<Real> result = fieldFunctionAt(
            quantity, job.components, grid, [&](const Int3& at) { return job.vectorAt<Real>(at); }, texel);
        if (sizeof(Real) == 4 && job.results == 3) {
            const auto [x, y, z] = result.template as<float>();
            job.out[0].store(float4{x, y, z}, texel);
            return;
        }
        UNROLL
        for (int channel = 0; channel < 3; ++channel) {
            if (channel >= job.results) break;
            if (job.out[channel].bytes == 4)
                job.out[channel].store(static_cast<float>(result[channel]), texel);
            else
                job.out[channel].store(sameBits<uint2>(static_cast<double>(result[channel])), texel);
        }
    });
}

struct ArrayField {
    explicit ArrayField(const Storage& image)
        : texture(DeviceStorage::of(image).smoothTexture(0)), isVolume(image.shape().size.z > 1),
          hasThree(image.shape().channels > 2) {}

    __device__ Float3 operator()(const Float3& at) const {
        const float4 vector =
            isVolume ? tex3D<float4>(texture, at.x, at.y, at.z) : tex2D<float4>(texture, at.x, at.y);
        return {vector.x, vector.y, hasThree ? vector.z : 0};
    }

    cudaTextureObject_t texture;
    bool isVolume;
    bool hasThree;
};

__global__ void pathKernel(const __grid_constant__ PathTracer<ArrayField> tracer, PathVertex* particles,
                           PathVertex* vertices) {
    const auto index = static_cast<int>(linearThread());
    if (index < tracer.threads()) tracer.run(index, particles, vertices);
}

}  // namespace

GridView Fields::viewOf(const std::shared_ptr<const FieldGrid>& grid) {
    if (!grid) return {};
    if (grid != m_uploaded) {
        m_uploaded.reset();
        std::vector<GridLine> lines = grid->lines();
        const BufferView deviceCopy = m_lines.resize(std::ssize(std::as_bytes(std::span(lines))));
        copyAsync({lines.data(), deviceCopy.size()}, deviceCopy, *m_stream);
        m_uploaded = grid;
    }
    return grid->view(m_lines.view().as<GridLine>().data());
}

void Fields::apply(const FieldFunction& function, const OperationArgs& job) {
    const bool inFloats = fitsFloats(job.in().storage->shape().type) && job.in().rescale.isIdentity();
    launch({function.grid ? "differentiating vectors" : "mapping vectors",
            job.region.texels() * (job.in().storage->shape().texelBytes() + job.out->shape().texelBytes())},
           inFloats ? fieldKernel<float> : fieldKernel<double>, LaunchShape::covering(job.region.size()),
           *m_stream, FieldJob(job), function.quantity, viewOf(function.grid));
}

void Fields::trace(const Tracing& tracing, PathVertex* vertices) {
    PathTracer<ArrayField> tracer{ArrayField(*tracing.field), ArrayField(*tracing.next), viewOf(tracing.grid),
                                  tracing.paths};
    if (const std::int64_t bytes = std::int64_t{16} * tracing.paths.count;
        tracing.paths.areParticles() && bytes != m_particles.view().size()) {
        m_particles.resize(bytes);
        tracer.paths.tick = 0;
    }
    // Streamlines are few and long, and each waits for its fetches, so they are spread over all the
    // processors.
    constexpr int few = 4;
    const LaunchShape spread{dim3(divideRoundingUp(tracer.threads(), few)), few};
    launch({tracing.paths.areParticles() ? "advancing particles" : "tracing streamlines",
            16 * tracing.paths.vertices()},
           pathKernel, tracing.paths.areParticles() ? LaunchShape::linear(tracer.threads()) : spread,
           *m_stream, tracer, m_particles.view().as<PathVertex>().data(), vertices);
}

}  // namespace texelscope::cuda
