#include "core/io/Save.h"

#include "core/data/Conversion.h"
#include "core/data/Rearranged.h"
#include "core/io/Output.h"
#include "core/io/Staged.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

bool keepsScaling(const Writer& writer, const Dataset& dataset, const SaveOptions& options) {
    return !options.type && writer.holdsScaling && writer.holdsType(dataset.layout.image.type) &&
           writer.holdsScaling(dataset);
}

ScalarType typeToWrite(const Writer& writer, const Dataset& dataset, const SaveOptions& options) {
    if (keepsScaling(writer, dataset, options)) return dataset.layout.image.type;
    const ScalarType own = dataset.valueType();
    if (options.type || writer.holdsType(own)) return options.type.value_or(own);
    if (bytesOf(own) <= 2 && writer.holdsType(ScalarType::Float32)) return ScalarType::Float32;
    return options.typeBeforeFiltering && writer.holdsType(*options.typeBeforeFiltering)
               ? *options.typeBeforeFiltering
               : own;
}

std::string objectionOf(const Writer& writer, const Dataset& dataset, const SaveOptions& options) {
    if (std::string objection = writer.objection ? writer.objection(dataset.layout) : ""; !objection.empty())
        return objection;
    const ScalarType type = typeToWrite(writer, dataset, options);
    if (writer.holdsType(type)) return {};
    std::vector<std::string_view> names;
    for (const ScalarTraits& traits : scalarTypes)
        if (writer.holdsType(traits.type)) names.push_back(traits.name);
    return fmt::format("this format cannot hold {}. Choose another format, or one of these with --type: {}.",
                       nameOf(type), fmt::join(names, ", "));
}

const Writer& writerFor(const std::filesystem::path& path) {
    std::vector<std::string_view> extensions;
    for (const Format& format : formats()) {
        if (!format.writer) continue;
        for (const std::string_view extension : format.writer->extensions) {
            if (hasExtension(path, extension)) return *format.writer;
            extensions.push_back(extension);
        }
    }
    throw BadData(fmt::format("its extension names no format that can be written. Use .{}.",
                              fmt::join(extensions, ", .")));
}

Warnings writeWhole(const Writer& writer, const Dataset& dataset, const std::filesystem::path& path,
                    bool replace, const Task& task) {
    std::error_code ignored;
    if (!writer.isOwnFolder || !is_directory(path, ignored) || !writer.isOwnFolder(path))
        requireReplaceable(path, replace);
    else if (!replace)
        throw BadData("it already exists. Choose another name, or replace it with --force.");
    if (writer.writeAt) {
        const Staged staged(path);
        dataset.source->prepare(task);
        Warnings warnings = writer.writeAt(dataset, staged.path(), task);
        task.throwIfCancelled();
        staged.commit();
        return warnings;
    }
    Output output(path, task, replace);
    dataset.source->prepare(task);
    Warnings warnings = writer.write(dataset, output);
    output.commit();
    return warnings;
}

bool losesLevels(const Writer& writer, const Layout& layout) {
    return layout.levels > 1 && !(layout.pyramid.empty() ? writer.holdsFacesAndLevels : writer.makesPyramid);
}

}  // namespace

bool canHold(const Format& format, const Dataset& dataset, const SaveOptions& options) {
    return format.writer && objectionOf(*format.writer, dataset, options).empty();
}

Warnings save(const Dataset& dataset, const std::filesystem::path& path, const SaveOptions& options,
              const Task& task) {
    return namingFile(path.string(), [&] {
        const std::filesystem::path target = path.has_filename() ? path : path.parent_path();
        const Writer& writer = writerFor(target);
        if (const std::string objection = objectionOf(writer, dataset, options); !objection.empty())
            throw BadData(objection);

        const ScalarType type = typeToWrite(writer, dataset, options);
        const auto losses = std::make_shared<ConversionLosses>();
        const bool flattens = !writer.holdsFacesAndLevels || !dataset.layout.pyramid.empty();
        const bool asStored = keepsScaling(writer, dataset, options);
        const Dataset images = flattens ? withFacesAsLayers(dataset) : dataset;
        Warnings warnings = writeWhole(writer, asStored ? images : converted(images, type, losses), target,
                                       options.replace, task);

        if (flattens && dataset.layout.faces > 1)
            warnings.emplace_back("This format has no cube maps, so the faces were written as layers.");
        if (losesLevels(writer, dataset.layout))
            warnings.emplace_back(
                "This format cannot hold the smaller levels as they are, so only level 0 was written.");

        if (!options.type && !asStored && type != dataset.valueType())
            warnings.push_back(fmt::format("This format cannot hold {}, so the values were {} to {}.",
                                           nameOf(dataset.valueType()), isFloat(type) ? "widened" : "rounded",
                                           nameOf(type)));
        if (losses->clipped > 0)
            warnings.push_back(
                fmt::format("Values clipped to the range of {}: {}.", nameOf(type), losses->clipped.load()));
        if (losses->nanAsZero > 0)
            warnings.push_back(fmt::format("NaN values written as 0: {}.", losses->nanAsZero.load()));
        return warnings;
    });
}

}  // namespace texelscope
