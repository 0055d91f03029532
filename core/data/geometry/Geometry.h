#pragma once

#include "core/base/Vector3.h"

#include <string>

namespace texelscope {

/// The axis along which a vector is longest.
int dominantAxis(const Real3& vector);

/// Where texels are in the world. Integer indices are texel centres.
struct Geometry {
    Real3 spacing{1, 1, 1};
    Real3 origin;
    /// The unit vector along each index axis.
    Vector3<Real3> direction{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    std::string unit;
    /// Whether the world's axes point to the patient's left, posterior and superior.
    bool oriented = false;
    bool spacingAssumed = true;
    /// Whether the file gives the spacing within slices, but the step along z is a guess.
    bool sliceStepAssumed = false;
    /// Whether the file gives no origin. `openPath` clears this for an origin that is not zero, and for
    /// patient coordinates.
    bool originAssumed = true;
    /// Whether the world's y and z point up the screen, as on a map, and not down it, as in a picture.
    bool yUp = false;
    bool zUp = false;
    /// Whether the 3D view stands the volume on its y, as graphics does, and not on its z.
    bool standsOnY = false;
    /// The factor by which views stretch the world's z. No measurement or computation uses it.
    double exaggeration = 1;

    /// Takes an axis's spacing and direction from the step between neighbours. A step that is zero
    /// or not finite says nothing, and leaves both as they were.
    void setStep(int axis, const Real3& step);

    /// Sets an axis's spacing like `setStep`, for a file that gives only the distance between neighbours.
    void setSpacing(int axis, double distance) { setStep(axis, direction[axis] * distance); }

    /// Multiplies every world coordinate by its sign, as from RAS to LPS.
    void flipWorld(const Real3& signs);

    /// Takes the orientation of EXIF and TIFF, from 1 to 8, as the directions of x and y on screen.
    void turnAsPhotograph(int orientation);

    /// Whether the axes are not at right angles.
    bool isSheared() const;
    Real3 worldPosition(const Real3& index) const;
    bool operator==(const Geometry&) const = default;
};

}  // namespace texelscope
