#include "app/Interruption.h"
#include "app/Invocation.h"
#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/data/sources/Conversion.h"
#include "core/engine/analysis/Description.h"
#include "core/engine/graph/Filtered.h"
#include "core/io/Adaptation.h"
#include "core/io/Replacement.h"
#include "core/io/formats/zarr/OmeZarrStore.h"
#include "core/io/store/Output.h"

#include "app/commands/Measuring.h"
#include "core/engine/analysis/ObjectCsv.h"
#include "core/engine/surveys/SharedSurveys.h"
#include <QCryptographicHash>

namespace texelscope {
namespace {

/// A dataset's name, kind, layout and geometry as text.
std::string identityOf(const Dataset& dataset) {
    const Geometry& geometry = dataset.geometry;
    std::string text =
        fmt::format("{} {} {} {}", dataset.name, valueKindNames.at(static_cast<std::size_t>(dataset.kind)),
                    summaryOf(dataset.layout), geometry.unit);
    for (const Real3& each : {geometry.spacing, geometry.origin, geometry.direction.x, geometry.direction.y,
                              geometry.direction.z})
        text += fmt::format(" {} {} {}", each.x, each.y, each.z);
    return text;
}

/// The folder inside the store in which the blocks leave what they find for later stages.
constexpr std::string_view surveyFolderName = ".surveys";

struct BlocksInvocation : Invocation {
    std::filesystem::path store;
    Steps steps;
    std::optional<ScalarType> type;
    Index3 size{1024, 1024, 256};
    std::optional<std::int64_t> chosen;
    bool plans = false;
    bool finishes = false;
    std::optional<std::filesystem::path> target;
    bool replaces = false;
    bool measures = false;
    /// The images that --measure makes its table from.
    std::optional<MeasuredImages> measured;

    SharedSurveys surveysOf(const Graph& graph) const {
        SharedSurveys surveys(store / surveyFolderName, size);
        surveys.addSurveysOf(graph.result());
        if (!measured) return surveys;
        std::vector<std::shared_ptr<const Survey>> ofFrames;
        for (std::int64_t frame = 0; frame < measured->frames(); ++frame) {
            const auto [labels, values] = measured->atFrame(frame);
            ofFrames.push_back(std::make_shared<const ObjectSurvey>(labels, values));
        }
        surveys.add(std::move(ofFrames), measured->labels.shape().size);
        return surveys;
    }

    OmeZarrStore storeOf(const Dataset& result) const {
        const Format& zarr = *std::ranges::find(formats(), "Zarr", &Format::name);
        if (const std::string objection = objectionOf(*zarr.writer, result, {}); !objection.empty())
            throw FileError(file.string(), objection);
        return {converted(result, type.value_or(result.valueType())), store, true};
    }

    /// A hash of all that the store's texels and description depend on: every input's files and geometry, and
    /// the steps.
    std::string jobOf(const Graph& graph) const {
        const Dataset& result = graph.result()->description();
        std::string text = fmt::format("{} {} {} {}", identityOf(result), formatSize(size),
                                       nameOf(type.value_or(result.valueType())), TEXELSCOPE_VERSION);
        for (const auto& [name, node] : graph.named())
            if (node->isSource())
                text += fmt::format("\n{} {} {}", name, node->source()->source->fingerprint(),
                                    identityOf(*node->source()));
        if (measured) text += "\nmeasure";
        if (measured && measured->values)
            text += measured->values->node->source()->source->fingerprint() +
                    identityOf(measured->values->described());
        for (const Step& step : steps) text += '\n' + step.identity();
        return QCryptographicHash::hash(text, QCryptographicHash::Sha256).toHex().toStdString();
    }

    void requirePreparedFor(const std::string& job) const {
        std::string prepared;
        failureOf([&] { prepared = File(store / jobFileName).text(0, 256); });
        if (std::error_code ignored; !exists(store / (measured ? jobFileName : ".zgroup"), ignored))
            throw BadData("it has not been described. Run this without --write first.");
        if (prepared != job)
            throw BadData("it was not prepared for this job, or the input, a kernel file or an option has "
                          "changed since. "
                          "Run this without --write on a new store.");
    }

    void requireTargetReplaceable(const Graph& graph) const {
        if (!target) return;
        if (measured) {
            std::vector<std::filesystem::path> inputs = otherInputs();
            inputs.push_back(file);
            requireReplaceable(*target, replaces, inputs);
            return;
        }
        const Dataset& result = graph.result()->description();
        const Format& zarr = *std::ranges::find(formats(), "Zarr", &Format::name);
        namingFile(target->string(), [&] {
            const Replacement replacement(*target, *zarr.writer, {&result, 1}, false);
            replacement.requireSpares(otherInputs());
            if (const auto& files = graph.named().find(firstInputName)->second->source()->provenance;
                files && files != result.provenance)
                replacement.requireSpares(files->files);
            if (!replaces) replacement.requireNone();
        });
    }

