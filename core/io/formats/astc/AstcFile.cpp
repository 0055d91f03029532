#include "core/io/formats/Formats.h"
#include "core/io/textures/Astc.h"
#include "core/io/textures/Texture.h"
#include <fmt/core.h>

namespace texelscope {

namespace {

struct AstcHeader {
    std::array<std::uint8_t, 4> magic;
    std::array<std::uint8_t, 3> block;
    /// Three lengths of three bytes each, lowest first.
    std::array<std::array<std::uint8_t, 3>, 3> size;
};

/// Opens the file that astcenc writes. It does not say whether its colours are sRGB.
std::vector<Dataset> openAstc(const SharedFile& file, const OpenOptions& /*options*/) {
    const auto header = readHeader<AstcHeader>(*file, 0);
    Index3 size;
    for (int axis = 0; const auto& [low, middle, high] : header.size)
        size[axis++] = low | (middle << 8) | (high << 16);
    const auto [x, y, z] = header.block;
    const std::string name =
        z > 1 ? fmt::format("ASTC_{}x{}x{}_UNORM", x, y, z) : fmt::format("ASTC_{}x{}_UNORM", x, y);
    const TextureBuilder texture(texelFormatNamed(withAstcRange(name, *file, sizeof header)), {size});
    return {texture.dataset({{bytesInPlace(file, sizeof header, texture.imageBytes(0)), texture.rowBytes(0),
                              texture.imageBytes(0)}})};
}

}  // namespace

Format astcFileFormat() {
    return {.name = "ASTC",
            .extensions = {"astc"},
            .recognises = [](const SharedFile&,
                             std::string_view head) { return head.starts_with("\x13\xab\xa1\x5c"); },
            .open = openAstc};
}

}  // namespace texelscope
