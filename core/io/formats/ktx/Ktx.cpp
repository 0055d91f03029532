#include "core/io/formats/ktx/Ktx.h"

#include "core/base/Text.h"
#include "core/io/formats/Formats.h"
#include "core/io/textures/FormatNames.h"
#include "core/io/textures/Texture.h"

#include <fmt/core.h>

#include "core/io/textures/Astc.h"
#include <algorithm>
#include <bit>

namespace texelscope {
namespace {

constexpr std::string_view ktxMagic = "\xabKTX 11\xbb";

struct KtxHeader {
    std::uint32_t byteOrder, type, typeSize, format, internalFormat, baseFormat, width, height, depth, layers,
        faces, levels, pairBytes;
};

constexpr std::int64_t ktxHeaderOffset = 12;

TexelFormat ktxTexelFormat(const File& file, const KtxHeader& header, bool swapped) {
    const std::int64_t firstBlock = ktxHeaderOffset + std::int64_t{sizeof header} + header.pairBytes + 4;
    TexelFormat format = texelFormatNamed(
        header.type == 0 ? withAstcRange(glCompressedFormatName(header.internalFormat), file, firstBlock)
                         : glPixelFormatName(header.internalFormat, header.format, header.type));
    if (!swapped || header.typeSize < 2) return format;
    if (format.blockBytes % header.typeSize != 0)
        throw BadData(fmt::format("its type size, {}, does not fit its texel format.", header.typeSize));
    format.decode = [decode = format.decode, size = header.typeSize](Bytes texels, WritableBytes out) {
        std::vector<std::byte> turned(texels.begin(), texels.end());
        for (auto word = turned.begin(); word != turned.end(); word += size) std::reverse(word, word + size);
        decode(turned, out);
    };
    format.isAsNamed = false;
    return format;
}

std::vector<Dataset> openKtx(const SharedFile& file, const OpenOptions& /*options*/) {
    auto words = readHeader<std::array<std::uint32_t, sizeof(KtxHeader) / 4>>(*file, ktxHeaderOffset);
    const bool swapped = words.front() == 0x01020304;
    if (swapped)
        std::ranges::transform(words, words.begin(),
                               [](std::uint32_t word) { return __builtin_bswap32(word); });
    const auto header = std::bit_cast<KtxHeader>(words);
    constexpr std::int64_t pairsOffset = ktxHeaderOffset + sizeof header;
    const KtxPairs pairs(*file, pairsOffset, header.pairBytes, swapped);
    const TextureBuilder texture(
        pairs.swizzle(ktxTexelFormat(*file, header, swapped)),
        {{header.width, header.height, header.depth}, header.layers, header.faces, header.levels});

    std::vector<LevelPlace> levels;
    for (std::int64_t level = 0, offset = pairsOffset + header.pairBytes; level < texture.layout().levels;
         ++level) {
        const auto stored = readHeader<std::uint32_t>(*file, offset);
        const std::int64_t stated = swapped ? __builtin_bswap32(stored) : stored;
        // Rows should pad to 4 bytes. The stated size, of one face or of the whole level, shows a writer that
        // did not.
        const std::int64_t tight = texture.imageBytes(level);
        const bool statesOneFace = header.faces == 6 && header.layers == 0;
        const std::int64_t alignment = stated == (statesOneFace ? tight : tight * texture.images()) ? 1 : 4;
        const auto padded = [](std::int64_t bytes) { return divideRoundingUp<std::int64_t>(bytes, 4) * 4; };
        const std::int64_t pitch = statesOneFace ? padded(texture.imageBytes(level, alignment))
                                                 : texture.imageBytes(level, alignment);
        offset += sizeof stored;
        levels.push_back({bytesInPlace(file, offset, pitch * texture.images()),
                          texture.rowBytes(level, alignment), pitch});
        offset += padded(pitch * texture.images());
    }
    Dataset dataset = texture.dataset(std::move(levels));
    pairs.describe(dataset);
    return {dataset};
}

}  // namespace

KtxPairs::KtxPairs(const File& file, std::int64_t offset, std::int64_t size, bool swapped) {
    file.require(offset, size, "the key/value pairs");
    for (const std::int64_t end = offset + size; end - offset >= 4;) {
        const auto stored = readHeader<std::uint32_t>(file, offset);
        const std::int64_t length =
            std::min<std::int64_t>(swapped ? __builtin_bswap32(stored) : stored, end - offset - 4);
        const std::string pair = file.text(offset + 4, length);
        offset += 4 + (divideRoundingUp<std::int64_t>(length, 4) * 4);
        const std::size_t keyEnd = pair.find('\0');
        if (keyEnd == std::string::npos || keyEnd == 0) continue;
        m_pairs.emplace_back(pair.substr(0, keyEnd), pair.substr(keyEnd + 1));
    }
}

TexelFormat KtxPairs::swizzle(const TexelFormat& format) const {
    for (const auto& [key, value] : m_pairs) {
        if (key != "KTXswizzle") continue;
        std::string letters(trimmed(value, {"\0", 1}));
        if (letters.size() != 4 || letters.find_first_not_of("rgba01") != std::string_view::npos)
            throw BadData("its KTXswizzle is not four of the letters rgba01. Export the file again.");
        // A transcoder of Basis Universal gives the second of two channels as alpha.
        if (format.encoding.name.starts_with("ETC1S_RG_") || format.encoding.name.starts_with("UASTC_RRRG_"))
            std::ranges::replace(letters, 'a', 'g');
        return swizzled(format, letters);
    }
    return format;
}

void KtxPairs::describe(Dataset& dataset) const {
    for (const auto& [key, bytes] : m_pairs) {
        const std::string value(trimmed(bytes, {"\0", 1}));
        const bool isReserved = lowercased(key).starts_with("ktx");
        const bool isText = std::ranges::all_of(value, [](unsigned char letter) { return letter >= '\t'; }) &&
                            key != "KTXanimData" && key != "KTXcubemapIncomplete" && !key.ends_with("Format");
        dataset.metadata.push_back(
            {key, isText ? value : fmt::format("{} bytes", bytes.size()), isText && !isReserved});
        if ((!isText && !isReserved) || key == "KTXanimData" || key == "KTXcubemapIncomplete")
            dataset.encoding.fields.push_back({key, std::string(ktxPairType), bytes});
        if (lowercased(key) != "ktxorientation") continue;
        Vector3<Real3>& direction = dataset.geometry.direction;
        if (value.find('l') != std::string::npos) direction.x = {-1, 0, 0};
        if (value.find('u') != std::string::npos && dataset.layout.faces == 1) direction.y = {0, -1, 0};
        if (value.find('o') != std::string::npos && dataset.layout.image.size.z > 1) direction.z = {0, 0, -1};
    }
}

Format ktxFormat() {
    return {.name = "KTX",
            .extensions = {"ktx"},
            .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with(ktxMagic); },
            .open = openKtx};
}

}  // namespace texelscope
