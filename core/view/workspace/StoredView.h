#pragma once

#include "core/scene/items/ViewAnchor.h"
#include "core/view/workspace/JsonArchive.h"

#include <limits>

namespace texelscope {

inline constexpr double largestNumber = std::numeric_limits<double>::max();

template <class T>
void describeVector(const JsonArchive& place, Vector3<T>& vector, std::type_identity_t<T> low,
                    std::type_identity_t<T> high) {
    place.each(3, [&](const JsonArchive& part, int axis) { part.number(vector[axis], low, high); });
}

/// Describes the id of an item or a measurement. 0 is none.
void describeId(const JsonArchive& place, int& id);

void describeMeasurements(const JsonArchive& place, Measurements& measurements);

/// Describes a view without what only lasts while a key is held. A view that is read is sound in itself, and
/// has yet to be confined to its dataset.
void describeView(const JsonArchive& place, ViewState& view);

void describeAnchor(const JsonArchive& place, ViewAnchor& anchor);

}  // namespace texelscope
