#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// Opens a picture through the plug-in that has its PictureDecoder. `formatName` is for messages.
Dataset openWithPlugin(const File& file, const std::string& plugin, std::string_view formatName);

}  // namespace texelscope
