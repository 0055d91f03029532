#include "ui/workspace/Workspaces.h"

#include "ui/style/Wording.h"

namespace texelscope {
namespace {

constexpr std::string_view workspaceKey = "workspace";

}  // namespace

Workspaces::Workspaces(Document& document, Loader& loader, Jobs& jobs, Messages& messages)
    : m_document(&document), m_loader(&loader), m_jobs(&jobs), m_messages(&messages) {
    connect(&document, &Document::changed, this, [this] {
        m_isSaved = false;
        Q_EMIT changed();
    });
    connect(&document, &Document::rowsRemoved, this, [this] {
        if (std::ranges::all_of(m_document->items(), &Item::isLive)) m_path.clear();
    });
}

Workspace Workspaces::snapshot() const {
    Workspace workspace{.current = m_loader->chosen()};
    for (Item item : m_document->items()) {
        if (item.isLive()) continue;
        for (const Step& step : m_loader->stepsAwaiting(item.id)) item.view.stack.push_back({step});
        rejoin(item.id, item.view, [this](int other) {
            return std::ranges::any_of(m_absent,
                                       [=](const Revival& absent) { return absent.stored.id == other; });
        });
        workspace.items.push_back(storedOf(std::move(item)));
    }
    for (const Revival& absent : m_absent) workspace.items.push_back(absent.stored);
    return workspace;
}

/// Gives a view its stored reference and overlays again, where those are wanted items.
void Workspaces::rejoin(int id, ViewState& view, const std::function<bool(int)>& isWanted) const {
    const auto found = m_storedViews.find(id);
    if (found == m_storedViews.end()) return;
    const ViewState& stored = found->second;
    if (view.comparing.referenceId == 0 && isWanted(stored.comparing.referenceId))
        view.comparing.referenceId = stored.comparing.referenceId;
    for (const Overlay& overlay : stored.overlays)
        if (isWanted(overlay.itemId)) view.overlays.push_back(overlay);
}

void Workspaces::save(const std::filesystem::path& path) {
    QString text = tr("Saved %1.").arg(qtPath(path));
    if (std::ranges::any_of(m_document->items(), &Item::isLive))
        text += tr(" What running programs have shown is not in it: export that to keep it.");
    m_isSaved = true;
    const auto fail = [this](const std::exception_ptr& failure) {
        m_isSaved = false;
        Q_EMIT m_jobs->failed(failure);
    };
    m_jobs->read(
        {.label = tr("Saving %1").arg(qt(displayName(path))), .onFailure = fail},
        [workspace = snapshot(), path](const Task&) {
            writeWorkspace(workspace, path);
            return absolute(path);
        },
        [this, text](const std::filesystem::path& written) {
            m_path = written;
            m_messages->post({Severity::Notice, text});
            Q_EMIT used(written);
        });
}

void Workspaces::open(const std::filesystem::path& path, bool isUsers) {
    replaceWith(std::bind_front(readWorkspace, path), isUsers ? absolute(path) : std::filesystem::path());
}

void Workspaces::replaceWith(const std::function<Workspace()>& read, const std::filesystem::path& path) {
    // Files that are opened together with a workspace stay.
    std::vector<int> replaced;
    for (const Item& item : m_document->items())
        if (!item.isLive()) replaced.push_back(item.id);
    const auto work = [read](const Task& task) {
        const Workspace workspace = read();
        return std::pair(revive(workspace, task), workspace.current);
    };
    m_jobs->read({tr("Opening the workspace"), {.key = std::string(workspaceKey)}}, work,
                 [=, this](std::pair<std::vector<Revival>, int> result) {
                     auto& [revivals, current] = result;
                     if (!replaced.empty() && !m_isSaved)
                         m_messages->post(
                             {Severity::Warning,
                              tr("The workspace has replaced what was open, which was not saved."),
                              tr("Go back"), [this, before = snapshot(), path = m_path] {
                                  replaceWith([before] { return before; }, path);
                              }});
                     forgetAbsent();
                     for (const int id : replaced) m_loader->close(id, false);
                     renumber(revivals, current);
                     admit(revivals, current);
                     m_path = path;
                     m_isSaved = !path.empty();
                     if (m_isSaved) Q_EMIT used(path);
                 });
}

/// From the ids of a file to new ones of the document.
void Workspaces::renumber(std::vector<Revival>& revivals, int& current) {
    std::map<int, int> ids;
    const auto renew = [&](int& id) {
        if (id != 0 && !ids.contains(id)) ids[id] = m_document->newId();
        id = ids[id];
    };
    const auto renewIn = [&](ViewState& view) {
        renew(view.comparing.referenceId);
        for (Overlay& overlay : view.overlays) renew(overlay.itemId);
    };
    renew(current);
    for (Revival& revival : revivals) {
        StoredItem& stored = revival.stored;
        if (stored.rangeGroup == 0) stored.rangeGroup = stored.id;
        renew(stored.id);
        renew(stored.rangeGroup);
        if (stored.view) renewIn(*stored.view);
        if (!revival.item) continue;
        std::tie(revival.item->id, revival.item->rangeGroup) = std::tie(stored.id, stored.rangeGroup);
        renewIn(revival.item->view);
    }
}

void Workspaces::admit(const std::vector<Revival>& revivals, int current) {
    std::vector<Item> items;
    for (const Revival& revival : revivals) {
        if (revival.stored.view) m_storedViews[revival.stored.id] = *revival.stored.view;
        for (const std::string& fault : revival.faults)
            m_messages->post(
                revival.item ? Message{Severity::Warning, qt(fault)}
                             : Message{Severity::Error, qt(fault), tr("Locate…"),
                                       [this, wanted = revival.wanted] { Q_EMIT needsLocating(wanted); }});
        if (!revival.item) {
            m_absent.push_back(revival);
            continue;
        }
        items.push_back(*revival.item);
        if (!revival.item->ready) continue;
        for (const std::string& warning : revival.item->original->warnings)
            m_messages->post({Severity::Warning, qt(revival.item->original->name + ": " + warning)});
    }
    const std::vector<Item> earlier = m_document->items();
    m_document->restore(items);
    for (Item item : earlier) {
        if (!m_storedViews.contains(item.id)) continue;
        rejoin(item.id, item.view,
               [&](int other) { return std::ranges::count(items, other, &Item::id) > 0; });
        m_document->replace(std::move(item));
    }
    if (m_absent.empty()) m_storedViews.clear();
    askToRunKernels(items);
    if (m_document->find(current) != nullptr)
        m_loader->show(current);
    else if (m_loader->chosen() == 0 && m_document->rowCount() > 0)
        m_loader->show(items.empty() ? m_document->items().front().id : items.front().id);
}

void Workspaces::askToRunKernels(const std::vector<Item>& items) {
    QStringList files;
    std::vector<std::filesystem::path> held;
    for (const Item& item : items)
        for (const StackEntry& entry : item.view.stack) {
            if (!entry.awaitsPermission) continue;
            held.push_back(entry.step.filter->kernel->path);
            files << qtPath(held.back());
        }
    if (held.empty()) return;
    files.removeDuplicates();
    // The message may outlast its workspace, so it only allows the files that it names.
    const auto allow = [held](Stack& stack) {
        for (StackEntry& entry : stack)
            if (entry.awaitsPermission && std::ranges::count(held, entry.step.filter->kernel->path) > 0)
                entry.enabled = std::exchange(entry.awaitsPermission, false);
    };
    m_messages->post(
        {Severity::Warning,
         tr("This workspace wants to run code on your GPU: %1. It stays switched off unless you trust it.")
             .arg(files.join(", ")),
         tr("Run it"), [this, allow] { m_document->editEveryStack(allow); }});
}

std::optional<std::filesystem::path> Workspaces::firstWanted() const {
    return m_absent.empty() ? std::nullopt : std::optional(m_absent.front().wanted);
}

void Workspaces::locate(const std::filesystem::path& wanted, const std::filesystem::path& found) {
    Workspace absent;
    for (const Revival& revival : m_absent) absent.items.push_back(revival.stored);
    const auto work = [=](const Task& task) {
        Workspace moved = absent;
        relocate(moved, wanted, found);
        return revive(moved, task);
    };
    m_jobs->read({tr("Opening %1").arg(qt(displayName(found))), {.key = std::string(workspaceKey)}}, work,
                 [this](const std::vector<Revival>& revivals) {
                     withdrawQuestions();
                     admit(revivals, 0);
                 });
}

void Workspaces::withdrawQuestions() {
    for (const Revival& absent : std::exchange(m_absent, {})) m_messages->dismiss(qt(absent.faults.front()));
}

void Workspaces::forgetAbsent() {
    withdrawQuestions();
    m_storedViews.clear();
    Q_EMIT changed();
}

}  // namespace texelscope
