#pragma once

#include "core/display/Presenter.h"
#include "ui/browser/TextureFolder.h"
#include "ui/controllers/Analysis.h"
#include "ui/controllers/Comparer.h"
#include "ui/controllers/ExtremeFinder.h"
#include "ui/controllers/Hardware.h"
#include "ui/controllers/KernelFiles.h"
#include "ui/controllers/Measurer.h"
#include "ui/controllers/ObjectFinder.h"
#include "ui/controllers/Probe.h"
#include "ui/controllers/Recovery.h"
#include "ui/controllers/SampleProbe.h"
#include "ui/controllers/TimeCourse.h"
#include "ui/controllers/drawing/Flow.h"
#include "ui/controllers/drawing/Renderer.h"
#include "ui/controllers/drawing/Thumbnails.h"
#include "ui/controllers/drawing/VolumeRenderer.h"
#include "ui/document/Preferences.h"
#include "ui/session/ClosedItems.h"
#include "ui/session/LabelPainter.h"
#include "ui/session/LiveItems.h"
#include "ui/session/Loader.h"
#include "ui/session/Refresher.h"
#include "ui/session/Watcher.h"
#include "ui/session/saving/Autosave.h"
#include "ui/session/saving/Exporter.h"
#include "ui/session/saving/Quitting.h"

namespace texelscope {

/// The models behind a window, which it outlives. Widgets hold no state that matters: they show these.
struct Workbench {
    Workbench(Engine& engine, DisplayPath display, bool remembers);
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;
    ~Workbench();

    /// Shows the first NaN or infinity after the crosshair, in any of the current item's images.
    void goToNextNonFinite();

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
    LayerEditor layers{document, history, loader, jobs, messages};
    Exporter exporter{document, loader, jobs, messages};
    RangeFinder ranges{document, jobs};
    Analysis analysis{document, ranges, jobs};
    Comparer comparer{document, jobs};
    ExtremeFinder extremes{document, jobs};
    Cursor cursor{document};
    Probe probe{document, cursor, jobs};
    ObjectFinder objects{document, cursor, jobs};
    LabelPainter painter{document, history, layers, objects, jobs};
    Thumbnails thumbnails{document, jobs};
    TextureFolder textures{jobs};
    SampleProbe sampleProbe{document, cursor, jobs};
    Player player{document, jobs};
    Flow flow{document, player, hardware, jobs};
    TimeCourse timeCourse{document, jobs};
    Watcher watcher{document};
    Refresher refresher{document, loader, jobs, messages};
    LiveItems live{document, loader, layers, jobs, messages};
    Restorer restorer{document, loader, jobs, messages};
    Workspaces workspaces{document, loader, restorer, jobs, messages};
    ClosedItems closed{document, history, loader, restorer, workspaces, jobs, messages};
    Quitting quitting{document, workspaces, jobs, messages};
    Autosave autosave{workspaces, jobs, messages};

private:
    void connectPainting();
    void report(const std::exception_ptr& failure);
};

}  // namespace texelscope
