#include "core/io/Format.h"

#include "core/data/Text.h"
#include "core/io/formats/Formats.h"

namespace texelscope {

std::span<const Format> formats() {
    // MetaImage has no signature, so it is asked last.
    static const std::vector<Format> table{nrrdFormat(), niftiFormat(), npyFormat(),      npzFormat(),
                                           pngFormat(),  jpegFormat(),  metaImageFormat()};
    return table;
}

bool hasExtension(const std::filesystem::path& path, std::string_view extension) {
    return lowercased(path.filename().string()).ends_with(std::string(".").append(extension));
}

}  // namespace texelscope
