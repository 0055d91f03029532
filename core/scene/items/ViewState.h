#pragma once

#include "core/engine/render/PathRequest.h"
#include "core/scene/items/Layer.h"
#include "core/scene/looks/Colouring.h"

#include <Imath/ImathVec.h>

namespace texelscope {

/// How a pane looks at its slice. It counts in texels of level 0, so that every mip level shows the same
/// part of the picture.
struct Camera {
    /// From the middle of the image to the middle of the pane, to the right and down.
    Imath::V2d pan{0, 0};
    /// The pixels across a texel. Without it, the image fits the pane.
    std::optional<double> zoom;

    bool operator==(const Camera&) const = default;
};

/// Where a panorama looks, in degrees: from +Z towards +X, and from there up towards +Y.
struct PanoramaCamera {
    double yaw = 0;
    double pitch = 0;
    /// Across the pane's shorter side.
    double fieldOfView = 90;

    bool operator==(const PanoramaCamera&) const = default;
};

/// Where the 3D view looks from, in degrees: from the front towards the right, and from there up.
struct Orbit {
    double yaw = 30;
    double pitch = 20;
    double zoom = 1;
    /// The point that the view orbits around, in fractions.
    Real3 focus{0.5, 0.5, 0.5};
    bool isPerspective = true;

    bool operator==(const Orbit&) const = default;
};

/// Panes go by the axis that their slice is across. This is the fourth.
inline constexpr int volumePane = 3;

/// One image, a sheet of all that there are of one kind, or a whole cube map.
enum class Arrangement : std::uint8_t { Single, Mips, Faces, Layers, Slices, Channels, Cross, Panorama };

/// Where the user is looking. Linked items share it.
struct Framing {
    /// A texel of the level on screen.
    Index3 crosshair;
    /// From that texel's corner to the point that is sampled, which may lie beyond the image.
    Real3 offset{0.5, 0.5, 0.5};
    /// The cameras of the slices across x, y and z.
    Vector3<Camera> cameras;
    /// The rotation of each slice that is oblique: from fractions in the unrotated slice to their rotated
    /// positions.
    std::array<std::optional<Transform>, 3> rotations;
    Orbit orbit;
    /// The one pane that fills the window, if any does.
    std::optional<int> soleAxis;
    Arrangement arrangement = Arrangement::Single;
    PanoramaCamera panoramaCamera;

    bool operator==(const Framing&) const = default;
};

/// What the slices show, if not single planes.
struct Slab {
    RenderMode mode = RenderMode::Slice;
    /// In the unit of the item's Metric. Without it, the whole volume.
    std::optional<double> thickness;

    bool operator==(const Slab&) const = default;
};

/// What the 3D view shows.
struct Rendering {
    bool hasPlanes() const { return showsPlanes || mode == RenderMode::Slice; }
    bool operator==(const Rendering&) const = default;

    RenderMode mode = RenderMode::Composite;
    bool showsPlanes = false;
    /// The box that is drawn, in fractions, and whether it has handles.
    Real3 cropLow;
    Real3 cropHigh{1, 1, 1};
    bool showsCropBox = false;
    /// The clipping plane's normal, as a unit vector in the scene that points to the side that is kept.
    std::optional<Real3> clipNormal;
    /// How far the clipping plane has gone through the volume, from 0 to 1.
    double clipDepth = 0.5;
    bool clipSparesLabels = true;
    /// Whether a volume is made translucent while labels or other layers lie in it.
    bool seesThrough = true;
    /// Whether the resting view has soft shadows and ambient occlusion.
    bool hasShadows = false;
};

/// How two or three channels are shown as vectors.
struct FieldView {
    /// `Polar` takes two components for a complex number, and shows its magnitude and its phase.
    enum class Colour : std::uint8_t { Components, Magnitude, Direction, Polar };
    static constexpr int mostStreamlines = 5000;

    bool showsVectors() const { return showsArrows || showsStreamlines || showsParticles; }
    bool operator==(const FieldView&) const = default;

