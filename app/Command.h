#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

/// A flag such as "--at", or an argument such as "FILE", and where its text goes.
struct Option {
    std::string name;
    /// Stands for the value in the help. Empty for a switch or an argument.
    std::string placeholder;
    std::string help;
    /// Called once for each time that it is given. Throws Error for bad text.
    std::function<void(const std::string&)> take;
    bool required = false;
    bool repeats = false;
};

using Options = std::vector<Option>;

/// Ends the program with status 1, after everything has been printed.
struct DifferenceFound : std::exception {};

/// Ends the program with status 2, for errors that have been printed.
struct FailureReported : std::exception {};

/// One of the program's commands, described without the parser, whose header is slow to compile.
struct Command {
    /// Empty for the window.
    std::string name;
    std::string summary;
    /// Ends the help: an example, and anything else worth knowing.
    std::string footer;
    Options options;
    /// Throws Error.
    std::function<void()> run;
    /// Whether a path is one that it writes. Not needed if it writes none.
    std::function<bool(const std::filesystem::path&)> writes;
};

Command windowCommand();
Command infoCommand();
Command statsCommand();
Command probeCommand();
Command sampleCommand();
Command filterCommand();
Command blocksCommand();
Command convertCommand();
Command diffCommand();
Command renderCommand();
Command devicesCommand();

}  // namespace texelscope
