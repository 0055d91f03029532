#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// What a texture's values stand for, which decides how they are averaged and whether they are marked as
/// sRGB.
enum class TextureContent : std::uint8_t { Colour, Data, Normals };
inline constexpr std::array<std::string_view, 3> textureContentNames{"colour", "data", "normals"};

/// What a dataset's header suggests. A picture is colour, unless it is a texture that a GPU reads without
/// sRGB.
TextureContent usualContentOf(const Dataset& dataset);

/// A dataset of up to four channels with a full chain of mips, which are made from its first level. Each
/// texel is the mean of the area that it covers. Colour is averaged in linear light, weighted by alpha, and
/// normals get unit length. Normals of floats run from 0 to 1 unless `hasNegatives`.
Dataset withMips(const Dataset& dataset, TextureContent content, bool hasNegatives, const Task& task);

}  // namespace texelscope
