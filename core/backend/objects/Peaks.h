#pragma once

#include "core/backend/objects/ConnectedRuns.h"
#include "core/backend/objects/Levels.h"
#include "core/backend/objects/Relief.h"

namespace texelscope {

/// The marker of a texel, which lies `height` below it. Like scikit-image's, it is lowered by a few more
/// roundings, so that the difference is not found to be less than `height`.
template <class Real>
constexpr Real markerBelow(Real value, Real height) {
    constexpr Real margin = sizeof(Real) == 4 ? Real(2e-6) : Real(2e-15);
    return value > std::numeric_limits<Real>::max()
               ? std::numeric_limits<Real>::max()
               : (value - height) - (margin * (value < 0 ? -value : value));
}

/// Marks the peaks, and in `domes` all that stands above the reconstruction.
template <class Real, class Executor>
void markPeaks(Executor& executor, const ChannelOperand& input, const FiniteValues& values, Real height,
               const BitMask& peaks, const BitMask& domes) {
    // The lowest texels join everything at one level, so they need not be looked at.
    const auto lowest = static_cast<Real>(values.range.low);
    const Real floor = values.infinite > 0
                           ? lowest
                           : std::min(lowest, markerBelow(static_cast<Real>(values.range.high), height));
    const Owned<Relief<Real>> owned =
        reliefOf<Real>(executor, maskOf(executor, input, values.range.low), 3, input, 1);
    const Relief<Real> relief = owned.view;
    const Owned<Reconstruction<Real>> reconstruction =
        reconstructed(executor, relief, floor, [=] ON_EXECUTOR(std::uint32_t texel) {
            return markerBelow(relief.heights[texel], height);
        });
    const Reconstruction<Real> found = reconstruction.view;
    executor.forEach("marking peaks", relief.mask.count, [=] ON_EXECUTOR(std::uint32_t texel) {
        const Real above = relief.heights[texel] - found.at(texel);
        const Place place = relief.places[texel];
        if (above >= height) shared(peaks.words[place / 32]).setBits(1U << (place % 32));
        if (above > 0 && domes.words != nullptr) shared(domes.words[place / 32]).setBits(1U << (place % 32));
    });
}

template <class Real, class Executor>
void findMaxima(Executor& executor, const Maxima& maxima, const ChannelOperand& input,
                const FiniteValues& values, const ChannelTarget& target) {
    const Index3& size = input.shape().size;
    const Owned<BitMask> peaks = emptyMask(executor, size);
    const Owned<BitMask> domes =
        maxima.marksDomes ? emptyMask(executor, size) : Owned<BitMask>{BitMask(size)};
    const auto height = static_cast<Real>(maxima.height);
    if (values.count > 0 && (values.infinite > 0 || height <= static_cast<Real>(values.range.width())))
        markPeaks(executor, input, values, height, peaks.view, domes.view);
    if (maxima.marksDomes) growSeeds(executor, peaks.view, domes.view, 3);
    writeMask(executor, peaks.view, target);
}

}  // namespace texelscope
