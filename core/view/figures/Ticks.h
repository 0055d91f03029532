#pragma once

#include "core/scene/looks/Colouring.h"
#include <QString>
#include <QStringList>

namespace texelscope {

/// Round values along an axis or a colour bar, with their labels.
struct Ticks {
    /// What the values count, which decides which are round and how they are written.
    enum class Measure : std::uint8_t { Real, Whole, Longitude, Latitude };

    /// At most about `most` ticks within a range.
    static Ticks within(const ValueRange& range, int most, Measure measure = Measure::Real);
    /// The ticks of a colour bar, which for a logarithmic range are mostly powers of ten.
    static Ticks of(const ToneMapping& tone, int most);

    std::vector<double> values;
    QStringList labels;
    /// The power of ten that every label is to be multiplied by, as in "× 10⁻⁵", or empty.
    QString factor;
};

}  // namespace texelscope
