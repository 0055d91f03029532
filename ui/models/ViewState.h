#pragma once

#include <QPointF>

#include "core/engine/ImageRequest.h"
#include "ui/models/Colouring.h"

namespace texelscope {

/// How a pane looks at its slice. It counts in texels of level 0, so that every mip level shows the same
/// part of the picture.
struct Camera {
    /// From the middle of the image to the middle of the pane, to the right and down.
    QPointF pan;
    /// The pixels across a texel. Without it, the image fits the pane.
    std::optional<double> zoom;

    bool operator==(const Camera&) const = default;
};

/// Where a panorama looks, in degrees: from +Z towards +X, and from there up towards +Y.
struct Gaze {
    double yaw = 0;
    double pitch = 0;
    /// Across the pane's shorter side.
    double fieldOfView = 90;

    bool operator==(const Gaze&) const = default;
};

/// One image, a sheet of all that there are of one kind, or a whole cube map.
enum class Arrangement : std::uint8_t { Single, Mips, Faces, Layers, Slices, Cross, Panorama };

/// Where the user is looking. Linked items share it.
struct Framing {
    /// A texel of the level on screen.
    Index3 crosshair;
    /// From that texel's corner to the point that is sampled, which may lie beyond the image.
    Real3 offset{0.5, 0.5, 0.5};
    /// For the slices across x, y and z.
    Vector3<Camera> cameras;
    /// The axis of the one slice that fills the window, if any does.
    std::optional<int> soleAxis;
    Arrangement arrangement = Arrangement::Single;
    Gaze gaze;

    bool operator==(const Framing&) const = default;
};

/// The kinds of value that get a colour of their own.
struct Marks {
    bool nan = true;
    bool infinite = true;
    bool negative = false;
    bool clipped = false;

    bool operator==(const Marks&) const = default;
};

/// The last three are in the order of DifferenceKind.
enum class CompareMode : std::uint8_t { Flip, Wipe, SideBySide, SignedError, AbsoluteError, RelativeError };

struct Comparing {
    /// An item's id, or 0 for none. An item's own stands for its original.
    int referenceId = 0;
    /// That item after its filters, if it has the same shape. The document keeps this up to date.
    std::optional<ImageRequest> reference;
    CompareMode mode = CompareMode::Flip;
    /// The share of a pane's width that is left of the wipe.
    double wipe = 0.5;
    /// The reference takes the item's place for a moment.
    bool flipped = false;

    bool showsError() const { return reference && !flipped && mode >= CompareMode::SignedError; }
    bool isSplit() const {
        return reference && !flipped && (mode == CompareMode::Wipe || mode == CompareMode::SideBySide);
    }

    bool operator==(const Comparing&) const = default;
};

struct StackEntry {
    Step step;
    bool enabled = true;
    /// It is a user's kernel of which no version has compiled yet.
    bool awaitsCompiler = step.filter->kernel != nullptr;

    bool runs() const { return enabled && !awaitsCompiler; }
    bool operator==(const StackEntry&) const = default;
};

using Stack = std::vector<StackEntry>;

inline Steps runningSteps(const Stack& stack) {
    Steps steps;
    for (const StackEntry& entry : stack)
        if (entry.runs()) steps.push_back(entry.step);
    return steps;
}

/// All that the user can change about the sight of an item.
struct ViewState : Colouring {

    /// The one that applies to what is on screen.
    Tone& tone() { return comparing.showsError() ? errorTone : valueTone; }
    const Tone& tone() const { return comparing.showsError() ? errorTone : valueTone; }

    bool operator==(const ViewState&) const = default;

    Framing framing;
    Subresource subresource;
    /// Those of the other quantities that the filters have made, and of the file's own.
    std::vector<Colouring> setAside;
    Tone errorTone;
    Marks marks;
    /// Its level of detail is within half a level of the subresource's.
    SamplerState sampling;
    /// A single image goes on beyond its edges, as the address modes say.
    bool beyondEdges = false;
    /// A cube map is sampled as a whole, and not as six pictures.
    bool byDirection = true;
    Comparing comparing;
    Stack stack;
    /// The filters are set aside for a moment.
    bool showsOriginal = false;
};

}  // namespace texelscope
