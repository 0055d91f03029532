#include "core/io/textures/TextureWriting.h"

#include "core/base/HostBudget.h"
#include "core/io/store/Output.h"

#include <fmt/core.h>

#include <algorithm>

namespace texelscope {

bool hasStoredTexels(const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    // Stored texels come an image at a time.
    return !dataset.encoding.name.empty() && layout.frames == 1 && layout.image.bytes() <= hostBudget() / 2 &&
           dataset.source->blocks({.level = layout.levels - 1});
}

bool isGreyPicture(const Dataset& dataset) {
    return dataset.isColour && (dataset.channelNames == std::vector<std::string>{"value"} ||
                                dataset.channelNames == std::vector<std::string>{"Y"} ||
                                dataset.channelNames == std::vector<std::string>{"Y", "A"});
}

std::string plainFormatName(const Dataset& dataset, std::string_view letters, bool srgb) {
    const ScalarTraits& traits = traitsOf(dataset.layout.image.type);
    std::string fields;
    for (const char letter : letters) fields += fmt::format("{}{}", letter, 8 * traits.bytes);
    if (traits.kind == ScalarKind::Float) return fields + "_FLOAT";
    if (srgb && traits.type == ScalarType::UInt8) return fields + "_SRGB";
    return fmt::format("{}_{}{}", fields, traits.kind == ScalarKind::Signed ? 'S' : 'U',
                       dataset.encoding.normalised && traits.bytes <= 2 ? "NORM" : "INT");
}

void writeStoredTexels(const Dataset& dataset, const std::vector<Subresource>& images, Output& output) {
    output.task().forEach(
        images, [&](const Subresource& image) { output.write(dataset.source->blocks(image).bytes()); });
}

Warnings lostInTexture(const Dataset& given, std::string_view container, const std::string& written,
                       bool asStored, PictureKeeps keeps) {
    keeps.alphaKind = true;
    keeps.srgb = written.find("SRGB") != std::string::npos;
    keeps.channelNames =
        keeps.channelNames || asStored ||
        hasChannelLetters(given, std::string_view("RGBA").substr(0, given.layout.image.channels));
    Warnings warnings = pictureLossWarnings(given, container, keeps);
    if (given.layout.frames > 1)
        warnings.emplace_back(Warning{WarningKind::Converted}).text =
            "A texture has no frames, so they were written as layers.";
    if (!asStored && given.encoding.decoded && !given.encoding.name.empty() &&
        canonicalFormatName(given.encoding.name) != canonicalFormatName(written))
        warnings.push_back({WarningKind::Converted,
                            fmt::format("The texels could not stay {}, and were written decoded, as {}.",
                                        given.encoding.name, written)});
    return warnings;
}

std::string textureObjection(const Layout& layout) {
    if (layout.faces > 1 && !layout.isCube())
        return "a cube map's faces are square, and these are not. Pick one with --face.";
    return layout.image.channels > 4
               ? fmt::format(
                     "a texture holds up to 4 channels, and this has {}. Pick some with --channels, or "
                     "write EXR, NRRD or NPY.",
                     layout.image.channels)
               : "";
}

}  // namespace texelscope
