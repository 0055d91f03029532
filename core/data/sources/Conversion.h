#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// Counts the values that a conversion could not keep, as they are read.
struct ConversionLosses {
    std::atomic<std::int64_t> clipped = 0;
    std::atomic<std::int64_t> nanAsZero = 0;
};

/// The dataset's values, after rescale and fill, stored as `type`. Integers round to the nearest,
/// ties to even. Values beyond the type's range saturate.
Dataset converted(const Dataset& dataset, ScalarType type,
                  std::shared_ptr<ConversionLosses> losses = std::make_shared<ConversionLosses>());

/// Whether float32 would lose some of a dataset's values.
inline bool needsDoubles(const Dataset& dataset) {
    return bytesOf(dataset.valueType()) > (isFloat(dataset.valueType()) ? 4 : 2);
}

}  // namespace texelscope
