#include "core/cpu/reductions/HostComparisons.h"
#include "core/cpu/Lanes.h"
#include "core/cpu/filters/Rows.h"
#include <numeric>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

void readValues(const Operand& image, int channel, const ErrorMetric& metric, const Index3& first,
                std::int64_t count, double* values) {
    ScalarRun run = ScalarRun::ofChannel(*image.storage, channel, first, count);
    run.type = metric.accessType(run.type);
    readRun(run, ValueCoding<double>(run.type, image.rescale, run.type), values);
}

/// Adds up `sumOf(part)` in the order of the parts, which gives the same last digits on every run.
template <class SumOf>
auto sumInParallel(const std::vector<Region>& parts, const SumOf& sumOf) {
    std::vector<decltype(sumOf(Region()))> sums(parts.size());
    tbb::parallel_for(std::size_t{0}, parts.size(),
                      [&](std::size_t index) { sums[index] = sumOf(parts[index]); });
    return std::accumulate(sums.begin(), sums.end(), decltype(sumOf(Region()))());
}

/// Adds a row whose pairs of channels follow each other in `values`, each as two runs of `width`.
WIDEST_VECTORS ErrorSums withRowAdded(ErrorSums sums, const ErrorMetric metric, Int3 texel, int width,
                                      int pairs, const double* values) {
    for (int x = 0; x < width; ++x, ++texel.x)
        sums.add(metric, texel, pairs, [&](int pair) {
            const double* const own = values + (std::int64_t{2} * pair * width) + x;
            return std::array{*own, own[width]};
        });
    return sums;
}

ErrorSums errorsOfSlab(const ComparedRegion& images, std::span<const ChannelPair> channels,
                       const ErrorMetric& metric, const Region& slab) {
    ErrorSums sums;
    std::vector<double> values;
    for (const Region& row : splitIntoTiles(slab, {1024, 1, 1})) {
        const std::int64_t width = row.size().x;
        values.resize(2 * channels.size() * width);
        for (double* next = values.data(); const ChannelPair& pair : channels) {
            readValues(images.own, pair.own, metric, row.begin, width, next);
            readValues(images.reference, pair.reference, metric, row.begin, width, next + width);
            next += 2 * width;
        }
        sums = withRowAdded(sums, metric, row.begin.as<int>(), static_cast<int>(width),
                            static_cast<int>(channels.size()), values.data());
    }
    return sums;
}

/// Marches a tile along z. Each plane's terms are summed along x and y into a ring of planes, which stays in
/// the cache.
class SimilarityTile {
public:
    static constexpr int width = 64;

    SimilarityTile(const ComparedRegion& images, const ChannelPair& channels, const Similarity& similarity,
                   const Region& tile)
        : m_images(&images), m_channels(channels), m_similarity(similarity), m_size(tile.size().as<int>()),
          m_inputs(similarity.window.inputsOf(tile)), m_alongX(m_inputs.size().y),
          m_ring(std::size_t{1} * m_size.y * similarity.window.size.z) {}

    WIDEST_VECTORS SimilaritySum sum() {
        const Int3& sides = m_similarity.window.size;
        SimilaritySum total;
        for (int z = 0; z < m_inputs.size().z; ++z) {
            for (std::size_t y = 0; y < m_alongX.size(); ++y)
                sumAlongX(m_inputs.begin + Index3{0, static_cast<std::int64_t>(y), z}, m_alongX[y]);
            for (int y = 0; y < m_size.y; ++y) {
                Row* const planes = &m_ring[std::size_t{1} * y * sides.z];
                sumRows(&m_alongX[y], sides.y, planes[z % sides.z]);
                if (z + 1 >= sides.z) total = total + similarityOfRow(planes);
            }
        }
        return total;
    }

private:
    using Row = std::array<std::array<double, width>, Similarity::termCount>;

    /// Sums a window of `count` terms that are `stride` apart, for `length` neighbours. The count is 1 or the
    /// side.
    static void sumWindows(const double* __restrict first, std::size_t stride, int count, std::size_t length,
                           double* __restrict sums) {
        if (count == 1) {
            std::copy_n(first, length, sums);
            return;
        }
        for (std::size_t x = 0; x < length; ++x) {
            double sum = first[x];
            for (std::size_t tap = 1; tap < Similarity::side; ++tap) sum += first[x + (tap * stride)];
            sums[x] = sum;
        }
    }

    static void sumRows(const Row* rows, int count, Row& sums) {
        constexpr std::size_t length = sizeof(Row) / sizeof(double);
        sumWindows(reinterpret_cast<const double*>(rows), length, count, length,
                   reinterpret_cast<double*>(&sums));
    }

    void sumAlongX(const Index3& first, Row& sums) {
        auto& [own, reference, squares, products] = m_terms;
        readValues(m_images->own, m_channels.own, {}, first, m_inputs.size().x, own.data());
        readValues(m_images->reference, m_channels.reference, {}, first, m_inputs.size().x, reference.data());
        for (std::size_t x = 0; x < own.size(); ++x) {
            const Similarity::Terms terms = Similarity::termsOf(own[x], reference[x]);
            squares[x] = terms[2];
            products[x] = terms[3];
        }
        for (int term = 0; term < Similarity::termCount; ++term)
            sumWindows(m_terms[term].data(), 1, m_similarity.window.size.x, width, sums[term].data());
    }

    SimilaritySum similarityOfRow(const Row* planes) const {
        const Similarity similarityOf = m_similarity;
        Row sums;
        sumRows(planes, similarityOf.window.size.z, sums);
        std::array<double, width> similarities{};
        for (int x = 0; x < width; ++x)
            similarities[x] = similarityOf({sums[0][x], sums[1][x], sums[2][x], sums[3][x]});
        SimilaritySum sum;
        for (int x = 0; x < m_size.x; ++x) sum.add(similarities[x]);
        return sum;
    }

    const ComparedRegion* m_images;
    ChannelPair m_channels;
    Similarity m_similarity;
    Int3 m_size;
    Region m_inputs;
    std::array<std::array<double, width + Similarity::side + 1>, Similarity::termCount> m_terms{};
    std::vector<Row> m_alongX;
    /// For each row of the tile, its sums in the last planes.
    std::vector<Row> m_ring;
};

}  // namespace

ErrorSums errorsOnHost(const ComparedRegion& images, std::span<const ChannelPair> channels,
                       const ErrorMetric& metric) {
    return sumInParallel(splitIntoSlabs(images.region, 1 << 16),
                         [&](const Region& slab) { return errorsOfSlab(images, channels, metric, slab); });
}

SimilaritySum similarityOnHost(const ComparedRegion& images, const ChannelPair& channels,
                               const Similarity& similarity) {
    return sumInParallel(
        splitIntoTiles(images.region, {SimilarityTile::width, 32, 256}),
        [&](const Region& tile) { return SimilarityTile(images, channels, similarity, tile).sum(); });
}

}  // namespace texelscope
