#include "ui/panels/display/VolumePanel.h"

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/scene/items/ItemObjects.h"
#include "core/scene/looks/ColourMaps.h"
#include "core/scene/looks/RayLook.h"
#include "core/view/Wording.h"
#include "core/view/layout/VolumeLayout.h"
#include "core/view/looks/ColourImages.h"
#include "ui/controls/Controls.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>

namespace texelscope {
namespace {

constexpr int clipSteps = 1000;

QColor colourOfPoint(const ViewState& view, const TransferFunction::Point& point) {
    const ToneMapping& tone = view.valueTone;
    return qtColour(matterColour(view.transfer, tone, colourMapOf(tone.colourMap, tone.curve()),
                                 view.transfer.valueOf(point.place, tone.range)));
}

void cropTo(Item& item, const std::string& text) {
    Region box = trimmed(text).empty() ? Region::whole(item.size()) : parseRegion(text);
    for (int axis = 0; axis < 3; ++axis) box.end[axis] = std::min(box.end[axis], item.size()[axis]);
    item.dataset->layout.requireContains(box, item.view.subresource.level);
    item.view.rendering.cropLow = item.fractionOf(box.begin.as<double>());
    item.view.rendering.cropHigh = item.fractionOf(box.end.as<double>());
}

}  // namespace

VolumePanel::VolumePanel(Document& document, Analysis& analysis, Messages& messages)
    : m_document(&document), m_messages(&messages), m_form(new Form), m_controls(new QWidget),
      m_remark(paragraph(tr("Open a volume to see it in 3D."))),
      m_mode(choiceBox(tr("3D mode"), tr("What becomes of the values along each line of sight"))),
      m_preset(choiceBox(tr("Preset"), tr("A transfer function to start from"))),
      m_editor(new TransferEditor(document, analysis)) {
    for (const RenderMode mode : volumeModes) m_mode->addItem(renderModeTitle(mode), static_cast<int>(mode));
    m_preset->setPlaceholderText(tr("Edited"));
    m_preset->addItem(tr("Automatic"));
    for (const TransferPreset& preset : transferPresets()) m_preset->addItem(qt(preset.title));
    addRow(*m_form, tr("Show"), m_mode);
    addMatterRows();
    addSceneRows();
    addClippingRows();
    m_form->setContentsMargins({});
    m_controls->setLayout(m_form);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 10, 10, 10);
    column->addWidget(m_controls);
    column->addWidget(m_remark);
    column->addStretch(1);
    connect(m_mode, &QComboBox::activated, this, [&](int row) {
        document.edit([&](ViewState& view) { view.rendering.mode = volumeModes.at(row); });
    });
    connect(m_preset, &QComboBox::activated, this, [&](int row) {
        document.editItem([&](Item& item) {
            editDrawnColouring(item, [&](ViewState& view) {
                view.transfer = row == 0 ? view.firstTransfer : transferPresets().at(row - 1).transfer;
            });
        });
    });
    connect(m_editor, &TransferEditor::chosenChanged, this, &VolumePanel::showItem);
    connect(&document, &Document::changed, this, &VolumePanel::showItem);
    showItem();
}

void VolumePanel::addMatterRows() {
    // Without an index, it is for the chosen point.
    const auto placeField = [this](const QString& name, const QString& tip,
                                   std::optional<std::size_t> index) {
        return new ValueField(*m_messages, name, tip, [this, index](const std::string& text) {
            m_document->edit([&, value = parseFinite(text, "it")](ViewState& view) {
                const std::size_t own = index.value_or(m_editor->chosen());
                // A field that loses the focus as the mode changes still hands in its text.
                if (own < view.transfer.placesFor(view.rendering.mode).size())
                    movePlace(view, own, view.transfer.placeOf(value, view.valueTone.range));
            });
        });
    };
    m_value = placeField(tr("Value of the point"), tr("The value at the chosen point"), std::nullopt);
    m_level = placeField(tr("Level"), tr("The value that the surface passes through"), 0);
    m_low =
        placeField(tr("Low end of the projection"), tr("This value and lower ones get the first colour"), 0);
    m_high =
        placeField(tr("High end of the projection"), tr("This value and higher ones get the last colour"), 1);
    m_range = row({{m_low, 1}, {quietLabel(tr("to")), 0}, {m_high, 1}});
    m_opacity =
        new ValueField(*m_messages, tr("Opacity of the point"),
                       tr("The opacity at the chosen point, from 0 to 1"), [this](const std::string& text) {
                           editPoint([opacity = parseFinite(text, "it")](TransferFunction::Point& point) {
                               point.opacity = std::clamp(opacity, 0.0, 1.0);
                           });
                       });
    m_colour = described(new QToolButton, tr("Colour of the point"), tr("The colour at the chosen point"));
    m_point = row({{m_value, 1}, {m_opacity, 1}, {m_colour, 0}});
    addRow(*m_form, tr("Preset"), m_preset);
    m_form->addRow(m_editor);
    addRow(*m_form, tr("Point"), m_point);
    addRow(*m_form, tr("Level"), m_level);
    addRow(*m_form, tr("Range"), m_range);
    connect(m_colour, &QToolButton::clicked, this, &VolumePanel::askForColour);
}

