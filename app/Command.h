#pragma once

#include "core/base/Option.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

/// Ends the program with status 1, after everything has been printed.
struct DifferenceFound : std::exception {};

/// Ends the program with status 2, for errors that have been printed.
struct FailureReported : std::exception {};

/// One of the program's commands, described without the parser, whose header is slow to compile.
struct Command {
    /// The word that chooses the command. The window's name is empty.
    std::string name;
    std::string summary;
    /// The end of the help: an example, and anything else worth knowing.
    std::string footer;
    Options options;
    /// Does the command's work. Throws Error if the work fails.
    std::function<void()> run;
    /// Tells whether the command writes to a path. A command that writes no file leaves this empty.
    std::function<bool(const std::filesystem::path&)> writes;
};

Command windowCommand();
Command infoCommand();
Command statsCommand();
Command probeCommand();
Command sampleCommand();
Command filterCommand();
Command measureCommand();
Command meshCommand();
Command blocksCommand();
Command convertCommand();
Command auditCommand();
Command diffCommand();
Command renderCommand();
Command devicesCommand();

}  // namespace texelscope
