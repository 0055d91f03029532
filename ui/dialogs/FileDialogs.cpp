#include "ui/dialogs/FileDialogs.h"

#include "core/base/Text.h"
#include "core/base/Url.h"
#include "core/engine/steps/Filters.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/dialogs/RawDialog.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QTreeView>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

QFileDialog* fileDialog(const Workbench& bench, QWidget* parent, const QString& title,
                        QFileDialog::FileMode mode) {
    QStringList recent = bench.preferences.recentFiles();
    recent.removeIf([](const QString& name) { return isUrl(stdPath(name)); });
    auto* const dialog = new QFileDialog(parent, title, QFileInfo(recent.value(0)).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    // Qt's own dialog starts too narrow for its columns. The desktop's dialog has no such child.
    if (auto* const list = dialog->findChild<QTreeView*>()) {
        dialog->resize(dialog->sizeHint().expandedTo(QSize(50, 28) * dialog->fontMetrics().height()));
        for (int column = 1; column < list->header()->count(); ++column)
            list->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
        // Qt selects each folder that a typed path passes through, and would leave the listed one chosen.
        QObject::connect(dialog->findChild<QLineEdit*>("fileNameEdit"), &QLineEdit::textEdited,
                         list->selectionModel(), &QItemSelectionModel::clearSelection);
    }
    return dialog;
}

/// A save dialog that does not confirm overwriting. The models ask about all the files that a save replaces,
/// whereas the dialog would know of one at most.
QFileDialog* saveDialog(const Workbench& bench, QWidget* parent, const QString& title) {
    QFileDialog* const dialog = fileDialog(bench, parent, title, QFileDialog::AnyFile);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    return dialog;
}

/// The extensions that can hold the same as one, and which a user may therefore type in its place.
QStringList kindredExtensionsOf(const QString& extension) {
    for (const QStringList& kind :
         {QStringList{"png", "svg", "pdf"}, {"webp", "mp4", "webm"}, {"stl", "ply", "glb"}, {"dds", "ktx2"}})
        if (kind.contains(extension)) return kind;
    return {extension};
}

void openChosen(Workbench& bench, QFileDialog* dialog, bool asFrames = false) {
    QObject::connect(dialog, &QFileDialog::filesSelected, dialog,
                     [&bench, asFrames](const QStringList& names) {
                         std::vector<std::filesystem::path> paths;
                         for (const QString& name : names) paths.push_back(stdPath(name));
                         if (asFrames)
                             bench.loader.openAsFrames(paths);
                         else
                             bench.loader.open(paths);
                     });
    dialog->open();
}

}  // namespace

QString installedDocs(const QString& folder) {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/" TEXELSCOPE_DOCS "/" + folder);
}

void askForFiles(Workbench& bench, QWidget* parent) {
    QStringList all{"*." + qt(workspaceExtension)};
    QStringList filters{QObject::tr("Workspaces (%1)").arg(all.front())};
    for (const Format& format : formats()) {
        QStringList patterns;
        for (const std::string_view extension : format.extensions) patterns << "*." + qt(extension);
        filters << QString("%1 (%2)").arg(qt(format.name), patterns.join(' '));
        all << patterns;
    }
    QFileDialog* const dialog = fileDialog(bench, parent, QObject::tr("Open"), QFileDialog::ExistingFiles);
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    dialog->setNameFilters(
        QStringList{QObject::tr("Pictures, volumes and workspaces (%1 *.raw)").arg(all.join(' ')),
                    QObject::tr("All files (*)")} +
        filters);
    openChosen(bench, dialog);
}

void askForFolder(Workbench& bench, QWidget* parent) {
    openChosen(bench, fileDialog(bench, parent, QObject::tr("Open a folder"), QFileDialog::Directory));
}

void askForTextureFolder(Workbench& bench, QWidget* parent) {
    QFileDialog* const dialog =
        fileDialog(bench, parent, QObject::tr("Browse a folder of textures"), QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog,
                     [&bench](const QString& name) { Q_EMIT bench.loader.browserAsked(stdPath(name)); });
    dialog->open();
}

void askForFrames(Workbench& bench, QWidget* parent) {
    openChosen(bench,
               fileDialog(bench, parent, QObject::tr("Choose the frames, or one of a numbered series"),
                          QFileDialog::ExistingFiles),
               true);
}

void askForRawFile(Workbench& bench, QWidget* parent) {
    QFileDialog* const dialog =
        fileDialog(bench, parent, QObject::tr("Open raw data"), QFileDialog::ExistingFile);
    QObject::connect(
        dialog, &QFileDialog::fileSelected, parent,
        [&bench, parent](const QString& name) {
            (new RawDialog(bench.loader, bench.jobs, stdPath(name), parent))->open();
        },
        Qt::QueuedConnection);
    dialog->open();
}

