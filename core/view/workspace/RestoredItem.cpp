#include "core/view/workspace/RestoredItem.h"

#include "core/engine/steps/Filters.h"
#include "core/scene/opening/Listing.h"
#include "core/view/workspace/Migration.h"

#include "core/base/Url.h"
#include "core/scene/items/LabelLayers.h"
#include "core/view/Wording.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

StoredStep storedOf(const StackEntry& entry) {
    const Filter& filter = *entry.step.filter;
    return {entry.step.textWithoutFile(), filter.file ? std::optional(filter.file->path) : std::nullopt,
            entry.enabled || entry.awaitsPermission, !entry.awaitsPermission, entry.id};
}

bool isMissing(const std::filesystem::path& path) {
    std::error_code ignored;
    return !exists(path, ignored);
}

Stack stackOf(RestoredItem& restored) {
    Stack stack;
    for (const StoredStep& stored : restored.stored.steps) {
        const std::exception_ptr failure = failureOf([&] {
            StackEntry entry{Step::parse(stored.text, stored.file), stored.enabled};
            if (entry.step.filter->kernel && !stored.isTrusted)
                entry.awaitsPermission = std::exchange(entry.enabled, false);
            if (stored.id != 0 && std::ranges::count(stack, stored.id, &StackEntry::id) == 0)
                entry.id = stored.id;
            stack.push_back(std::move(entry));
        });
        if (failure) restored.faults.push_back(textOf(failure).toStdString() + " That step is left out.");
    }
    return stack;
}

/// What a stored result holds while the step that makes it is missing. Its world has the stored unit, so that
/// the measurements keep their places.
Dataset placeholderFor(const StoredItem& stored) {
    Dataset dataset{.name = stored.name()};
    dataset.layout.image = stored.shape;
    const std::optional<std::string> unit = stored.anchor ? stored.anchor->unit : std::nullopt;
    dataset.geometry.spacingAssumed = !unit;
    dataset.geometry.unit = unit.value_or("");
    return dataset;
}

/// Notes a missing file of a stored item as its fault, or a URL that it may not use, and returns whether
/// there is neither.
bool hasItsFiles(RestoredItem& restored) {
    if (const auto urls = restored.stored.urls(); !urls.empty() && !restored.stored.mayConnect) {
        restored.awaitsConnection = true;
        restored.faults = {
            fmt::format("This workspace wants to read {} over the network.", withoutSecrets(*urls.front()))};
        for (const std::filesystem::path* const url : urls)
            if (*url != *urls.front())
                restored.faults.front() += fmt::format(" It also wants {}.", withoutSecrets(*url));
        return false;
    }
    for (const std::filesystem::path* const path : restored.stored.paths()) {
        if (!isMissing(*path)) continue;
        restored.wanted = *path;
        restored.faults = {path->string() + " is missing."};
        return false;
    }
    return true;
}

Item listedAgain(const StoredItem& stored, HeaderCache& headers, const FindItem& find) {
    if (stored.origin) return resultItemOf(*stored.origin, placeholderFor(stored), find);
    return stored.blank ? blankLabelsLike(*stored.blank, stored.name())
                        : headers.itemFor(stored.path, stored.opening);
}

/// The file may have changed since. Then the item keeps as much as a reloaded one does.
void takeView(Item& item, const StoredItem& stored, const Stack& stack, const FindItem& find) {
    const ImageShape& now = item.original->layout.image;
    item.ready = stored.view && !stored.workOnly && now.type == stored.shape.type &&
                 now.channels == stored.shape.channels;
    if (item.ready)
        item.view = *stored.view;
    else if (stored.view)
        item.keepRelationsOf(*stored.view);
    item.work = {stack, stored.bindings, stored.measurements, stored.painting};
    item.rangeGroup = stored.rangeGroup;
    item.id = stored.id;

    takeInputs(item, find);
    item.followStack();
    item.confineView();
    if (!stored.view) return;

    ViewState earlier = *stored.view;
    const ViewAnchor anchor = stored.anchor
                                  ? *stored.anchor
                                  : migrateToWorld(earlier, item.work.measurements, item, stored.shape.size);
    resumeView(item, earlier, anchor, false);
    item.confineView();
}

}  // namespace

StoredItem storedOf(const Item& item) {
    if (item.showsOriginal) {
        Item filtered = item;
        filtered.showsOriginal = false;
        filtered.followStack();
        return storedOf(filtered);
    }
    StoredItem stored{item.id, item.path, item.opening, item.original->layout.image, item.rangeGroup};
    // The only dataset of a file goes by the file's name, which may change.
    if (item.hasFile() && !item.isOneOfSeveral && item.opening.components.empty())
        stored.opening.dataset.reset();
    stored.mayConnect = true;
    stored.bindings = item.work.bindings;
    stored.measurements = item.work.measurements;
    stored.painting = item.work.painting;
    stored.origin = item.origin;
    if (item.isBlank) stored.blank = *item.original;
    for (const StackEntry& entry : item.work.stack) stored.steps.push_back(storedOf(entry));
    const ViewState& view = item.view;
    stored.workOnly = !item.ready && (!stored.measurements.empty() || !view.layers.empty() ||
                                      view.comparing.referenceId != 0);
    if (item.ready || stored.workOnly) stored.view = withoutData(view);
    if (stored.view) stored.anchor = anchorOf(item);
    return stored;
}

ViewState withoutData(ViewState view) {
    view.comparing.reference.reset();
    view.objects.colours = view.objects.selected = std::nullopt;
    return view;
}

std::vector<RestoredItem> restoreItems(const Workspace& workspace, const Task& task, const ItemCopies& open) {
    std::vector<RestoredItem> restoredItems;
    restoredItems.reserve(workspace.items.size());
    std::unordered_map<int, std::pair<RestoredItem*, Stack>> byId;
    // An item comes after those that it reads, since its view is for the result of all its steps.
    std::vector<int> ids;
    Readers readers;
    for (const StoredItem& stored : workspace.items) {
        task.throwIfCancelled();
        RestoredItem& restored =
            restoredItems.emplace_back(RestoredItem{.stored = stored, .wanted = stored.path});
        if (!hasItsFiles(restored)) continue;
        Stack stack = stackOf(restored);
        for (const auto& [name, id] : bindingsInUse(stack, stored.bindings)) readers[stored.id].push_back(id);
        if (stored.origin) readers[stored.id].push_back(stored.origin->itemId);
        if (!readers.contains(stored.id)) ids.push_back(stored.id);
        byId[stored.id] = {&restored, std::move(stack)};
    }
    const ReadingOrder order = readingOrderOf(readers);
    ids.insert(ids.end(), order.ordered.begin(), order.ordered.end());
    ids.insert(ids.end(), order.cyclic.begin(), order.cyclic.end());

    const FindItem find = [&](int id) -> const Item* {
        if (const auto outside = open.find(id); outside != open.end()) return &outside->second;
        const auto own = byId.find(id);
        if (own == byId.end()) return nullptr;
        const std::optional<Item>& item = own->second.first->item;
        return item ? &*item : nullptr;
    };
    HeaderCache headers;
    task.forEach(ids, [&](int id) {
        RestoredItem& restored = *byId.at(id).first;
        const StoredItem& stored = restored.stored;
        const std::exception_ptr failure = failureOf([&] {
            Item item = listedAgain(stored, headers, find);
            if (id == workspace.current) item.original->source->prepare(task.quietly());
            takeView(item, stored, byId.at(id).second, find);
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
