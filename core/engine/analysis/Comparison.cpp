#include "core/engine/analysis/Comparison.h"

#include "core/base/HostBudget.h"
#include "core/base/Text.h"
#include "core/data/sources/Conversion.h"
#include "core/data/sources/Pieces.h"
#include "core/engine/analysis/Similarity.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "core/kernels/Difference.h"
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
    Index3 chunkSize = one.source->chunkSize();
    const Index3 otherChunkSize = other.source->chunkSize();
    for (int axis = 0; axis < 3; ++axis)
        chunkSize[axis] = std::max({chunkSize[axis], otherChunkSize[axis], leastSide});
    std::vector<Piece> bricks;
    for (const Subresource& image : layout.subresources()) {
        const ImageShape shape = layout.imageAt(image.level);
        for (const Region& brick :
             splitIntoTiles(shape.region(), brickFor(shape.size, chunkSize, std::max<std::int64_t>(most, 1))))
            bricks.push_back({image, brick});
    }
    return bricks;
}

std::vector<double> defaultPeaks(const Dataset& reference, std::span<const PairedGroup> groups,
                                 const Task& task) {
    const ScalarType type = reference.valueType();
    const bool isPicture = reference.isColour || !reference.encoding.name.empty();
    std::vector<double> peaks(groups.size(), std::ldexp(1, 8 * bytesOf(type)) - 1);
    if (isPicture && !isFloat(type)) return peaks;

    std::vector<ValueRange> ranges(groups.size(), {HUGE_VAL, -HUGE_VAL});
    task.forEach(comparedBricks(reference, reference), [&](const Piece& brick) {
        const std::vector<double> values =
            readAs<double>(ScalarType::Float64, reference, brick.image, brick.region);
        for (std::size_t group = 0; group < groups.size(); ++group)
            for (const ChannelPair& pair : groups[group].channels)
                for (std::size_t index = pair.reference; index < values.size();
                     index += reference.layout.image.channels)
                    if (ValueRange& range = ranges[group]; std::isfinite(values[index]))
                        range = {std::min(range.low, values[index]), std::max(range.high, values[index])};
    });
    std::ranges::transform(ranges, peaks.begin(),
                           [](const ValueRange& range) { return std::max(range.width(), 0.0); });
    return peaks;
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

    ErrorMeasures measures(double peak, std::int64_t texels) const {
        const auto pairs = static_cast<double>(std::max<std::int64_t>(finite, 1));
        const double rootMeanSquare = std::sqrt(squares / pairs);
        return {.largest = largest,
                .largestAt = largestAt,
                .meanAbsolute = absolute / pairs,
                .rootMeanSquare = rootMeanSquare,
                .finitePairs = finite,
                .peak = peak,
                .psnr = squares == 0 ? HUGE_VAL : 20 * std::log10(peak / rootMeanSquare),
                .ssim = similarity.windows > 0
                            ? std::optional(similarity.sum / static_cast<double>(similarity.windows))
                            : std::nullopt,
                .differing = differing,
                .texels = texels};
    }

    double largest = 0;
    TexelPlace largestAt;
    double absolute = 0;
    double squares = 0;
    std::int64_t finite = 0;
    std::int64_t differing = 0;
    SimilaritySum similarity;
};

/// The sums of each group, and the texels that differ in any of them.
struct GroupSums {
    explicit GroupSums(std::size_t count) : groups(count) {}

    void add(const GroupSums& later) {
        for (std::size_t group = 0; group < groups.size(); ++group) groups[group].add(later.groups[group]);
        differing += later.differing;
    }

    std::vector<ErrorSums> groups;
    std::int64_t differing = 0;
};

/// A slab of both datasets, with the margin that SSIM needs.
class SlabPair {
public:
    SlabPair(const Dataset& one, const Dataset& reference, const Subresource& image, const Region& slab)
        : m_image(image), m_size(one.layout.imageAt(image.level).size) {
        constexpr int side = (2 * similarityRadius) + 1;
        const Region region =
            reachOf(Window::centred({side, side, side}).inputsOf(slab), m_size, Address::Clamp);
        m_one = {region, one.layout.image.channels, readAs<double>(ScalarType::Float64, one, image, region)};
        m_reference = {region, reference.layout.image.channels,
                       readAs<double>(ScalarType::Float64, reference, image, region)};

        // Doubles cannot tell large integers apart.
        const ScalarType type = one.valueType();
        if (type != reference.valueType() || isFloat(type) || bytesOf(type) < 8) return;
        m_signBit = type == ScalarType::Int64 ? std::uint64_t{1} << 63U : 0;
        m_integers = {readAs<std::uint64_t>(type, one, image, region),
                      readAs<std::uint64_t>(type, reference, image, region)};
    }

