#include "app/Console.h"
#include "app/commands/Writing.h"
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

    void runOn(Engine& worker, const std::shared_ptr<const Dataset>& input) const {
        SaveOptions options = saving;
        options.typeBeforeFiltering = input->valueType();
        auto progress = std::make_optional<ProgressBar>("Filtering");
        const Filtered result = filtered(worker, input, steps, progress->task());
        const Warnings warnings = save(result.dataset, target, options, progress->task());
        progress.reset();
        printWarnings(target.string(), warnings);

        const BackendIdentity backend =
            worker.call([](Pipeline& pipeline, const Task&) { return pipeline.backend().identity(); });
        Json times = Json::array();
        Table table;
        for (const double milliseconds : *result.milliseconds) {
            const std::string& step = typed.at(table.size());
            times.push_back({{"step", step}, {"milliseconds", milliseconds}});
            table.push_back({step, fmt::format("{:.2f} ms", milliseconds), backend.processor});
        }
        if (json)
            printJson({{"backend", backend.name}, {"steps", times}, {"warnings", warnings}});
        else
            printTable(table);
    }
};

}  // namespace

Command filterCommand() {
    const auto call = std::make_shared<FilterInvocation>();
    const auto takeStep = [call](const std::string& text) {
        call->steps.push_back(Step::parse(text));
        call->typed.push_back(text);
    };
    return {"filter", "Run filter steps in order, and write the result",
            stepsHelp() + "\nExample:\n  texelscope filter lung.mha smooth.nrrd gaussian:sigma=1.5",
            call->withWritingOptions({{.name = "STEP",
                                       .help = "One or more of the steps below",
                                       .take = takeStep,
                                       .required = true,
                                       .repeats = true}}),
            [call] {
                const auto input = std::make_shared<const Dataset>(call->openPart());
                call->withEngine([&](Engine& worker) { call->runOn(worker, input); });
            }};
}

}  // namespace texelscope
