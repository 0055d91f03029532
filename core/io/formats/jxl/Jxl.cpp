#include "core/io/formats/Formats.h"
#include "core/io/pictures/PluginPicture.h"

namespace texelscope {

Format jxlFormat() {
    return {.name = "JPEG XL",
            .extensions = {"jxl"},
            .recognises =
                [](const SharedFile& file, std::string_view head) {
                    // A bare code stream has only two bytes of signature, with which raw data may start by
                    // chance.
                    return head.find("JXL \r\n\x87\n") == 4 ||
                           (head.starts_with("\xff\x0a") && hasExtension(file->path(), "jxl"));
                },
            .open = [](const SharedFile& file,
                       const OpenOptions&) { return std::vector{openWithPlugin(*file, "jxl", "JPEG XL")}; }};
}

}  // namespace texelscope