void VolumePanel::addSceneRows() {
    Document& document = *m_document;
    m_lens = choiceBox(tr("Camera"), tr("Whether far things look smaller"));
    m_lens->addItems({tr("Perspective"), tr("Orthographic")});
    m_planes = switchFor(&Rendering::showsPlanes, tr("Slices"), tr("Slice planes"),
                         tr("Stand the three slices in the volume"));
    m_cropBox = switchFor(&Rendering::showsCropBox, tr("Crop box"), tr("Crop box"),
                          tr("Show handles that move the sides of the box"));
    m_shadows = switchFor(&Rendering::hasShadows, tr("Shadows"), tr("Shadows"),
                          tr("Add soft shadows and ambient occlusion while the view rests"));
    m_seeThrough = switchFor(&Rendering::seesThrough, tr("See through"), tr("See through volumes"),
                             tr("Make a volume translucent while labels or other layers lie in it"));
    m_crop = new ValueField(
        *m_messages, tr("Cropped to"),
        tr("The texels that are drawn, as X0:X1,Y0:Y1,Z0:Z1. Empty it to draw all"),
        [&document](const std::string& text) { document.editItem([&](Item& item) { cropTo(item, text); }); });
    addRow(*m_form, tr("Camera"), m_lens);
    addRow(*m_form, tr("With"), row({{m_planes, 0}, {m_cropBox, 1}}));
    addRow(*m_form, tr("Light"), row({{m_shadows, 0}, {m_seeThrough, 1}}));
    addRow(*m_form, tr("Crop"), m_crop);
    connect(m_lens, &QComboBox::activated, this, [&](int row) {
        document.edit([&](ViewState& view) { view.framing.orbit.isPerspective = row == 0; });
    });
}

void VolumePanel::addClippingRows() {
    Document& document = *m_document;
    m_clips = described(new QCheckBox, tr("Clipping plane"),
                        tr("Cut the volume open with a plane through the crosshair"));
    m_clipDepth = described(
        new QSlider(Qt::Horizontal), tr("Depth of the clipping plane"),
        tr("How far the plane has gone through the volume. Ctrl+wheel in the 3D view moves it too"));
    m_clipDepth->setRange(0, clipSteps);
    m_clipDepth->setSingleStep(clipSteps / 200);
    m_clipDepth->setPageStep(clipSteps / 20);
    m_sparesLabels = switchFor(&Rendering::clipSparesLabels, tr("Spare labels"), tr("Spare labels"),
                               tr("Leave objects whole where the volume around them is cut away"));
    auto* const face = described(new QPushButton(tr("From here")), tr("Clip from here"),
                                 tr("Turn the plane to face the eye, through the crosshair"));
    m_clipOptions = row({{m_sparesLabels, 1}, {face, 0}});
    addRow(*m_form, tr("Clip"), row({{m_clips, 0}, {m_clipDepth, 1}}));
    addRow(*m_form, {}, m_clipOptions);
    connect(face, &QPushButton::clicked, this, [&] { document.editItem(clipFacingTheEye); });
    connect(m_clips, &QCheckBox::clicked, this, [&](bool on) {
        document.editItem([&](Item& item) {
            item.view.rendering.clipNormal.reset();
            if (on) clipFacingTheEye(item);
        });
    });
    connect(m_clipDepth, &QSlider::valueChanged, this, [&](int step) {
        document.edit(
            [&](ViewState& view) { view.rendering.clipDepth = static_cast<double>(step) / clipSteps; });
    });
}

