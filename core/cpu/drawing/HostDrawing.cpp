#include "core/base/Timeline.h"
#include "core/cpu/CpuParts.h"
#include "core/cpu/drawing/HostPaths.h"
#include "core/cpu/drawing/HostRays.h"
#include "core/cpu/memory/HostTexels.h"
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace texelscope {
namespace {

class HostDrawing final : public DrawingBackend {
public:
    std::int64_t slabSamples() const override {
        return std::int64_t{tbb::this_task_arena::max_concurrency()} << 22;
    }

    std::span<const float> draw(const Operand& image, const Slice& slice) override {
        m_pixels.resize(std::size_t{1} * slice.width * slice.height * slice.lanes);
        const SliceSampler sampler(slice, image.storage->shape().size, image.rescale);
        visitScalar(image.storage->shape().type, [&]<class T>() {
            for (int lane = 0; lane < slice.lanes; ++lane) {
                const HostTexels<T> texels(*image.storage, std::max(slice.channels.at(lane), 0));
                using enum SliceKind;
                const auto drawOne =
                    std::array{drawRow<Linear, HostTexels<T>>, drawRow<Cubic, HostTexels<T>>,
                               drawRow<Slab, HostTexels<T>>}[static_cast<int>(sampler.kind())];
                tbb::parallel_for(0, slice.height, [&](int row) {
                    drawOne(sampler, texels, lane, row,
                            &m_pixels[(std::size_t{1} * row * slice.width * slice.lanes) + lane]);
                });
            }
        });
        return m_pixels;
    }

    void findExtremes(const Operand& image, int channel, Storage& macrocells, const Task& task) override {
        const ImageShape& shape = image.storage->shape();
        Timeline::timeOnHost(
            {.name = "finding empty space", .bytes = shape.size.product() * bytesOf(shape.type)},
            [&] { findExtremesOnHost(image, channel, macrocells, task); });
    }

    void findEdges(const Operand& image, int channel, const Storage& macrocells, Storage& edges,
                   const Task& task) override {
        Timeline::timeOnHost({.name = "finding the edges of objects", .bytes = edges.shape().bytes()},
                             [&] { findEdgesOnHost(image, channel, macrocells, edges, task); });
    }

    std::span<const float> cast(const RayCastJob& rayJob, const Region& pixels) override {
        m_pixels.resize(4 * pixels.texels());
        castOnHost(rayJob, pixels, m_pixels);
        return m_pixels;
    }

    std::span<const PathVertex> trace(const Tracing& tracing) override {
        traceOnHost(tracing, m_particles, m_vertices);
        return m_vertices;
    }

private:
    /// The sampler comes by value, so that the compiler knows that writing pixels cannot change it.
    template <SliceKind Kind, class Texels>
    [[gnu::flatten]] static void drawRow(const SliceSampler sampler, const Texels texels, int lane, int row,
                                         float* out) {
        for (int column = 0; column < sampler.slice.width; ++column, out += sampler.slice.lanes)
            *out = sampler.pixel<Kind>(texels, lane, column, row);
    }

    std::vector<float> m_pixels;
    std::vector<PathVertex> m_particles;
    std::vector<PathVertex> m_vertices;
};

}  // namespace

std::unique_ptr<DrawingBackend> makeHostDrawing() {
    return std::make_unique<HostDrawing>();
}

}  // namespace texelscope
