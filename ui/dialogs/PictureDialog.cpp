#include "ui/dialogs/PictureDialog.h"

#include "core/view/export/Export.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Annotations.h"
#include "ui/controls/Controls.h"
#include "ui/dialogs/Dialogs.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QPushButton>
#include <QSpinBox>

namespace texelscope {
namespace {

QString nameOfPane(const Item& item, int pane) {
    if (pane == volumePane) return PictureDialog::tr("3D");
    return item.dataset->geometry.oriented ? anatomicalName({item, pane})
                                           : PictureDialog::tr("%1 slice").arg("xyz"[pane]);
}

void takePicture(Workbench& bench, const Shot& shot, const std::function<void(const QImage&)>& use) {
    bench.jobs.compute(
        {.label = PictureDialog::tr("Drawing the picture"), .isExport = true},
        [shot](DeviceContext& context, const Task& task) { return Picture(shot, context, task); },
        [use, present = bench.analysis.nonFiniteKinds()](const Picture& picture) {
            use(picture.finished(present));
        });
}

QSpinBox* sideBox(const QString& name) {
    auto* const box = described(new QSpinBox, name, PictureDialog::tr("In pixels"));
    box->setRange(16, largestPictureSide);
    box->setKeyboardTracking(false);
    return box;
}

}  // namespace

Shot shotOf(const Item& item, const ShaderCanvas& canvas, int pane, const QSize& size, bool annotated) {
    const QSizeF shown = canvas.viewport();
    const double factor = std::min(size.width() / shown.width(), size.height() / shown.height());
    Shot shot{item, pane, size, annotated ? std::optional(factor * canvas.devicePixelRatio()) : std::nullopt,
              theme().canvas};
    if (pane != volumePane)
        if (std::optional<double>& zoom = shot.item.view.framing.cameras[pane].zoom) *zoom *= factor;
    return shot;
}

void copyPicture(Workbench& bench, const Shot& shot) {
    takePicture(bench, shot, [&bench](const QImage& image) {
        QGuiApplication::clipboard()->setImage(image);
        bench.messages.post({Severity::Notice, PictureDialog::tr("Copied a picture of %1 × %2 pixels.")
                                                   .arg(image.width())
                                                   .arg(image.height())});
    });
}

PictureDialog::PictureDialog(Workbench& bench, ViewArea& views)
    : QDialog(views.window()), m_bench(&bench), m_views(&views),
      m_pane(choiceBox(tr("View"), tr("The pane to make a picture of"))), m_width(sideBox(tr("Width"))),
      m_height(sideBox(tr("Height"))),
      m_annotated(described(new QCheckBox(tr("Annotations")), tr("Annotations"),
                            tr("The title, the bars, the crosshair and the measurements"))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export a picture"));
    for (const int pane : views.panesInSight())
        m_pane->addItem(nameOfPane(*bench.document.current(), pane), pane);
    m_pane->setCurrentIndex(m_pane->findData(views.activePane()));
    m_annotated->setChecked(true);
    suggestSize();
    QFormLayout* const fields = form();
    addRow(*fields, tr("View"), m_pane);
    showRow(*fields, m_pane, m_pane->count() > 1);
    addRow(*fields, tr("Size"),
           row({{m_width, 1}, {quietLabel("×"), 0}, {m_height, 1}, {quietLabel(tr("pixels")), 0}}));
    addRow(*fields, {}, m_annotated);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* const copy = described(buttons->addButton(tr("Copy"), QDialogButtonBox::ActionRole),
                                        tr("Copy the picture"), tr("To the clipboard"));
    described(buttons->addButton(tr("Save…"), QDialogButtonBox::AcceptRole), tr("Save the picture"),
              tr("As PNG"))
        ->setDefault(true);
    auto* const column = new QVBoxLayout(this);
    column->setSpacing(14);
    column->addLayout(fields);
    column->addWidget(buttons);
    connect(m_pane, &QComboBox::activated, this, &PictureDialog::suggestSize);
    // The height follows the width, and can then be set by itself.
    connect(m_width, &QSpinBox::valueChanged, this, [this](int width) {
        const QSizeF shown = m_views->canvas(pane()).viewport();
        m_height->setValue(qRound(width * shown.height() / shown.width()));
    });
    connect(copy, &QPushButton::clicked, this, [this] {
        copyPicture(*m_bench, shot());
        accept();
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &PictureDialog::askWhereToSave);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&bench.document, &Document::rowsRemoved, this, &QDialog::reject);
}

int PictureDialog::pane() const {
    return m_pane->currentData().toInt();
}

void PictureDialog::suggestSize() {
    const QSize size = m_views->canvas(pane()).viewport().scaled(1920, 1920, Qt::KeepAspectRatio);
    m_width->setValue(size.width());
    m_height->setValue(size.height());
}

Shot PictureDialog::shot() const {
    return shotOf(*m_bench->document.current(), m_views->canvas(pane()), pane(),
                  {m_width->value(), m_height->value()}, m_annotated->isChecked());
}

void PictureDialog::askWhereToSave() {
    const QString ending = pane() == volumePane ? "-3d" : QString("-%1").arg("xyz"[pane()]);
    askForFileToSave(*m_bench, parentWidget(), tr("Export a picture"),
                     fileStemOf(*m_bench->document.current()) + ending, "png",
                     [&bench = *m_bench, shot = shot()](const std::filesystem::path& path) {
                         takePicture(bench, shot, [&bench, path](const QImage& image) {
                             bench.exporter.exportFile(path, [image, path](const Task&) {
                                 savePng(image, path);
                                 return Warnings();
                             });
                         });
                     });
    accept();
}

}  // namespace texelscope
