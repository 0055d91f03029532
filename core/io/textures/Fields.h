#pragma once

#include "core/io/textures/TexelFormat.h"

namespace texelscope {

/// An uncompressed format from its name. Nothing if the name does not list fields that can be read.
std::optional<TexelFormat> fieldFormat(std::string_view name);

}  // namespace texelscope