    Json describe(const Graph& graph) {
        const std::optional<OmeZarrStore> result =
            measured ? std::nullopt : std::optional(storeOf(graph.result()->description()));
        const std::string job = jobOf(graph);
        requireTargetReplaceable(graph);
        if (!plans) {
            if (std::error_code ignored; exists(store, ignored) && !is_empty(store, ignored))
                throw BadData("it already exists. Choose another name.");
            if (result)
                warn(store, result->describe());
            else
                create_directories(store);
            Output note(store / jobFileName);
            note.write(job);
            note.commit();
        }

        std::vector<std::size_t> counts = surveysOf(graph).counts();
        Table table{{"level", "blocks"}};
        for (const std::size_t count : counts)
            table.push_back({table.size() % 2 == 1 ? "survey" : "join", std::to_string(count)});
        for (std::int64_t level = 0; result && level < result->levels(); ++level) {
            counts.push_back(result->blocksOf(level, size).size());
            table.push_back({std::to_string(level), std::to_string(counts.back())});
        }
        if (!json) printTable(table);
        return {{"blocks", counts}, {"job", job}};
    }

    /// Writes the chosen block of the store, whose first block has the number `first`.
    Region writeTexels(Engine& worker, const Graph& graph, std::size_t first, const Task& task) const {
        const auto refuse = [&](std::size_t blocks) {
            throw BadData(fmt::format("it has no block {}. The last is {}.", *chosen, first + blocks - 1));
        };
        if (measured) refuse(0);
        const OmeZarrStore result = storeOf(filtered(worker, graph, task, Wanted::Parts).dataset);
        std::vector<Piece> blocks;
        for (std::int64_t level = 0; level < result.levels(); ++level)
            std::ranges::copy(result.blocksOf(level, size), std::back_inserter(blocks));
        const std::size_t index = *chosen - first;
        if (index >= blocks.size()) refuse(blocks.size());
        result.write(std::span(blocks).subspan(index, 1), task);
        return blocks[index].region;
    }

    Json write(Engine& worker, const Graph& graph) const {
        const ProgressBar progress("Filtering");
        const CancelOnSignal interruption(progress.task());
        const SharedSurveys surveys = surveysOf(graph);
        worker.call([&](DeviceContext& context, const Task&) { surveys.offerTo(context); });
        std::string written = "survey";
        if (const auto piece = static_cast<std::size_t>(*chosen); piece < surveys.count())
            worker.call([&](DeviceContext& context, const Task& task) { surveys.work(piece, context, task); },
                        progress.task());
        else
            written = regionText(writeTexels(worker, graph, surveys.count(), progress.task()));

        const std::string backend = backendNameOf(worker);
        if (!json) printTable({{std::to_string(*chosen), written, backend}});
        return {{"backend", backend}};
    }

    /// Throws BadData if a chunk has not been written, because Zarr would read a missing chunk as zeros.
    void requireEveryChunk(const Dataset& described) const {
        const OmeZarrStore result = storeOf(described);
        for (std::int64_t level = 0; level < result.levels(); ++level) {
            const std::int64_t present = std::ranges::count_if(
                std::filesystem::recursive_directory_iterator(store / std::to_string(level)),
                [](const auto& entry) {
                    return entry.is_regular_file() && !entry.path().filename().string().starts_with('.');
                });
            if (present < std::ssize(result.blocksOf(level, {1, 1, 1})) * described.layout.image.channels)
                throw BadData(fmt::format("some blocks of level {} have not been written.", level));
        }
    }

    Json finishTable(const Graph& graph, const MeasuredImages& images) const {
        if (!target) throw Error("--finish needs --target, for the table that --measure makes.");
        requireTargetReplaceable(graph);
        const SharedSurveys surveys = surveysOf(graph);
        std::vector<ObjectRows> tables;
        tables.reserve(images.frames());
        for (std::int64_t frame = 0; frame < images.frames(); ++frame)
            tables.push_back({.frame = frame + selection.frame.value_or(0),
                              .table = std::make_shared<const ObjectTable>(
                                  images, images.survey().sumsIn(surveys.lastFindings(frame)))});
        writeObjects(tables, *target, {});
        remove_all(store / surveyFolderName);
        remove(store / jobFileName);
        std::error_code ignored;
        remove(store, ignored);
        return Json::object();
    }

