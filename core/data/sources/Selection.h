#pragma once

#include "core/data/Dataset.h"

#include <limits>

namespace texelscope {

/// A part of a dataset. Whatever is not set stays whole.
struct Selection {
    /// A value for the end of `region` that means "as far as the image goes".
    static constexpr std::int64_t toTheEnd = std::numeric_limits<std::int64_t>::max();
    std::optional<std::int64_t> frame;
    std::optional<std::int64_t> layer;
    std::optional<std::int64_t> face;
    std::optional<std::int64_t> level;
    std::optional<Region> region;
    /// A list as `channelsNamed` reads it.
    std::optional<std::string> channels;

    Subresource first() const {
        return {frame.value_or(0), layer.value_or(0), face.value_or(0), level.value_or(0)};
    }
};

/// The selected part of a dataset as a dataset of its own, in the same place in the world. Throws BadData if
/// the selection is out of range.
Dataset selected(const Dataset& dataset, const Selection& selection);

/// A dataset with only a selection's channels, and all of its images. Throws BadData if it lacks one.
Dataset withChannelsOf(const Dataset& dataset, const Selection& selection);

}  // namespace texelscope
