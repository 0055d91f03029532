#include "ui/session/saving/Workspaces.h"

#include "core/view/Wording.h"

namespace texelscope {
namespace {

constexpr std::string_view workspaceKey = "workspace";

}  // namespace

Workspaces::Workspaces(Document& document, Loader& loader, Restorer& restorer, Jobs& jobs, Messages& messages)
    : m_document(&document), m_loader(&loader), m_restorer(&restorer), m_jobs(&jobs), m_messages(&messages),
      m_saved(document, loader, restorer) {
    connect(&document, &Document::changed, this, &Workspaces::changed);
    connect(&restorer, &Restorer::absentChanged, this, &Workspaces::changed);
}

void Workspaces::confirmClosing(const std::vector<int>& ids, const Then& then) {
    confirm({ids.size() == 1 ? tr("before closing this item") : tr("before closing these items"), ids}, then);
}

void Workspaces::confirmQuitting(const Then& then) {
    confirm({tr("before quitting"), m_document->ids(), true}, then);
}

void Workspaces::confirm(const Dropping& dropping, const Then& then) {
    const Then again = [=, this] { confirm(dropping, then); };
    if (m_isSaving) {
        m_afterSaving.push_back(again);
        return;
    }
    std::vector<int> ids = dropping.ids;
    if (dropping.leavesWorkspace)
        for (const auto& [id, absent] : m_restorer->absent()) ids.push_back(id);
    const SavedWork::Loss loss = m_saved.lossOf(ids);
    const bool isEdited = dropping.leavesWorkspace && m_saved.differsFromWorkspace();
    if (loss.isEmpty() && !isEdited) {
        then();
        return;
    }

    Question question{.discardLabel = tr("&Discard"), .discard = then};
    QStringList paragraphs;
    if (loss.canBeSaved || isEdited) {
        const QString name = path().empty() ? tr("a workspace") : qt(displayName(m_path));
        paragraphs << tr("Save your work to %1 %2?").arg(name, dropping.occasion);
        question.keepLabel = path().empty() ? tr("&Save…") : tr("&Save");
        question.keep = [this, again] { save(again); };
    } else {
        paragraphs << tr("Discard your work?");
    }
    paragraphs << (loss.isEmpty() ? tr("The workspace has changed since it was saved.")
                                  : shortList(loss.lines));
    if (loss.includesLive)
        paragraphs << tr(
            "A workspace cannot hold what a running program has shown. To keep that, cancel and export it.");
    question.text = paragraphs.join("\n\n");
    m_messages->ask(question);
}

void Workspaces::save(const Then& then) {
    if (m_isSaving)
        m_afterSaving.emplace_back([this, then] { save(then); });
    else if (path().empty())
        Q_EMIT needsName(then);
    else
        saveAs(m_path, then);
}

void Workspaces::saveAs(const std::filesystem::path& path, const Then& then) {
    write(absolute(path), false, then);
}

void Workspaces::write(const std::filesystem::path& path, bool overrides, const Then& then) {
    if (std::exchange(m_isSaving, true)) {
        m_afterSaving.emplace_back([=, this] { write(path, overrides, then); });
        return;
    }
    const auto stop = [this] {
        m_isSaving = false;
        return std::exchange(m_afterSaving, {});
    };
    const auto fail = [this, stop](const std::exception_ptr& failure) {
        stop();
        Q_EMIT m_jobs->failed(failure);
    };
    const auto work = [workspace = std::make_shared<Workspace>(snapshot()), path, overrides, own = m_path,
                       digest = m_digest, inUse = filesInUse(*m_document)](const Task&) {
        Writing writing{plainFileAt(path)};
        requireUnused(path, writing.replaced, inUse);
        std::error_code ignored;
        writing.isOwn = equivalent(path, own, ignored);
        if (overrides || writing.replaced.empty() || (writing.isOwn && digestOfWorkspace(path) == digest))
            writing.digest = writeWorkspace(std::move(*workspace), path);
        return writing;
    };
    const auto record = std::make_shared<SavedWork::Record>(m_saved.record());
    m_jobs->read({.label = tr("Saving %1").arg(qt(displayName(path))), .onFailure = fail}, work,
                 [=, this](const Writing& writing) {
                     const std::vector<Then> waiting = stop();
                     if (!writing.digest) {
                         askToReplace(path, writing, then);
                         return;
                     }
                     std::tie(m_path, m_digest) = std::tie(path, *writing.digest);
                     m_saved.setRecord(std::move(*record));
                     QString text = tr("Saved %1.").arg(qtPath(path));
                     if (std::ranges::any_of(m_document->items(), &Item::isLive))
                         text +=
                             tr(" What running programs have shown is not in it: export that to keep it.");
                     m_messages->post({Severity::Notice, text});
                     Q_EMIT used(path);
                     Q_EMIT changed();
                     then();
                     for (const Then& next : waiting) next();
                 });
}

void Workspaces::askToReplace(const std::filesystem::path& path, const Writing& writing, const Then& then) {
    const Then replace = [=, this] { write(path, true, then); };
    if (!writing.isOwn) {
        m_messages->ask(replacementQuestion(path, writing.replaced, replace));
        return;
    }
    m_messages->ask({tr("Another window or program has changed %1 since this window opened or saved it.\n\n"
                        "Replacing the file loses those changes. Saving under another name keeps both.")
                         .arg(qt(displayName(path))),
                     tr("Save &As…"), [this, then] { Q_EMIT needsName(then); }, tr("&Replace"), replace});
}

void Workspaces::open(const std::filesystem::path& path) {
    replaceWith(std::bind_front(readWorkspace, path), absolute(path), [] {});
}

void Workspaces::recover(const std::filesystem::path& path, const Then& then) {
    replaceWith(std::bind_front(readWorkspace, path), {}, then);
}

void Workspaces::replaceWith(const std::function<Workspace()>& read, const std::filesystem::path& path,
                             const Then& then) {
    // Files that are opened together with a workspace stay.
    std::vector<int> replaced = m_document->ids();
    std::erase_if(replaced, [this](int id) { return m_document->find(id)->isLive(); });
    const auto work = [read](const Task& task) {
        const Workspace workspace = read();
        return std::make_shared<Opened>(
            Opened{restoreItems(workspace, task), workspace.current, workspace.sideBySide, workspace.digest});
    };
    // The question comes after the reading, so that a file that is refused raises none.
    const auto ask = [=, this](const std::shared_ptr<Opened>& opened) {
        const QString occasion = path.empty() ? tr("before restoring the earlier state")
                                              : tr("before opening %1").arg(qt(displayName(path)));
        confirm({occasion, replaced, !replaced.empty() || !m_restorer->absent().empty()},
                [=, this, opening = ++m_openings, digest = m_digest] {
                    if (opening != m_openings) return;
                    // The answer may have been to save to the very file that has been read.
                    std::error_code ignored;
                    if (digest != m_digest && equivalent(path, m_path, ignored)) {
                        open(path);
                        return;
                    }
                    install(std::move(*opened), replaced, path);
                    then();
                });
    };
    m_jobs->read({tr("Opening the workspace"), {.key = std::string(workspaceKey)}}, work, ask);
}

void Workspaces::install(Opened opened, const std::vector<int>& replaced, const std::filesystem::path& path) {
    if (!replaced.empty())
        m_messages->post({Severity::Notice, tr("The workspace has replaced what was open."), tr("Go back"),
                          [this, before = std::make_shared<const Workspace>(snapshot())] {
                              replaceWith([before] { return *before; }, {}, [] {});
                          }});
    m_restorer->forgetAbsent();
    m_loader->closeAll(replaced, false);
    m_restorer->renumber(opened.restoredItems, opened.current, opened.sideBySide);
    std::set<int> ids;
    for (const RestoredItem& restored : opened.restoredItems) ids.insert(restored.stored.id);
    m_restorer->admit(std::move(opened.restoredItems), opened.current);
    m_document->setSideBySide(opened.sideBySide);

    SavedWork::Record record = m_saved.record();
    std::erase_if(record, [&](const auto& entry) { return path.empty() || !ids.contains(entry.first); });
    m_saved.setRecord(std::move(record));
    std::tie(m_path, m_digest) = std::tie(path, opened.digest);
    if (!path.empty()) Q_EMIT used(path);
    Q_EMIT changed();
}

}  // namespace texelscope
