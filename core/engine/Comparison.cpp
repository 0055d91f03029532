#include "core/engine/Comparison.h"

#include "core/data/Conversion.h"
#include "core/data/HostBudget.h"
#include "core/data/Pieces.h"
#include "core/data/Text.h"
#include "core/engine/Similarity.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <future>

namespace texelscope {
namespace {

template <class T>
std::vector<T> readAs(ScalarType type, const Dataset& dataset, const Subresource& image,
                      const Region& region) {
    std::vector<T> values(region.texels() * dataset.layout.image.channels);
    converted(dataset, type).source->read(image, region, std::as_writable_bytes(std::span(values)));
    return values;
}

/// Bricks of every image, small enough that two pairs of them fit in the host's budget as doubles.
std::vector<Piece> comparedBricks(const Dataset& one, const Dataset& other) {
    constexpr std::int64_t leastSide = 32;
    const Layout& layout = one.layout;
    const std::int64_t most =
        std::clamp<std::int64_t>(hostBudget() / 128, 4096, 1 << 22) / layout.image.channels;
    Index3 grain = one.source->grain();
    const Index3 otherGrain = other.source->grain();
    for (int axis = 0; axis < 3; ++axis) grain[axis] = std::max({grain[axis], otherGrain[axis], leastSide});
    std::vector<Piece> bricks;
    for (const Subresource& image : layout.subresources()) {
        const ImageShape shape = layout.imageAt(image.level);
        for (const Region& brick :
             splitIntoTiles(shape.region(), brickFor(shape.size, grain, std::max<std::int64_t>(most, 1))))
            bricks.push_back({image, brick});
    }
    return bricks;
}

double defaultPeak(const Dataset& dataset, const Task& task) {
    if (const ScalarType type = dataset.valueType(); !isFloat(type))
        return std::ldexp(1, 8 * bytesOf(type)) - 1;
    ValueRange range{HUGE_VAL, -HUGE_VAL};
    task.forEach(comparedBricks(dataset, dataset), [&](const Piece& brick) {
        for (const double value : readAs<double>(ScalarType::Float64, dataset, brick.image, brick.region))
            if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    });
    return std::max(range.width(), 0.0);
}

struct ErrorSums {
    void add(const ErrorSums& later) {
        // Of equal differences the first in storage counts, however the images were cut.
        const auto orderOf = [](const TexelPlace& place) {
            return std::tuple(place.texel.z, place.texel.y, place.texel.x);
        };
        const bool isEarlier = later.largestAt.subresource == largestAt.subresource &&
                               orderOf(later.largestAt) < orderOf(largestAt);
        if (later.largest > largest || (later.largest == largest && isEarlier))
            std::tie(largest, largestAt) = std::tie(later.largest, later.largestAt);
        absolute += later.absolute;
        squares += later.squares;
        finite += later.finite;
        differing += later.differing;
        similarity.sum += later.similarity.sum;
        similarity.windows += later.similarity.windows;
    }

    double largest = 0;
    TexelPlace largestAt;
    double absolute = 0;
    double squares = 0;
    std::int64_t finite = 0;
    std::int64_t differing = 0;
    SimilaritySum similarity;
};

/// A slab of both datasets, with the margin that SSIM needs.
class SlabPair {
public:
    SlabPair(const Dataset& one, const Dataset& other, const Subresource& image, const Region& slab)
        : m_image(image), m_size(one.layout.imageAt(image.level).size) {
        constexpr int side = (2 * similarityRadius) + 1;
        m_values.region = reachOf(Window::centred({side, side, side}).inputsOf(slab), m_size, Address::Clamp);
        m_values.channels = one.layout.image.channels;
        m_values.one = readAs<double>(ScalarType::Float64, one, image, m_values.region);
        m_values.other = readAs<double>(ScalarType::Float64, other, image, m_values.region);
        // Doubles cannot tell large integers apart.
        const ScalarType type = one.valueType();
        if (type != other.valueType() || isFloat(type) || bytesOf(type) < 8) return;
        m_signBit = type == ScalarType::Int64 ? std::uint64_t{1} << 63U : 0;
        m_integers = {readAs<std::uint64_t>(type, one, image, m_values.region),
                      readAs<std::uint64_t>(type, other, image, m_values.region)};
    }

