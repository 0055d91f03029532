#include "core/engine/textures/TextureExport.h"
#include "core/base/HostBudget.h"
#include "core/data/sources/Rearranged.h"
#include "core/io/Format.h"
#include "core/io/audit/TextureSurvey.h"
#include "core/io/pictures/Upright.h"
#include "core/io/textures/TextureWriting.h"
#include <fmt/core.h>

namespace texelscope {

namespace {

/// Takes the signed kin of BC4 or BC5 for floats that have negatives, and warns of values that the format
/// will clip.
void fitToValues(BlockCompression& compression, const Dataset& dataset, const TextureSurvey& survey,
                 Warnings& warnings) {
    if (!isFloat(dataset.valueType())) return;
    const CompressedFormat asked = compression.target();
    if (survey.hasNegatives() && asked.channels < 3 && !asked.isSigned) ++compression.format;
    const bool isHdr = asked.codec == NativeBlocks::Bc6h ||
                       (asked.codec == NativeBlocks::None && dataset.encoding.linearLight);
    if (survey.hasNegatives() && !compression.target().isSigned)
        warnings.push_back(
            {WarningKind::Lost,
             fmt::format("{} has no negative values, so those became 0. bc6hs keeps them.", asked.name)});
    if (!isHdr && std::ranges::any_of(survey.channels.colour,
                                      [&](int channel) { return survey.ranges[channel].high > 1; }))
        warnings.push_back(
            {WarningKind::Lost,
             fmt::format("{} has no values above 1, so those were clipped. bc6h keeps them.", asked.name)});
    if (survey.nonFinite > 0)
        warnings.push_back(
            {WarningKind::Lost,
             fmt::format("Values that were NaN or infinite, and could not stay so: {}.", survey.nonFinite)});
}

}  // namespace

void requireTextureExtension(const std::filesystem::path& path) {
    if (!hasExtension(path, "dds") && !hasExtension(path, "ktx2"))
        throw FileError(
            path.string(),
            "only DDS and KTX 2 hold compressed blocks and new mips. End the name in .dds or .ktx2.");
}

Graph textureGraphOf(const Dataset& dataset, const TextureOptions& options, Warnings& warnings,
                     const Task& task) {
    if (const std::string objection = textureObjection(dataset.layout); !objection.empty())
        throw BadData(objection);
    requireHostMemory(2 * dataset.layout.image.bytes(), "a texture is made in memory");
    Dataset texture = upright(dataset.layout.pyramid.empty() ? dataset : withFacesAsLayers(dataset));
    if (texture.layout.frames > 1) {
        texture = withFramesAsLayers(texture);
        warnings.push_back(
            {WarningKind::Converted, "A texture has no frames, so they were written as layers."});
    }
    const TextureSurvey survey(texture, task);
    BlockCompression compression{options.format.value_or(0), options.isThorough, options.content};
    if (!options.content && survey.holdsNormals()) {
        compression.content = TextureContent::Normals;
        warnings.push_back({WarningKind::Assumed, "It looks like a normal map, and was treated as one."});
    }
    const TextureContent content = compression.contentOf(texture);
    if (content == TextureContent::Normals && survey.channels.colour.size() < 2)
        throw BadData("it has one channel, and normals need two or three.");
    if (options.makesMips && texture.kind == ValueKind::Labels)
        throw BadData("it holds labels, whose means would be other labels, so it can have no mips.");
    if (options.makesMips) texture = withMips(texture, content, survey.hasNegatives(), task);
    if (!options.format) {
        texture.encoding.srgb = content == TextureContent::Colour && !texture.encoding.linearLight &&
                                texture.valueType() == ScalarType::UInt8;
        if (texture.encoding.srgb != dataset.encoding.srgb) texture.encoding.name.clear();
        return {std::make_shared<const Dataset>(std::move(texture))};
    }
    fitToValues(compression, texture, survey, warnings);
    Graph graph(std::make_shared<const Dataset>(std::move(texture)), {compression.step()});
    addDistinct(warnings, graph.warnings());
    return graph;
}

}  // namespace texelscope
