#pragma once

#include "core/cuda/ArrayStorage.h"

namespace texelscope::cuda {

/// Draws slices of arrays, into OpenGL's textures or into pinned memory.
class Slicer final : public Interop {
public:
    explicit Slicer(const Stream& stream)
        : m_stream(&stream), m_onDevice(stream, "Views"), m_onHost(stream, "Views") {}

    std::unique_ptr<SharedTexture> share(unsigned int texture, bool isCube) override;
    void draw(std::span<const Drawing> drawings) override;

    std::span<const float> drawToHost(const Operand& image, const Slice& slice);

private:
    const Stream* m_stream;
    DeviceBuffer m_onDevice;
    PinnedBuffer m_onHost;
};

}  // namespace texelscope::cuda
