#include "app/Interruption.h"
#include "app/commands/Writing.h"
#include "core/data/Text.h"
#include "core/engine/Filtered.h"

namespace texelscope {
namespace {

std::string stepsHelp() {
    std::string help =
        "A step is NAME or NAME:KEY=VALUE,KEY=VALUE. Values for each axis are written 2x2x1, x first.\n";
    const auto describe = [&](const Parameter& parameter) {
        const std::string choices =
            parameter.choices.empty() ? "" : fmt::format(": {}", fmt::join(parameter.choices, ", "));
        help += fmt::format("    {:<22}{}{}\n",
                            fmt::format("{}={}", parameter.key, argumentText(parameter, parameter.initial)),
                            parameter.help, choices);
    };
    const std::vector<Parameter>& border = filterNamed("sobel")->parameters;
    for (const auto& group : filterGroups())
        for (const SharedFilter& filter : group) {
            const auto own = std::ranges::find(filter->parameters, border.front().key, &Parameter::key);
            help +=
                fmt::format("  {:<24}{}\n",
                            fmt::format("{}{}", filter->name, own != filter->parameters.end() ? " *" : ""),
                            filter->summary);
            std::for_each(filter->parameters.begin(), own, describe);
        }
    help += "  * These also take:\n";
    std::ranges::for_each(border, describe);
    return help;
}

struct FilterInvocation : WritingInvocation {
    std::vector<std::string> typed;
    Steps steps;

    Json runOn(Engine& worker, const std::shared_ptr<const Dataset>& input,
               const std::filesystem::path& out) {
        SaveOptions options = saveOptions();
        options.typeBeforeFiltering = input->valueType();
        // Another quantity is no picture, even if it has a picture's channels.
        options.keepValues = options.keepValues || ImageRequest{input, {}, steps}.isDerived();
        Filtered result;
        Warnings warnings;
        {
            const ProgressBar progress("Filtering");
            const CancelOnSignal interruption(progress.task());
            result = filtered(worker, input, steps, progress.task());
            warnings = save(result.dataset, out, options, progress.task());
        }
        warn(out, warnings);

        const BackendIdentity backend =
            worker.call([](Pipeline& pipeline, const Task&) { return pipeline.backend().identity(); });
        Json times = Json::array();
        Table table;
        for (const double milliseconds : *result.milliseconds) {
            const std::string& step = typed.at(table.size());
            times.push_back({{"step", step}, {"milliseconds", milliseconds}});
            table.push_back({step, fmt::format("{:.2f} ms", milliseconds), backend.processor});
        }
        if (!json) printTable(table);
        return {{"backend", backend.name}, {"steps", times}};
    }

    Json filter() {
        const std::filesystem::path out = outputFor(target);
        const Contents contents = openContents();
        const Dataset& chosen = chooseFrom(contents);
        const auto input = inputFor(steps, partOf(chosen));
        Json result;
        withEngine([&](Engine& worker) { result = runOn(worker, input, out); });

        std::vector<std::string> others;
        for (const Dataset& other : contents.datasets)
            if (!dataset && &other != &chosen) others.push_back(other.name);
        // The choice of a study's series has been warned of already.
        if (!others.empty() && contents.format != "DICOM")
            warn(file,
                 std::array{fmt::format("Only {} was filtered, and not {}. Choose another with --dataset.",
                                        chosen.name, listOfNames(others))});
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
    return {"filter",
            "Run filter steps in order, and write the result",
            stepsHelp() + "\nExample:\n  texelscope filter lung.mha smooth.nrrd gaussian:sigma=1.5",
            call->withWritingOptions({{.name = "STEP",
                                       .help = "One or more of the steps below",
                                       .take = takeStep,
                                       .required = true,
                                       .repeats = true},
                                      call->kindOption()}),
            [call] { call->run([&] { return call->filter(); }); },
            [call](const std::filesystem::path& path) { return savingWrites(call->target, path); }};
}

}  // namespace texelscope