    Json finish(const Graph& graph) const {
        requireTargetReplaceable(graph);
        // A worker that was killed leaves the chunk that it was writing in a hidden folder.
        std::vector<std::filesystem::path> folders;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(store))
            if (entry.is_directory()) folders.push_back(entry.path());
        for (const std::filesystem::path& folder : folders) removeAbandonedStages(folder / jobFileName);
        requireEveryChunk(graph.result()->description());
        remove_all(store / surveyFolderName);
        remove(store / jobFileName);
        if (target && resolvedPath(*target) != resolvedPath(store)) {
            namingFile(target->string(), [&] { Destination(*target).take(store); });
            remove_all(store);
        }
        return Json::object();
    }

    Json blocks() {
        if (std::ranges::count(std::array{plans, finishes, chosen.has_value()}, true) > 1)
            throw Error("give only one of --plan, --write and --finish.");
        const Contents contents = openContents();
        if (steps.empty() && !measures) throw Error("give at least one STEP.");
        const Dataset& whole = chooseFrom(contents);
        const Graph graph = graphOf(steps, whole);
        if (measures) measured = imagesToMeasure(*this, graph, whole);
        return namingFile(store.string(), [&] {
            if (!chosen && !finishes) return describe(graph);
            requirePreparedFor(jobOf(graph));
            if (finishes) return measured ? finishTable(graph, *measured) : finish(graph);
            Json result;
            // Every block makes the same choice of back end, so that none differs from its neighbours in
            // rounding.
            const auto blocks = static_cast<double>(
                measured ? surveysOf(graph).count()
                         : storeOf(graph.result()->description()).blocksOf(0, size).size());
            withEngine(Workload::of(graph.result()) * (1 / blocks),
                       [&](Engine& worker) { result = write(worker, graph); });
            return result;
        });
    }
};

}  // namespace

Command blocksCommand() {
    const auto call = std::make_shared<BlocksInvocation>();
    const auto takeSize = [call](const std::string& text) {
        const Real3 size = parsePerAxis(text, "the size", 1);
        if (!std::ranges::all_of(std::array{size.x, size.y, size.z},
                                 [](double side) { return side >= 1 && side <= maxAxisLength; }))
            throw Error(fmt::format("each side should be from 1 to {}.", maxAxisLength));
        call->size = size.as<std::int64_t>();
    };
    return {"blocks",
            "Filter into an OME-Zarr store a block at a time, so that a cluster can share the work",
            "Without --write it describes the store, and counts the blocks of each level. They are numbered "
            "through all\n"
            "levels, and those of one level must be written before any of the next. Steps that need a survey "
            "of the\n"
            "whole image, such as label, put two stages before the levels, which count as levels do.\n\n"
            "Example:\n  texelscope blocks big.zarr smooth.zarr gaussian\n  texelscope blocks big.zarr "
            "smooth.zarr gaussian --write 0",
            call->withSharedOptions({
                call->fileArgument("IN"),
                {.name = "STORE",
                 .help = "The folder to write",
                 .take = [call](const std::string& text) { call->store = text; },
                 .required = true},
                {.name = "STEP",
                 .help = "One or more, as for filter",
                 .take = [call](const std::string& text) { call->steps.push_back(Step::parse(text)); },
                 .repeats = true},
                {"--write", "N", "Write this block, counted from 0",
                 [call](const std::string& text) { call->chosen = parseCount(text, "the block"); }},
                call->withOption(),
                call->kindOption(),
                {"--measure", "",
                 "Make the table of the measure command, which --finish writes to --target. STORE then holds "
                 "only the work",
                 [call](const std::string&) { call->measures = true; }},
                call->valuesOption(),
                {"--plan", "", "Count the blocks and name the job, but write nothing",
                 [call](const std::string&) { call->plans = true; }},
                {"--finish", "", "Tidy the store once every block is written, and move it to --target",
                 [call](const std::string&) { call->finishes = true; }},
                {"--target", "OUT", "Where --finish puts the store. Before that, it is only checked",
                 [call](const std::string& text) { call->target = text; }},
                {"--force", "", "Replace that target if it exists",
                 [call](const std::string&) { call->replaces = true; }},
                {"--block", "XxYxZ",
                 "The size of a block, which grows to whole chunks. By default 1024x1024x256", takeSize},
                {"--type", "TYPE", "The store's type. Values round and saturate",
                 [call](const std::string& text) { call->type = parseScalarType(text); }},
            }),
            [call] { call->run([&] { return call->blocks(); }); },
            [call](const std::filesystem::path& path) {
                return resolvedPath(call->store) == resolvedPath(path);
            }};
}

}  // namespace texelscope