QCheckBox* VolumePanel::switchFor(bool Rendering::* flag, const QString& text, const QString& name,
                                  const QString& tip) {
    auto* const box = described(new QCheckBox(text), name, tip);
    connect(box, &QCheckBox::clicked, this,
            [this, flag](bool on) { m_document->edit([&](ViewState& view) { view.rendering.*flag = on; }); });
    return box;
}

void VolumePanel::editPoint(const std::function<void(TransferFunction::Point&)>& change) const {
    m_document->edit([&](ViewState& view) { change(view.transfer.points.at(m_editor->chosen())); });
}

void VolumePanel::askForColour() {
    const ViewState& view = m_document->current()->view;
    auto* const dialog =
        new QColorDialog(colourOfPoint(view, view.transfer.points.at(m_editor->chosen())), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Colour of the point"));
    connect(dialog, &QColorDialog::colorSelected, this, [this](const QColor& colour) {
        editPoint([&](TransferFunction::Point& point) { point.colour = colour.rgb() & RGB_MASK; });
    });
    dialog->open();
}

void VolumePanel::showItem() {
    const Item* const item = m_document->current();
    const bool isVolume = item != nullptr && item->isVolume();
    m_controls->setVisible(isVolume);
    m_remark->setVisible(!isVolume);
    if (!isVolume) return;
    const Rendering& rendering = item->view.rendering;
    m_mode->setCurrentIndex(m_mode->findData(static_cast<int>(rendering.mode)));
    m_lens->setCurrentIndex(item->view.framing.orbit.isPerspective ? 0 : 1);
    m_planes->setChecked(rendering.hasPlanes());
    m_planes->setEnabled(rendering.mode != RenderMode::Slice);
    m_cropBox->setChecked(rendering.showsCropBox);
    m_crop->showValue(qt(regionText(item->texelsBetween(rendering.cropLow, rendering.cropHigh))));
    m_shadows->setChecked(rendering.hasShadows);
    m_seeThrough->setChecked(rendering.seesThrough);
    m_seeThrough->setVisible(volumeLayersOf(*item).size() > 1);
    m_clips->setChecked(rendering.clipNormal.has_value());
    const QSignalBlocker blocker(m_clipDepth);
    m_clipDepth->setValue(qRound(rendering.clipDepth * clipSteps));
    m_clipDepth->setEnabled(m_clips->isChecked());
    m_form->setRowVisible(m_clipOptions, m_clips->isChecked());
    m_sparesLabels->setChecked(rendering.clipSparesLabels);
    showTransfer(*item);
}

void VolumePanel::showTransfer(const Item& item) {
    const Item drawn = drawnItem(item);
    const ViewState& view = drawn.view;
    const RenderMode mode = view.rendering.mode;
    // The editor has the histogram of the item's own values, which is no help with the image under objects.
    const bool isEdited = !isTinted(item) && !showsSurfaces(drawn);
    m_form->setRowVisible(m_preset, mode != RenderMode::Slice);
    m_form->setRowVisible(m_editor, isEdited && mode != RenderMode::Slice);
    m_form->setRowVisible(m_range, isEdited && isProjection(mode));
    m_form->setRowVisible(m_point, isEdited && mode == RenderMode::Composite);
    m_form->setRowVisible(m_level, isEdited && mode == RenderMode::Surface);
    const TransferFunction& transfer = view.transfer;
    const auto& presets = transferPresets();
    const auto preset = std::ranges::find(presets, transfer, &TransferPreset::transfer);
    const int row = preset != presets.end() ? static_cast<int>(preset - presets.begin()) + 1 : -1;
    const bool isAutomatic = transfer == view.firstTransfer && (row < 0 || m_preset->currentIndex() != row);
    m_preset->setCurrentIndex(isAutomatic ? 0 : row);
    const ValueRange& range = view.valueTone.range;
    const TransferFunction::Point& point =
        transfer.points.at(std::min(m_editor->chosen(), transfer.points.size() - 1));
    m_value->showValue(textWithin(transfer.valueOf(point.place, range), range.width()));
    m_level->showValue(textWithin(transfer.valueOf(transfer.surface, range), range.width()));
    const ValueRange projected = isProjection(mode) ? transfer.projected(mode, range) : range;
    m_low->showValue(textWithin(projected.low, projected.width()));
    m_high->showValue(textWithin(projected.high, projected.width()));
    m_opacity->showValue(qt(toRoundedText(point.opacity, 2)));
    QPixmap swatch(32, 32);
    swatch.fill(colourOfPoint(view, point));
    m_colour->setIcon(swatch);
}

}  // namespace texelscope
