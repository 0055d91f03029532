#include "ui/session/Workbench.h"

#include "core/base/Url.h"
#include "core/view/Wording.h"

namespace texelscope {

Workbench::Workbench(Engine& engine, DisplayPath display, bool remembers)
    : preferences(remembers), jobs(engine), renderer(jobs, display) {
    QObject::connect(&jobs, &Jobs::failed, &jobs,
                     [this](const std::exception_ptr& failure) { report(failure); });
    QObject::connect(&hardware, &Hardware::switched, &jobs, [this] {
        live.markLosses();
        kernels.restart();
        renderer.restart();
        volumeRenderer.restart();
        flow.restart();
        analysis.restart();
        objects.restart();
        sampleProbe.restart();
        loader.retry();
    });
    const auto hurry = [this] {
        analysis.setHurried(player.isPlaying() || live.isBusy() || objects.isBusy() || painter.isBusy());
        volumeRenderer.setHurried(objects.isBusy());
    };
    QObject::connect(&player, &Player::changed, &jobs, hurry);
    QObject::connect(&live, &LiveItems::busyChanged, &jobs, hurry);
    QObject::connect(&live, &LiveItems::updatedBeside, &jobs, [this](int id) { ranges.followValues(id); });
    QObject::connect(&objects, &ObjectFinder::busyChanged, &jobs, hurry);
    QObject::connect(&painter, &LabelPainter::busyChanged, &jobs, [this, hurry] {
        hurry();
        objects.setHeld(painter.isBusy());
        volumeRenderer.setHeld(painter.isBusy());
    });
    connectPainting();
    QObject::connect(&history, &History::travelled, &loader, &Loader::show);
    QObject::connect(&watcher, &Watcher::itemsChanged, &refresher, &Refresher::refresh);
    QObject::connect(&loader, &Loader::closingAsked, &closed, &ClosedItems::close);
    const auto remember = [this](const std::filesystem::path& path) {
        std::error_code ignored;
        if (isUrl(path) && withoutSecrets(path) == path.string())
            preferences.addRecentFile(qtPath(path));
        else if (exists(path, ignored))
            preferences.addRecentFile(qtPath(absolute(path, ignored).lexically_normal()));
    };
    QObject::connect(&loader, &Loader::opened, &jobs, remember);
    QObject::connect(&loader, &Loader::browserAsked, &jobs, remember);
    QObject::connect(&loader, &Loader::browserAsked, &textures, &TextureFolder::browse);
    QObject::connect(&workspaces, &Workspaces::used, &jobs, remember);
    QObject::connect(&loader, &Loader::workspaceAsked, &jobs, [this](const std::filesystem::path& path) {
        if (Autosave::isOwn(path))
            autosave.restore(path);
        else
            workspaces.open(path);
    });
}

void Workbench::connectPainting() {
    QObject::connect(&painter, &LabelPainter::painted, &autosave, &Autosave::saveNow);
    QObject::connect(&painter, &LabelPainter::foundNothing, &jobs,
                     [this](const QString& reason) { messages.post({Severity::Notice, reason}); });
    // The mouse holds one tool at a time.
    QObject::connect(&painter, &LabelPainter::toolChanged, &jobs, [this] {
        if (painter.tool()) measurer.setTool(std::nullopt);
    });
    QObject::connect(&measurer, &Measurer::toolChanged, &jobs, [this] {
        if (measurer.tool()) painter.setTool(std::nullopt);
    });
    QObject::connect(&exporter, &Exporter::paintingSaved, &jobs, [this](int id, const Painting& painting) {
        painter.noteSaved(id, painting);
        refresher.refresh({id});
    });
}

Workbench::~Workbench() {
    jobs.finish();
}

void Workbench::report(const std::exception_ptr& failure) {
    if (isA<Cancelled>(failure)) return;
    if (isA<DeviceLost>(failure)) {
        recovery.recoverFrom(failure);
        return;
    }
    Message message{Severity::Error, textOf(failure)};
    if (isA<FileError>(failure)) message.kind = "file error";
    if (isA<StaleFile>(failure)) {
        // A watched file is about to be read again anyway.
        if (watcher.isEnabled()) message.severity = Severity::Notice;
        message.remedyLabel = QObject::tr("Reload");
        message.remedy = [this] { loader.reload(); };
    }
    if (hardware.isOnGpu() && (isA<OutOfMemory>(failure) || isA<BeyondBudget>(failure) ||
                               isA<BeyondDeviceLimits>(failure) || isA<DeviceError>(failure))) {
        message.remedyLabel = QObject::tr("Use the CPU");
        message.remedy = [this] { hardware.use(std::nullopt); };
    }
    messages.post(std::move(message));
}

void Workbench::goToNextNonFinite() {
    const Item* const item = document.current();
    if (item == nullptr) return;
    jobs.compute(
        {QObject::tr("Searching"), {.priority = Priority::Statistics, .key = "search"}},
        [image = item->image(), after = item->view.framing.crosshair](
            DeviceContext& context, const Task& task) { return nextNonFinite(context, image, after, task); },
        [this, dataset = item->dataset](const std::optional<TexelPlace>& place) {
            if (document.current() == nullptr || document.current()->dataset != dataset) return;
            if (place)
                revealTexel(document, *place);
            else
                messages.post(
                    {Severity::Notice, QObject::tr("%1 has no NaN and no infinity.").arg(qt(dataset->name))});
        });
}

}  // namespace texelscope
