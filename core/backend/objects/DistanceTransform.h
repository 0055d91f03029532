#pragma once

#include "core/backend/objects/BitMask.h"

namespace texelscope {

// Squared distances are found along x from the mask's bits, and then along y and z. There each texel first
// looks at its neighbours, until they are further than its best distance. A column in which that may take
// long is swept as the lower envelope of parabolas instead, after Felzenszwalb and Huttenlocher. The squares
// count in the finest spacing.

struct AxisMetric {
    ON_EXECUTOR float between(int from, int to) const {
        return places != nullptr ? static_cast<float>(places[to] - places[from])
                                 : static_cast<float>(to - from) * step;
    }

    float step = 1;
    /// Rising positions for an axis that is unevenly spaced, or null.
    const double* places = nullptr;
};

struct alignas(8) Parabola {
    int site;
    float height;
};

/// The most columns that are swept at a time, each of which needs a stack.
inline constexpr std::int64_t columnsAtOnce = 1 << 18;

constexpr std::int64_t columnsAlong(int axis, const Index3& size) {
    return 32 * divideRoundingUp<std::int64_t>(size.x, 32) * size[3 - axis];
}

constexpr std::int64_t parabolaBytesFor(const Index3& size) {
    const auto along = [&](int axis) {
        return std::min(columnsAlong(axis, size), columnsAtOnce) * size[axis];
    };
    return std::max(along(1), along(2)) * static_cast<std::int64_t>(sizeof(Parabola));
}

/// The lower envelope of one column's parabolas. Its stack is interleaved with those of 31 other columns.
class LowerEnvelope {
public:
    /// Adds a parabola after the others.
    ON_EXECUTOR void add(const Parabola& next, const AxisMetric& metric, Parabola* stack) {
        while (m_count > 1) {
            const float ahead = metric.between(m_top.site, next.site);
            if (!takesOverAfter((next.height - m_top.height) + (ahead * ahead), ahead, metric)) break;
            pop(stack);
        }
        m_below = m_top;
        m_top = next;
        stack[std::ptrdiff_t{32} * m_count++] = next;
    }

    /// The envelope's height at a site. Sites must be asked for from the last to the first.
    ON_EXECUTOR float at(int site, const AxisMetric& metric, const Parabola* stack) {
        if (m_count == 0) return INFINITY;
        while (m_count > 1 && takesOverAfter(2 * metric.between(m_top.site, site), 1, metric)) pop(stack);
        const float offset = metric.between(m_top.site, site);
        return m_top.height + (offset * offset);
    }

private:
    /// Whether the top parabola is no lower than the one before it at an offset from its site, which is given
    /// as half of a fraction. Comparing crossings loses fewer digits than comparing heights.
    ON_EXECUTOR bool takesOverAfter(float numerator, float denominator, const AxisMetric& metric) const {
        const float behind = metric.between(m_below.site, m_top.site);
        return numerator * behind <= ((m_top.height - m_below.height) - (behind * behind)) * denominator;
    }
    ON_EXECUTOR void pop(const Parabola* stack) {
        m_top = m_below;
        if (--m_count > 1) m_below = stack[std::ptrdiff_t{32} * (m_count - 2)];
    }

    Parabola m_top{};
    Parabola m_below{};
    int m_count = 0;
};

/// Finds the squares of a mask's texels with one more axis, which is y or z.
struct ColumnPass {
    constexpr std::uint32_t stride() const { return axis == 1 ? mask.rowWords : mask.planeWords; }
    /// The word that has the flags of a texel's column and its neighbours'.
    constexpr std::uint32_t flagsOf(const Int3& texel) const {
        return (texel[3 - axis] * mask.rowWords) + (texel.x / 32);
    }

