#pragma once

#include "ui/models/Analysis.h"
#include "ui/models/Comparer.h"
#include "ui/models/Exporter.h"
#include "ui/models/Flow.h"
#include "ui/models/Hardware.h"
#include "ui/models/KernelFiles.h"
#include "ui/models/LiveItems.h"
#include "ui/models/Loader.h"
#include "ui/models/Measurer.h"
#include "ui/models/Preferences.h"
#include "ui/models/Probe.h"
#include "ui/models/Recovery.h"
#include "ui/models/Refresher.h"
#include "ui/models/Renderer.h"
#include "ui/models/SampleProbe.h"
#include "ui/models/TimeCourse.h"
#include "ui/models/VolumeRenderer.h"
#include "ui/models/Watcher.h"
#include "ui/workspace/Autosave.h"
#include "ui/workspace/ClosedItems.h"
#include "ui/workspace/Quitting.h"

namespace texelscope {

/// The models behind a window, which it outlives. Widgets hold no state that matters: they show these.
struct Workbench {
    Workbench(Engine& engine, DisplayPath display, bool remembers);
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;
    ~Workbench();

    /// Shows the first NaN or infinity after the crosshair, in any of the current item's images.
    void goToNextNonFinite();
    void exportCurrent(const std::filesystem::path& path);

    Preferences preferences;
    Messages messages;
    Document document;
    Jobs jobs;
    Renderer renderer;
    VolumeRenderer volumeRenderer{jobs};
    Hardware hardware{jobs};
    History history{document};
    StackEditor stacks{document, history, messages};
    Measurer measurer{document, history, jobs};
    KernelFiles kernels{document, stacks, jobs};
    Recovery recovery{stacks, hardware, messages};
    Loader loader{document, stacks, jobs, messages};
    Exporter exporter{document, loader, jobs, messages};
    RangeFinder ranges{document, jobs};
    Analysis analysis{document, ranges, jobs};
    Comparer comparer{document, jobs};
    Cursor cursor{document};
    Probe probe{document, cursor, jobs};
    SampleProbe sampleProbe{document, cursor, jobs};
    Player player{document, jobs};
    Flow flow{document, player, hardware, jobs};
    TimeCourse timeCourse{document, jobs};
    Watcher watcher{document};
    Refresher refresher{document, loader, jobs, messages};
    LiveItems live{document, loader, jobs, messages};
    Restorer restorer{document, loader, jobs, messages};
    Workspaces workspaces{document, loader, restorer, jobs, messages};
    ClosedItems closed{document, history, loader, restorer, workspaces, jobs};
    Quitting quitting{document, workspaces, jobs, messages};
    Autosave autosave{workspaces, jobs, messages};

private:
    void report(const std::exception_ptr& failure);
};

}  // namespace texelscope
