#pragma once

#include "core/io/textures/TexelFormat.h"

namespace texelscope {

/// The start of a Khronos data format descriptor. Its samples follow it.
struct FormatDescriptor {
    std::uint32_t totalBytes = 0, vendor = 0;
    std::uint16_t version = 2, blockBytes = 0;
    std::uint8_t model = 1, primaries = 1, transfer = 1, flags = 0;
    /// One less than a block's length along each axis.
    std::array<std::uint8_t, 4> texelBlock{};
    std::uint32_t planeBytes = 0, morePlanes = 0;

    /// Adds what the descriptor says beyond the Vulkan format: alpha's kind, the primaries and the transfer
    /// function.
    void describe(Encoding& encoding) const;
};

/// The whole descriptor of the Vulkan format of that name, for colours that are meant as `meaning` says.
std::string formatDescriptorOf(const std::string& name, const Encoding& meaning);

/// Whether a descriptor has a number for these primaries.
bool descriptorHolds(const Primaries& primaries);

/// The `HeaderField::type` of a transfer function that is neither linear nor sRGB.
inline constexpr std::string_view khronosTransferType = "Khronos/transfer";

}  // namespace texelscope
