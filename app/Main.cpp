#include "app/Command.h"
#include "app/Console.h"
#include "app/Interruption.h"
#include "core/backend/KernelWatch.h"
#include "core/base/Errors.h"
#include "core/base/Text.h"
#include "core/io/Trace.h"

#include <CLI/CLI.hpp>
#include <QThread>

#include "app/Reference.h"
#include "core/base/Url.h"
#include "core/engine/graph/Filter.h"
#include <csignal>

namespace texelscope {
namespace {

constexpr int failure = 2;

void declare(CLI::App& parser, const Command& command) {
    parser.footer(command.footer);
    for (const Option& option : command.options) {
        if (option.name.starts_with('-') && option.placeholder.empty()) {
            parser.add_flag_callback(option.name, [&option] { option.take({}); }, option.help);
            continue;
        }
        const auto takeEach = [&option](const CLI::results_t& values) {
            try {
                for (const std::string& value : values) option.take(value);
            } catch (const Error& error) {
                throw Error(option.name.starts_with('-') ? option.name + ": " + error.what() : error.what());
            }
            return true;
        };
        CLI::Option* const declared = parser.add_option(option.name, takeEach, option.help)
                                          ->type_name(option.placeholder)
                                          ->required(option.required);
        if (option.repeats) declared->take_all();
        if (option.repeats && option.placeholder.empty()) declared->expected(1, -1)->allow_extra_args();
    }
}

/// The fewest letters to add, drop, change or swap with a neighbour that turn one word into another.
std::size_t editDistance(std::string_view one, std::string_view other) {
    std::vector costs(one.size() + 1, std::vector<std::size_t>(other.size() + 1));
    for (std::size_t i = 0; i <= one.size(); ++i)
        for (std::size_t j = 0; j <= other.size(); ++j) {
            std::size_t& cost = costs[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            cost = std::min({costs[i - 1][j] + 1, costs[i][j - 1] + 1,
                             costs[i - 1][j - 1] + (one[i - 1] == other[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1])
                cost = std::min(cost, costs[i - 2][j - 2] + 1);
        }
    return costs.back().back();
}

/// Refuses a first word that is no file and no option. A mistyped command must not open a window, which a
/// script would wait for.
void requireFileOrOption(const std::string& word, std::span<const Command> commands) {
    std::error_code error;
    if (word.starts_with('-') || word.starts_with("demo:") || isUrl(word) ||
        std::filesystem::exists(word, error) || error)
        return;
    const Command& nearest = *std::ranges::min_element(
        commands, {}, [&](const Command& command) { return editDistance(lowercased(word), command.name); });
    throw FileError(
        word,
        fmt::format("there is no such file, and no such command. The nearest command is {}.", nearest.name));
}

/// Parses the arguments, runs the command, and returns the exit status. Only the first word can be a command,
/// so a later word "info" is a file.
int runCommandLine(std::span<char*> arguments) {
    std::array commands{windowCommand(), infoCommand(),    statsCommand(),  probeCommand(),   sampleCommand(),
                        filterCommand(), measureCommand(), meshCommand(),   convertCommand(), auditCommand(),
                        diffCommand(),   renderCommand(),  blocksCommand(), devicesCommand()};
    std::optional<std::filesystem::path> trace;
    for (Command& each : commands)
        each.options.push_back({"--trace", "FILE",
                                "Write every read, copy and kernel as a trace that Perfetto opens",
                                [&](const std::string& text) { trace = text; }});
    // A running window could not write this process's trace.
    Options& ofWindow = commands.front().options;
    ofWindow.back().take = [&trace,
                            openNew = std::ranges::find(ofWindow, "--new-window", &Option::name)->take](
                               const std::string& text) {
        trace = text;
        openNew({});
    };
    std::optional<std::size_t> reference;
    commands.front().options.push_back(
        {"--generate", fmt::format("{}", fmt::join(referenceNames, "|")),
         "Print the manual page, or a shell's completions, and exit",
         [&](const std::string& text) { reference = parseChoice(text, referenceNames, "it"); }});

    const std::span others = std::span(commands).subspan(1);
    const auto named = std::ranges::find(others, arguments.size() > 1 ? arguments[1] : "", &Command::name);
    Command command = named != others.end() ? *named : commands.front();
    if (named != others.end()) {
        arguments = arguments.subspan(1);
    } else {
        if (arguments.size() > 1) requireFileOrOption(arguments[1], others);
        std::string list = "Commands, which come first and each have their own --help:\n";
        for (const Command& other : others) list += fmt::format("  {:<10}{}\n", other.name, other.summary);
        command.footer.insert(0, list + "\n");
    }

    const std::string title = command.name.empty() ? "texelscope" : "texelscope " + command.name;
    CLI::App parser(command.summary, title);
    parser.get_formatter()->column_width(34);
    parser.set_version_flag("--version", "Texelscope " TEXELSCOPE_VERSION);
    declare(parser, command);
    try {
        parser.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::Success& success) {
        return parser.exit(success);
    } catch (const CLI::ParseError& error) {
        throw Error(fmt::format("{}. See {} --help.", error.what(), title));
    }
    if (trace && command.writes && command.writes(*trace))
        throw FileError(trace->string(), "the command writes its result there. Give --trace another name.");
    if (trace) requireRoomForTrace(*trace);
    int status = 0;
    try {
        if (reference)
            fmt::print("{}", referenceText(*reference, commands));
        else
            command.run();
    } catch (const DifferenceFound&) {
        status = 1;
    } catch (const FailureReported&) {
        status = failure;
    }
    if (trace) writeTrace(*trace);
    if (std::fflush(stdout) != 0) throw Error("the output could not be written.");
    return status;
}

}  // namespace
}  // namespace texelscope

int main(int count, char** arguments) {
    using namespace texelscope;
    // Qt takes the first thread that it meets for the main one, and corrupts its heap if that ends early.
    QThread::currentThread();
    // With this signal ignored, writing beyond a quota is an error like a full disk, and does not end the
    // process.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        const int status = runCommandLine({arguments, static_cast<std::size_t>(count)});
        endIfInterrupted();
        // A normal exit would hang, because CUDA's clean-up waits for the kernel that never ends.
        if (KernelWatch::instance().hasGivenUp()) std::_Exit(status);
        return status;
    } catch (const std::exception& error) {
        endIfInterrupted();
        printError(messageOf(error));
    }
    return failure;
}
