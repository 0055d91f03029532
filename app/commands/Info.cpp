#include "app/Console.h"
#include "app/Invocation.h"
#include "core/data/sources/Combined.h"
#include "core/engine/analysis/Description.h"
#include "core/io/textures/TexelFormat.h"

namespace texelscope {
namespace {

template <class T>
Json listOf(const Vector3<T>& values) {
    return {values.x, values.y, values.z};
}

Json infoJson(const Contents& contents, const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    const Geometry& geometry = dataset.geometry;
    Json names = Json::array();
    for (const Dataset& other : contents.datasets) names.push_back(other.name);
    Json direction = Json::array();
    for (int row = 0; row < 3; ++row)
        for (int axis = 0; axis < 3; ++axis) direction.push_back(geometry.direction[axis][row]);
    Json metadata = Json::object();
    for (const MetadataEntry& entry : dataset.metadata)
        metadata[entry.key] = metadata.contains(entry.key)
                                  ? metadata[entry.key].get<std::string>() + "\n" + entry.value
                                  : entry.value;

    return {
        {"format", contents.format},
        {"datasets", names},
        {"dataset", dataset.name},
        {"fields", fieldsAmong(contents.datasets)},
        {"size", listOf(layout.image.size)},
        {"channels", layout.image.channels},
        {"channel_names", dataset.channelNames},
        {"frames", layout.frames},
        {"layers", layout.layers},
        {"faces", layout.faces},
        {"levels", layout.levels},
        {"type", nameOf(layout.image.type)},
        {"value_type", nameOf(dataset.valueType())},
        {"texel_format", dataset.encoding.name.empty() ? Json() : Json(dataset.encoding.name)},
        {"bytes", gpuBytesOf(dataset)},
        {"rescale", dataset.rescale.isIdentity()
                        ? Json()
                        : Json{{"slope", dataset.rescale.slope}, {"intercept", dataset.rescale.intercept}}},
        {"fill", dataset.fill ? toJson(*dataset.fill) : Json()},
        {"spacing", listOf(geometry.spacing)},
        {"spacing_assumed", geometry.spacingAssumed || geometry.sliceStepAssumed},
        {"unit", geometry.unit},
        {"origin", listOf(geometry.origin)},
        {"direction", direction},
        {"oriented", geometry.oriented},
        {"axes", dataset.axes.empty() ? Json() : Json(dataset.axes)},
        {"kind", valueKindNames.at(static_cast<std::size_t>(dataset.kind))},
        {"value_unit", dataset.valueUnit},
        {"frame_times", dataset.frameTimes},
        {"time_unit", dataset.timeUnit},
        {"metadata", metadata},
    };
}

void printInfo(const Contents& contents, const Dataset& dataset) {
    Table facts{{"Name", dataset.name}};
    for (const auto& [label, text] : factsAbout(dataset, contents.format)) facts.push_back({label, text});
    printTable(facts);

    if (contents.datasets.size() > 1) {
        Table datasets;
        for (const Dataset& other : contents.datasets)
            datasets.push_back({"  " + other.name, summaryOf(other.layout)});
        for (const std::string& field : fieldsAmong(contents.datasets))
            if (field != dataset.name) datasets.push_back({"  " + field, "together, a vector field"});
        printHeading("Datasets");
        printTable(datasets);
    }
    if (!dataset.metadata.empty()) {
        Table metadata;
        for (const MetadataEntry& entry : dataset.metadata)
            metadata.push_back({"  " + entry.key, entry.value});
        printHeading("Metadata");
        printTable(metadata);
    }
}

Json describeInput(Invocation& call) {
    const Contents contents = call.openContents();
    // Users run info to list a folder's datasets, so info must not ask them to choose one first.
    const bool lists = !call.dataset && !contents.unrelatedNames().empty();
    const Dataset dataset =
        call.partOf(lists ? contents.datasets[contents.preferred()] : call.chooseFrom(contents));
    if (lists) {
        call.warn(call.file, dataset.warnings);
        call.warn(call.file,
                  {{WarningKind::Assumed,
                    fmt::format("The folder holds several unrelated datasets, and this describes {}. "
                                "Choose another with --dataset, or all with --each.",
                                dataset.name)}});
    }
    if (!call.json) printInfo(contents, dataset);
    return infoJson(contents, dataset);
}

}  // namespace

Command infoCommand() {
    const auto call = std::make_shared<Invocation>();
    return {"info", "Layout, geometry and metadata, from the header alone",
            "Example:\n  texelscope info head.nii.gz --json",
            call->withSharedOptions({call->fileArgument("FILE", true), call->eachOption()}),
            [call] { call->run([&] { return describeInput(*call); }); }};
}

}  // namespace texelscope
