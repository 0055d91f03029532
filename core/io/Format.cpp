#include "core/io/Format.h"

#include "core/base/Text.h"
#include "core/io/formats/Formats.h"

namespace texelscope {

std::span<const Format> formats() {
    // DICOM's preamble may look like anything, so it is first. The last six can do without a signature.
    static const std::vector<Format> table{
        dicomFormat(),     niftiFormat(),   nrrdFormat(), tiffFormat(),    netCdfFormat(), hdf5Format(),
        zarrFormat(),      cziFormat(),     vdbFormat(),  nanoVdbFormat(), vtkFormat(),    vtiFormat(),
        npyFormat(),       npzFormat(),     ddsFormat(),  ktxFormat(),     ktx2Format(),   basisFormat(),
        astcFileFormat(),  exrFormat(),     hdrFormat(),  pngFormat(),     jpegFormat(),   pfmFormat(),
        pnmFormat(),       bmpFormat(),     webpFormat(), jxlFormat(),     avifFormat(),   mrcFormat(),
        metaImageFormat(), cubeLutFormat(), windFormat(), tableFormat(),   tgaFormat()};
    return table;
}

bool hasExtension(const std::filesystem::path& path, std::string_view extension) {
    return lowercased(path.filename().string()).ends_with(std::string(".").append(extension));
}

}  // namespace texelscope
