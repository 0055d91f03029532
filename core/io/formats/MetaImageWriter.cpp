#include <fmt/ranges.h>

#include "core/io/LeftOut.h"
#include "core/io/Output.h"
#include "core/io/formats/MetaImage.h"

namespace texelscope {
namespace {

/// The format knows millimetres only, and takes any matrix for a patient's orientation.
std::string metaImageGeometry(const Dataset& dataset, std::size_t dimensions) {
    const Geometry& geometry = dataset.geometry;
    const double factor = lengthRatio(geometry.unit, "mm");
    const Real3 step = geometry.spacing * factor;
    const Real3 corner = geometry.origin * factor;
    const std::array spacing{step.x, step.y, step.z, timeStepOf(dataset).value_or(1), 1.0};
    const std::array origin{corner.x, corner.y, corner.z,
                            dataset.frameTimes.empty() ? 0 : dataset.frameTimes.front(), 0.0};
    std::string text = fmt::format("Offset = {}\n", fmt::join(std::span(origin).first(dimensions), " "));
    if (!geometry.spacingAssumed || !dataset.frameTimes.empty())
        text += fmt::format("ElementSpacing = {}\n", fmt::join(std::span(spacing).first(dimensions), " "));
    if (!geometry.oriented) return text;
    std::vector<double> matrix;
    for (int axis = 0; std::cmp_less(axis, dimensions); ++axis)
        for (int world = 0; std::cmp_less(world, dimensions); ++world)
            matrix.push_back(axis < 3 && world < 3 ? geometry.direction[axis][world]
                                                   : static_cast<double>(axis == world));
    return text + fmt::format("TransformMatrix = {}\n", fmt::join(matrix, " "));
}

std::string onOneLine(std::string text, std::string_view alsoReplaced = {}) {
    std::ranges::replace_if(text, [&](unsigned char letter) { return letter < ' '; }, ' ');
    std::ranges::replace_if(
        text, [&](char letter) { return alsoReplaced.find(letter) != std::string_view::npos; }, '_');
    return text;
}

}  // namespace

std::optional<std::filesystem::path> metaImageDataFile(const std::filesystem::path& header,
                                                       bool /*compresses*/) {
    if (!hasExtension(header, "mhd")) return std::nullopt;
    return std::filesystem::path(header).replace_extension("raw");
}

Warnings writeMetaImage(const Dataset& dataset, Output& output) {
    const Layout& layout = dataset.layout;
    std::vector sizes{layout.image.size.x, layout.image.size.y, layout.image.size.z, layout.frames,
                      layout.layers};
    while (sizes.back() == 1 && sizes.size() > (dataset.geometry.oriented ? 3 : 2)) sizes.pop_back();
    std::string header = fmt::format("ObjectType = Image\nNDims = {}\nBinaryData = "
                                     "True\nBinaryDataByteOrderMSB = False\nCompressedData = False\n",
                                     sizes.size());
    header += metaImageGeometry(dataset, sizes.size());
    for (const auto& [key, value, portable] : dataset.metadata)
        if (portable && !key.empty() && !isStorageField(key))
            header += fmt::format("{} = {}\n", onOneLine(key, " =:#"), onOneLine(value));

    Output* const data = output.dataFile();
    header += fmt::format(
        "DimSize = {}\nElementNumberOfChannels = {}\nElementType = {}\nElementDataFile = {}\n",
        fmt::join(sizes, " "), layout.image.channels,
        std::ranges::find(metaImageTypes, layout.image.type, [](const auto& row) { return row.second; })
            ->first,
        data != nullptr ? data->path().filename().string() : "LOCAL");
    output.write(header);
    (data != nullptr ? *data : output).writeTexels(dataset);
    return leftOut(dataset, "MetaImage",
                   {.direction = dataset.geometry.oriented,
                    .origin = true,
                    .unit = lengthUnit(dataset.geometry.unit).has_value()});
}

}  // namespace texelscope
