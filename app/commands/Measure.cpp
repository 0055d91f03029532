#include "app/Batch.h"
#include "app/Interruption.h"
#include "app/commands/Measuring.h"
#include "core/base/Text.h"
#include "core/engine/analysis/ObjectCsv.h"
#include "core/io/Replacement.h"
#include "core/io/store/Destination.h"

namespace texelscope {
namespace {

Json listOf(const Real3& vector) {
    return {toJson(vector.x), toJson(vector.y), toJson(vector.z)};
}

Json objectAt(const ObjectTable& table, std::size_t row, std::int64_t frame) {
    const auto [begin, end] = table.boxOf(row);
    Json axes = listOf(table.axesOf(row));
    if (table.dimensions() == 2) axes.erase(2);
    Json channels = Json::array();
    for (const std::string& name : table.channelNames()) {
        const ValueSummary values = table.valuesOf(row, channels.size());
        channels.push_back({{"name", name},
                            {"min", toJson(table.asValue(values.minimum))},
                            {"max", toJson(table.asValue(values.maximum))},
                            {"mean", toJson(values.mean)},
                            {"std", toJson(values.deviation)},
                            {"sum", toJson(values.sum)}});
    }
    return {{"label", toJson(table.labelOf(row))},
            {"frame", frame},
            {"count", table.countOf(row)},
            {"volume", toJson(table.volumeOf(row))},
            {"centroid", listOf(table.centroidOf(row))},
            {"position", listOf(table.positionOf(row))},
            {"box", {{begin.x, end.x}, {begin.y, end.y}, {begin.z, end.z}}},
            {"diameter", toJson(table.diameterOf(row))},
            {"axes", axes},
            {"touches_edge", table.touchesEdge(row)},
            {"channels", channels}};
}

/// Prints the columns that fit a terminal.
void printObjects(const ObjectTable& objects) {
    std::vector<ObjectTable::Column> columns = objects.columns();
    std::erase_if(columns, [index = 0](const ObjectTable::Column& column) mutable {
        return index++ >= 4 && !column.name.ends_with("mean") && !column.name.starts_with("centroid");
    });
    Table table(objects.rows() + 1);
    for (const ObjectTable::Column& column : columns) {
        table.front().push_back(column.heading());
        for (std::size_t row = 0; row < objects.rows(); ++row) {
            const Number number = column.at(objects, row);
            table[row + 1].push_back(
                std::holds_alternative<double>(number) ? toRoundedText(toDouble(number), 7) : toText(number));
        }
    }
    printTable(table);
}

std::string totalsOf(const ObjectTable& table) {
    const double total = table.totalVolume();
    const std::string volume = total < 1e7 ? toRoundedText(total, 7) : fmt::format("{:.0f}", total);
    return fmt::format("{} object{}, {} in all, {}% of the image", table.rows(), table.rows() == 1 ? "" : "s",
                       trimmed(volume + ' ' + table.volumeUnit()),
                       toRoundedText(100 * total / table.imageVolume(), 4));
}

struct MeasureInvocation : Invocation {
    Steps steps;
    std::optional<std::filesystem::path> csv;
    bool replaces = false;
    /// The rows that are yet to be written, and the files that they were read from.
    std::vector<ObjectRows> gathered;
    std::vector<std::filesystem::path> read;

    bool writesEach() const { return csv && each && namedAfter(*csv, "") != *csv; }

    std::vector<ObjectRows> tablesOf(Engine& worker, const MeasuredImages& images) const {
        const ProgressBar progress("Measuring");
        const CancelOnSignal interruption(progress.task());
        std::vector<ObjectRows> tables;
        tables.reserve(images.frames());
        for (std::int64_t frame = 0; frame < images.frames(); ++frame)
            tables.push_back({isBatch() && !writesEach() ? file.string() : "",
                              frame + selection.frame.value_or(0),
                              worker.call(
                                  [&](DeviceContext& context, const Task& task) {
                                      context.forget([](const ImageRequest& held) {
                                          return held.node->layout().frames > 1;
                                      });
                                      return std::make_shared<const ObjectTable>(
                                          ObjectTable::of(context, images.atFrame(frame), task));
                                  },
                                  progress.task())});
        return tables;
    }

