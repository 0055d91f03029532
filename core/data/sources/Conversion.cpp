#include "core/data/sources/Conversion.h"

#include "core/data/VisitScalar.h"

#include <tbb/parallel_for.h>

#include <cmath>
#include <limits>
#include <utility>

namespace texelscope {
namespace {

struct LossCounts {
    std::int64_t clipped = 0;
    std::int64_t nanAsZero = 0;
};

template <class To>
To saturated(bool negative, LossCounts& losses) {
    ++losses.clipped;
    return negative ? std::numeric_limits<To>::lowest() : std::numeric_limits<To>::max();
}

template <class To>
To narrowed(double value, LossCounts& losses) {
    const auto highest = static_cast<double>(std::numeric_limits<To>::max());
    if constexpr (std::is_integral_v<To>) {
        if (std::isnan(value)) {
            ++losses.nanAsZero;
            return 0;
        }
        value = std::rint(value);
        // For 64-bit types `highest` has already rounded up to the first value that does not fit.
        if (value < static_cast<double>(std::numeric_limits<To>::lowest()) || value >= highest + 1)
            return saturated<To>(value < 0, losses);
    } else if (std::isfinite(value) && std::abs(value) > highest) {
        return saturated<To>(value < 0, losses);
    }
    return static_cast<To>(static_cast<Arithmetic<To>>(value));
}

template <class To, class From>
To convertedValue(From stored, const Dataset& dataset, LossCounts& losses) {
    if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
        // A detour through double would drop the low bits of 64-bit integers.
        if (dataset.storesValues())
            return std::in_range<To>(stored) ? static_cast<To>(stored)
                                             : saturated<To>(std::cmp_less(stored, 0), losses);
    }
    const auto value = static_cast<double>(stored);
    return narrowed<To>(value == dataset.fill ? std::nan("") : dataset.rescale(value), losses);
}

class ConvertedSource final : public Source {
public:
    ConvertedSource(Dataset original, ScalarType type, std::shared_ptr<ConversionLosses> losses)
        : m_original(std::move(original)), m_type(type), m_losses(std::move(losses)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        const ImageShape& image = m_original.layout.image;
        const HostBuffer stored(region.texels() * image.texelBytes());
        m_original.source->read(subresource, region, stored.bytes());
        tbb::parallel_for(
            tbb::blocked_range<std::int64_t>(0, region.texels() * image.channels, 1 << 14),
            [&](const auto& range) { convert(stored.data(), out.data(), range.begin(), range.end()); });
    }
    void prepare(const Task& task) const override { m_original.source->prepare(task); }

    bool isSequential() const override { return m_original.source->isSequential(); }
    Index3 chunkSize() const override { return m_original.source->chunkSize(); }

private:
    void convert(const std::byte* in, std::byte* out, std::int64_t begin, std::int64_t end) const {
        LossCounts losses;
        visitScalar(m_original.layout.image.type, [&]<class From>() {
            visitScalar(m_type, [&]<class To>() {
                for (std::int64_t index = begin; index < end; ++index)
                    storeScalar(out, index,
                                convertedValue<To>(loadScalar<From>(in, index), m_original, losses));
            });
        });
        m_losses->clipped += losses.clipped;
        m_losses->nanAsZero += losses.nanAsZero;
    }

    Dataset m_original;
    ScalarType m_type;
    std::shared_ptr<ConversionLosses> m_losses;
};

}  // namespace

Dataset converted(const Dataset& dataset, ScalarType type, std::shared_ptr<ConversionLosses> losses) {
    if (dataset.storesValues() && dataset.layout.image.type == type) return dataset;
    Dataset result = dataset;
    result.layout.image.type = type;
    result.rescale = {};
    result.fill.reset();
    result.source = std::make_shared<ConvertedSource>(dataset, type, std::move(losses));
    return result;
}

}  // namespace texelscope
