#pragma once

#include "core/scene/items/Measurement.h"

#include <QString>

namespace texelscope {

/// Such as "12.5 mm³".
QString volumeText(const Item& item, double volume);
/// A length, an angle, or a region's sides.
QString sizeText(const Item& item, const Measurement& measurement);

}  // namespace texelscope
