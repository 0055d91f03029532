#pragma once

#include "core/display/Presenter.h"
#include "core/link/Socket.h"
#include "ui/session/Loader.h"

namespace texelscope {

/// What the command line asks of the window.
struct Launch {
    std::vector<std::filesystem::path> paths;
    Opening opening;
    InitialView view;
    std::optional<std::pair<int, int>> size;
    DisplayPath display = DisplayPath::Interop;
    std::optional<std::filesystem::path> screenshot;
    bool replaceScreenshot = false;
    /// The live link's, if this process has it already.
    std::shared_ptr<const ListeningSocket> socket;
};

struct ScreenshotReport {
    std::string backend;
    DisplayPath display = DisplayPath::Copy;
    /// Since the program was loaded. Nothing if no file was open.
    std::optional<double> firstSliceMilliseconds;
    std::vector<std::string> warnings;
};

/// The first function is called before the QApplication exists, and the second after.
void prepareGraphics();
void prepareAppearance();

/// Runs until the window closes, or its screenshot is saved. Throws Error if that cannot be taken.
std::optional<ScreenshotReport> runWindow(Engine& engine, const Launch& launch);

}  // namespace texelscope
