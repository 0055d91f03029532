#include "app/ChoiceOption.h"
#include "app/Console.h"
#include "app/Invocation.h"
#include "core/data/Text.h"
#include "core/data/TypedText.h"
#include "ui/Application.h"
#include "ui/style/ColourMaps.h"

namespace texelscope {
namespace {

std::pair<int, int> parseWindowSize(std::string_view text) {
    const auto sides = splitAt(text, "xX");
    if (sides.size() != 2) throw Error(fmt::format("\"{}\" should be WIDTHxHEIGHT, as in 1366x768.", text));
    const auto side = [](std::string_view word) {
        const std::int64_t pixels = parseInteger(word, "a side");
        if (pixels < 1 || pixels > 16384)
            throw Error(fmt::format("a side should be from 1 to 16384, but is {}.", pixels));
        return static_cast<int>(pixels);
    };
    return {side(sides[0]), side(sides[1])};
}

struct WindowInvocation : Invocation {
    Launch launch;

    Options viewOptions() {
        StartingView& view = launch.view;
        return {
            {.name = "FILE",
             .help = "Files or folders to open, or demo:phantom",
             .take = [this](const std::string& text) { launch.paths.emplace_back(text); },
             .repeats = true},
            {"--view", "x|y|z", "Show only the slice across this axis",
             [&](const std::string& text) {
                 view.axis = static_cast<int>(
                     parseChoice(text, std::array<std::string_view, 3>{"x", "y", "z"}, "it"));
             }},
            {"--index", "N", "The slice to start at, along that axis or z",
             [&](const std::string& text) { view.index = parseCount(text, "the index"); }},
            {"--range", "LOW:HIGH", "The values at the ends of the colour map",
             [&](const std::string& text) { view.range = parseRange(text); }},
            {"--colormap", "NAME", "One of matplotlib's names, such as gray, viridis or RdBu_r",
             [&](const std::string& text) { view.colourMap = knownColourMap(text); }},
            {.name = "--filter",
             .placeholder = "STEP",
             .help = "A filter step to start with, as in the filter command. Repeat it for more",
             .take = [&](const std::string& text) { view.steps.push_back(Step::parse(text)); },
             .repeats = true},
            {"--size", "WxH", "The size of the window",
             [this](const std::string& text) { launch.size = parseWindowSize(text); }},
            choiceOption("--display-path", displayPathNames,
                         "How slices reach the screen; by default interop, wherever it works",
                         launch.display),
            {"--screenshot", "OUT.png", "Wait until every view is final, save the window, and exit",
             [this](const std::string& text) { launch.screenshot = text; }},
            {"--force", "", "Replace that picture if it exists",
             [this](const std::string&) { launch.replaceScreenshot = true; }},
        };
    }

    void run() {
        launch.opening = {.options = openOptions(), .dataset = dataset, .selection = selection};
        Engine worker(engine);  // It opens the GPU while Qt starts and the files are read.
        const std::optional<ScreenshotReport> report = runWindow(worker, launch);
        if (!report) return;
        for (const std::string& warning : report->warnings) printWarning(warning);
        const std::string display(displayPathNames.at(static_cast<std::size_t>(report->display)));
        if (json)
            printJson({{"backend", report->backend},
                       {"display", display},
                       {"first_slice_ms",
                        report->firstSliceMilliseconds ? Json(*report->firstSliceMilliseconds) : Json()}});
        else
            printTable({{"Back end", report->backend},
                        {"Display", display},
                        {"First slice", report->firstSliceMilliseconds
                                            ? fmt::format("{:.0f} ms", *report->firstSliceMilliseconds)
                                            : "none"}});
    }
};

}  // namespace

Command windowCommand() {
    const auto call = std::make_shared<WindowInvocation>();
    return {"", "Inspect GPU textures and volumes. Without a command, open the window.",
            "Example:\n  texelscope lung.mha --range -1000:400 --filter gaussian:sigma=1",
            call->withSharedOptions(call->viewOptions()), [call] { call->run(); }};
}

}  // namespace texelscope
