#pragma once

#include "ui/document/FileWatch.h"
#include "ui/document/Jobs.h"
#include "ui/document/StackEditor.h"

namespace texelscope {

/// Compiles the user's kernels that are in any stack, and again whenever they are saved. A step goes on with
/// the last version that compiled.
class KernelFiles : public QObject {
    Q_OBJECT

public:
    KernelFiles(Document& document, StackEditor& editor, Jobs& jobs);

    /// Adds a step to the current item.
    void add(const std::filesystem::path& path);
    /// Why the file, as it is on disk, does not run. Empty if it does.
    QString faultOf(const std::filesystem::path& path) const;
    /// Holds every kernel back until it has compiled for the device that is now in use.
    void restart();

Q_SIGNALS:
    void changed();

private:
    void follow();
    void compile(const std::filesystem::path& path);
    void setFault(const std::filesystem::path& path, const QString& fault);

    Document* m_document;
    StackEditor* m_editor;
    Jobs* m_jobs;
    FileWatch m_watch;
    FileWatch::Files m_files;
    std::map<std::filesystem::path, QString> m_faults;
    /// The last that compiled.
    std::map<std::filesystem::path, SharedFilter> m_filters;
};

}  // namespace texelscope
