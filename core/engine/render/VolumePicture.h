#pragma once

#include "core/backend/RayCastJob.h"
#include "core/data/geometry/UnevenGrid.h"
#include "core/engine/memory/Residency.h"

namespace texelscope {

class DeviceContext;

/// A scene, and the images that its layers show.
struct VolumePicture {
    /// The same view with another number of pixels.
    VolumePicture resized(int width, int height) const;
    /// A copy of this picture that gives `output`, such as depths or hit points.
    VolumePicture giving(RayOutput output) const;
    bool operator==(const VolumePicture&) const = default;

    RayScene scene;
    /// One image for each layer.
    std::vector<ImageRequest> images;
    /// Owns the tables that the layers of uneven images point to.
    std::vector<UnevenGrid> grids;
    /// The subresource of the item that the picture is of.
    Subresource subresource;
    /// Whether paths or measurements are drawn into the picture, and so need its depths.
    bool hasPaths = false;
    bool hasMeasurements = false;
};

/// Everything that a back end needs to draw a VolumePicture, held in its memory for as long as this object
/// lives. The picture must outlive this object.
struct ReadyPicture {
    ReadyPicture(const VolumePicture& picture, Backend& backend, Residency& residency, const Task& task);

    std::vector<Resident> residents;
    RayCastJob rayJob;
    /// Slabs of pixel rows, each small enough for the worker to stay responsive.
    std::vector<Region> slabs;
};

/// The downsampled copies that a picture shows in place of its images.
struct Reduction {
    /// The size of the first copy.
    Index3 size;
    /// The least fraction of an image that has been read into its copy.
    double fraction = 1;
};

/// A picture that can be drawn: of its images as far as they fit in memory together, and otherwise of their
/// reduced copies.
struct DrawablePicture {
    /// Prepares a picture, and advances any reduced copies by one increment.
    DrawablePicture(VolumePicture wanted, DeviceContext& context, const Task& task, double milliseconds);

    VolumePicture picture;
    std::optional<Reduction> reduction;
};

/// Throws BeyondBudget if a picture could only be drawn from reduced copies of its images.
void requireFullResolution(DeviceContext& context, const VolumePicture& picture);

/// Draws a picture, and returns its pixels, top row first.
std::vector<Rgba> pixelsOf(DeviceContext& context, const VolumePicture& picture, const Task& task);

/// Hands over the same pixels some rows at a time, as four floats each, which are valid only during the call.
using RowTaker = std::function<void(const Region& rows, std::span<const float> lanes)>;
void castRows(DeviceContext& context, const VolumePicture& picture, const Task& task, const RowTaker& take);

/// The pixels of RayOutput::Depths on the host.
struct DepthMap {
    /// The pixel at a place that is given in fractions of the width and the height.
    const Rgba& at(double across, double down) const;

    int width = 0;
    int height = 0;
    std::vector<Rgba> pixels;
};

/// The depths of a drawable picture, in at most so many pixels along a side.
DepthMap depthsOf(DeviceContext& context, const VolumePicture& picture, int longestSide, const Task& task);

/// The point that one pixel shows, in the eye's space. If it shows an object, the point is inside that.
std::optional<Real3> hitAt(DeviceContext& context, const VolumePicture& picture, double x, double y,
                           const Task& task);

}  // namespace texelscope
