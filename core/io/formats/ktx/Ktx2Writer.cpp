#include "core/base/Text.h"
#include "core/data/sources/Rearranged.h"
#include "core/io/formats/ktx/Ktx.h"
#include "core/io/formats/ktx/Ktx2.h"
#include "core/io/pictures/Upright.h"
#include "core/io/store/Output.h"
#include "core/io/textures/Fields.h"
#include "core/io/textures/FormatDescriptor.h"
#include "core/io/textures/FormatNames.h"
#include "core/io/textures/TextureWriting.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

namespace texelscope {
namespace {

struct Ktx2Texels {
    NumberedFormat format;
    std::string swizzle;
    bool asStored = false;
};

Ktx2Texels ktx2TexelsFor(const Dataset& dataset) {
    const Encoding& encoding = dataset.encoding;
    if (const auto own = vulkanFormatLike(encoding.name); own && hasStoredTexels(dataset)) {
        const std::string padding = std::string("0001").substr(encoding.swizzle.size());
        return {*own, encoding.swizzle.empty() ? "" : encoding.swizzle + padding, true};
    }
    const std::int64_t channels = dataset.layout.image.channels;
    std::string swizzle;
    if (isGreyPicture(dataset)) swizzle = channels == 1 ? "rrr1" : "rrrg";
    if (dataset.channelNames == std::vector<std::string>{"A"}) swizzle = "000r";
    // A texture unit would undo sRGB in an alpha that is stored as red or green.
    const bool srgb = encoding.srgb && swizzle != "rrrg" && swizzle != "000r";
    return {vulkanFormatLike(plainFormatName(dataset, std::string_view("RGBA").substr(0, channels), srgb))
                .value(),
            swizzle};
}

/// The size of the words whose bytes a big-endian machine must reverse.
std::uint32_t ktx2TypeSize(const std::string& name) {
    if (const std::size_t pack = name.find("PACK"); pack != std::string::npos)
        return toNumber<std::uint32_t>(std::string_view(name).substr(pack + 4)).value() / 8;
    std::uint32_t size = 1;
    for (const Field& field : parseFields(name)) size = std::max(size, std::bit_ceil((field.bits + 7) / 8U));
    return size;
}

/// Whether KTX 2 can hold a dataset's orientation. KTXorientation can reverse axes, but not exchange them,
/// and a cube map has none.
bool ktx2HoldsDirection(const Dataset& dataset) {
    return isTurnedPicture(dataset) && dominantAxis(dataset.geometry.direction.x) == 0 &&
           dataset.layout.faces == 1;
}

using Ktx2Pairs = std::map<std::string, std::string>;

Ktx2Pairs ktx2PairsOf(const Dataset& dataset, const std::string& swizzle) {
    Ktx2Pairs pairs{{"KTXwriter", "Texelscope"}};
    if (const auto& [x, y, z] = dataset.geometry.direction; ktx2HoldsDirection(dataset))
        pairs["KTXorientation"] =
            std::string{x.x < 0 ? 'l' : 'r', y.y < 0 ? 'u' : 'd', z.z < 0 ? 'o' : 'i'}.substr(
                0, dataset.layout.image.size.z > 1 ? 3 : 2);
    if (!swizzle.empty()) pairs["KTXswizzle"] = swizzle;
    for (const MetadataEntry& entry : dataset.metadata)
        if (entry.portable && !entry.key.empty() && !entry.key.starts_with("KTX") &&
            !entry.key.starts_with("ktx") && entry.key.find('\0') == std::string::npos)
            pairs[entry.key] = entry.value;
    for (auto& [key, text] : pairs) text += '\0';
    // The keys that KTX itself defines with binary values describe an array's layers.
    for (const HeaderField& field : dataset.encoding.fields)
        if (field.type == ktxPairType && (dataset.layout.layers > 1 || !field.name.starts_with("KTX")))
            pairs[field.name] = field.bytes;
    return pairs;
}

/// Encodes key/value pairs, sorted by key, as the specification asks.
std::string bytesOfPairs(const Ktx2Pairs& pairs) {
    std::string all;
    for (const auto& [key, value] : pairs) {
        const auto length =
            std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(key.size() + value.size() + 1));
        all.append(length.begin(), length.end()).append(key).append(1, '\0').append(value);
        all.resize(divideRoundingUp<std::size_t>(all.size(), 4) * 4);
    }
    return all;
}

/// Builds the index of levels. The smallest level is stored first, from `start` on.
std::vector<Ktx2Level> ktx2LevelIndex(const Layout& layout, const TexelFormat& format, std::int64_t start) {
    const std::int64_t alignment = std::lcm<std::int64_t>(format.blockBytes, 4);
    std::vector<Ktx2Level> index(layout.levels);
    for (std::int64_t level = layout.levels - 1; level >= 0; --level) {
        const std::int64_t bytes = format.blocksIn(layout.imageAt(level).size).product() * format.blockBytes *
                                   layout.layers * layout.faces;
        index[level] = {divideRoundingUp(start, alignment) * alignment, bytes, bytes};
        start = index[level].offset + bytes;
    }
    return index;
}

Warnings writeKtx2(const Dataset& given, Output& output) {
    const Dataset turned = ktx2HoldsDirection(given) ? given : upright(given);
    const Dataset dataset = given.layout.frames > 1 ? withFramesAsLayers(turned) : turned;
    const Layout& layout = dataset.layout;
    const auto [format, swizzle, asStored] = ktx2TexelsFor(dataset);
    const std::string descriptor = formatDescriptorOf(format.name, dataset.encoding);
    const Ktx2Pairs pairs = ktx2PairsOf(dataset, swizzle);
    const std::string pairBytes = bytesOfPairs(pairs);

    const auto narrow = [](auto count) { return static_cast<std::uint32_t>(count); };
    const auto size = layout.image.size.as<std::uint32_t>();
    Ktx2Header header{.format = format.number,
                      .typeSize = ktx2TypeSize(format.name),
                      .width = size.x,
                      .height = size.y,
                      .depth = size.z > 1 ? size.z : 0,
                      .layers = layout.layers > 1 ? narrow(layout.layers) : 0,
                      .faces = narrow(layout.faces),
                      .levels = narrow(layout.levels),
                      .descriptorOffset = narrow(sizeof(Ktx2Header) + (layout.levels * sizeof(Ktx2Level))),
                      .descriptorBytes = narrow(descriptor.size()),
                      .pairBytes = narrow(pairBytes.size())};
    header.pairsOffset = header.descriptorOffset + header.descriptorBytes;
    const std::vector<Ktx2Level> index =
        ktx2LevelIndex(layout, texelFormatNamed(format.name), header.pairsOffset + header.pairBytes);
    output.writePlain(header);
    output.write(std::as_bytes(std::span(index)));
    output.write(descriptor + pairBytes);
    for (std::int64_t level = layout.levels - 1; level >= 0; --level) {
        std::vector<Subresource> images = layout.subresources();
        std::erase_if(images, [&](const Subresource& image) { return image.level != level; });
        output.write(std::string(index[level].offset - output.size(), '\0'));
        if (asStored)
            writeStoredTexels(dataset, images, output);
        else
            output.forEachSlab(dataset, images, [&](Bytes slab) { output.write(slab); });
    }

    PictureKeeps keeps{.direction = ktx2HoldsDirection(given),
                       .channelNames = !swizzle.empty(),
                       .primaries = given.encoding.primaries && descriptorHolds(*given.encoding.primaries),
                       .fields = {"transfer function"}};
    for (const auto& [key, value] : pairs) keeps.fields.push_back(key);
    return lostInTexture(turned, "KTX 2", format.name, asStored, keeps);
}

}  // namespace

Writer ktx2Writer() {
    return {.extensions = {"ktx2"},
            .holdsType = [](ScalarType type) { return bytesOf(type) <= 4; },
            .objection = textureObjection,
            .write = writeKtx2,
            .holdsFacesAndLevels = true,
            .colours = Writer::Colours::ByType};
}

}  // namespace texelscope
