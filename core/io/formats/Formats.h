#pragma once

#include "core/io/Format.h"

namespace texelscope {

Format jpegFormat();
Format metaImageFormat();
Format niftiFormat();
Format npyFormat();
Format npzFormat();
Format nrrdFormat();
Format pngFormat();

}  // namespace texelscope
