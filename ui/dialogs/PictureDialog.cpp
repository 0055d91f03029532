#include "ui/dialogs/PictureDialog.h"
#include "core/engine/analysis/Description.h"
#include "core/view/figures/Figure.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/ColourBars.h"
#include "core/view/pictures/Picture.h"
#include "ui/controls/Controls.h"
#include "ui/dialogs/FileDialogs.h"
#include <QClipboard>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QPainter>
#include <QPointer>
#include <QPushButton>

namespace texelscope {
namespace {

constexpr std::string_view previewKey = "preview of a figure";

void putOnClipboard(Messages& messages, const QImage& image) {
    QGuiApplication::clipboard()->setImage(image);
    messages.post(
        {Severity::Notice,
         PictureDialog::tr("Copied a picture of %1 × %2 pixels.").arg(image.width()).arg(image.height())});
}

bool canHave(const Shot& shot, FigurePart part) {
    const Item& item = shot.item;
    const bool isSlice = shot.pane != volumePane && item.view.framing.arrangement == Arrangement::Single;
    switch (part) {
    case FigurePart::Time: return item.dataset->layout.frames > 1 || !timeOf(*item.dataset, 0).empty();
    case FigurePart::Axes: return isSlice;
    case FigurePart::ScaleBar:
        return isSlice || (shot.pane == volumePane && !item.view.framing.orbit.isPerspective);
    case FigurePart::Orientation: return shot.pane == volumePane || item.dataset->geometry.oriented;
    case FigurePart::ColourBar:
    case FigurePart::Quantity: return !colourBarsOf(item, shot.pane == volumePane).empty();
    case FigurePart::Contours: return isSlice && Scene(item).base.usesColourMap();
    case FigurePart::Measurements: return !item.work.measurements.empty();
    default: return true;
    }
}

QPixmap checkerboardOfPreview() {
    QPixmap squares(16, 16);
    squares.fill(Qt::white);
    QPainter painter(&squares);
    for (const int corner : {0, 8}) painter.fillRect(corner, corner, 8, 8, QColor(0xdddddd));
    return squares;
}

}  // namespace

void copyPicture(Workbench& bench, const Shot& shot) {
    bench.jobs.compute(
        {.label = PictureDialog::tr("Drawing the picture"), .isExport = true},
        [shot](DeviceContext& context, const Task& task) { return Picture(shot, context, task); },
        [&bench, present = bench.analysis.nonFiniteKinds()](const Picture& picture) {
            putOnClipboard(bench.messages, picture.finished(present));
        });
}

PictureDialog::PictureDialog(Workbench& bench, std::vector<Shot> shots, int active, QWidget* parent)
    : QDialog(parent), m_bench(&bench), m_view(new ShotChoice(std::move(shots), active)),
      m_title(described(new QLineEdit(usualTitleOf(m_view->chosen())), tr("Text of the title"),
                        tr("The figure's title"))),
      m_quantity(
          described(new QLineEdit, tr("Text of the colour bar"), tr("The text beside the colour bar"))),
      m_ground(choiceBox(tr("Ground"), tr("What lies behind the figure"))),
      m_width(numberBox(
          tr("Width"),
          tr("A journal's column is about 90 mm wide, and its page 180. Letters keep their size"),
          FigureStyle::allowedWidths, tr("mm"),
          bench.preferences.value("figureWidth").isValid() ? bench.preferences.value("figureWidth").toInt()
                                                           : qRound(FigureStyle().millimetres))),
      m_resolution(
          numberBox(tr("Resolution"), tr("The pixels per inch of a PNG, and of the data in SVG and PDF"),
                    FigureStyle::allowedResolutions, tr("dpi"), qRound(FigureStyle().pixelsPerInch))),
      m_format(choiceBox(tr("File format"), tr("SVG and PDF keep text and lines as vectors"))),
      m_outcome(described(paragraph(), tr("Size of the figure"), {})),
      m_preview(described(plainLabel(), tr("Preview"), {})) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export a picture"));
    m_preview->setMinimumSize(520, 400);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_preview->setAlignment(Qt::AlignCenter);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    connect(described(buttons->addButton(tr("Copy"), QDialogButtonBox::ActionRole), tr("Copy the picture"),
                      tr("To the clipboard")),
            &QPushButton::clicked, this, &PictureDialog::copy);
    described(buttons->addButton(tr("Save…"), QDialogButtonBox::AcceptRole), tr("Save the picture"),
              tr("In the chosen format"))
        ->setDefault(true);
    auto* const side = new QWidget;
    side->setFixedWidth(fontMetrics().horizontalAdvance('0') * 40);
    auto* const column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->addLayout(makeFields());
    column->addStretch(1);
    column->addWidget(m_outcome);
    column->addWidget(buttons);
    auto* const both = new QHBoxLayout(this);
    both->setSpacing(16);
    both->addWidget(m_preview, 1);
    both->addWidget(side);
    resize(QSize(1040, 600).boundedTo(parent->size()));