    GroupSums sumsOver(const Region& tile, std::span<const PairedGroup> groups, std::span<const double> peaks,
                       double tolerance) const {
        GroupSums sums(groups.size());
        for (std::size_t group = 0; group < groups.size(); ++group)
            for (const ChannelPair& pair : groups[group].channels)
                sums.groups[group].add(
                    {.similarity = similarityOver(m_one, m_reference, pair, tile, m_size, peaks[group])});
        for (const Region& row : splitIntoSlabs(tile, tile.size().x))
            for (Index3 at = row.begin; at.x < row.end.x; ++at.x) {
                bool differs = false;
                for (std::size_t group = 0; group < groups.size(); ++group)
                    differs = addTexel(sums.groups[group], groups[group], at, tolerance) || differs;
                sums.differing += differs ? 1 : 0;
            }
        return sums;
    }

private:
    /// Adds a texel's errors to the sums, and returns whether the texel differs.
    bool addTexel(ErrorSums& sums, const PairedGroup& group, const Index3& at, double tolerance) const {
        double worst = 0;
        for (const ChannelPair& pair : group.channels) {
            const std::int64_t own = m_one.indexOf(at, pair.own);
            const std::int64_t other = m_reference.indexOf(at, pair.reference);
            const double error = errorBetween(own, other);
            worst = std::max(worst, error);
            if (error > sums.largest)
                std::tie(sums.largest, sums.largestAt) = std::pair(error, TexelPlace{m_image, at, pair.own});
            if (!std::isfinite(m_one.values[own]) || !std::isfinite(m_reference.values[other])) continue;
            sums.absolute += error;
            sums.squares += error * error;
            ++sums.finite;
        }
        if (worst > tolerance) ++sums.differing;
        return worst > tolerance;
    }

    double errorBetween(std::int64_t own, std::int64_t other) const {
        if (!m_integers[0].empty()) {
            const std::uint64_t first = m_integers[0][own] ^ m_signBit;
            const std::uint64_t second = m_integers[1][other] ^ m_signBit;
            return static_cast<double>(std::max(first, second) - std::min(first, second));
        }
        const double error =
            differenceOf(m_one.values[own], m_reference.values[other], DifferenceKind::Absolute);
        return std::isnan(error) ? HUGE_VAL : error;
    }

    Subresource m_image;
    Index3 m_size;
    RegionValues m_one;
    RegionValues m_reference;
    std::array<std::vector<std::uint64_t>, 2> m_integers;
    std::uint64_t m_signBit = 0;
};

GroupSums sumErrors(const Dataset& one, const Dataset& reference, std::span<const PairedGroup> groups,
                    std::span<const double> peaks, double tolerance, const Task& task) {
    GroupSums total(groups.size());
    const std::vector<Piece> bricks = comparedBricks(one, reference);
    const auto start = [&](const Piece& brick) {
        return std::async(bricks.size() > 1 ? std::launch::async : std::launch::deferred,
                          [&] { return SlabPair(one, reference, brick.image, brick.region); });
    };
    std::future<SlabPair> next = start(bricks.front());
    task.forEach(bricks, [&](const Piece& brick) {
        const SlabPair pair = next.get();
        if (&brick != &bricks.back()) next = start(*std::next(&brick));
        const Index3 size = brick.region.size();
        const std::vector<Region> tiles =
            splitAlong(brick.region, size.y > 1 ? 1 : 0, size.y > 1 ? 32 : 1 << 16);
        std::vector<GroupSums> sums(tiles.size(), GroupSums(0));
        tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
            sums[index] = pair.sumsOver(tiles[index], groups, peaks, tolerance);
        });
        for (const GroupSums& part : sums) total.add(part);
    });
    return total;
}

std::int64_t texelsIn(const Layout& layout) {
    std::int64_t texels = 0;
    for (std::int64_t level = 0; level < layout.levels; ++level)
        texels += layout.imageAt(level).size.product();
    return texels * layout.frames * layout.layers * layout.faces;
}

