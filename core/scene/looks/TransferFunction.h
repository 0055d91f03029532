#pragma once

#include "core/engine/analysis/FittingRange.h"

namespace texelscope {

/// Maps values to colour and opacity in the 3D view.
struct TransferFunction {
    /// Solid matter is lit by its gradient, and smoke by the light that gets through it. A signed distance is
    /// solid where its values are low.
    enum class Matter : std::uint8_t { Solid, Smoke, SignedDistance };

    struct Point {
        bool operator==(const Point&) const = default;

        double place = 0;
        /// The fraction of light that a layer stops, if it is a two-hundredth of the volume's diagonal thick.
        double opacity = 0;
        /// The point's colour, as 0xRRGGBB. Without a colour, the colour map's is used.
        std::optional<std::uint32_t> colour;
    };

    double valueOf(double place, const ValueRange& range) const {
        return followsRange ? range.low + (place * range.width()) : place;
    }
    double placeOf(double value, const ValueRange& range) const {
        return followsRange ? (value - range.low) / range.width() : value;
    }
    /// The values at the ends of the colour map for a projection.
    ValueRange projected(RenderMode mode, const ValueRange& range) const;
    /// The places that a render mode uses, lowest first.
    std::vector<double*> placesFor(RenderMode mode);
    /// The point at or before a place, the one after it, and how far the place is from the one to the other.
    std::tuple<const Point&, const Point&, double> around(double place) const;

    bool operator==(const TransferFunction&) const = default;

    /// The control points: at least two, in the order of their places. The first and the last extend without
    /// limit.
    std::vector<Point> points{{0.1, 0}, {1, 0.5}};
    /// The place of the isosurface.
    double surface = 0.5;
    /// Whether places are fractions of the display range. Otherwise they are values.
    bool followsRange = true;
    /// The ends of the colour map for the maximum, minimum and mean projections. A range that suits slices
    /// would show the maximum as all white, and the others as all black.
    std::array<ValueRange, 3> projections;
    Matter matter = Matter::Solid;
};

struct TransferPreset {
    /// The preset's name on the command line.
    std::string_view name;
    std::string_view title;
    TransferFunction transfer;
};

const std::vector<TransferPreset>& transferPresets();
/// The transfer function of a preset. For an unknown name, throws an Error that lists the names.
const TransferFunction& transferNamed(std::string_view name);

/// Chooses a transfer function for the initial view of some channels, whose range is `fitting`.
TransferFunction firstTransfer(DeviceContext& context, const ImageRequest& image,
                               std::span<const int> channels, const FittingRange& fitting, const Task& task);

}  // namespace texelscope
