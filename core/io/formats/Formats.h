#pragma once

#include "core/io/Format.h"

namespace texelscope {

Format astcFileFormat();
Format avifFormat();
Format basisFormat();
Format bmpFormat();
Format cubeLutFormat();
Format cziFormat();
Format ddsFormat();
Format dicomFormat();
Format exrFormat();
Format hdf5Format();
Format hdrFormat();
Format jpegFormat();
Format jxlFormat();
Format ktxFormat();
Format ktx2Format();
Format metaImageFormat();
Format mrcFormat();
Format nanoVdbFormat();
Format netCdfFormat();
Format niftiFormat();
Format npyFormat();
Format npzFormat();
Format nrrdFormat();
Format pfmFormat();
Format pngFormat();
Format pnmFormat();
Format tableFormat();
Format tgaFormat();
Format tiffFormat();
Format vdbFormat();
Format vtiFormat();
Format vtkFormat();
Format webpFormat();
Format windFormat();
Format zarrFormat();

}  // namespace texelscope
