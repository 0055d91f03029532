#include "core/cuda/CudaParts.h"
#include "core/cuda/drawing/HardwareTexture.h"
#include "core/cuda/drawing/Slicer.h"

namespace texelscope::cuda {
namespace {

class DeviceDrawing final : public DrawingBackend {
public:
    explicit DeviceDrawing(const Stream& stream) : m_stream(&stream) {}

    std::int64_t slabSamples() const override {
        return std::int64_t{m_stream->device().properties().multiProcessorCount} << 25;
    }

    std::unique_ptr<TextureUnit> makeTextureUnit(const TextureSpec& spec, const std::string& owner) override {
        return makeHardwareTexture(spec, owner, *m_stream);
    }
    std::span<const float> draw(const Operand& image, const Slice& slice) override {
        return m_slicer.drawToHost(image, slice);
    }
    void findExtremes(const Operand& image, int channel, Storage& macrocells, const Task& /*task*/) override {
        m_caster.findExtremes(image, channel, macrocells);
        m_stream->synchronise();
    }
    void findEdges(const Operand& image, int channel, const Storage& macrocells, Storage& edges,
                   const Task& /*task*/) override {
        m_caster.findEdges(image, channel, macrocells, edges);
        m_stream->synchronise();
    }
    std::span<const float> cast(const RayCastJob& rayJob, const Region& pixels) override {
        return m_slicer.castToHost(rayJob, pixels);
    }
    std::span<const PathVertex> trace(const Tracing& tracing) override {
        return m_slicer.traceToHost(tracing);
    }
    Interop* interop() override { return &m_slicer; }

private:
    const Stream* m_stream;
    RayCaster m_caster{*m_stream};
    Fields m_fields{*m_stream};
    Slicer m_slicer{*m_stream, m_caster, m_fields};
};

}  // namespace

std::unique_ptr<DrawingBackend> makeDeviceDrawing(const Stream& stream) {
    return std::make_unique<DeviceDrawing>(stream);
}

}  // namespace texelscope::cuda
