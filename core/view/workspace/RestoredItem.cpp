#include "core/view/workspace/RestoredItem.h"

#include "core/engine/steps/Filters.h"
#include "core/view/scene/Listing.h"
#include "core/view/workspace/Migration.h"

#include "core/view/Wording.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

StoredStep storedOf(const StackEntry& entry) {
    const Filter& filter = *entry.step.filter;
    return {entry.step.textWithoutFile(), filter.kernel ? std::optional(filter.kernel->path) : std::nullopt,
            entry.enabled || entry.awaitsPermission, !entry.awaitsPermission};
}

bool isMissing(const std::filesystem::path& path) {
    std::error_code ignored;
    return !exists(path, ignored);
}

Stack stackOf(RestoredItem& restored) {
    Stack stack;
    for (const StoredStep& stored : restored.stored.steps) {
        const std::exception_ptr failure = failureOf([&] {
            StackEntry entry{Step::parse(stored.text, stored.kernel), stored.enabled};
            if (entry.step.filter->kernel && !stored.isTrusted)
                entry.awaitsPermission = std::exchange(entry.enabled, false);
            stack.push_back(std::move(entry));
        });
        if (failure) restored.faults.push_back(textOf(failure).toStdString() + " That step is left out.");
    }
    return stack;
}

/// The file may have changed since. Then the item keeps as much as a reloaded one does.
void takeView(Item& item, const StoredItem& stored, const Stack& stack) {
    const ImageShape& now = item.original->layout.image;
    item.ready = stored.view && !stored.workOnly && now.type == stored.shape.type &&
                 now.channels == stored.shape.channels;
    if (item.ready)
        item.view = *stored.view;
    else if (stored.view)
        item.keepWorkOf(*stored.view);
    item.view.stack = stack;
    item.rangeGroup = stored.rangeGroup;
    item.id = stored.id;
    item.followStack();
    item.confineView();
    if (!stored.view) return;

    ViewState earlier = *stored.view;
    const ViewAnchor anchor =
        stored.anchor ? *stored.anchor : migrateToWorld(earlier, item, stored.shape.size);
    resumeView(item, earlier, anchor, false);
    item.confineView();
}

}  // namespace

StoredItem storedOf(const Item& item) {
    if (item.view.showsOriginal) {
        Item filtered = item;
        filtered.view.showsOriginal = false;
        filtered.followStack();
        return storedOf(filtered);
    }
    StoredItem stored{item.id, item.path, item.opening, item.original->layout.image, item.rangeGroup};
    // The only dataset of a file goes by the file's name, which may change.
    if (!item.isOneOfSeveral && item.opening.components.empty()) stored.opening.dataset.reset();
    for (const StackEntry& entry : item.view.stack) stored.steps.push_back(storedOf(entry));
    const ViewState& view = item.view;
    stored.workOnly = !item.ready && (!view.measurements.empty() || !view.overlays.empty() ||
                                      view.comparing.referenceId != 0);
    if (item.ready || stored.workOnly) stored.view = withoutData(view);
    if (stored.view) stored.anchor = anchorOf(item);
    return stored;
}

ViewState withoutData(ViewState view) {
    view.comparing.reference.reset();
    for (Overlay& overlay : view.overlays) {
        overlay.dataset.reset();
        overlay.grid = {};
        overlay.image.reset();
    }
    return view;
}

std::vector<RestoredItem> restoreItems(const Workspace& workspace, const Task& task) {
    HeaderCache headers;
    std::vector<RestoredItem> restoredItems;
    restoredItems.reserve(workspace.items.size());
    task.forEach(workspace.items, [&](const StoredItem& stored) {
        RestoredItem& restored =
            restoredItems.emplace_back(RestoredItem{.stored = stored, .wanted = stored.path});
        for (const std::filesystem::path* const path : restored.stored.paths()) {
            if (!isMissing(*path)) continue;
            restored.wanted = *path;
            restored.faults = {path->string() + " is missing."};
            return;
        }
        const std::exception_ptr failure = failureOf([&] {
            Item item = headers.itemFor(stored.path, stored.opening);
            if (stored.id == workspace.current) item.original->source->prepare(task.quietly());
            takeView(item, stored, stackOf(restored));
            restored.item = std::move(item);
        });
        task.throwIfCancelled();
        if (failure) restored.faults = {textOf(failure).toStdString()};
    });
    return restoredItems;
}

void relocate(Workspace& workspace, const std::filesystem::path& from, const std::filesystem::path& to) {
    const auto bare = [](const std::filesystem::path& path) {
        return path.has_filename() ? path : path.parent_path();
    };
    for (StoredItem& item : workspace.items)
        for (std::filesystem::path* const path : item.paths()) {
            const std::filesystem::path within = bare(*path).lexically_relative(bare(from));
            const std::filesystem::path moved = within == "." ? to : (to / within).lexically_normal();
            if (within == "." || (isMissing(*path) && !isMissing(moved))) *path = moved;
        }
}

}  // namespace texelscope