void askForColourTable(Workbench& bench, QWidget* parent) {
    QFileDialog* const dialog =
        fileDialog(bench, parent, QObject::tr("Choose a colour table"), QFileDialog::ExistingFile);
    dialog->setNameFilters({QObject::tr("Colour tables (*.cube)"), QObject::tr("All files (*)")});
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog, [&bench](const QString& name) {
        bench.jobs.read(
            {QObject::tr("Reading the colour table")},
            [path = stdPath(name)](const Task&) { return lutFilter().fromFile(path); },
            [&bench](const SharedFilter& filter) {
                if (bench.document.current() != nullptr) bench.stacks.add(Step(filter));
            });
    });
    dialog->open();
}

void askForKernel(Workbench& bench, QWidget* parent) {
    QFileDialog* const dialog =
        fileDialog(bench, parent, QObject::tr("Choose a kernel"), QFileDialog::ExistingFile);
    dialog->setNameFilters({QObject::tr("CUDA source (*.cu)"), QObject::tr("All files (*)")});
    const QVariant last = bench.preferences.value("kernelFolder");
    dialog->setDirectory(last.isValid() ? last.toString() : installedDocs("examples/kernels"));
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog, [&bench](const QString& name) {
        bench.preferences.setValue("kernelFolder", QFileInfo(name).path());
        bench.kernels.add(stdPath(name));
    });
    dialog->open();
}

void askWhereToExport(Workbench& bench, QWidget* parent, const Item& exported, ExportSubject subject) {
    if (const std::exception_ptr failure = failureOf([&] { exportedNodeOf(exported, subject); })) {
        bench.messages.post({Severity::Error, textOf(failure)});
        return;
    }
    const ExportChoices choices(exported, subject);
    QStringList filters;
    QStringList extensions;
    for (const Format* const format : choices.formats) {
        extensions << qt(format->writer->extensions.front());
        filters << qt(fmt::format("{} (*.{})", format->name, fmt::join(format->writer->extensions, " *.")));
    }
    QFileDialog* const dialog = saveDialog(bench, parent, QObject::tr("Export"));
    dialog->setNameFilters(filters);
    dialog->selectNameFilter(filters.at(static_cast<qsizetype>(choices.usual)));
    dialog->setDefaultSuffix(extensions.at(static_cast<qsizetype>(choices.usual)));
    dialog->selectFile(qt(choices.fileName));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [=](const QString& filter) {
        dialog->setDefaultSuffix(extensions.value(filters.indexOf(filter)));
    });
    // A running program, or another start of this one, may put a different item on screen meanwhile.
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog,
                     [&bench, subject, id = exported.id](const QString& name) {
                         if (const Item* const item = bench.document.find(id))
                             bench.exporter.exportItem(*item, stdPath(name), subject);
                     });
    dialog->open();
}

void askForFileToSave(Workbench& bench, QWidget* parent, const QString& title, const QString& stem,
                      const QString& extension,
                      const std::function<void(const std::filesystem::path&)>& save) {
    QFileDialog* const dialog = saveDialog(bench, parent, title);
    dialog->setNameFilter(
        QString("%1 (*.%2)")
            .arg(extension == qt(workspaceExtension) ? QObject::tr("Workspace") : extension.toUpper(),
                 extension));
    dialog->setDefaultSuffix(extension);
    dialog->selectFile(stem + '.' + extension);
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog, [=](const QString& name) {
        // Qt adds no extension to a name with a dot in it.
        save(stdPath(kindredExtensionsOf(extension).contains(QFileInfo(name).suffix().toLower())
                         ? name
                         : name + '.' + extension));
    });
    dialog->open();
}

void askWhereToSaveWorkspace(Workbench& bench, QWidget* parent, const std::function<void()>& then) {
    const std::filesystem::path last = bench.workspaces.path();
    const Item* const item = bench.document.current();
    QString stem = item != nullptr ? fileStemOf(*item) : QObject::tr("workspace");
    if (!last.empty()) stem = qtPath(last.parent_path() / last.stem());
    askForFileToSave(
        bench, parent, QObject::tr("Save the workspace"), stem, qt(workspaceExtension),
        [&bench, then](const std::filesystem::path& path) { bench.workspaces.saveAs(path, then); });
}

void askToLocate(Workbench& bench, QWidget* parent, const std::filesystem::path& wanted) {
    QFileDialog* const dialog =
        fileDialog(bench, parent, plainTitle(QObject::tr("Locate %1").arg(qt(displayName(wanted)))),
                   wanted.has_filename() ? QFileDialog::ExistingFile : QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog,
                     [&bench, wanted](const QString& name) { bench.restorer.locate(wanted, stdPath(name)); });
    dialog->open();
}

}  // namespace texelscope