    /// Looks along the column from one texel, or flags the column if the background may be too far for that.
    ON_EXECUTOR void search(std::uint32_t rank, Place place) const {
        constexpr float farthest = 24;
        const Int3 texel = mask.texelAt(place);
        const int site = texel[axis];
        const Shared<std::uint32_t> flags(sweptColumns[flagsOf(texel)]);
        const auto squareAt = [&](int other) {
            if (other < 0 || other >= length) return INFINITY;
            const float offset = metric.between(site, other);
            const Place own = place + (32 * stride() * (other - site));
            return (mask.has(own) ? squares[mask.rankOf(own)] : 0) + (offset * offset);
        };
        const auto gapTo = [&](int other) {
            return other < 0 || other >= length ? INFINITY : std::abs(metric.between(site, other));
        };
        float best = squares[rank];
        if (((flags.load() >> (place % 32)) & 1U) != 0) return;
        if (best > farthest * farthest * metric.step * metric.step) {
            flags.setBits(1U << (place % 32));
            shared(*hasSweeps).raise(1);
            return;
        }
        for (int step = 1;; ++step) {
            if (const float gap = std::min(gapTo(site - step), gapTo(site + step)); gap * gap >= best) break;
            best = std::min({best, squareAt(site - step), squareAt(site + step)});
        }
        results[rank] = best;
    }

    /// Sweeps the flagged columns among some bits of a word. Of the background, only the texels beside the
    /// mask matter.
    template <int Lanes>
    ON_EXECUTOR void sweep(const Int3& first, Parabola* stacks) const {
        const std::uint32_t own = ((Lanes == 32 ? ~0U : 1U) << (first.x % 32)) & sweptColumns[flagsOf(first)];
        if (own == 0) return;
        std::uint32_t word = mask.wordOf(first);
        std::array<LowerEnvelope, Lanes> envelopes{};
        std::uint32_t before = 0;
        std::uint32_t bits = mask.words[word] & own;
        for (int site = 0; site < length; ++site, word += stride()) {
            const std::uint32_t after = mask.words[word + stride()] & own;
            forEachBit(before | bits | after, [&](int bit) {
                const float height = ((bits >> bit) & 1U) != 0 ? squares[mask.rankOf((32 * word) + bit)] : 0;
                if (height < INFINITY) envelopes[bit % Lanes].add({site, height}, metric, stacks + bit);
            });
            before = bits;
            bits = after;
        }
        bits = before;
        for (int site = length - 1; site >= 0; --site, bits = before) {
            word -= stride();
            before = mask.words[word - stride()] & own;
            forEachBit(bits, [&](int bit) {
                results[mask.rankOf((32 * word) + bit)] =
                    envelopes[bit % Lanes].at(site, metric, stacks + bit);
            });
        }
    }

