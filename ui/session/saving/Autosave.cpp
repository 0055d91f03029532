#include "ui/session/saving/Autosave.h"

#include "core/io/store/PrivateFolder.h"
#include "core/view/Wording.h"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace texelscope {
namespace {

constexpr std::string_view autosaveKey = "autosave";

QDir autosaveFolder() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/texelscope"};
}

QString newAutosaveName() {
    return autosaveFolder().absoluteFilePath("open-" + QUuid::createUuid().toString(QUuid::Id128) +
                                             ".texelscope");
}

void writePrivately(Workspace workspace, const QString& file) {
    const std::filesystem::path path = stdPath(file);
    createPrivateFolder(path.parent_path());
    writeWorkspace(std::move(workspace), path);
    makePrivate(path.parent_path());
}

bool isAbandoned(const QString& file) {
    QLockFile lock(file + ".lock");
    lock.setStaleLockTime(0);  // A lock is then stale only once its process is gone.
    return QFile::exists(file) && lock.tryLock();
}

/// Oldest first.
QStringList abandonedFiles() {
    QStringList files;
    for (const QFileInfo& left :
         autosaveFolder().entryInfoList({"open-*.texelscope"}, QDir::Files, QDir::Time | QDir::Reversed))
        if (isAbandoned(left.absoluteFilePath())) files << left.absoluteFilePath();
    return files;
}

QString offerTextFor(const QString& file) {
    QString names = Autosave::tr("what was open");
    failureOf([&] {
        const Workspace workspace = readWorkspace(stdPath(file));
        const auto current = std::ranges::find(workspace.items, workspace.current, &StoredItem::id);
        names = qt((current != workspace.items.end() ? *current : workspace.items.at(0)).name());
        if (workspace.items.size() > 1) names += Autosave::tr(" and %1 more").arg(workspace.items.size() - 1);
    });
    return Autosave::tr("Texelscope did not close properly. It has kept the state of %1 from %2.")
        .arg(names, QFileInfo(file).lastModified().toString("d MMMM 'at' HH:mm:ss"));
}

}  // namespace

Autosave::Autosave(Workspaces& workspaces, Jobs& jobs, Messages& messages)
    : m_workspaces(&workspaces), m_jobs(&jobs), m_messages(&messages) {
    m_delay.setSingleShot(true);

    connect(&m_delay, &QTimer::timeout, this, &Autosave::saveNow);
}

Autosave::~Autosave() {
    removeFiles();
}

void Autosave::removeFiles() {
    if (m_file.isEmpty()) return;
    QFile::remove(m_file);
    for (const QString& file : std::exchange(m_restored, {})) QFile::remove(file);
    m_lock.reset();
}

bool Autosave::isOwn(const std::filesystem::path& path) {
    return QFileInfo(qtPath(path)).dir() == autosaveFolder();
}

void Autosave::start() {
    makePrivate(stdPath(autosaveFolder().path()));
    offerAbandoned();
    m_file = newAutosaveName();
    connect(m_workspaces, &Workspaces::changed, this, [this] {
        if (!m_delay.isActive()) m_delay.start(std::chrono::seconds(2));
    });
}

bool Autosave::hasAbandoned() {
    return !abandonedFiles().isEmpty();
}

void Autosave::offerAbandoned() {
    const auto describe = [](const Task&) {
        std::vector<std::pair<QString, QString>> offers;
        for (const QString& file : abandonedFiles()) offers.emplace_back(file, offerTextFor(file));
        return offers;
    };
    m_jobs->read({}, describe,
                 [this, skipped = std::exchange(m_restoring, {})](
                     const std::vector<std::pair<QString, QString>>& offers) {
                     for (const auto& [file, text] : std::exchange(m_offers, {})) m_messages->dismiss(text);
                     // Messages of one text would take each other's place.
                     std::map<QString, int> uses;
                     for (const auto& [file, text] : offers) {
                         if (file == skipped || m_restored.contains(file)) continue;
                         const int use = ++uses[text];
                         offer(file, use == 1 ? text : QString("%1 (%2)").arg(text, QString::number(use)));
                     }
                 });
}

void Autosave::offer(const QString& file, const QString& text) {
    m_offers[file] = text;
    const auto restoreIt = [this, file, text] {
        if (!QFile::exists(file)) {
            m_messages->post({Severity::Notice, tr("Another window has restored or discarded that state.")});
            return;
        }
        offer(file, text);  // The offer stands until the state is open.
        restore(stdPath(file));
    };
    m_messages->post(
        {Severity::Warning, text, tr("Restore"), restoreIt, tr("Discard"), [file] { QFile::remove(file); }});
}

void Autosave::withdraw(const QString& file) {
    if (const auto offered = m_offers.extract(file)) m_messages->dismiss(offered.mapped());
}

void Autosave::restore(const std::filesystem::path& path) {
    const QString file = autosaveFolder().absoluteFilePath(qtPath(path.filename()));
    if (m_file.isEmpty()) m_restoring = file;
    m_workspaces->recover(path, [this, file] {
        withdraw(file);
        if (isAbandoned(file)) m_restored << file;
        saveNow();
    });
}

void Autosave::saveNow() {
    if (m_file.isEmpty()) return;
    if (m_jobs->isRunning(autosaveKey)) {
        m_delay.start(std::chrono::milliseconds(50));
        return;
    }
    const auto workspace = std::make_shared<Workspace>(m_workspaces->snapshot());
    if (workspace->items.empty()) {
        removeFiles();
        return;
    }
    if (!m_lock || !m_lock->isLocked()) {
        createPrivateFolder(stdPath(autosaveFolder().path()));
        m_lock.emplace(m_file + ".lock").tryLock();
    }
    const auto warn = [this](const std::exception_ptr& failure) {
        if (std::exchange(m_hasFailed, true)) return;
        m_messages->post({Severity::Warning,
                          tr("What is open cannot be restored after a crash. %1").arg(textOf(failure))});
    };
    m_jobs->read(
        {.terms = {.key = std::string(autosaveKey)}, .onFailure = warn},
        [workspace, file = m_file](const Task&) {
            writePrivately(std::move(*workspace), file);
            return true;
        },
        [this, held = m_restored](bool) {
            m_hasFailed = false;
            for (const QString& file : held) {
                QFile::remove(file);
                m_restored.removeAll(file);
            }
        });
}

std::filesystem::path Autosave::saveForRestart() const {
    const QString file = newAutosaveName();
    writePrivately(m_workspaces->snapshot(), file);
    return stdPath(file);
}

void Autosave::leaveUnsavedWork() {
    m_delay.stop();
    const bool hasWork = m_workspaces->isModified() && !m_workspaces->snapshot().items.empty();
    // The state goes to a new file, since a job may be writing an older one to the usual file. If that fails,
    // the usual file stays.
    if (hasWork && failureOf([this] { saveForRestart(); }))
        m_file.clear();
    else
        removeFiles();
}

}  // namespace texelscope
