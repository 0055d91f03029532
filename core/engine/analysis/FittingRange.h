#pragma once

#include "core/engine/DeviceContext.h"

namespace texelscope {

struct FittingRange {
    /// The display range, which is never empty.
    ValueRange range;
    /// Whether the values are a field on both sides of zero, and the range is centred on it.
    bool diverges = false;
    /// Whether the values have a background of 0, which lies below the range.
    bool leavesOutZero = false;
};

/// The values between which a colour picture goes from black to white.
ValueRange colourRange(ScalarType type);

/// The part of an image that initial settings are estimated from: all of it, or of one that does not fit in
/// memory, the middle of its middle plane.
Region sampledRegion(DeviceContext& context, const ImageRequest& request);

/// The range from the least finite value of the channels to the greatest.
FittingRange fullRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                       const Task& task);
/// The range from the least finite value of the channels to the greatest, within `sampledRegion`.
FittingRange sampledRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                          const Task& task);

/// Every texel of a small region. Of a large one, an even spread that no regular pattern can line up with.
std::vector<Int3> spreadTexels(const Region& region);

/// The finite values of a fixed sample of the channels, in order. While a large volume is unread, that is a
/// sample of its middle plane.
std::vector<double> typicalValues(DeviceContext& context, const ImageRequest& request,
                                  std::span<const int> channels, const Task& task);

/// Whether a channel holds labels: its numbers are whole, and mostly the same as their neighbours'.
bool holdsLabels(DeviceContext& context, const ImageRequest& request, int channel, const Task& task);

/// Whether an image of one channel holds a signed distance: it has both signs, and wherever it is not flat
/// its gradient has about the same length, in many directions.
bool holdsSignedDistance(DeviceContext& context, const ImageRequest& request, const Task& task);

/// The range from the 0.5th to the 99.5th percentile of the typical values.
FittingRange robustRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                         const Task& task);

/// A range for a logarithmic scale: from the 0.5th percentile of the positive values to the largest. Throws
/// Error if there are none.
FittingRange positiveRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                           const Task& task);

/// The display range for an image's initial view: the file's own window, one that suits a render's pass, a
/// colour picture's full range, or else the robust one.
FittingRange firstRange(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                        const Task& task);

}  // namespace texelscope