std::string mismatchByIndex(const Dataset& one, const Dataset& other, bool countsChannels) {
    const Layout& a = one.layout;
    const Layout& b = other.layout;
    for (std::int64_t level = 0; level < std::min(a.levels, b.levels); ++level)
        if (a.imageAt(level).size != b.imageAt(level).size)
            return fmt::format("{} is {} texels{} and {} is {}, so they cannot be compared.", one.name,
                               formatSize(a.imageAt(level).size),
                               level > 0 ? fmt::format(" in level {}", level) : "", other.name,
                               formatSize(b.imageAt(level).size));
    for (const auto& [noun, first, second] :
         {std::tuple("channel", a.image.channels, countsChannels ? b.image.channels : a.image.channels),
          {"frame", a.frames, b.frames},
          {"layer", a.layers, b.layers},
          {"face", a.faces, b.faces},
          {"level", a.levels, b.levels}})
        if (first != second)
            return fmt::format("{} has {} {}{} and {} has {}, so they cannot be compared.", one.name, first,
                               noun, first == 1 ? "" : "s", other.name, second);
    return {};
}

/// The relation that two pairs of grids have together is the least close of theirs.
GridRelation jointRelation(GridRelation one, GridRelation other) {
    if (one == GridRelation::Unknown) return other;
    return other == GridRelation::Unknown ? one : std::max(one, other);
}

}  // namespace

void Comparison::add(const Comparison& other) {
    if (other.largest > largest) std::tie(largest, largestAt) = std::tie(other.largest, other.largestAt);
    if (other.finitePairs > 0) {
        finitePairs += other.finitePairs;
        const double fraction = static_cast<double>(other.finitePairs) / static_cast<double>(finitePairs);
        meanAbsolute = std::lerp(meanAbsolute, other.meanAbsolute, fraction);
        rootMeanSquare =
            std::hypot(std::sqrt(1 - fraction) * rootMeanSquare, std::sqrt(fraction) * other.rootMeanSquare);
    }
    if (groups.empty()) std::tie(peak, psnr, ssim) = std::tie(other.peak, other.psnr, other.ssim);
    differing += other.differing;
    texels += other.texels;
    groups.insert(groups.end(), other.groups.begin(), other.groups.end());
    unpaired.insert(unpaired.end(), other.unpaired.begin(), other.unpaired.end());
    geometry = jointRelation(geometry, other.geometry);
}

std::string shapeMismatch(const Dataset& one, const Dataset& other) {
    return mismatchByIndex(one, reorderedLike(other, one), true);
}

Comparison comparisonWithNothing(const Dataset& dataset) {
    Comparison result;
    result.psnr = std::nan("");
    result.differing = result.texels = texelsIn(dataset.layout);
    result.unpaired = {dataset.name};
    return result;
}

Comparison compare(const Dataset& one, const Dataset& reference, const ComparisonOptions& options,
                   const Task& task) {
    const Dataset aligned = options.byIndex ? reference : reorderedLike(reference, one);
    const std::optional<ChannelPairing> pairing = pairChannels(one, aligned);
    if (const std::string mismatch = mismatchByIndex(one, aligned, !pairing); !mismatch.empty())
        throw Error(mismatch);

    Comparison result = comparisonWithNothing(one);
    result.unpaired = pairing->unpaired;
    result.geometry = relationOf(one, reference);
    const std::vector<PairedGroup>& groups = pairing->groups;
    if (groups.empty()) return result;

    const std::vector<double> peaks =
        options.peak ? std::vector(groups.size(), *options.peak) : defaultPeaks(reference, groups, task);
    const GroupSums sums = sumErrors(one, aligned, groups, peaks, options.tolerance, task);
    ErrorSums all;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        all.add(sums.groups[group]);
        result.groups.push_back(
            {sums.groups[group].measures(peaks[group], result.texels), groups[group].name});
    }
    static_cast<ErrorMeasures&>(result) = all.measures(peaks.front(), result.texels);
    result.psnr = result.groups.front().psnr;
    result.ssim = result.groups.front().ssim;
    result.differing = result.unpaired.empty() ? sums.differing : result.texels;
    return result;
}

}  // namespace texelscope
