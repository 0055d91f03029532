#include "core/data/VisitScalar.h"
#include "core/data/sources/Rearranged.h"
#include "core/io/formats/dds/Dds.h"
#include "core/io/pictures/Upright.h"
#include "core/io/store/Output.h"
#include "core/io/textures/FormatNames.h"
#include "core/io/textures/TextureWriting.h"

#include <algorithm>

namespace texelscope {
namespace {

struct DdsTexels {
    std::string name;
    DdsPixelFormat pixels{.flags = dds::hasCode, .code = dds::dx10};
    std::uint32_t dxgiNumber = 0;
    std::uint32_t alphaMode = 0;
    bool asStored = false;
};

/// Chooses the header that describes a format. Direct3D 9's header has no arrays and no alpha mode. It is
/// used where DX10 lacks the format, and for DXT1, 3 and 5, which every program reads in that form.
std::optional<DdsTexels> describedForDds(const Dataset& dataset, const std::string& name,
                                         const std::string& swizzle, std::uint32_t alphaMode) {
    const std::optional<NumberedFormat> dxgi = swizzle.empty() ? dxgiFormatLike(name) : std::nullopt;
    const std::optional<DdsPixelFormat> legacy = legacyPixelFormat(name, swizzle);
    if (legacy && dataset.layout.layers == 1 && alphaMode == 0 && (!dxgi || legacy->code.front() == 'D'))
        return DdsTexels{name, *legacy};
    if (!dxgi) return std::nullopt;
    return DdsTexels{.name = dxgi->name, .dxgiNumber = dxgi->number, .alphaMode = alphaMode};
}

/// Whether any texel has the fourth colour of a BC1 block of three. Direct3D makes that transparent, and
/// OpenGL's and Vulkan's BC1 without alpha make it black.
bool usesBc1Black(const Dataset& dataset) {
    for (const Subresource& image : dataset.layout.subresources()) {
        const HostBuffer blocks = dataset.source->blocks(image);
        for (std::int64_t word = 0; word < std::ssize(blocks.bytes()) / 4; word += 2) {
            const auto colours = loadScalar<std::uint32_t>(blocks.data(), word);
            const auto indices = loadScalar<std::uint32_t>(blocks.data(), word + 1);
            if ((colours & 0xffffU) <= colours >> 16U && (indices & (indices >> 1U) & 0x55555555U) != 0)
                return true;
        }
    }
    return false;
}

std::optional<DdsTexels> storedDdsTexels(const Dataset& dataset, std::uint32_t alphaMode) {
    if (!hasStoredTexels(dataset)) return std::nullopt;
    std::string name = dataset.encoding.name;
    if (name.starts_with("BC1_RGB_") && !usesBc1Black(dataset)) name.erase(4, 4);
    for (const MetadataEntry& entry : dataset.metadata)
        if (entry.key == "alpha mode" && !entry.portable)
            alphaMode = std::ranges::find(dds::alphaModes, entry.value) - dds::alphaModes.begin();
    std::optional<DdsTexels> texels = describedForDds(dataset, name, dataset.encoding.swizzle, alphaMode);
    // Masks cannot say all that DX10 does, and few programs read them for RGB in another order than BGR.
    if (!texels || canonicalFormatName(name) == canonicalFormatName("R8G8B8_UNORM")) return std::nullopt;
    texels->asStored = true;
    return texels;
}

/// Chooses the texel format to write. Direct3D has no RGB of 8 or 16 bits. Bytes of colour go as BGRX, and
/// the others get an opaque alpha.
DdsTexels ddsTexelsFor(const Dataset& dataset) {
    const std::uint32_t alphaMode = dataset.encoding.premultiplied ? dds::dx10Premultiplied : 0;
    if (const std::optional<DdsTexels> stored = storedDdsTexels(dataset, alphaMode)) return *stored;
    const ImageShape& image = dataset.layout.image;
    std::vector<std::string_view> choices{std::string_view("RGBA").substr(0, image.channels), "RGBA"};
    if (isGreyPicture(dataset)) choices.insert(choices.begin(), image.channels == 1 ? "L" : "LA");
    if (dataset.channelNames == std::vector<std::string>{"A"}) choices.insert(choices.begin(), "A");
    if (image.channels == 3 && image.type == ScalarType::UInt8)
        return *describedForDds(dataset, dataset.encoding.srgb ? "B8G8R8X8_UNORM_SRGB" : "B8G8R8X8_UNORM", "",
                                alphaMode);
    std::optional<DdsTexels> texels;
    for (const std::string_view letters : choices)
        if (!texels)
            texels = describedForDds(
                dataset, plainFormatName(dataset, letters, dataset.encoding.srgb && image.channels > 2), "",
                alphaMode);
    return texels.value();
}

std::vector<std::byte> paddedToFour(Bytes texels, ScalarType type) {
    const std::size_t scalar = bytesOf(type);
    const bool reversed = type == ScalarType::UInt8;
    std::vector<std::byte> padded(texels.size() / 3 * 4);
    visitScalar(type, [&]<class T>() {
        for (std::size_t texel = 0; texel < texels.size() / (3 * scalar); ++texel) {
            for (std::size_t channel = 0; channel < 3; ++channel)
                std::memcpy(&padded[((4 * texel) + (reversed ? 2 - channel : channel)) * scalar],
                            &texels[((3 * texel) + channel) * scalar], scalar);
            storeScalar<T>(padded.data(), static_cast<std::int64_t>((4 * texel) + 3),
                           std::is_integral_v<T> ? std::numeric_limits<T>::max() : T(1));
        }
    });
    return padded;
}

void writeDdsHeaders(const Layout& layout, const DdsTexels& texels, Output& output) {
    constexpr std::uint32_t fieldsPresent = 0x21007;
    constexpr std::uint32_t pitchIsOfRow = 0x8;
    constexpr std::uint32_t pitchIsOfImage = 0x80000;
    constexpr std::uint32_t texture = 0x1000;
    constexpr std::uint32_t complex = 0x8;
    const auto size = layout.image.size.as<std::uint32_t>();
    const TexelFormat format = texelFormatNamed(texels.name);
    const Index3 blocks = format.blocksIn(layout.image.size);
    const bool hasBlocks = format.blockSize.y > 1;
    DdsHeader header{
        .flags = fieldsPresent | (hasBlocks ? pitchIsOfImage : pitchIsOfRow) |
                 (size.z > 1 ? dds::depthPresent : 0),
        .height = size.y,
        .width = size.x,
        .pitch = static_cast<std::uint32_t>(blocks.x * (hasBlocks ? blocks.y : 1) * format.blockBytes),
        .depth = size.z,
        .levels = static_cast<std::uint32_t>(layout.levels),
        .pixels = texels.pixels};
    header.shapeCaps = (layout.faces > 1 ? dds::cube | dds::allFaces : 0) | (size.z > 1 ? dds::volume : 0);
    header.caps =
        texture | (layout.levels > 1 ? complex | dds::mipmapped : 0) | (header.shapeCaps != 0 ? complex : 0);
    output.writePlain(header);
    if (texels.pixels.code == dds::dx10)
        output.writePlain(Dx10Header{texels.dxgiNumber, size.z > 1 ? dds::dx10Volume : dds::dx10Picture,
                                     layout.faces > 1 ? dds::dx10Cube : 0,
                                     static_cast<std::uint32_t>(layout.layers), texels.alphaMode});
}

Warnings writeDds(const Dataset& given, Output& output) {
    const Dataset turned = upright(given);
    const Dataset dataset = given.layout.frames > 1 ? withFramesAsLayers(turned) : turned;
    const Layout& layout = dataset.layout;
    const DdsTexels texels = ddsTexelsFor(dataset);
    const bool padded = !texels.asStored && layout.image.channels == 3 && bytesOf(layout.image.type) < 4;
    writeDdsHeaders(layout, texels, output);
    if (texels.asStored)
        writeStoredTexels(dataset, layout.subresources(), output);
    else
        output.forEachSlab(dataset, layout.subresources(), [&](Bytes slab) {
            if (padded)
                output.write(paddedToFour(slab, layout.image.type));
            else
                output.write(slab);
        });

    Warnings warnings =
        lostInTexture(turned, "DDS", texels.name, texels.asStored,
                      {.channelNames = texels.name.starts_with('L') || texels.name.starts_with('A')});
    if (isTurnedPicture(given))
        warnings.push_back(
            {WarningKind::Converted,
             "DDS has no orientation, so the texels were written in the order in which they are shown."});
    if (padded && layout.image.type != ScalarType::UInt8)
        warnings.push_back(
            {WarningKind::Converted, "DDS has no RGB of this type, so an opaque alpha was added."});
    return warnings;
}

std::string ddsObjection(const Layout& layout) {
    if (layout.image.size.z > 1 && layout.layers * layout.frames > 1)
        return "DDS has no arrays of volumes. Pick one with --frame or --layer, or write KTX 2.";
    return textureObjection(layout);
}

}  // namespace

Writer ddsWriter() {
    return {.extensions = {"dds"},
            .holdsType = [](ScalarType type) { return bytesOf(type) <= 4; },
            .objection = ddsObjection,
            .write = writeDds,
            .holdsFacesAndLevels = true,
            .colours = Writer::Colours::ByType};
}

}  // namespace texelscope
