#pragma once

#include "core/cuda/memory/DeviceStorage.h"

namespace texelscope::cuda {

/// The kernels of vector fields. The member functions only queue their work.
class Fields {
public:
    explicit Fields(const Stream& stream)
        : m_stream(&stream), m_lines(stream, "Fields"), m_particles(stream, "Particles") {}

    void apply(const FieldFunction& function, const OperationArgs& job);
    void trace(const Tracing& tracing, PathVertex* vertices);

private:
    /// A view of a grid that points to a copy of its lines on the device.
    GridView viewOf(const std::shared_ptr<const FieldGrid>& grid);

    const Stream* m_stream;
    DeviceBuffer m_lines;
    std::shared_ptr<const FieldGrid> m_uploaded;
    DeviceBuffer m_particles;
};

}  // namespace texelscope::cuda