    RankedMask mask;
    const float* squares;
    float* results;
    int axis;
    int length;
    AxisMetric metric;
    /// A bit for each column, and a flag for any.
    std::uint32_t* sweptColumns = nullptr;
    std::uint32_t* hasSweeps = nullptr;
};

template <class Executor>
void sweepColumns(Executor& executor, const ColumnPass& columns) {
    constexpr int lanes = Executor::lanes;
    const std::int64_t total = columnsAlong(columns.axis, columns.mask.size.as<std::int64_t>());
    const std::int64_t batch = std::min(total, columnsAtOnce / (lanes == 1 ? 1 : 16));
    const Scratch<Parabola> memory = executor.template allocate<Parabola>(batch * columns.length);
    Parabola* const stacks = memory.get();
    const std::uint32_t width = 32 * divideRoundingUp(columns.mask.size.x, 32);
    for (std::int64_t first = 0; first < total; first += batch)
        executor.forEach(
            "sweeping columns", std::min(batch, total - first) / lanes, [=] ON_EXECUTOR(std::uint32_t index) {
                const std::uint32_t column = static_cast<std::uint32_t>(first) + (index * lanes);
                const auto x = static_cast<int>(column % width);
                const auto other = static_cast<int>(column / width);
                columns.sweep<lanes>(columns.axis == 1 ? Int3{x, 0, other} : Int3{x, other, 0},
                                     stacks + (std::ptrdiff_t{32} * columns.length * (index * lanes / 32)));
            });
}

/// The squares of the distances to the background along x. A GPU takes a texel at a time, so the words that
/// are all set are crossed beforehand.
template <class Executor>
void findRowDistances(Executor& executor, const RankedMask& mask, const Place* places,
                      const AxisMetric& metric, float* squares) {
    const Scratch<Place> memory = executor.template allocate<Place>(std::int64_t{2} * mask.wordCount);
    Place* const zerosBefore = memory.get();
    Place* const zerosAfter = zerosBefore + mask.wordCount;
    executor.forEach("finding the ends of runs", mask.wordCount, [=] ON_EXECUTOR(std::uint32_t word) {
        if (mask.words[word] == 0) return;
        std::uint32_t before = word - 1;
        while (~mask.words[before] == 0) --before;
        std::uint32_t after = word + 1;
        while (~mask.words[after] == 0) ++after;
        zerosBefore[word] = (32 * before) + highestBit(~mask.words[before]);
        zerosAfter[word] = (32 * after) + lowestBit(~mask.words[after]);
    });
    executor.forEach("finding distances along rows", mask.count, [=] ON_EXECUTOR(std::uint32_t rank) {
        const Place place = places[rank];
        const std::uint32_t word = place / 32;
        const std::uint32_t lower = ~mask.words[word] & ((1U << (place % 32)) - 1);
        const std::uint32_t higher = ~mask.words[word] & (~0U << (place % 32));
        const int x = mask.texelAt(place).x;
        const int left =
            x - static_cast<int>(place - (lower != 0 ? (32 * word) + highestBit(lower) : zerosBefore[word]));
        const int right =
            x + static_cast<int>((higher != 0 ? (32 * word) + lowestBit(higher) : zerosAfter[word]) - place);
        const float nearest = std::min(left >= 0 ? metric.between(left, x) : INFINITY,
                                       right < mask.size.x ? metric.between(x, right) : INFINITY);
        squares[rank] = nearest * nearest;
    });
}

template <class Executor>
void findColumnDistances(Executor& executor, ColumnPass pass, const Place* places) {
    const std::int64_t words = std::int64_t{pass.mask.rowWords} * pass.mask.size[3 - pass.axis];
    const Scratch<std::uint32_t> flags = executor.template zeros<std::uint32_t>(words + 1);
    pass.sweptColumns = flags.get();
    pass.hasSweeps = flags.get() + words;
    // Where the mask is most of the image, most columns would be flagged.
    if (pass.mask.count > pass.mask.size.as<std::int64_t>().product() / 2) {
        executor.forEach("flagging columns", words,
                         [=] ON_EXECUTOR(std::uint32_t word) { pass.sweptColumns[word] = ~0U; });
        sweepColumns(executor, pass);
        return;
    }
    executor.forEach("searching columns", pass.mask.count,
                     [=] ON_EXECUTOR(std::uint32_t rank) { pass.search(rank, places[rank]); });
    if (executor.fetched(pass.hasSweeps) != 0) sweepColumns(executor, pass);
}

template <class Executor>
void findDistances(Executor& executor, const Distance& distance, const ChannelOperand& input,
                   const ChannelTarget& target) {
    Owned<RankedMask> foreground = ranked(executor, maskOf(executor, input));
    const RankedMask mask = foreground.view;
    const Place* const places = foreground.keep(placesOf(executor, mask));
    float* squares = foreground.keep(executor.template allocate<float>(mask.count));
    float* spare = foreground.keep(executor.template allocate<float>(mask.count));
    double finest = distance.spacing.x;
    for (int axis = 1; axis < 3; ++axis)
        if (mask.size[axis] > 1) finest = std::min(finest, distance.spacing[axis]);
    const auto metricOf = [&](int axis) {
        std::vector<double> listed;
        for (const double place : distance.places.at(axis))
            listed.push_back(std::abs(place - distance.places.at(axis).front()) / finest);
        return AxisMetric{static_cast<float>(distance.spacing[axis] / finest),
                          foreground.keep(executor.uploaded(listed))};
    };

    findRowDistances(executor, mask, places, metricOf(0), squares);
    for (int axis = 1; axis < 3; ++axis) {
        if (mask.size[axis] == 1) continue;
        findColumnDistances(executor, {mask, squares, spare, axis, mask.size[axis], metricOf(axis)}, places);
        std::swap(squares, spare);
    }
    const auto unit = static_cast<float>(finest);
    executor.fill(target, mask, [=] ON_EXECUTOR(Place place, const Int3&) {
        return sameBits<std::uint32_t>(std::sqrt(squares[mask.rankOf(place)]) * unit);
    });
}

}  // namespace texelscope