    ErrorSums sumsOver(const Region& tile, double tolerance, double peak) const {
        ErrorSums sums{.similarity = similarityOver(m_values, tile, m_size, peak)};
        for (Index3 at = tile.begin; at.z < tile.end.z; ++at.z)
            for (at.y = tile.begin.y; at.y < tile.end.y; ++at.y)
                for (at.x = tile.begin.x; at.x < tile.end.x; ++at.x) addTexel(sums, at, tolerance);
        return sums;
    }

private:
    void addTexel(ErrorSums& sums, const Index3& at, double tolerance) const {
        double worst = 0;
        for (int channel = 0; channel < m_values.channels; ++channel) {
            const std::int64_t index = (m_values.region.offsetOf(at) * m_values.channels) + channel;
            const double error = errorAt(index);
            worst = std::max(worst, error);
            if (error > sums.largest)
                std::tie(sums.largest, sums.largestAt) = std::pair(error, TexelPlace{m_image, at, channel});
            if (!std::isfinite(m_values.one[index]) || !std::isfinite(m_values.other[index])) continue;
            sums.absolute += error;
            sums.squares += error * error;
            ++sums.finite;
        }
        if (worst > tolerance) ++sums.differing;
    }

    double errorAt(std::int64_t index) const {
        if (!m_integers[0].empty()) {
            const std::uint64_t one = m_integers[0][index] ^ m_signBit;
            const std::uint64_t other = m_integers[1][index] ^ m_signBit;
            return static_cast<double>(std::max(one, other) - std::min(one, other));
        }
        const double error =
            differenceOf(m_values.one[index], m_values.other[index], DifferenceKind::Absolute);
        return std::isnan(error) ? HUGE_VAL : error;
    }

    Subresource m_image;
    Index3 m_size;
    ValuePairs m_values;
    std::array<std::vector<std::uint64_t>, 2> m_integers;
    std::uint64_t m_signBit = 0;
};

}  // namespace

std::string shapeMismatch(const Dataset& one, const Dataset& other) {
    const Layout& a = one.layout;
    const Layout& b = other.layout;
    if (a.image.size != b.image.size)
        return fmt::format("{} is {} texels and {} is {}, so they cannot be compared.", one.name,
                           formatSize(a.image.size), other.name, formatSize(b.image.size));
    for (const auto& [noun, first, second] : {std::tuple("channel", a.image.channels, b.image.channels),
                                              {"frame", a.frames, b.frames},
                                              {"layer", a.layers, b.layers},
                                              {"face", a.faces, b.faces},
                                              {"level", a.levels, b.levels}})
        if (first != second)
            return fmt::format("{} has {} {}{} and {} has {}, so they cannot be compared.", one.name, first,
                               noun, first == 1 ? "" : "s", other.name, second);
    return {};
}

Comparison compare(const Dataset& one, const Dataset& other, const ComparisonOptions& options,
                   const Task& task) {
    if (const std::string mismatch = shapeMismatch(one, other); !mismatch.empty()) throw Error(mismatch);
    Comparison result{.peak = options.peak ? *options.peak : defaultPeak(one, task)};
    ErrorSums total;
    const std::vector<Piece> bricks = comparedBricks(one, other);
    const auto start = [&](const Piece& brick) {
        return std::async(bricks.size() > 1 ? std::launch::async : std::launch::deferred,
                          [&] { return SlabPair(one, other, brick.image, brick.region); });
    };
    std::future<SlabPair> next = start(bricks.front());
    task.forEach(bricks, [&](const Piece& brick) {
        const SlabPair pair = next.get();
        if (&brick != &bricks.back()) next = start(*std::next(&brick));
        const Index3 size = brick.region.size();
        const std::vector<Region> tiles =
            splitAlong(brick.region, size.y > 1 ? 1 : 0, size.y > 1 ? 32 : 1 << 16);
        std::vector<ErrorSums> sums(tiles.size());
        tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
            sums[index] = pair.sumsOver(tiles[index], options.tolerance, result.peak);
        });
        for (const ErrorSums& part : sums) total.add(part);
        result.texels += brick.region.texels();
    });

    const auto pairs = static_cast<double>(std::max<std::int64_t>(total.finite, 1));
    result.largest = total.largest;
    result.largestAt = total.largestAt;
    result.meanAbsolute = total.absolute / pairs;
    result.rootMeanSquare = std::sqrt(total.squares / pairs);
    result.psnr = total.squares == 0 ? HUGE_VAL : 20 * std::log10(result.peak / result.rootMeanSquare);
    if (total.similarity.windows > 0)
        result.ssim = total.similarity.sum / static_cast<double>(total.similarity.windows);
    result.differing = total.differing;
    return result;
}

}  // namespace texelscope
