#pragma once

#include "core/cuda/memory/ArrayStorage.h"
#include "core/cuda/memory/UnevenTable.h"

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
    explicit RayCaster(const Stream& stream)
        : m_stream(&stream), m_layers(stream, "Views"), m_uneven(stream, "Views") {}

    void findExtremes(const Operand& image, int channel, const Storage& macrocells) const;
    void cast(const RayCastJob& rayJob, const Region& pixels, const PixelTarget& target);

private:
    const Stream* m_stream;
    DeviceBuffer m_layers;
    /// A host copy of the layers that `m_layers` holds.
    std::vector<RayLayer> m_uploaded;
    UnevenTable m_uneven;
};

}  // namespace texelscope::cuda
