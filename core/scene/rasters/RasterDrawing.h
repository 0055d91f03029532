#pragma once

#include "core/engine/render/VolumePicture.h"
#include "core/scene/looks/Shading.h"

// Draws slices and the 3D view on the host, with no fonts and no OpenGL. All of it runs on the worker thread.

namespace texelscope {

/// A raster that is being drawn, with the device context and the task that supply its values.
struct RasterTarget {
    std::vector<float> valuesOf(const Patch& patch) const;
    /// Sets the pixels of a rectangle, which `colourAt` counts from its corner. Where the colour is 0, the
    /// background stays.
    void fill(const Region& pixels, const std::function<Argb(int, int)>& colourAt) const;

    DeviceContext* context;
    Task task;
    Raster raster;
    /// Whether the background shows where the item's own values are NaN.
    bool clearsNan = false;
};

/// The colours of an item's own image, which fades to black under its layers.
Shading baseShadingOf(const Item& item, const SliceRequest& request, bool ofReference);

void drawSlices(const RasterTarget& target, const Scene& scene, const SliceRequest& request,
                double pixelRatio);
void drawRays(const RasterTarget& target, const VolumePicture& picture, Argb background);

/// The view across an axis with a pixel for each texel, in the order of the indices. With `castsRays`, it
/// shows what the 3D view would along that axis.
Raster rasterInIndexOrder(Item item, int axis, bool castsRays, DeviceContext& context, const Task& task);

/// A slice or the 3D view in true proportions, fitted into a picture with a black background.
Raster fittedRaster(const Item& item, int pane, int width, int height, DeviceContext& context,
                    const Task& task);

}  // namespace texelscope
