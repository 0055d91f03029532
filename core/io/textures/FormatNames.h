#pragma once

#include <cstdint>
#include <optional>
#include <string>

// The graphics APIs' numbers for texel formats, as names that `texelFormatNamed` reads. A number that is not
// known still gets a name, so that it can be refused by it.

namespace texelscope {

std::string dxgiFormatName(std::uint32_t number);
/// The name for a D3DFORMAT number, which a DDS may have in place of its FourCC.
std::string direct3d9FormatName(std::uint32_t number);
std::string vulkanFormatName(std::uint32_t number);
std::string glCompressedFormatName(std::uint32_t internalFormat);
std::string glPixelFormatName(std::uint32_t internalFormat, std::uint32_t format, std::uint32_t type);

struct NumberedFormat {
    std::uint32_t number = 0;
    std::string name;
};

/// The API's own format that stores the same bits as the named one, if it has any.
std::optional<NumberedFormat> dxgiFormatLike(const std::string& name);
std::optional<NumberedFormat> vulkanFormatLike(const std::string& name);

}  // namespace texelscope
