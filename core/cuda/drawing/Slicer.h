#pragma once

#include "core/cuda/drawing/RayCaster.h"
#include "core/cuda/filters/Fields.h"
#include "core/cuda/memory/UnevenTable.h"

namespace texelscope::cuda {

/// Draws slices, volumes and paths, into OpenGL's memory or into pinned memory.
class Slicer final : public Interop {
public:
    Slicer(const Stream& stream, RayCaster& caster, Fields& fields)
        : m_stream(&stream), m_caster(&caster), m_fields(&fields), m_onDevice(stream, "Views"),
          m_onHost(stream, "Views"), m_uneven(stream, "Views") {}

    std::unique_ptr<SharedResource> share(unsigned int name, GlKind kind) override;
    void draw(std::span<const Drawing> drawings) override;
    void cast(const RayCastJob& rayJob, std::span<const Region> slabs, SharedResource& target) override;
    void trace(const Tracing& tracing, SharedResource& target) override;

    std::span<const float> drawToHost(const Operand& image, const Slice& slice);
    std::span<const float> castToHost(const RayCastJob& rayJob, const Region& pixels);
    std::span<const PathVertex> traceToHost(const Tracing& tracing);

private:
    BufferView downloaded(const BufferView& drawn);
    /// Runs `work` with some resources mapped, and waits for it.
    void whileMapped(std::vector<cudaGraphicsResource_t> resources, const std::function<void()>& work) const;

    const Stream* m_stream;
    RayCaster* m_caster;
    Fields* m_fields;
    DeviceBuffer m_onDevice;
    PinnedBuffer m_onHost;
    UnevenTable m_uneven;
};

}  // namespace texelscope::cuda
