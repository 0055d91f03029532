#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// Reads the JPEG that starts at `offset`. A CMYK picture gives its colours and then its inks.
std::vector<Dataset> openJpegAt(const SharedFile& file, std::int64_t offset);

}  // namespace texelscope
