#pragma once

#include "core/scene/rasters/Raster.h"
#include "core/scene/slices/SliceRequest.h"
#include <functional>
#include <variant>

// The settings of Colouring.glsl, derived from an item: as uniforms for the window's shaders, and as
// functions that colour pictures on the host.

namespace texelscope {

struct Rgba;

/// A value for a shader, under its name in GLSL.
struct Uniform {
    std::string name;
    /// A scalar, a vector, or a matrix by its columns.
    std::variant<int, float, Float3, std::array<float, 4>, Vector3<Float3>> value;
};
using Uniforms = std::vector<Uniform>;

/// The colour settings of slice.frag.
Uniforms sliceUniforms(const Item& item, const SliceRequest& request, bool ofReference);
/// The transform whose shader slice.frag needs for those settings, or null.
const OcioTransform* ocioTransformOf(const Item& item, const SliceRequest& request, bool ofReference);
/// Throws Error if OpenColorIO cannot make an item's view transform. Its light is then shown without one.
void requireViewTransform(const Item& item);
/// The colour settings of layer.frag.
Uniforms layerUniforms(const Layer& layer, double pixelRatio);
/// The colour settings of paths.frag.
Uniforms pathUniforms(const Item& item, const Paths& paths, bool inVolume);

/// A pixel's lanes, and then the lanes of a composite's second four channels.
using PixelValues = std::array<float, 8>;

/// Colours a slice's pixel on the host. Alpha is kept where the window shows a checkerboard, and is 0 outside
/// the image. The colour is not multiplied by it.
using Shading = std::function<Argb(const PixelValues&)>;
Shading shadingOf(const Item& item, const SliceRequest& request, bool ofReference);

/// Whether a slice has a line where its values change sign.
bool hasZeroLines(const Item& item, const SliceRequest& request, bool ofReference);
/// Draws that line over a pixel's colour, given the pixel's value and those of its four neighbours.
Argb withZeroLine(Argb colour, float value, const std::array<float, 4>& around);

/// The fraction of a line's light that a pixel of RayOutput::Depths hides, at a z of the eye's space.
double hiddenAt(const Rgba& depths, double z);

/// Colours one patch of a layer on the host. The caller applies the layer's opacity.
Raster layerRaster(const Layer& layer, std::span<const float> values, int width, int height,
                   double pixelRatio);

/// The channels of a layer of the style `Colours`. It has one texture, which holds the first four of a
/// composite's.
SliceRequest channelsOfLayer(const SceneLayer& layer);

/// Lays a layer's colour over another with the layer's opacity and blending, as OpenGL does in the window.
Argb blended(Argb under, Argb over, const Layer& layer);

/// The colour that a label has in the views.
Argb colourOfLabel(double label);

/// Gives the colour and opacity of a path's segment, from its distance as PathLook defines it and its speed.
using PathShading = std::function<Rgba(double away, double speed)>;
PathShading pathShadingOf(const Item& item, const Paths& paths, bool inVolume);

}  // namespace texelscope
