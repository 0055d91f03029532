#include "core/cpu/drawing/HostPaths.h"

#include "core/cpu/Lanes.h"
#include "core/data/VisitScalar.h"

#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

class HostField {
public:
    explicit HostField(const Storage& image)
        : m_floats(image.hostBytes()), m_size(image.shape().size.as<int>()),
          m_channels(image.shape().channels) {}

    Float3 operator()(const Float3& at) const {
        std::int64_t corner = 0;
        Index3 next;
        Float3 weights;
        for (std::int64_t stride = m_channels; const int axis : {0, 1, 2}) {
            const float place =
                std::min(std::max(at[axis] - 0.5F, 0.0F), static_cast<float>(m_size[axis] - 1));
            const int cell = static_cast<int>(place);
            weights[axis] = place - static_cast<float>(cell);
            corner += cell * stride;
            // As in a texture unit, a NaN with no weight does not spread.
            next[axis] = weights[axis] > 0 ? stride : 0;
            stride *= m_size[axis];
        }
        const auto load = [this](std::int64_t first) {
            return Float3{loadScalar<float>(m_floats, first), loadScalar<float>(m_floats, first + 1),
                          m_channels > 2 ? loadScalar<float>(m_floats, first + 2) : 0};
        };
        const auto blend = [](const Float3& one, const Float3& other, float weight) {
            return one + ((other - one) * weight);
        };
        const auto row = [&](std::int64_t first) {
            return blend(load(first), load(first + next.x), weights.x);
        };
        const auto plane = [&](std::int64_t first) {
            return blend(row(first), row(first + next.y), weights.y);
        };
        return blend(plane(corner), plane(corner + next.z), weights.z);
    }

private:
    const std::byte* m_floats;
    Int3 m_size;
    std::int64_t m_channels;
};

WIDEST_VECTORS void traceSome(const PathTracer<HostField>& tracer, int begin, int end, PathVertex* particles,
                              PathVertex* vertices) {
    for (int index = begin; index < end; ++index) tracer.run(index, particles, vertices);
}

}  // namespace

void traceOnHost(const Tracing& tracing, std::vector<PathVertex>& particles,
                 std::vector<PathVertex>& vertices) {
    PathTracer<HostField> tracer{HostField(*tracing.field), HostField(*tracing.next), tracing.grid->view(),
                                 tracing.paths};
    if (tracing.paths.areParticles() && std::ssize(particles) != tracing.paths.count) {
        particles.resize(tracing.paths.count);
        tracer.paths.tick = 0;
    }
    vertices.resize(tracing.paths.vertices());
    tbb::parallel_for(tbb::blocked_range(0, tracer.threads()), [&](const tbb::blocked_range<int>& range) {
        traceSome(tracer, range.begin(), range.end(), particles.data(), vertices.data());
    });
}

}  // namespace texelscope
