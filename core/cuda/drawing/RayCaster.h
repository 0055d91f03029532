#pragma once

#include "core/cuda/memory/DeviceStorage.h"
#include "core/cuda/memory/UnevenTable.h"

#include <deque>

namespace texelscope::cuda {

/// Where pixels go: a place in a surface, or else linear memory.
struct PixelTarget {
    cudaSurfaceObject_t surface = 0;
    Int3 corner;
    float* pixels = nullptr;
};

/// Marches rays through arrays. The member functions only queue their work.
class RayCaster {
public:
    explicit RayCaster(const Stream& stream) : m_stream(&stream), m_layers(stream), m_volumes(stream) {}

    void findExtremes(const Operand& image, int channel, const Storage& macrocells) const;
    void findEdges(const Operand& image, int channel, const Storage& macrocells, const Storage& edges) const;
    void cast(const RayCastJob& rayJob, const Region& pixels, const PixelTarget& target);

private:
    /// A list on the device, which is uploaded again only when it changes.
    class Mirror {
    public:
        explicit Mirror(const Stream& stream) : m_stream(&stream), m_onDevice(stream, "Views") {}

        template <class T>
        const T* upload(std::span<const T> values);

    private:
        const Stream* m_stream;
        DeviceBuffer m_onDevice;
        std::vector<std::byte> m_uploaded;
    };

    const Stream* m_stream;
    Mirror m_layers;
    Mirror m_volumes;
    /// One table for each layer.
    std::deque<UnevenTable> m_uneven;
};

}  // namespace texelscope::cuda
