#include "app/Interruption.h"
#include "app/commands/Writing.h"
#include "core/base/Text.h"
#include "core/engine/graph/Filtered.h"
#include "core/engine/steps/Expression.h"
#include "core/engine/steps/Threshold.h"
#include "core/engine/textures/Compression.h"

namespace texelscope {
namespace {

std::string helpFor(const Parameter& parameter) {
    const std::string initial = argumentText(parameter, parameter.initial);
    const std::string choices =
        parameter.choices.empty() ? "" : fmt::format(": {}", fmt::join(parameter.choices, ", "));
    return fmt::format("    {:<21} {}{}\n", fmt::format("{}={}", parameter.key, initial), parameter.help,
                       choices);
}

std::string stepsHelp() {
    std::string help =
        "A step is NAME or NAME:KEY=VALUE,KEY=VALUE. Values for each axis are written 2x2x1, x first.\n"
        "A length may have a unit, as in sigma=1.5um or size=3x3x6um, and then follows the spacing.\n"
        "Each key is shown with its default.\n";
    std::string borderHelp;
    for (const auto& group : filterGroups())
        for (const SharedFilter& filter : group) {
            std::string own;
            std::string border;
            for (const Parameter& parameter : filter->parameters) {
                const bool isBorder =
                    parameter.key == "border" || (parameter.key == "fill" && !border.empty());
                (isBorder ? border : own) += helpFor(parameter);
            }
            help +=
                fmt::format("  {:<24}{}\n{}", fmt::format("{}{}", filter->name, border.empty() ? "" : " *"),
                            filter->summary, own);
            if (borderHelp.empty()) borderHelp = border;
        }
    return help + "  * These also take:\n" + borderHelp +
           "  Every step also takes:\n"
           "    as=NAME               Names the result, so that later steps can read it\n"
           "    from=NAME             Reads that image in place of the previous result. IN is named input\n";
}

std::string expressionsHelp() {
    return fmt::format(
        "\nAn expression is NumPy's, and comes last in its step. It may have {} characters, and these "
        "parts:\n"
        "  Images      v is the step's input, and v[1] a channel; input, and the names from --with and as=\n"
        "  Indices     x y z t c\n"
        "  Constants   pi nan inf\n"
        "  Operators   + - * / // % ** < <= > >= == != & | ~\n"
        "  Functions   where min max clip abs sqrt exp log floor sin cos atan2 hypot isnan\n"
        "Images are combined by position, and an axis of length 1 broadcasts. Other grids need regrid.\n",
        maxExpressionLength);
}

/// The level of each channel, for one image after another. Empty for a step that finds none, or is not
/// needed.
std::vector<Number> levelsFoundBy(Engine& engine, const Graph& graph, std::size_t step) {
    const SharedNode node = levelsOf(graph.inputOf(step), graph.resultOf(step));
    std::vector<Number> levels;
    if (!node || std::ranges::count(topologicalOrder(graph.result()), node->key(), &Node::key) == 0)
        return levels;
    for (const Subresource& image : node->layout().subresources())
        std::ranges::copy(engine.call([&](DeviceContext& context, const Task& task) {
            return levelsIn(context, {node, image}, task);
        }),
                          std::back_inserter(levels));
    return levels;
}

struct FilterInvocation : WritingInvocation {
    std::vector<std::string> typed;
    Steps steps;

    Json runOn(Engine& worker, const Graph& graph, const Dataset& input, const std::filesystem::path& out) {
        SaveOptions options = saveOptions();
        options.typeBeforeFiltering = colourTypeOf(*graph.result());
        // Saving spares the files of the result's provenance, which after from= may be another input's.
        if (input.provenance && graph.result()->description().provenance != input.provenance)
            std::ranges::copy(input.provenance->files, std::back_inserter(options.inputs));
        // A derived quantity keeps its numbers when it is saved, even if it has a picture's channels.
        options.keepValues =
            options.keepValues || (graph.result()->isDerived() && !blocksOf(*graph.result()));
        Filtered result;
        Warnings warnings;
        {
            const ProgressBar progress("Filtering");
            const CancelOnSignal interruption(progress.task());
            result = filtered(worker, graph, progress.task());
            warnings = save(result.dataset, out, options, progress.task());
        }
        warn(out, warnings);

        const BackendIdentity backend =
            worker.call([](DeviceContext& context, const Task&) { return context.backend().identity(); });
        Json times = Json::array();
        Table table;
        for (const double milliseconds : result.milliseconds()) {
            const std::string& step = typed.at(table.size());
            times.push_back({{"step", step}, {"milliseconds", milliseconds}});
            const std::vector<Number> levels = levelsFoundBy(worker, graph, table.size());
            table.push_back({step, fmt::format("{:.2f} ms", milliseconds), backend.processor});
            for (const Number& level : levels) times.back()["levels"].push_back(toJson(level));
            if (const std::size_t shown = std::min<std::size_t>(levels.size(), 4); shown > 0) {
                std::vector<std::string> texts(shown);
                std::ranges::transform(std::span(levels).first(shown), texts.begin(), toText);
                table.back().push_back(
                    fmt::format("at {}{}", fmt::join(texts, ", "), shown < levels.size() ? ", …" : ""));
            }
        }
        if (!json) printTable(table);
        return {{"backend", backend.name}, {"steps", times}};
    }

    Json filter() {
        const std::filesystem::path out = outputFor(target);
        const Contents contents = openContents();
        const Dataset& chosen = chooseFrom(contents);
        const Graph graph = graphOf(steps, chosen);
        Json result;
        withEngine(Workload::of(graph.result()),
                   [&](Engine& worker) { result = runOn(worker, graph, chosen, out); });

        std::vector<std::string> others;
        for (const Dataset& other : contents.datasets)
            if (!dataset && &other != &chosen) others.push_back(other.name);
        // The choice of a study's series has been warned of already.
        if (!others.empty() && !contents.isStudy())
            warn(file, {{WarningKind::Skipped,
                         fmt::format("Only {} was filtered, and not {}. Choose another with --dataset.",
                                     chosen.name, listOfNames(others))}});
        return result;
    }
};

}  // namespace

Command filterCommand() {
    const auto call = std::make_shared<FilterInvocation>();
    const auto takeStep = [call](const std::string& text) {
        call->steps.push_back(Step::parse(text));
        call->typed.push_back(text);
    };
    return {
        "filter",
        "Run filter steps in order, and write the result",
        stepsHelp() + expressionsHelp() +
            "\nExample:\n  texelscope filter lung.mha smooth.nrrd gaussian:sigma=1.5\n"
            "  texelscope filter cells.tif clean.tif --with dark=dark.tif 'calc:expr=max(v-dark,0)'\n"
            "  texelscope filter tas.nc anomaly.nc project:axis=t,mode=mean,as=usual calc:expr=input-usual",
        call->withWritingOptions({{.name = "STEP",
                                   .help = "One or more of the steps below",
                                   .take = takeStep,
                                   .required = true,
                                   .repeats = true},
                                  call->withOption(),
                                  call->kindOption()}),
        [call] { call->run([&] { return call->filter(); }); },
        [call](const std::filesystem::path& path) { return savingWrites(call->target, path); }};
}

}  // namespace texelscope
