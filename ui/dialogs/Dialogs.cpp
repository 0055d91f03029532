#include "ui/dialogs/Dialogs.h"

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/view/Wording.h"
#include "core/view/export/Export.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"
#include "ui/dialogs/RawDialog.h"

#include <fmt/ranges.h>

#include "core/base/Url.h"
#include "core/engine/steps/Filters.h"
#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>
#include <QSortFilterProxyModel>

namespace texelscope {
namespace {

QFileDialog* fileDialog(const Workbench& bench, QWidget* parent, const QString& title,
                        QFileDialog::FileMode mode) {
    QStringList recent = bench.preferences.recentFiles();
    recent.removeIf([](const QString& name) { return isUrl(stdPath(name)); });
    auto* const dialog = new QFileDialog(parent, title, QFileInfo(recent.value(0)).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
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

void askForUrl(Workbench& bench, QWidget* parent) {
    auto* const dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Open a URL"));
    dialog->setLabelText(
        QObject::tr("The URL of a Zarr or OME-Zarr store, which starts with https://, http:// or s3://"));
    dialog->setOkButtonText(QObject::tr("Open"));
    QObject::connect(dialog, &QInputDialog::textValueSelected, dialog, [&bench](const QString& text) {
        if (const std::filesystem::path url = stdPath(text.trimmed()); isUrl(url))
            bench.loader.open({url});
        else
            bench.messages.post(
                {Severity::Error, QObject::tr("A URL must start with https://, http:// or s3://.")});
    });
    dialog->open();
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

void askForPosition(Workbench& bench, QWidget* parent) {
    const Item& item = *bench.document.current();
    const Index3& at = item.view.framing.crosshair;
    auto* const dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Go to a position"));
    dialog->setLabelText(
        QObject::tr("The indices of a texel, counted from 0, within %1:").arg(qt(formatSize(item.size()))));
    dialog->setTextValue(QString("%1, %2").arg(at.x).arg(at.y) +
                         (item.isVolume() ? QString(", %1").arg(at.z) : ""));
    QObject::connect(dialog, &QInputDialog::textValueSelected, dialog, [&bench](const QString& text) {
        try {
            bench.document.editItem([texel = parseIndices(text.toStdString())](Item& shown) {
                shown.dataset->layout.requireContains(Region::texel(texel), shown.view.subresource.level);
                goTo(shown, imagePointOf(shown.view.subresource, texel));
            });
        } catch (const Error& error) {
            bench.messages.post({Severity::Error, QObject::tr("Cannot go there: %1").arg(error.what())});
        }
    });
    dialog->open();
}

void askForItem(Document& document, QWidget* parent, const QString& title,
                const std::function<void(int)>& choose) {
    auto* const dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* const matches = new QSortFilterProxyModel(dialog);
    matches->setSourceModel(&document);
    matches->setFilterCaseSensitivity(Qt::CaseInsensitive);
    auto* const search =
        described(new QLineEdit, QObject::tr("Search the items"), QObject::tr("A part of an item's name"));
    search->setPlaceholderText(QObject::tr("Search"));
    auto* const list =
        described(new QListView, QObject::tr("Matching items"), QObject::tr("The open items of that name"));
    list->setUniformItemSizes(true);
    list->setModel(matches);
    list->setCurrentIndex(matches->index(0, 0));
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* const column = new QVBoxLayout(dialog);
    for (QWidget* const part : std::initializer_list<QWidget*>{search, list, buttons})
        column->addWidget(part);
    QObject::connect(search, &QLineEdit::textChanged, dialog, [=, &document](const QString& text) {
        // A proxy model whose filter changes signals each run of rows separately, which takes quadratic time.
        matches->setSourceModel(nullptr);
        matches->setFilterFixedString(text);
        matches->setSourceModel(&document);
        list->setCurrentIndex(matches->index(0, 0));
    });
    QObject::connect(list, &QListView::doubleClicked, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=, &document] {
        if (const QModelIndex index = matches->mapToSource(list->currentIndex()); index.isValid())
            choose(document.items().at(index.row()).id);
    });
    dialog->resize(380, 460);
    dialog->open();
}

void showKeys(const QList<QAction*>& actions, QWidget* parent) {
    FactTable::Rows rows{
        {QObject::tr("In a view")},
        {QObject::tr("Click, drag"),
         QObject::tr("Move the crosshair. In a picture a drag pans, and in a panorama it looks around")},
        {QObject::tr("Click, drag in 3D"), QObject::tr("Move the crosshair to a surface; orbit")},
        {QObject::tr("Ctrl+click"), QObject::tr("Add an object to the selection, with any tool in hand")},
        {QObject::tr("Shift+drag"), QObject::tr("Turn the crosshair, as its handles do. In 3D, pan")},
        {QObject::tr("Wheel"), QObject::tr("Next slice. In a picture and in 3D, zoom")},
        {QObject::tr("Ctrl+wheel"), QObject::tr("Zoom at the cursor")},
        {QObject::tr("Middle-drag, Space+drag"), QObject::tr("Pan")},
        {QObject::tr("Right-drag"), QObject::tr("Window (sideways) and level (up and down)")},
        {QObject::tr("Double-click"), QObject::tr("One view, and back")},
        {QObject::tr("Arrows"), QObject::tr("Step by a texel. In 3D, orbit")},
        {QObject::tr("Hold O"), QObject::tr("The original, before its filters")},
        {QObject::tr("Hold X"), QObject::tr("The reference that it is compared with")},
        {QObject::tr("1 to 9"), QObject::tr("Another open item")},
        {QObject::tr("Commands")},
    };
    for (const QAction* action : actions)
        if (!action->shortcut().isEmpty())
            rows << QStringList{action->shortcut().toString(QKeySequence::NativeText),
                                action->text().remove('&').remove(u'…')};

    auto* const dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Mouse and keys"));
    auto* const table = new FactTable(QObject::tr("Mouse and keys"), {2, 3});
    table->setRows(rows);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* const column = new QVBoxLayout(dialog);
    column->addWidget(table);
    column->addWidget(buttons);
    dialog->resize(540, 640);
    dialog->show();
}

void showAbout(QWidget* parent) {
    auto* const box = new QMessageBox(parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setWindowTitle(QObject::tr("About Texelscope"));
    box->setIconPixmap(QIcon(":/texelscope.svg").pixmap(64));
    box->setText("Texelscope " TEXELSCOPE_VERSION);
    box->setInformativeText(
        QObject::tr("An inspector for GPU textures and volumes, under the MIT licence. It is not a medical "
                    "device, and not for diagnosis.\n\n"
                    "Made with Qt. The icons are Bootstrap Icons, and the colour maps are matplotlib's."));
    box->open();
}

}  // namespace texelscope
