#include "ui/dialogs/Dialogs.h"

#include "core/base/Url.h"
#include "core/data/TypedText.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"

#include <QDialogButtonBox>
#include <QInputDialog>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>
#include <QSortFilterProxyModel>

namespace texelscope {

void askForUrl(Workbench& bench, QWidget* parent) {
    auto* const dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Open a URL"));
    dialog->setLabelText(
        QObject::tr("The URL of a Zarr or OME-Zarr store, which starts with https://, http:// or s3://"));
    dialog->setOkButtonText(QObject::tr("Open"));
    QObject::connect(dialog, &QInputDialog::textValueSelected, dialog, [&bench](const QString& text) {
        const QString refusal = QObject::tr("A URL must start with https://, http:// or s3://.");
        bench.messages.dismiss(refusal);
        if (const std::filesystem::path url = stdPath(text.trimmed()); isUrl(url))
            bench.loader.open({url});
        else
            bench.messages.post({Severity::Error, refusal});
    });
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
