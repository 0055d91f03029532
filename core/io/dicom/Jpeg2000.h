#pragma once

#include <string_view>

#include "core/data/HostBuffer.h"
#include "core/data/Layout.h"

namespace texelscope {

/// Whether a bare codestream or a JP2 file starts here.
bool beginsJpeg2000(std::string_view bytes);

/// Throws BadData unless it holds a whole picture of that shape.
void decodeJpeg2000(std::string_view bytes, const ImageShape& shape, WritableBytes out);

}  // namespace texelscope
