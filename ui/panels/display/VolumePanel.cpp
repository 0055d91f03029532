#include "ui/panels/display/VolumePanel.h"

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/view/Wording.h"
#include "core/view/layout/VolumeLayout.h"
#include "core/view/looks/ColourMaps.h"
#include "ui/controls/Controls.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

namespace texelscope {
namespace {

QColor colourOfPoint(const ViewState& view, const TransferFunction::Point& point) {
    const ToneMapping& tone = view.valueTone;
    return matterColour(view.transfer, tone, colourMapImage(tone.colourMap, tone),
                        view.transfer.valueOf(point.place, tone.range));
}

void cropTo(Item& item, const std::string& text) {
    Region box = trimmed(text).empty() ? Region::whole(item.size()) : parseRegion(text);
    for (int axis = 0; axis < 3; ++axis) box.end[axis] = std::min(box.end[axis], item.size()[axis]);
    item.dataset->layout.requireContains(box, item.view.subresource.level);
    item.view.rendering.cropLow = item.fractionOf(box.begin.as<double>());
    item.view.rendering.cropHigh = item.fractionOf(box.end.as<double>());
}

}  // namespace

VolumePanel::VolumePanel(Workbench& bench)
    : m_bench(&bench), m_form(form()), m_controls(new QWidget),
      m_remark(paragraph(tr("Open a volume to see it in 3D."))),
      m_mode(choiceBox(tr("3D mode"), tr("What becomes of the values along each line of sight"))),
      m_preset(choiceBox(tr("Preset"), tr("A transfer function to start from"))),
      m_editor(new TransferEditor(bench)) {
    for (const RenderMode mode : volumeModes) m_mode->addItem(renderModeTitle(mode), static_cast<int>(mode));
    m_preset->setPlaceholderText(tr("Edited"));
    m_preset->addItem(tr("Automatic"));
    for (const TransferPreset& preset : transferPresets()) m_preset->addItem(qt(preset.title));
    addRow(*m_form, tr("Show"), m_mode);
    addMatterRows();
    addSceneRows();
    m_form->setContentsMargins({});
    m_controls->setLayout(m_form);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 10, 10, 10);
    column->addWidget(m_controls);
    column->addWidget(m_remark);
    column->addStretch(1);
    connect(m_mode, &QComboBox::activated, this, [&](int row) {
        bench.document.edit([&](ViewState& view) { view.rendering.mode = volumeModes.at(row); });
    });
    connect(m_preset, &QComboBox::activated, this, [&](int row) {
        bench.document.edit([&](ViewState& view) {
            view.transfer = row == 0 ? view.firstTransfer : transferPresets().at(row - 1).transfer;
        });
    });
    connect(m_editor, &TransferEditor::chosenChanged, this, &VolumePanel::showItem);
    connect(&bench.document, &Document::changed, this, &VolumePanel::showItem);
    showItem();
}

void VolumePanel::addMatterRows() {
    // Without an index, it is for the chosen point.
    const auto placeField = [this](const QString& name, const QString& tip,
                                   std::optional<std::size_t> index) {
        return new ValueField(m_bench->messages, name, tip, [this, index](const std::string& text) {
            m_bench->document.edit([&, value = parseFinite(text, "it")](ViewState& view) {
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
        new ValueField(m_bench->messages, tr("Opacity of the point"),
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
    Document& document = m_bench->document;
    m_lens = choiceBox(tr("Camera"), tr("Whether far things look smaller"));
    m_lens->addItems({tr("Perspective"), tr("Orthographic")});
    m_planes = described(new QCheckBox(tr("Slices")), tr("Slice planes"),
                         tr("Stand the three slices in the volume"));
    m_cropBox = described(new QCheckBox(tr("Crop box")), tr("Crop box"),
                          tr("Show handles that move the sides of the box"));
    m_crop = new ValueField(
        m_bench->messages, tr("Cropped to"),
        tr("The texels that are drawn, as X0:X1,Y0:Y1,Z0:Z1. Empty it to draw all"),
        [&document](const std::string& text) { document.editItem([&](Item& item) { cropTo(item, text); }); });
    addRow(*m_form, tr("Camera"), m_lens);
    addRow(*m_form, tr("With"), row({{m_planes, 0}, {m_cropBox, 1}}));
    addRow(*m_form, tr("Crop"), m_crop);
    connect(m_lens, &QComboBox::activated, this, [&](int row) {
        document.edit([&](ViewState& view) { view.framing.orbit.isPerspective = row == 0; });
    });
    connect(m_planes, &QCheckBox::clicked, this,
            [&](bool on) { document.edit([&](ViewState& view) { view.rendering.showsPlanes = on; }); });
    connect(m_cropBox, &QCheckBox::clicked, this,
            [&](bool on) { document.edit([&](ViewState& view) { view.rendering.showsCropBox = on; }); });
}

void VolumePanel::editPoint(const std::function<void(TransferFunction::Point&)>& change) const {
    m_bench->document.edit([&](ViewState& view) { change(view.transfer.points.at(m_editor->chosen())); });
}

void VolumePanel::askForColour() {
    const ViewState& view = m_bench->document.current()->view;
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
    const Item* const item = m_bench->document.current();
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
    showTransfer(item->view);
}

void VolumePanel::showTransfer(const ViewState& view) {
    const RenderMode mode = view.rendering.mode;
    showRow(*m_form, m_preset, mode != RenderMode::Slice);
    showRow(*m_form, m_editor, mode != RenderMode::Slice);
    showRow(*m_form, m_range, isProjection(mode));
    showRow(*m_form, m_point, mode == RenderMode::Composite);
    showRow(*m_form, m_level, mode == RenderMode::Surface);
    const TransferFunction& transfer = view.transfer;
    const auto& presets = transferPresets();
    const auto preset = std::ranges::find(presets, transfer, &TransferPreset::transfer);
    const int row = preset != presets.end() ? static_cast<int>(preset - presets.begin()) + 1 : -1;
    const bool isAutomatic = transfer == view.firstTransfer && (row < 0 || m_preset->currentIndex() != row);
    m_preset->setCurrentIndex(isAutomatic ? 0 : row);
    const ValueRange& range = view.valueTone.range;
    const TransferFunction::Point& point = transfer.points.at(m_editor->chosen());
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
