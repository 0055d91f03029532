#pragma once

#include "core/cuda/memory/DeviceStorage.h"
#include "core/cuda/memory/UnevenTable.h"

namespace texelscope::cuda {

/// The operations of Backend that read an array and return a few numbers.
class Measurements {
public:
    explicit Measurements(const Stream& stream)
        : m_stream(&stream), m_onDevice(stream, "Statistics"), m_onHost(stream, "Statistics"),
          m_uneven(stream, "Statistics") {}

    std::vector<Number> gather(const DeviceStorage& image, int channel, std::span<const Int3> texels);
    AnyMoments moments(const DeviceStorage& image, int channel, Area area);
    std::vector<std::int64_t> count(const DeviceStorage& image, int channel, Area area,
                                    const Binning& binning);

private:
    /// Waits for results on the device, and gives a copy of them on the host.
    BufferView fetched(const BufferView& results);

    const Stream* m_stream;
    DeviceBuffer m_onDevice;
    PinnedBuffer m_onHost;
    UnevenTable m_uneven;
};

}  // namespace texelscope::cuda
