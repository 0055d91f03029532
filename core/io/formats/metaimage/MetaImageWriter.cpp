#include <fmt/ranges.h>

#include "core/base/Text.h"
#include "core/data/sources/WorldComponents.h"
#include "core/io/LossWarnings.h"
#include "core/io/arrays/ValueKindKey.h"
#include "core/io/formats/metaimage/MetaImage.h"
#include "core/io/store/Output.h"

namespace texelscope {
namespace {

/// The lengths of the axes. A picture is written in two dimensions, unless that would lose its place in
/// space.
std::vector<std::int64_t> metaImageSizes(const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    const Geometry& geometry = dataset.geometry;
    std::vector sizes{layout.image.size.x, layout.image.size.y, layout.image.size.z, layout.frames,
                      layout.layers};
    const bool isFlat = !geometry.oriented && geometry.origin.z == 0 && geometry.spacing.z == 1;
    while (sizes.back() == 1 && sizes.size() > (isFlat ? 2 : 3)) sizes.pop_back();
    return sizes;
}

/// Whether to write a direction matrix. Readers take the matrix of a volume for a patient's orientation, so
/// other volumes have none.
bool hasMatrix(const Geometry& geometry, std::size_t dimensions) {
    return geometry.oriented || (dimensions == 2 && geometry.direction != Geometry().direction &&
                                 geometry.direction.x.z == 0 && geometry.direction.y.z == 0);
}

/// The header's geometry fields. ITK knows millimetres only.
std::string metaImageGeometry(const Dataset& dataset, std::size_t dimensions) {
    const Geometry& geometry = dataset.geometry;
    const double factor = lengthRatio(geometry.unit, "mm");
    const Real3 step = geometry.spacing * factor;
    const Real3 corner = geometry.origin * factor;
    const std::array spacing{step.x, step.y, step.z, timeStepOf(dataset).value_or(1), 1.0};
    const std::array origin{corner.x, corner.y, corner.z,
                            dataset.frameTimes.empty() ? 0 : dataset.frameTimes.front(), 0.0};
    std::string text = fmt::format("Offset = {}\n", fmt::join(std::span(origin).first(dimensions), " "));
    if (!geometry.spacingAssumed || step != Real3{1, 1, 1} || dataset.frameTimes.size() > 1)
        text += fmt::format("ElementSpacing = {}\n", fmt::join(std::span(spacing).first(dimensions), " "));
    if (!hasMatrix(geometry, dimensions)) return text;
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

/// All of the header but its last two fields, which say where the texels are.
std::string metaImageHeader(const Dataset& dataset, bool isCompressed) {
    const std::vector<std::int64_t> sizes = metaImageSizes(dataset);
    std::string header = fmt::format("ObjectType = Image\nNDims = {}\nBinaryData = "
                                     "True\nBinaryDataByteOrderMSB = False\nCompressedData = {}\n",
                                     sizes.size(), isCompressed ? "True" : "False");
    header += metaImageGeometry(dataset, sizes.size());
    if (dataset.kind != ValueKind::Quantity)
        header += fmt::format("{} = {}\n", valueKindKey, valueKindText(dataset.kind));
    if (!dataset.valueUnit.empty())
        header += fmt::format("{} = {}\n", metaImageValueUnitKey, onOneLine(dataset.valueUnit));
    // MetaIO would take the next line for an empty value.
    for (const auto& [key, value, portable] : dataset.metadata)
        if (portable && !key.empty() && !trimmed(value).empty() && !isStorageField(key))
            header += fmt::format("{} = {}\n", onOneLine(key, " =:#"), onOneLine(value));
    const ImageShape& shape = dataset.layout.image;
    return header + fmt::format("DimSize = {}\nElementNumberOfChannels = {}\nElementType = {}\n",
                                fmt::join(sizes, " "), shape.channels,
                                std::ranges::find(metaImageTypes, shape.type, [](const auto& row) {
                                    return row.second;
                                })->first);
}

/// A data file's name as the header must spell it. MetaIO takes a name that begins with LIST for a list and
/// one with a percent sign for a pattern, and it drops blanks and separators from the start of a name.
std::string dataFileText(const std::filesystem::path& path) {
    const std::string name = path.filename();
    if (name != onOneLine(name, "%"))
        throw BadData("its header could not name a data file that has a percent sign or a control character. "
                      "Choose another name, or .mha.");
    return name.starts_with("LIST") || name.find_first_of(" =:") == 0 ? "./" + name : name;
}

}  // namespace

std::optional<std::filesystem::path> metaImageDataFile(const std::filesystem::path& header, bool compresses) {
    if (!hasExtension(header, "mhd")) return std::nullopt;
    return std::filesystem::path(header).replace_extension(compresses ? "zraw" : "raw");
}

Warnings writeMetaImage(const Dataset& given, Output& output) {
    const std::optional<Dataset> turned = withWorldComponents(given);
    const Dataset& dataset = turned ? *turned : given;
    Output& texels = output.dataFile() != nullptr ? *output.dataFile() : output;
    output.write(metaImageHeader(dataset, output.compresses()));
    // ITK needs the compressed size, which is filled in once it is known.
    const auto sizeField = [](std::int64_t bytes) {
        return fmt::format("CompressedDataSize = {:<19}\n", bytes);
    };
    const std::int64_t sizeOffset = output.size();
    if (output.compresses()) output.write(sizeField(0));
    output.write(
        fmt::format("ElementDataFile = {}\n", &texels == &output ? "LOCAL" : dataFileText(texels.path())));

    const std::int64_t start = texels.size();
    if (output.compresses()) texels.compress(Output::Wrapper::Zlib);
    texels.writeTexels(dataset);
    if (output.compresses()) {
        texels.endCompression();
        const std::int64_t bytes = texels.size() - start;
        output.seek(sizeOffset);
        output.write(sizeField(bytes));
    }

    Warnings warnings =
        lossWarnings(dataset, "MetaImage",
                     {.direction = hasMatrix(dataset.geometry, metaImageSizes(dataset).size()),
                      .origin = true,
                      .unit = lengthUnit(dataset.geometry.unit).has_value(),
                      .valueUnit = true},
                     guessedStepOf(dataset));
    if (turned) warnings.push_back({WarningKind::Converted, std::string(turnedComponentsNotice)});
    return warnings;
}

}  // namespace texelscope
