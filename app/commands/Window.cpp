#include "app/ChoiceOption.h"
#include "app/Console.h"
#include "app/commands/Viewing.h"
#include "core/io/Replacement.h"
#include "core/io/store/Destination.h"
#include "core/link/Message.h"
#include "ui/Application.h"

namespace texelscope {
namespace {

struct WindowInvocation : ViewingInvocation {
    Launch launch;
    /// Whether any option was given. An option may concern the whole window, so the files then open in a new
    /// window.
    bool hasOptions = false;

    Options ownOptions() {
        return {
            {.name = "FILE",
             .help = "Files, folders or a workspace to open, or demo:phantom",
             .take = [this](const std::string& text) { launch.paths.emplace_back(text); },
             .repeats = true},
            {"--new-window", "", "Open a window even if one is running. Any other option does so too",
             [](const std::string&) {}},
            sizeOption("The size of the window", 16384),
            choiceOption("--display-path", displayPathNames,
                         "How slices reach the screen; by default interop, wherever it works",
                         launch.display),
            {"--screenshot", "OUT.png", "Wait until every view is final, save the window, and exit",
             [this](const std::string& text) { launch.screenshot = text; }},
            {"--force", "", "Replace that picture if it exists",
             [this](const std::string&) { launch.replaceScreenshot = true; }},
        };
    }

    /// Works out how the window is to open the files of --with, which follow the first FILE.
    void settleOthers() {
        if (launch.paths.empty()) throw Error("--with needs a FILE for the steps to work on.");
        if (launch.paths.size() > 1 && (selection.region || selection.channels))
            throw Error("with --region or --channels, --with follows one FILE. Give only one.");
        file = launch.paths.front();
        const Contents contents = openContents();
        const Dataset& whole = contents.datasets[namingFile(
            file.string(), [&] { return dataset ? contents.indexOf(*dataset) : contents.preferred(); })];
        partOf(whole);  // Refuses a selection that does not fit.
        openOthers(whole);
        if (launch.screenshot)
            requireReplaceable(*launch.screenshot, launch.replaceScreenshot, otherInputs());
    }

    void open() {
        requireOneImage();
        if (hasNamedInputs()) settleOthers();
        if (!view.overlays.empty() && launch.paths.empty())
            throw Error("--overlay needs a FILE to lie over.");
        for (const OtherInput& overlay : view.overlays)
            if (launch.screenshot)
                requireReplaceable(*launch.screenshot, launch.replaceScreenshot, {&overlay.path, 1});
        // The socket is taken first, so that of several starts at once only one becomes a window.
        if (!launch.screenshot) failureOf([&] { launch.socket = ListeningSocket::claim(linkSocketPath()); });
        if (!launch.socket && !hasOptions && handOver(linkSocketPath(), launch.paths)) return;
        settleToneMap();
        std::tie(launch.opening, launch.view, launch.size) = std::tuple(opening(), view, size);
        engine.isInteractive = true;
        Engine worker(engine);  // The engine opens the GPU while Qt starts and the files are read.
        const std::optional<ScreenshotReport> report = runWindow(worker, launch);
        if (!report) return;
        for (const std::string& warning : report->warnings) printWarning(warning);
        const std::string display(displayPathNames.at(static_cast<std::size_t>(report->display)));
        if (json)
            printJson({{"backend", report->backend},
                       {"display", display},
                       {"first_slice_ms",
                        report->firstSliceMilliseconds ? Json(*report->firstSliceMilliseconds) : Json()},
                       {"warnings", report->warnings}});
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
    Options options = call->withViewingOptions(call->ownOptions());
    for (Option& option : options)
        if (option.name.starts_with('-'))
            option.take = [call, take = option.take](const std::string& text) {
                call->hasOptions = true;
                take(text);
            };
    return {"",
            "Inspect GPU textures and volumes. Without a command, open the window.",
            "Example:\n  texelscope lung.mha --range -1000:400 --filter gaussian:sigma=1",
            options,
            [call] { call->open(); },
            [call](const std::filesystem::path& path) {
                return call->launch.screenshot &&
                       resolvedPath(*call->launch.screenshot) == resolvedPath(path);
            }};
}

}  // namespace texelscope
