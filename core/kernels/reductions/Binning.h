#pragma once

#include "core/data/Values.h"
#include "core/kernels/HostDevice.h"

#include <cmath>

namespace texelscope {

/// Equal bins over a range whose last bin includes its upper edge, as NumPy's does.
/// They are counted in slots: one for each bin, then the three for values that fit in none.
class Binning {
public:
    /// The most bins that a GPU counts at its full speed.
    static constexpr int maxBins = 4096;
    /// The type that the edges between bins are rounded to, as NumPy rounds them to that of its array.
    enum class Edges : std::uint8_t { Unrounded, Floats, Doubles };

    Binning(const ValueRange& range, int bins, const Rescale& rescale, Edges edges = Edges::Unrounded)
        : m_range(range), m_bins(bins), m_rescale(rescale),
          m_binsPerUnit(range.width() > 0 ? bins / range.width() : 0), m_edges(edges) {}

    constexpr int belowSlot() const { return m_bins; }
    constexpr int aboveSlot() const { return m_bins + 1; }
    constexpr int nanSlot() const { return m_bins + 2; }
    constexpr int slotCount() const { return m_bins + 3; }

    HOST_DEVICE int slotOf(double stored) const {
        const double value = m_rescale(stored);
        if (value < m_range.low) return belowSlot();
        if (value > m_range.high) return aboveSlot();
        if (std::isnan(value)) return nanSlot();
        const double place = (value - m_range.low) * m_binsPerUnit;
        int bin = place < m_bins ? static_cast<int>(place) : m_bins - 1;
        if (m_edges == Edges::Unrounded) return bin;
        if (value < edgeOf(bin)) --bin;
        return bin + 1 < m_bins && value >= edgeOf(bin + 1) ? bin + 1 : bin;
    }

    HOST_DEVICE double edgeOf(int bin) const {
        if (bin == m_bins) return m_range.high;
        // A fused product is rounded by itself, and no compiler fuses it with the sum.
        if (m_edges != Edges::Floats) return m_range.low + std::fma(static_cast<double>(bin), m_step, 0.0);
        return static_cast<float>(m_range.low) + static_cast<float>(bin * m_step);
    }

private:
    ValueRange m_range;
    int m_bins;
    Rescale m_rescale;
    double m_binsPerUnit;
    Edges m_edges;
    double m_step =
        (m_edges == Edges::Floats ? static_cast<float>(m_range.width()) : m_range.width()) / m_bins;
};

}  // namespace texelscope
