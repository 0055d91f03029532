#pragma once

#include "core/cuda/RayCaster.h"

namespace texelscope::cuda {

/// Draws slices and volumes, into OpenGL's textures or into pinned memory.
class Slicer final : public Interop {
public:
    Slicer(const Stream& stream, RayCaster& caster)
        : m_stream(&stream), m_caster(&caster), m_onDevice(stream, "Views"), m_onHost(stream, "Views") {}

    std::unique_ptr<SharedTexture> share(unsigned int texture, bool isCube) override;
    void draw(std::span<const Drawing> drawings) override;
    void cast(const Casting& casting, std::span<const Region> bands, SharedTexture& target) override;

    std::span<const float> drawToHost(const Operand& image, const Slice& slice);
    std::span<const float> castToHost(const Casting& casting, const Region& pixels);

private:
    std::span<const float> downloaded(const BufferView& pixels);

    const Stream* m_stream;
    RayCaster* m_caster;
    DeviceBuffer m_onDevice;
    PinnedBuffer m_onHost;
};

}  // namespace texelscope::cuda
