#pragma once

#include "core/io/pictures/PictureLosses.h"
#include "core/io/textures/TexelFormat.h"

// What the writers of DDS and KTX 2 share.

namespace texelscope {

/// Whether the dataset's source gives its texels as a texture file stores them, in the format that its
/// encoding names. Such texels can be written again without decoding.
bool hasStoredTexels(const Dataset& dataset);

/// Whether the channels are a picture's grey, or its grey and alpha.
bool isGreyPicture(const Dataset& dataset);

/// The name of the uncompressed format that holds a dataset's scalars in fields of these letters.
std::string plainFormatName(const Dataset& dataset, std::string_view letters, bool srgb);

/// Writes some images as their file stored them.
void writeStoredTexels(const Dataset& dataset, const std::vector<Subresource>& images, Output& output);

/// Returns warnings about what a texture container leaves out or changes. `written` names the texel format.
Warnings lostInTexture(const Dataset& given, std::string_view container, const std::string& written,
                       bool asStored, PictureKeeps keeps);

/// The reason why a texture container cannot hold a layout, or empty if it can.
std::string textureObjection(const Layout& layout);

}  // namespace texelscope