    Colour colour = Colour::Components;
    bool showsArrows = false;
    bool showsStreamlines = false;
    bool showsParticles = false;
    double arrowLength = 1;
    int streamlines = 150;
    /// The number of particles. Without a number, there are as many as suit the back end.
    std::optional<int> particles;
    double pace = 1;
    /// The box among the measurements in which paths start. Without one they start anywhere.
    int seedsId = 0;
    double exaggeration = 1;
    /// The scale of arrows and paths, which stays the same from frame to frame.
    Speeds speeds;
};

/// How the objects of a mask or of labels are shown and measured.
struct ObjectsView {
    /// How objects that steps have found are laid over the image that they were found in.
    enum class Style : std::uint8_t { Tint, Outlines, Alone };

    bool operator==(const ObjectsView&) const = default;

    Style style = Style::Tint;
    bool isVisible = true;
    double opacity = 0.45;
    /// The item whose values are measured, or 0 for the image that the objects were found in, if there is
    /// one.
    int valuesId = 0;
    /// The mask that the objects' volume is given as a share of, or 0 for the whole image.
    int wholeId = 0;
    /// The name of the table's column that the objects are coloured by, if any.
    std::string colourColumn;
    /// Images of that column with their range, and of the selected objects. The window's table keeps them up
    /// to date.
    std::optional<ImageRequest> colours;
    ValueRange colourRange;
    std::optional<ImageRequest> selected;
};

/// The kinds of value that get a colour of their own.
struct Marks {
    bool nan = true;
    bool infinite = true;
    bool negative = false;
    bool clipped = false;

    bool operator==(const Marks&) const = default;
};

/// Which kinds of value that are not finite an image holds. A legend names only those.
struct NonFiniteKinds {
    bool nan = false;
    bool infinite = false;
};

/// The three errors before FLIP's are in the order of DifferenceKind.
enum class CompareMode : std::uint8_t {
    Toggle,
    Wipe,
    SideBySide,
    SignedError,
    AbsoluteError,
    RelativeError,
    FlipError
};

struct Comparing {
    /// An item's id, or 0 for none. An item's own stands for its original.
    int referenceId = 0;
    /// The reference after its filters and in the item's axis order, if it has the same shape. The document
    /// keeps this up to date, and whether the two lie on different grids, so that only their indices pair
    /// them.
    std::optional<ImageRequest> reference;
    bool isByIndex = false;
    CompareMode mode = CompareMode::Toggle;
    /// The fraction of a pane's width that is left of the wipe.
    double wipe = 0.5;
    /// The reference takes the item's place for a moment.
    bool showsReference = false;

    bool showsError() const { return reference && !showsReference && mode >= CompareMode::SignedError; }
    bool isSplit() const {
        return reference && !showsReference && (mode == CompareMode::Wipe || mode == CompareMode::SideBySide);
    }

    bool operator==(const Comparing&) const = default;
};

/// All that the user can change about the sight of an item.
struct ViewState : Colouring {

    /// The one that applies to what is on screen.
    ToneMapping& tone() { return comparing.showsError() ? errorTone : valueTone; }
    const ToneMapping& tone() const { return comparing.showsError() ? errorTone : valueTone; }

    double shownOpacity() const { return isVisible ? opacity : 0; }

    bool operator==(const ViewState&) const = default;

    Framing framing;
    Subresource subresource;
    /// The colourings of the other quantities that the filters have made, and of the file's own.
    std::vector<Colouring> otherColourings;
    ToneMapping errorTone;
    Marks marks;
    /// The sampler's level of detail is within half a level of the subresource's.
    SamplerState sampling;
    /// A single image goes on beyond its edges, as the address modes say.
    bool beyondEdges = false;
    /// A cube map is sampled as a whole, and not as six pictures.
    bool byDirection = true;
    /// Whether the edges of compressed blocks are drawn.
    bool showsBlocks = false;
    /// Whether an image of one row is plotted, and not coloured.
    bool plotsCurve = false;
    Comparing comparing;
    Slab slab;
    Rendering rendering;
    FieldView field;
    /// The item's own image, which is the lowest in its scene.
    bool isVisible = true;
    double opacity = 1;
    Layers layers;
    /// The item of the layer that the user has picked, to change its look or to paint on it, or 0 for none.
    int activeLayerId = 0;
    ObjectsView objects;
    /// Whether the window takes the file's values for labels. Nothing if the file says what they are.
    std::optional<bool> holdsLabels;
};

}  // namespace texelscope
