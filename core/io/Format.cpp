#include "core/io/Format.h"

#include "core/data/Text.h"
#include "core/io/formats/Formats.h"

namespace texelscope {

std::span<const Format> formats() {
    // The last three have no signature.
    static const std::vector<Format> table{
        nrrdFormat(), niftiFormat(), npyFormat(),  npzFormat(),       pngFormat(),     jpegFormat(),
        ddsFormat(),  ktxFormat(),   ktx2Format(), exrFormat(),       hdrFormat(),     pfmFormat(),
        pnmFormat(),  bmpFormat(),   webpFormat(), metaImageFormat(), cubeLutFormat(), tgaFormat()};
    return table;
}

bool hasExtension(const std::filesystem::path& path, std::string_view extension) {
    return lowercased(path.filename().string()).ends_with(std::string(".").append(extension));
}

}  // namespace texelscope
