#include "core/io/formats/Formats.h"
#include "core/io/pictures/PluginPicture.h"

namespace texelscope {

Format avifFormat() {
    return {.name = "AVIF",
            .extensions = {"avif", "avifs"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    const std::string_view brands = head.substr(0, 64);
                    return brands.find("ftyp") == 4 && (brands.find("avif") != std::string_view::npos ||
                                                        brands.find("avis") != std::string_view::npos);
                },
            .open = [](const SharedFile& file,
                       const OpenOptions&) { return std::vector{openWithPlugin(*file, "avif", "AVIF")}; }};
}

}  // namespace texelscope
