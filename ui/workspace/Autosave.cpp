#include "ui/workspace/Autosave.h"

#include "ui/style/Wording.h"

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

}  // namespace

Autosave::Autosave(Workspaces& workspaces, Jobs& jobs, Messages& messages)
    : m_workspaces(&workspaces), m_jobs(&jobs), m_messages(&messages) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(std::chrono::seconds(2));
    connect(&m_delay, &QTimer::timeout, this, &Autosave::save);
}

Autosave::~Autosave() {
    for (const auto& [file, lock] : m_claims) QFile::remove(file);
}

bool Autosave::isOwn(const std::filesystem::path& path) {
    return QFileInfo(qtPath(path)).dir() == autosaveFolder();
}

bool Autosave::claim(const QString& file) {
    QLockFile& lock = m_claims.try_emplace(file, file + ".lock").first->second;
    lock.setStaleLockTime(0);  // It is then stale only once its process is gone.
    if (lock.tryLock()) return true;
    m_claims.erase(file);
    return false;
}

void Autosave::start() {
    const QDir folder = autosaveFolder();
    folder.mkpath(".");
    for (const QFileInfo& left :
         folder.entryInfoList({"open-*.texelscope"}, QDir::Files, QDir::Time | QDir::Reversed))
        if (claim(left.filePath()))
            m_messages->post({Severity::Warning,
                              tr("Texelscope did not close properly. It has kept what was open on %1.")
                                  .arg(left.lastModified().toString("d MMMM 'at' HH:mm:ss")),
                              tr("Restore"),
                              [this, path = stdPath(left.filePath())] { m_workspaces->open(path, false); }});
    m_file = folder.filePath("open-" + QUuid::createUuid().toString(QUuid::Id128) + ".texelscope");
    connect(m_workspaces, &Workspaces::changed, this, [this] {
        if (!m_delay.isActive()) m_delay.start();
    });
}

void Autosave::save() {
    if (m_jobs->isRunning(autosaveKey)) {
        m_delay.start();
        return;
    }
    const Workspace workspace = m_workspaces->snapshot();
    if (workspace.items.empty()) {
        QFile::remove(m_file);
        m_claims.erase(m_file);
        return;
    }
    if (!m_claims.contains(m_file)) claim(m_file);
    const auto giveUp = [this](const std::exception_ptr& failure) {
        disconnect(m_workspaces, nullptr, this, nullptr);
        m_delay.stop();
        m_messages->post({Severity::Warning,
                          tr("What is open cannot be restored after a crash. %1").arg(textOf(failure))});
    };
    m_jobs->read(
        {.terms = {.key = std::string(autosaveKey)}, .onFailure = giveUp},
        [workspace, path = stdPath(m_file)](const Task&) {
            writeWorkspace(workspace, path);
            return true;
        },
        [](bool) {});
}

std::filesystem::path Autosave::saveForRestart() const {
    autosaveFolder().mkpath(".");
    const std::filesystem::path path = stdPath(autosaveFolder().filePath("restart.texelscope"));
    writeWorkspace(m_workspaces->snapshot(), path);
    return path;
}

}  // namespace texelscope
