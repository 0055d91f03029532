#pragma once

#include "core/io/Format.h"

namespace texelscope {

Format bmpFormat();
Format cubeLutFormat();
Format ddsFormat();
Format exrFormat();
Format hdrFormat();
Format jpegFormat();
Format ktxFormat();
Format ktx2Format();
Format metaImageFormat();
Format niftiFormat();
Format npyFormat();
Format npzFormat();
Format nrrdFormat();
Format pfmFormat();
Format pngFormat();
Format pnmFormat();
Format tgaFormat();
Format webpFormat();

}  // namespace texelscope
