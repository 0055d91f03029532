#include "core/io/textures/TexelFormat.h"

#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/io/textures/Blocks.h"
#include "core/io/textures/Fields.h"
#include "core/io/textures/RareFormats.h"

#include <fmt/core.h>

#include "core/io/textures/Astc.h"
#include "core/io/textures/Uastc.h"
#include "core/kernels/blocks/Decoders.h"
#include <algorithm>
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

/// The block codecs, by the prefix of a format's name. Where one prefix begins another, the longer comes
/// first.
constexpr std::array<BlockCodec, 21> blockCodecs{{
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
    {"ETC1S_RGBA_", 16, "RGBA", decodeEtc1Pair<3>},
    {"ETC1S_RGB_", 8, "RGB", decodeEtc2},
    {"ETC1S_RG_", 16, "RG", decodeEtc1Pair<1>},
    {"ETC1S_R_", 8, "R", decodeEtc2},
    {"UASTC_RGBA_", 16, "RGBA", decodeUastc},
    {"UASTC_RGB_", 16, "RGB", decodeUastc},
    {"UASTC_RRRG_", 16, "RG", decodeUastcRrrg},
    {"UASTC_RG_", 16, "RG", decodeUastc},
    {"UASTC_R_", 16, "R", decodeUastc},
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
    if (name.starts_with("EAC_")) format.type = variant.isSigned ? ScalarType::Int16 : ScalarType::UInt16;
    if (halves) format.type = ScalarType::Float16;
    for (const char letter : codec.channels) format.channelNames.emplace_back(1, letter);
    format.decode = std::bind_front(bytesOf(format.type) == 2 ? decodeBlockRow<std::uint16_t>
                                                              : decodeBlockRow<std::uint8_t>,
                                    codec, variant);
    return format;
}

std::optional<TexelFormat> findTexelFormat(const std::string& name) {
    for (const BlockCodec& codec : blockCodecs)
        if (name.starts_with(codec.prefix)) return blockFormat(name, codec);
    if (std::optional<TexelFormat> rare = rareFormat(name)) return rare;
    return name.starts_with("ASTC_") ? astcFormat(name) : fieldFormat(name);
}

/// The bytes of a format's 0 or 1.
std::vector<std::byte> constantScalar(const TexelFormat& format, bool isOne) {
    std::vector<std::byte> scalar(bytesOf(format.type));
    if (isOne)
        visitScalar(format.type, [&]<class T>() {
            storeScalar<T>(scalar.data(), 0,
                           format.encoding.normalised ? std::numeric_limits<T>::max() : static_cast<T>(1));
        });
    return scalar;
}

/// The format's channel for a letter of a swizzle. Returns nothing for a constant, or for a channel that the
/// format lacks.
std::optional<std::size_t> channelOfLetter(const TexelFormat& format, char letter) {
    const auto found = std::ranges::find(format.channelNames, std::string(1, letter), lowercased);
    if (found == format.channelNames.end()) return std::nullopt;
    return found - format.channelNames.begin();
}

/// The letters that pick the distinct channels of a swizzle, and the names of those channels.
std::pair<std::string, std::string> picksOfSwizzle(const TexelFormat& format, std::string_view letters) {
    // A texture unit gives 0 for a missing colour, and 1 for a missing alpha.
    const auto resolved = [&](std::string some) {
        for (char& letter : some)
            if (!channelOfLetter(format, letter)) letter = letter == 'a' || letter == '1' ? '1' : '0';
        return some;
    };
    const std::string picks = resolved(std::string(letters));
    if (picks == resolved("rgba")) return {};
    if (picks.size() == 4 && picks.starts_with("000")) return {picks.substr(3), "A"};
    if (picks.size() == 4 && picks[0] != '1' && picks[0] == picks[1] && picks[0] == picks[2])
        return picks[3] == '1' ? std::pair(picks.substr(2, 1), "Y") : std::pair(picks.substr(2), "YA");
    return {picks, std::string("RGBA", picks.size())};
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

std::string canonicalFormatName(const std::string& name) {
    if (const std::vector<Field> fields = parseFields(name); !fields.empty() && !rareFormat(name)) {
        std::string canonical = mentions(name, "SRGB") ? "sRGB" : "";
        for (const Field& field : fields)
            canonical += fmt::format(" {}{}/{}", field.letter, field.bits,
                                     field.letter == 'X' ? 0 : static_cast<int>(*field.kind));
        return canonical;
    }
    std::string canonical = name;
    for (const auto& [from, to] :
         {std::pair<std::string_view, std::string_view>("BC6H_TYPELESS", "BC6H_UFLOAT"),
          {"TYPELESS", "UNORM"},
          {"UNORM_SRGB", "SRGB"},
          {"UF16", "UFLOAT"},
          {"SF16", "SFLOAT"},
          {"BC1_RGBA_", "BC1_"}})
        if (const std::size_t at = canonical.find(from); at != std::string::npos)
            canonical.replace(at, from.size(), to);
    return canonical;
}

std::optional<TexelFormat> blockFormatOf(const Encoding& encoding) {
    std::optional<TexelFormat> format = encoding.name.empty() ? std::nullopt : findTexelFormat(encoding.name);
    return format && format->blockSize.y > 1 && format->blockBytes >= 8 ? format : std::nullopt;
}

std::int64_t gpuBytesOf(const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    const std::optional<TexelFormat> format =
        dataset.encoding.name.empty() ? std::nullopt : findTexelFormat(dataset.encoding.name);
    std::int64_t bytes = layout.image.texelBytes() / (layout.image.channels == 3 ? 3 : 1) *
                         (layout.image.channels == 3 ? 4 : 1);
    if (format)
        bytes = format->blockBytes == 3 || format->blockBytes == 6 ? format->blockBytes / 3 * 4
                                                                   : format->blockBytes;
    std::int64_t units = 0;
    for (std::int64_t level = 0; level < layout.levels; ++level) {
        const Index3 size = layout.imageAt(level).size;
        units += (format ? format->blocksIn(size) : size).product();
    }
    return units * bytes * layout.frames * layout.layers * layout.faces;
}

TexelFormat swizzled(TexelFormat format, std::string_view letters) {
    const auto [picks, names] = picksOfSwizzle(format, letters);
    // Depth and stencil have no letters.
    if (picks.empty() || !channelOfLetter(format, 'r')) return format;
    const std::size_t scalar = bytesOf(format.type);
    const std::size_t storedBytes = format.texelBytes();
    std::vector<std::optional<std::size_t>> channels;
    std::vector<std::byte> constants;
    for (const char letter : picks) {
        channels.push_back(channelOfLetter(format, letter));
        std::ranges::copy(constantScalar(format, letter == '1'), std::back_inserter(constants));
    }
    format.decode = [=, decode = format.decode](Bytes blocks, WritableBytes out) {
        std::vector<std::byte> stored(out.size() / constants.size() * storedBytes);
        decode(blocks, stored);
        for (std::size_t from = 0, to = 0; to < out.size(); from += storedBytes)
            for (std::size_t index = 0; index < channels.size(); ++index, to += scalar)
                std::memcpy(&out[to],
                            channels[index] ? &stored[from + (*channels[index] * scalar)]
                                            : &constants[index * scalar],
                            scalar);
    };
    format.channelNames.clear();
    for (const char letter : names) format.channelNames.emplace_back(1, letter);
    format.encoding.swizzle = letters;
    format.encoding.blocks = NativeBlocks::None;
    format.encoding.decoded = true;
    return format;
}

}  // namespace texelscope
