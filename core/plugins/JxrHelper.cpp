// A program that decodes one picture of JPEG XR. It is no plug-in, because damaged data can crash jxrlib.
// Standard input holds the wanted ImageShape and then the picture. Standard output gets the texels, if any.

#include "core/data/Layout.h"

#include <sys/prctl.h>

#include <cstdio>
#include <cstring>
#include <iostream>
#include <sstream>

// The library defines macros with common names, so it comes last.
#include <JXRGlue.h>
#undef min
#undef max

namespace texelscope {
namespace {

/// Whether a picture has the wanted kind of texel. Some writers code one that is a few texels larger or
/// smaller.
bool suits(const PKImageDecode& picture, const PKPixelInfo& pixels, const ImageShape& wanted) {
    constexpr std::int64_t mostSurplus = 64;
    const auto depth = std::array{BD_8, BD_16, BD_32F}.at(std::min(bytesOf(wanted.type) / 2, 2));
    return pixels.bdBitDepth == depth && pixels.cbitUnit == 8 * wanted.texelBytes() &&
           picture.WMP.wmiI.oOrientation == O_NONE &&
           std::abs(picture.uWidth - wanted.size.x) <= mostSurplus &&
           std::abs(picture.uHeight - wanted.size.y) <= mostSurplus;
}

/// The texels, cropped or padded to the wanted size, with colours as red, green and blue. Empty if it fails.
std::vector<U8> decodedJxr(std::string file, const ImageShape& wanted) {
    WMPStream* stream = nullptr;
    PKImageDecode* picture = nullptr;
    if (CreateWS_Memory(&stream, file.data(), file.size()) < 0 || PKImageDecode_Create_WMP(&picture) < 0 ||
        picture->Initialize(picture, stream) < 0)
        return {};
    PKPixelInfo pixels{.pGUIDPixFmt = &picture->guidPixFormat};
    if (PixelFormatLookup(&pixels, LOOKUP_FORWARD) < 0 || !suits(*picture, pixels, wanted)) return {};

    const std::int64_t pitch = std::max<std::int64_t>(picture->uWidth, wanted.size.x) * wanted.texelBytes();
    std::vector<U8> texels(pitch * std::max<std::int64_t>(picture->uHeight, wanted.size.y));
    const PKRect all{0, 0, static_cast<I32>(picture->uWidth), static_cast<I32>(picture->uHeight)};
    picture->WMP.wmiSCP.uAlphaMode = wanted.channels == 4 ? 2 : 0;
    if (picture->Copy(picture, &all, texels.data(), pitch) < 0) return {};
    const std::int64_t rowBytes = wanted.size.x * wanted.texelBytes();
    for (std::int64_t y = 1; y < wanted.size.y; ++y)
        std::memmove(&texels[y * rowBytes], &texels[y * pitch], rowBytes);
    texels.resize(wanted.size.y * rowBytes);
    if ((pixels.grBit & PK_pixfmtBGR) != 0)
        for (std::size_t at = 0; at < texels.size(); at += wanted.channels)
            std::swap(texels[at], texels[at + 2]);
    return texels;
}

}  // namespace
}  // namespace texelscope

int main() {
    prctl(PR_SET_DUMPABLE, 0);  // A crash is an answer, and needs no report.
    std::ios::sync_with_stdio(false);
    texelscope::ImageShape wanted;
    std::cin.read(reinterpret_cast<char*>(&wanted), sizeof wanted);
    std::ostringstream file;
    file << std::cin.rdbuf();
    const std::vector<U8> texels = texelscope::decodedJxr(std::move(file).str(), wanted);
    std::fwrite(texels.data(), 1, texels.size(), stdout);
    std::fflush(stdout);
    std::_Exit(texels.empty() ? 1 : 0);
}