    connect(m_view, &QComboBox::activated, this, [this] {
        if (!m_title->isModified()) m_title->setText(usualTitleOf(m_view->chosen()));
        offerParts();
        drawPreview();
    });
    for (const QLineEdit* const field : {m_title, m_quantity})
        connect(field, &QLineEdit::textEdited, this, &PictureDialog::drawPreview);
    connect(m_ground, &QComboBox::activated, this, &PictureDialog::drawPreview);
    for (const QSpinBox* const box : {m_width, m_resolution})
        connect(box, &QSpinBox::valueChanged, this, &PictureDialog::drawPreview);
    connect(buttons, &QDialogButtonBox::accepted, this, &PictureDialog::askWhereToSave);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&bench.document, &Document::rowsRemoved, this, &QDialog::reject);
    offerParts();
    drawPreview();
}

QLayout* PictureDialog::makeFields() {
    m_title->setCursorPosition(0);
    m_ground->addItems({tr("White"), tr("Black"), tr("Clear")});
    m_format->addItems({"PNG", "SVG", "PDF"});
    Form* const fields = new Form;
    addRow(*fields, tr("View"), m_view);
    fields->setRowVisible(m_view, m_view->count() > 1);
    addRow(*fields, tr("Title"), m_title);
    m_quantity->setPlaceholderText(tr("Its name and unit"));
    addRow(*fields, tr("Quantity"), m_quantity);
    fields->addRow(makeParts());
    addRow(*fields, tr("Ground"), m_ground);
    addRow(*fields, tr("Width"), row({{m_width, 1}, {quietLabel(tr("at")), 0}, {m_resolution, 1}}));
    addRow(*fields, tr("Format"), m_format);
    return fields;
}

QWidget* PictureDialog::makeParts() {
    const std::array<std::pair<QString, QString>, figurePartNames.size()> names{
        {{tr("Title"), tr("The title, and where each slice lies")},
         {tr("Time"), tr("The frame's time or number")},
         {tr("Axes"), tr("In the world's units, in degrees, or else in texels")},
         {tr("Scale bar"), tr("A round length. The 3D view has one only without perspective")},
         {tr("Orientation"), tr("The letters of a patient's sides, and the axes of the 3D view")},
         {tr("Colour bar"), tr("With round ticks")},
         {tr("Name and unit"), tr("Of the quantity, beside its colour bar")},
         {tr("Legend"), tr("The colours of channels and masks, and the length of arrows")},
         {tr("Contours"), tr("At the ticks of the colour bar")},
         {tr("Measurements"), tr("Rulers, angles and regions")},
         {tr("Crosshair"), tr("Where the other slices cross")}}};
    const std::set<FigurePart> usual = FigureStyle::usualPartsFor(m_view->chosen().front().item);
    auto* const parts = new QWidget;
    auto* const grid = new QGridLayout(parts);
    grid->setContentsMargins(0, 6, 0, 6);
    for (int index = 0; const auto& [name, tip] : names) {
        const auto part = static_cast<FigurePart>(index);
        QCheckBox* const box = m_parts[part] = described(new QCheckBox(name), tr("Show: %1").arg(name), tip);
        box->setChecked(usual.contains(part));
        grid->addWidget(box, index % 6, index / 6);
        connect(box, &QCheckBox::toggled, this, &PictureDialog::drawPreview);
        ++index;
    }
    return parts;
}

void PictureDialog::offerParts() {
    const std::vector<Shot> shots = m_view->chosen();
    for (const auto& [part, box] : m_parts)
        box->setEnabled(
            std::ranges::any_of(shots, [part = part](const Shot& shot) { return canHave(shot, part); }));
}

