#include "core/io/textures/Fields.h"

#include "core/base/Text.h"
#include "core/data/VisitScalar.h"

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

/// The letters of fields, in the order in which they become channels. X is padding, and E a shared exponent.
constexpr std::string_view channelLetters = "RGBLADS";

std::optional<FieldKind> kindNamed(std::string_view word) {
    if (word == "UNORM" || word == "SRGB") return FieldKind::Unorm;
    if (word == "SNORM") return FieldKind::Snorm;
    if (word == "UINT" || word == "USCALED" || word == "TYPELESS") return FieldKind::Uint;
    if (word == "SINT" || word == "SSCALED") return FieldKind::Sint;
    if (word == "SHAREDEXP") return FieldKind::SharedExponent;
    return word.ends_with("FLOAT") ? std::optional(FieldKind::Float) : std::nullopt;
}

bool appendFields(std::string_view word, std::vector<Field>& fields) {
    while (!word.empty()) {
        const std::size_t end = std::min(word.find_first_not_of("0123456789", 1), word.size());
        const int bits = toNumber<int>(word.substr(1, end - 1)).value_or(0);
        if (bits < 1 || bits > 64 ||
            std::string_view("RGBLADSXE").find(word.front()) == std::string_view::npos)
            return false;
        fields.push_back({word.front(), bits});
        word.remove_prefix(end);
    }
    return true;
}

/// The type that holds the fields just as they are stored, if there is one.
std::optional<ScalarType> plainType(const std::vector<Field>& channels) {
    const Field& first = channels.front();
    if (!std::ranges::all_of(channels, [&](const Field& field) {
            return field.bits == first.bits && field.kind == first.kind && field.offset % 8 == 0;
        }))
        return std::nullopt;
    const ScalarKind integers = first.isSigned() ? ScalarKind::Signed : ScalarKind::Unsigned;
    for (const ScalarTraits& traits : scalarTypes)
        if (8 * traits.bytes == first.bits &&
            traits.kind == (first.kind == FieldKind::Float ? ScalarKind::Float : integers))
            return traits.type;
    return std::nullopt;
}

std::uint64_t bitsOf(std::uint64_t texel, const Field& field) {
    return (texel >> field.offset) & ((std::uint64_t{1} << field.bits) - 1);
}

float unpacked(std::uint64_t texel, const Field& field, const std::optional<Field>& exponent) {
    const std::uint64_t bits = bitsOf(texel, field);
    if (exponent)
        return std::ldexp(static_cast<float>(bits),
                          static_cast<int>(bitsOf(texel, *exponent)) - 15 - field.bits);
    if (field.kind == FieldKind::Float) {
        if (field.bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        // The floats of 10 and 11 bits are halves without a sign and without their last bits.
        return Half(Half::FromBits, static_cast<std::uint16_t>(bits << std::max(15 - field.bits, 0)));
    }
    const auto span = static_cast<double>(std::uint64_t{1} << field.bits);
    auto value = static_cast<double>(bits);
    if (field.isSigned() && value >= span / 2) value -= span;
    if (field.kind == FieldKind::Unorm) value /= span - 1;
    if (field.kind == FieldKind::Snorm) value = std::max(value / std::max((span / 2) - 1, 1.0), -1.0);
    return static_cast<float>(value);
}

TexelFormat::DecodeRow copyingFields(std::vector<Field> channels, std::size_t texelBytes) {
    const std::size_t scalarBytes = channels.front().bits / 8;
    if (channels.size() * scalarBytes == texelBytes && std::ranges::is_sorted(channels, {}, &Field::offset))
        return [](Bytes texels, WritableBytes out) { std::ranges::copy(texels, out.begin()); };
    return [=](Bytes texels, WritableBytes out) {
        auto next = out.begin();
        for (std::size_t at = 0; at < texels.size(); at += texelBytes)
            for (const Field& field : channels)
                for (std::size_t byte = 0; byte < scalarBytes; ++byte)
                    *next++ = texels[at + (field.offset / 8) + byte];
    };
}

TexelFormat::DecodeRow unpackingFields(const std::vector<Field>& channels,
                                       const std::optional<Field>& exponent, std::size_t texelBytes) {
    return [=](Bytes texels, WritableBytes out) {
        std::int64_t next = 0;
        for (std::size_t at = 0; at < texels.size(); at += texelBytes) {
            std::uint64_t texel = 0;
            std::memcpy(&texel, &texels[at], texelBytes);
            for (const Field& field : channels)
                storeScalar(out.data(), next++, unpacked(texel, field, exponent));
        }
    };
}

std::string channelName(char letter) {
    if (letter == 'D') return "depth";
    if (letter == 'S') return "stencil";
    return {letter == 'L' ? 'Y' : letter};
}

}  // namespace

std::vector<Field> parseFields(std::string_view name) {
    std::vector<Field> fields;
    for (const std::string_view word : splitAt(name, "_")) {
        if (word.starts_with("PACK")) {
            std::ranges::reverse(fields);
        } else if (const auto kind = kindNamed(word)) {
            for (Field& field : fields) field.kind = field.kind.value_or(*kind);
        } else if (!appendFields(word, fields)) {
            return {};
        }
    }
    // Vulkan calls its shared exponent a kind of float.
    if (std::ranges::count(fields, 'E', &Field::letter) > 0)
        for (Field& field : fields) field.kind = FieldKind::SharedExponent;
    for (int offset = 0; Field & field : fields) field.offset = std::exchange(offset, offset + field.bits);
    return std::ranges::all_of(fields, [](const Field& field) { return field.kind.has_value(); })
               ? fields
               : std::vector<Field>();
}

std::optional<TexelFormat> fieldFormat(std::string_view name) {
    const std::vector<Field> fields = parseFields(name);
    std::vector<Field> channels;
    for (const char letter : channelLetters) {
        if (std::ranges::count(fields, letter, &Field::letter) > 1) return std::nullopt;
        std::ranges::copy_if(fields, std::back_inserter(channels),
                             [&](const Field& field) { return field.letter == letter; });
    }
    const int bits = fields.empty() ? 0 : fields.back().offset + fields.back().bits;
    if (channels.empty() || bits % 8 != 0) return std::nullopt;

    TexelFormat format{.blockBytes = bits / 8};
    for (const Field& field : channels) format.channelNames.push_back(channelName(field.letter));
    if (const std::optional<ScalarType> type = plainType(channels)) {
        format.type = *type;
        format.encoding.normalised =
            channels.front().kind == FieldKind::Unorm || channels.front().kind == FieldKind::Snorm;
        format.decode = copyingFields(channels, format.blockBytes);
        return format;
    }
    if (bits > 64) return std::nullopt;
    const auto exponent = std::ranges::find(fields, 'E', &Field::letter);
    format.type = ScalarType::Float32;
    format.encoding.decoded = true;
    format.decode = unpackingFields(
        channels, exponent != fields.end() ? std::optional(*exponent) : std::nullopt, format.blockBytes);
    return format;
}

}  // namespace texelscope
