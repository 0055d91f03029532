#include "core/io/textures/RareFormats.h"

#include "core/data/VisitScalar.h"

#include <algorithm>

namespace texelscope {
namespace {

/// A format that packs two texels together. `places` has the byte of each channel of the two texels.
TexelFormat pairFormat(const std::array<std::size_t, 6>& places) {
    return {.encoding = {.decoded = true, .normalised = true},
            .blockSize = {2, 1, 1},
            .blockBytes = 4,
            .channelNames = {"R", "G", "B"},
            .decode = [places](Bytes pairs, WritableBytes out) {
                for (std::size_t index = 0; index < out.size(); ++index)
                    out[index] = pairs[(index / 6 * 4) + places.at(index % 6)];
            }};
}

void decodeSingleBits(Bytes bits, WritableBytes out) {
    for (std::size_t index = 0; index < out.size(); ++index)
        out[index] = (bits[index / 8] << (index % 8)) >= std::byte{128} ? std::byte{255} : std::byte{0};
}

void decodeBiasedColours(Bytes texels, WritableBytes out) {
    for (std::int64_t index = 0; index < std::ssize(texels); ++index) {
        const auto field = static_cast<float>(
            (loadScalar<std::uint32_t>(texels.data(), index / 4) >> (10 * (index % 4))) & 1023U);
        storeScalar(out.data(), index, index % 4 == 3 ? field / 3 : (field - 384) / 510);
    }
}

using ByteTexel = std::array<std::uint8_t, 4>;

ByteTexel colourFromBc3(const ByteTexel& stored, Bc3Colours colours) {
    const auto byteOf = [](double value) {
        return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 255.0)));
    };
    const double alpha = stored[3];
    if (colours == Bc3Colours::AlphaExponent)
        return {byteOf(stored[0] * alpha / 255), byteOf(stored[1] * alpha / 255),
                byteOf(stored[2] * alpha / 255), 255};
    // Alpha holds the luminance, and blue holds either the true alpha or the chroma's scale.
    const bool isScaled = colours == Bc3Colours::ScaledYCoCg;
    const double scale = isScaled ? 1 + (stored[2] / 8.0) : 1;
    const double orange = (stored[0] - 128) / scale;
    const double green = (stored[1] - 128) / scale;
    return {byteOf(alpha + orange - green), byteOf(alpha + green), byteOf(alpha - orange - green),
            isScaled ? std::uint8_t{255} : stored[2]};
}

}  // namespace

std::optional<TexelFormat> rareFormat(std::string_view name) {
    if (name == "R8G8_B8G8_UNORM") return pairFormat({0, 1, 2, 0, 3, 2});
    if (name == "G8R8_G8B8_UNORM") return pairFormat({1, 0, 3, 1, 2, 3});
    if (name == "R1_UNORM")
        return TexelFormat{
            {.decoded = true, .normalised = true}, {8, 1, 1}, 1, ScalarType::UInt8, {"R"}, decodeSingleBits};
    if (name == "R10G10B10_XR_BIAS_A2_UNORM")
        return TexelFormat{{.decoded = true},    {1, 1, 1},          4, ScalarType::Float32,
                           {"R", "G", "B", "A"}, decodeBiasedColours};
    return std::nullopt;
}

TexelFormat paletteFormat(const std::string& palette, bool withAlpha) {
    const std::size_t texelBytes = withAlpha ? 2 : 1;
    return {.encoding = {.name = withAlpha ? "A8P8" : "P8", .decoded = true, .normalised = true},
            .blockBytes = static_cast<std::int64_t>(texelBytes),
            .channelNames = {"R", "G", "B", "A"},
            .decode =
                [=](Bytes texels, WritableBytes out) {
                    for (std::size_t from = 0, to = 0; to < out.size(); from += texelBytes, to += 4) {
                        std::memcpy(&out[to], &palette[4 * std::to_integer<std::size_t>(texels[from])], 4);
                        if (withAlpha) out[to + 3] = texels[from + 1];
                    }
                },
            .isAsNamed = false};
}

TexelFormat withBc3Colours(TexelFormat format, Bc3Colours colours) {
    format.decode = [colours, decode = format.decode](Bytes blocks, WritableBytes out) {
        decode(blocks, out);
        for (std::int64_t texel = 0; texel < std::ssize(out) / 4; ++texel)
            storeScalar(out.data(), texel, colourFromBc3(loadScalar<ByteTexel>(out.data(), texel), colours));
    };
    format.encoding.blocks = NativeBlocks::None;
    format.isAsNamed = false;
    return format;
}

}  // namespace texelscope
