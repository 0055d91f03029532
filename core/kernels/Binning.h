#pragma once

#include "core/data/Values.h"
#include "core/kernels/HostDevice.h"

#include <cmath>

namespace texelscope {

/// Equal bins over a range whose last bin includes its upper edge, as NumPy's does.
/// They are counted in slots: one for each bin, then the three for values that fit in none.
class Binning {
public:
    static constexpr int maxBins = 4096;

    Binning(const ValueRange& range, int bins, const Rescale& rescale)
        : m_range(range), m_bins(bins), m_rescale(rescale),
          m_binsPerUnit(range.width() > 0 ? bins / range.width() : 0) {}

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
        return place < m_bins ? static_cast<int>(place) : m_bins - 1;
    }

private:
    ValueRange m_range;
    int m_bins;
    Rescale m_rescale;
    double m_binsPerUnit;
};

}  // namespace texelscope