    Json report(const std::vector<ObjectRows>& tables) const {
        Json objects = Json::array();
        for (const auto& [name, frame, table, order] : tables) {
            for (std::size_t row = 0; json && row < table->rows(); ++row)
                objects.push_back(objectAt(*table, row, frame));
            if (json) continue;
            printTable({{(tables.size() > 1 ? fmt::format("Frame {}: ", frame) : "") + totalsOf(*table)}});
            if (!csv && table->rows() > 0) printObjects(*table);
        }
        return {{"unit", tables.front().table->lengthUnit()}, {"objects", std::move(objects)}};
    }

    Json measure() {
        const Contents contents = openContents();
        const Dataset& whole = chooseFrom(contents);
        const Graph graph = graphOf(steps, whole);
        const MeasuredImages images = imagesToMeasure(*this, graph, whole);
        std::ranges::copy(contents.files, std::back_inserter(read));
        const std::optional<std::filesystem::path> out = writesEach() ? outputFor(*csv) : csv;
        if (out) requireCsvReplaceable(*out);

        std::vector<ObjectRows> tables;
        std::string backend;
        withEngine(Workload::of(graph.result()) + Workload::ofPass(graph.result()->description(), 5),
                   [&](Engine& worker) {
                       tables = namingFile(file.string(), [&] { return tablesOf(worker, images); });
                       backend = backendNameOf(worker);
                   });
        if (writesEach())
            write(tables, *out);
        else if (csv)
            std::ranges::copy(tables, std::back_inserter(gathered));
        Json result{{"backend", backend}};
        result.update(report(tables));
        return result;
    }

    void requireCsvReplaceable(const std::filesystem::path& path) const {
        std::vector<std::filesystem::path> inputs = otherInputs();
        std::ranges::copy(read, std::back_inserter(inputs));
        requireReplaceable(path, replaces, inputs);
    }

    void write(const std::vector<ObjectRows>& tables, const std::filesystem::path& path) const {
        requireCsvReplaceable(path);
        const ProgressBar progress("Writing");
        const CancelOnSignal interruption(progress.task());
        writeObjects(tables, path, progress.task());
    }

    void measureAll() {
        if (csv && !writesEach()) requireReplaceable(*csv, replaces);
        run([this] { return measure(); },
            [this] {
                if (!gathered.empty()) write(gathered, *csv);
            });
    }
};

}  // namespace

MeasuredImages imagesToMeasure(Invocation& call, const Graph& graph, const Dataset& whole) {
    const SharedNode given = call.openValues(whole);
    const Layout& layout = graph.result()->layout();
    if (layout.layers > 1 || layout.faces > 1)
        call.warn(call.file,
                  {{WarningKind::Skipped,
                    "Only the first layer and face is measured. Choose another with --layer and --face."}});
    try {
        return MeasuredImages::of(graph.result(), given ? given : imageUnderObjects(graph), {});
    } catch (const Error& error) {
        throw FileError(call.file.string(), error.what());
    }
}

Command measureCommand() {
    const auto call = std::make_shared<MeasureInvocation>();
    return {"measure",
            "Count the objects of a mask or of labels, and measure their sizes, places and values",
            "Each label of FILE after its steps is one row, in every frame. A mask is one object.\n"
            "The filter command's help lists the steps.\n\n"
            "Example:\n  texelscope measure lesion.nrrd --values scan.nrrd\n"
            "  texelscope measure stacks --each --csv nuclei.csv --filter channel:index=0 --filter "
            "gaussian:sigma=1um \\\n"
            "      --filter threshold:method=otsu --filter split --filter objects:min=50",
            call->withSharedOptions(
                {call->fileArgument("FILE", true),
                 filterOption(call->steps),
                 call->valuesOption(),
                 {"--csv", "OUT",
                  "Write all the rows as one table. With {name}, each file of --each gets its own",
                  [call](const std::string& text) { call->csv = text; }},
                 {"--force", "", "Replace that table if it exists",
                  [call](const std::string&) { call->replaces = true; }},
                 call->eachOption(),
                 call->withOption(),
                 call->kindOption()}),
            [call] { call->measureAll(); },
            [call](const std::filesystem::path& path) {
                return call->csv && resolvedPath(*call->csv) == resolvedPath(path);
            }};
}

}  // namespace texelscope
