#include "core/cuda/CudaParts.h"
#include "core/cuda/reductions/Comparisons.h"
#include "core/cuda/reductions/Measurements.h"

namespace texelscope::cuda {
namespace {

class DeviceReductions final : public ReductionBackend {
public:
    explicit DeviceReductions(const Stream& stream) : m_measurements(stream), m_comparisons(stream) {}

    std::vector<Number> gather(const Storage& image, int channel, std::span<const Int3> texels) override {
        return m_measurements.gather(DeviceStorage::of(image), channel, texels);
    }
    AnyMoments moments(const Storage& image, int channel, const Area& area) override {
        return m_measurements.moments(DeviceStorage::of(image), channel, area);
    }
    std::vector<std::int64_t> count(const Storage& image, int channel, const Area& area,
                                    const Binning& binning) override {
        return m_measurements.count(DeviceStorage::of(image), channel, area, binning);
    }

    ErrorSums errors(const ComparedRegion& images, std::span<const ChannelPair> channels,
                     const ErrorMetric& metric) override {
        return m_comparisons.errors(images, channels, metric);
    }
    SimilaritySum similarity(const ComparedRegion& images, const ChannelPair& channels,
                             const Similarity& similarity) override {
        return m_comparisons.similarity(images, channels, similarity);
    }

private:
    Measurements m_measurements;
    Comparisons m_comparisons;
};

}  // namespace

std::unique_ptr<ReductionBackend> makeDeviceReductions(const Stream& stream) {
    return std::make_unique<DeviceReductions>(stream);
}

}  // namespace texelscope::cuda
