#include "core/io/textures/TexelFormat.h"

#include "core/data/Text.h"
#include "core/io/textures/Blocks.h"
#include "core/io/textures/Fields.h"

#include <fmt/core.h>

#include <cstring>

namespace texelscope {
namespace {

struct BlockCodec {
    std::string_view prefix;
    std::int64_t blockBytes;
    std::string_view channels;
    void (*decode)(Bytes block, BlockVariant variant, DecodedBlock& out);
    NativeBlocks native = NativeBlocks::None;
};

/// Where one prefix begins another, the longer comes first.
constexpr std::array<BlockCodec, 12> blockCodecs{{
    {"BC1_", 8, "RGBA", decodeBc1, NativeBlocks::Bc1},
    {"BC2_", 16, "RGBA", decodeBc2, NativeBlocks::Bc2},
    {"BC3_", 16, "RGBA", decodeBc3, NativeBlocks::Bc3},
    {"BC4_", 8, "R", decodeBc4, NativeBlocks::Bc4},
    {"BC5_", 16, "RG", decodeBc5, NativeBlocks::Bc5},
    {"BC6H_", 16, "RGB", decodeBc6h, NativeBlocks::Bc6h},
    {"BC7_", 16, "RGBA", decodeBc7, NativeBlocks::Bc7},
    {"ETC2_R8G8B8A8_", 16, "RGBA", decodeEtc2WithAlpha},
    {"ETC2_R8G8B8A1_", 8, "RGBA", decodeEtc2PunchThrough},
    {"ETC2_R8G8B8_", 8, "RGB", decodeEtc2},
    {"EAC_R11G11_", 16, "RG", decodeEacTwo},
    {"EAC_R11_", 8, "R", decodeEacOne},
}};

template <class Scalar>
void decodeBlockRow(const BlockCodec& codec, BlockVariant variant, Bytes blocks, WritableBytes out) {
    const std::size_t count = blocks.size() / codec.blockBytes;
    const std::size_t channels = codec.channels.size();
    auto* const scalars = reinterpret_cast<Scalar*>(out.data());
    DecodedBlock block{};
    for (std::size_t index = 0; index < count; ++index) {
        codec.decode(blocks.subspan(index * codec.blockBytes, codec.blockBytes), variant, block);
        for (std::size_t texel = 0; texel < block.size(); ++texel)
            for (std::size_t channel = 0; channel < channels; ++channel)
                scalars[((((texel / 4 * count) + index) * 4 + (texel % 4)) * channels) + channel] =
                    static_cast<Scalar>(block[texel][channel]);
    }
}

bool mentions(std::string_view name, std::string_view word) {
    return name.find(word) != std::string_view::npos;
}

TexelFormat blockFormat(const std::string& name, const BlockCodec& codec) {
    const bool halves = codec.native == NativeBlocks::Bc6h;
    const BlockVariant variant{.isSigned = mentions(name, "SNORM") || mentions(name, "_SF"),
                               .opaque = name.starts_with("BC1_RGB_")};
    TexelFormat format{.encoding = {.blocks = codec.native,
                                    .signedBlocks = variant.isSigned,
                                    .decoded = true,
                                    .normalised = !halves},
                       .blockSize = {4, 4, 1},
                       .blockBytes = codec.blockBytes};
    format.type = variant.isSigned ? ScalarType::Int8 : ScalarType::UInt8;
    if (halves) format.type = ScalarType::Float16;
    for (const char letter : codec.channels) format.channelNames.emplace_back(1, letter);
    format.decode = std::bind_front(halves ? decodeBlockRow<std::uint16_t> : decodeBlockRow<std::uint8_t>,
                                    codec, variant);
    return format;
}

std::optional<TexelFormat> findTexelFormat(const std::string& name) {
    for (const BlockCodec& codec : blockCodecs)
        if (name.starts_with(codec.prefix)) return blockFormat(name, codec);
    return name.starts_with("ASTC_") ? astcFormat(name) : fieldFormat(name);
}

}  // namespace

TexelFormat texelFormatNamed(const std::string& name) {
    std::optional<TexelFormat> format = findTexelFormat(name);
    if (!format)
        throw BadData(fmt::format(
            "its texel format, {}, is not supported. Export it as BC1 to BC7, ETC2, ASTC or uncompressed.",
            name));
    format->encoding.name = name;
    format->encoding.srgb = mentions(name, "SRGB");
    format->encoding.linearLight =
        mentions(name, "FLOAT") || mentions(name, "SHAREDEXP") || name.starts_with("BC6H");
    return *format;
}

}  // namespace texelscope
