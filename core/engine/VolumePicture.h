#pragma once

#include "core/engine/Residency.h"

namespace texelscope {

/// A scene, and the image that it shows.
struct VolumePicture {
    bool operator==(const VolumePicture&) const = default;

    ImageRequest image;
    Scene scene;
};

/// All that a back end needs to draw one, in its memory for as long as this lasts. It refers to the picture.
struct ReadyPicture {
    ReadyPicture(const VolumePicture& picture, const Backend& backend, Residency& residency,
                 const Task& task);

    Resident resident;
    Casting casting;
    /// Rows of pixels, few enough for the worker to stay responsive.
    std::vector<Region> bands;
};

/// Its pixels, top row first.
std::vector<Rgba> pixelsOf(Backend& backend, Residency& residency, const VolumePicture& picture,
                           const Task& task);

/// The position of what one pixel shows, if it shows anything.
std::optional<Real3> hitAt(Backend& backend, Residency& residency, VolumePicture picture, double x, double y,
                           const Task& task);

}  // namespace texelscope
