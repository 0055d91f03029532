#pragma once

#include <cstdint>
#include <optional>
#include <string>

// The graphics APIs' numbers for texel formats, as names that `texelFormatNamed` reads. A number that is not
// known still gets a name, so that it can be refused by it.

namespace texelscope {

std::string dxgiFormatName(std::uint32_t number);
std::string vulkanFormatName(std::uint32_t number);
std::string glCompressedFormatName(std::uint32_t internalFormat);
std::string glPixelFormatName(std::uint32_t internalFormat, std::uint32_t format, std::uint32_t type);

/// The other way round, for one of the two first functions.
std::optional<std::uint32_t> formatNumber(std::string (*nameOfNumber)(std::uint32_t),
                                          const std::string& name);

}  // namespace texelscope
