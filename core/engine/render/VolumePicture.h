#pragma once

#include "core/data/geometry/UnevenGrid.h"
#include "core/engine/memory/Residency.h"

namespace texelscope {

class DeviceContext;

/// A scene, and the image that it shows.
struct VolumePicture {
    bool operator==(const VolumePicture&) const = default;

    ImageRequest image;
    Scene scene;
    /// Owns the table that the rays point to, if the image is uneven.
    UnevenGrid grid;
};

/// All that a back end needs to draw one, in its memory for as long as this lasts. It refers to the picture.
struct ReadyPicture {
    ReadyPicture(const VolumePicture& picture, Backend& backend, Residency& residency, const Task& task);

    Resident resident;
    RayCastJob rayJob;
    /// Rows of pixels, few enough for the worker to stay responsive.
    std::vector<Region> slabs;
};

/// What a picture shows in place of its image.
struct Reduction {
    Index3 size;
    /// How much of that has been read.
    double fraction = 1;
};

/// A picture that can be drawn: of the image itself if that fits in memory, and otherwise of its reduced
/// copy.
struct DrawablePicture {
    /// That copy is worked on for a turn.
    DrawablePicture(VolumePicture wanted, DeviceContext& context, const Task& task, double milliseconds);

    VolumePicture picture;
    /// From positions in the wanted image to those in this picture's.
    Real3 scale{1, 1, 1};
    std::optional<Reduction> reduction;
};

/// Its pixels, top row first.
std::vector<Rgba> pixelsOf(DeviceContext& context, const VolumePicture& picture, const Task& task);

/// The position of what one pixel shows, if it shows anything.
std::optional<Real3> hitAt(DeviceContext& context, VolumePicture picture, double x, double y,
                           const Task& task);

}  // namespace texelscope