FigureStyle PictureDialog::chosenStyle() const {
    FigureStyle style{.title = m_title->text(),
                      .ground = static_cast<Ground>(m_ground->currentIndex()),
                      .millimetres = 1.0 * m_width->value(),
                      .pixelsPerInch = 1.0 * m_resolution->value()};
    if (!m_quantity->text().isEmpty()) style.quantity = m_quantity->text();
    for (const auto& [part, box] : m_parts)
        if (box->isChecked()) style.parts.insert(part);
    return style;
}

void PictureDialog::drawPreview() {
    constexpr double previewPixels = 1100;
    FigureStyle small = chosenStyle();
    m_title->setEnabled(small.has(FigurePart::Title));
    m_quantity->setEnabled(small.has(FigurePart::Quantity) && m_parts.at(FigurePart::Quantity)->isEnabled());
    const double wanted = std::exchange(
        small.pixelsPerInch, std::min(small.pixelsPerInch, previewPixels * devicePixelRatio() *
                                                               millimetresPerInch / small.millimetres));
    const auto draw = [small, shots = m_view->chosen(), &engine = m_bench->jobs.engine()](const Task& task) {
        const Drawing drawing = figureOf(shots, small, engine, task);
        return std::pair(drawing.image(), drawing.size / unitsPerInch);
    };
    const auto fail = [this, alive = QPointer(this)](const std::exception_ptr& failure) {
        if (alive && !isA<Cancelled>(failure)) m_outcome->setText(textOf(failure));
    };
    m_bench->jobs.abandon(previewKey);
    m_bench->jobs.read({tr("Drawing the preview"), {.key = std::string(previewKey)}, fail}, draw,
                       [this, wanted, alive = QPointer(this)](const std::pair<QImage, QSizeF>& drawn) {
                           if (!alive) return;
                           m_previewed = drawn.first;
                           const QSize millimetres = (drawn.second * millimetresPerInch).toSize();
                           const QSize pixels = (drawn.second * wanted).toSize();
                           m_outcome->setText(tr("%1 × %2 mm, or %3 × %4 pixels")
                                                  .arg(millimetres.width())
                                                  .arg(millimetres.height())
                                                  .arg(pixels.width())
                                                  .arg(pixels.height()));
                           showPreview();
                       });
}

void PictureDialog::showPreview() {
    if (m_previewed.isNull()) return;
    const QImage fitted = m_previewed.scaled(m_preview->size() * devicePixelRatio(), Qt::KeepAspectRatio,
                                             Qt::SmoothTransformation);
    QPixmap shown(fitted.size());
    QPainter painter(&shown);
    painter.fillRect(shown.rect(), checkerboardOfPreview());
    painter.drawImage(0, 0, fitted);
    painter.setPen(theme().edge);
    painter.drawRect(shown.rect().adjusted(0, 0, -1, -1));
    painter.end();
    shown.setDevicePixelRatio(devicePixelRatio());
    m_preview->setPixmap(shown);
}

void PictureDialog::resizeEvent(QResizeEvent* event) {
    QDialog::resizeEvent(event);
    showPreview();
}

void PictureDialog::done(int result) {
    m_bench->jobs.abandon(previewKey);
    if (result == Accepted) m_bench->preferences.setValue("figureWidth", m_width->value());
    QDialog::done(result);
}

void PictureDialog::copy() {
    m_bench->jobs.read(
        {.label = tr("Drawing the picture"), .isExport = true},
        [shots = m_view->chosen(), style = chosenStyle(), &engine = m_bench->jobs.engine()](
            const Task& task) { return figureOf(shots, style, engine, task).image(); },
        std::bind_front(putOnClipboard, std::ref(m_bench->messages)));
    accept();
}

void PictureDialog::askWhereToSave() {
    askForFileToSave(
        *m_bench, parentWidget(), windowTitle(), m_view->fileStem(), m_format->currentText().toLower(),
        [&bench = *m_bench, shots = m_view->chosen(),
         style = chosenStyle()](const std::filesystem::path& path) {
            bench.exporter.exportFile(path, [=, &engine = bench.jobs.engine()](const Task& task) {
                figureOf(shots, style, engine, task).save(path);
                return Warnings();
            });
        });
    accept();
}

}  // namespace texelscope
