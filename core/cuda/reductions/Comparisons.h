#pragma once

#include "core/backend/ReductionBackend.h"
#include "core/cuda/memory/DeviceStorage.h"

namespace texelscope::cuda {

/// Measures how two images differ. Each block of a kernel gives a part, and the host adds those in order.
class Comparisons {
public:
    explicit Comparisons(const Stream& stream)
        : m_stream(&stream), m_onDevice(stream, "Comparison"), m_onHost(stream, "Comparison") {}

    ErrorSums errors(const ComparedRegion& images, std::span<const ChannelPair> channels,
                     const ErrorMetric& metric);
    SimilaritySum similarity(const ComparedRegion& images, const ChannelPair& channels,
                             const Similarity& similarity);

private:
    template <class Sum>
    Sum totalOf(const BufferView& parts);

    const Stream* m_stream;
    DeviceBuffer m_onDevice;
    PinnedBuffer m_onHost;
};

}  // namespace texelscope::cuda
