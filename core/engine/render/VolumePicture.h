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

/// Everything that a back end needs to draw a VolumePicture, held in its memory for as long as this object
/// lives. The picture must outlive this object.
struct ReadyPicture {
    ReadyPicture(const VolumePicture& picture, Backend& backend, Residency& residency, const Task& task);

    Resident resident;
    RayCastJob rayJob;
    /// Slabs of pixel rows, each small enough for the worker to stay responsive.
    std::vector<Region> slabs;
};

/// The downsampled copy that a picture shows in place of its image.
struct Reduction {
    Index3 size;
    /// The fraction of the image that has been read into the copy.
    double fraction = 1;
};

/// A picture that can be drawn: of the image itself if that fits in memory, and otherwise of its reduced
/// copy.
struct DrawablePicture {
    /// Prepares a picture, and advances any reduced copy by one increment.
    DrawablePicture(VolumePicture wanted, DeviceContext& context, const Task& task, double milliseconds);

    VolumePicture picture;
    /// The scale from positions in the wanted image to those in this picture's.
    Real3 scale{1, 1, 1};
    std::optional<Reduction> reduction;
};

/// Draws a picture, and returns its pixels, top row first.
std::vector<Rgba> pixelsOf(DeviceContext& context, const VolumePicture& picture, const Task& task);

/// The position of what one pixel shows, if it shows anything.
std::optional<Real3> hitAt(DeviceContext& context, VolumePicture picture, double x, double y,
                           const Task& task);

}  // namespace texelscope
