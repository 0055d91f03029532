#include "ui/dialogs/MeshDialog.h"

#include "core/base/Text.h"
#include "core/engine/meshes/MeshExport.h"
#include "core/scene/items/ItemObjects.h"
#include "core/scene/looks/Shading.h"
#include "ui/controls/Controls.h"
#include "ui/session/saving/Exporter.h"

#include "core/scene/items/Scene.h"
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace texelscope {

namespace {

const Item& activeItemOf(const Item& scene) {
    const auto layer = scene.layerItems.find(scene.view.activeLayerId);
    return layer != scene.layerItems.end() ? *layer->second : scene;
}

}  // namespace

bool MeshDialog::suits(const Item& scene) {
    const Item& item = activeItemOf(scene);
    return item.isComplete() && item.graph.result()->layout().image.size.z > 1;
}

MeshDialog::MeshDialog(const Item& scene, Engine& engine, Exporter& exporter, AskForFile askForFile,
                       QWidget* parent)
    : QDialog(parent), m_volume(labelsOf(activeItemOf(scene))), m_stem(fileStemOf(activeItemOf(scene))),
      m_judgesLabels(!activeItemOf(scene).view.holdsLabels.has_value()), m_engine(&engine),
      m_exporter(&exporter), m_askForFile(std::move(askForFile)),
      m_value(described(new QLineEdit, tr("Value of the surface"),
                        tr("Without a value, each label gets a surface, a signed distance takes 0, and other "
                           "data takes the level of Otsu's method"))),
      m_inside(choiceBox(tr("Inside"), tr("Automatic takes the higher values, except of a signed distance"))),
      m_smoothing(described(new QSpinBox, tr("Smoothing"),
                            tr("Smoothing keeps the volume. 20 passes take the steps out of a mask"))),
      m_kept(described(new QSpinBox, tr("Triangles to keep"), tr("A simplified mesh stays closed"))),
      m_format(choiceBox(tr("Format of the mesh"), tr("PLY and glTF keep the colours of labels"))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export a mesh"));
    const Item& item = activeItemOf(scene);
    if (const Layer* const layer = findLayer(scene.view, item.id)) m_colour = layer->colour;
    const Dataset& dataset = m_volume.described();
    const bool isObjects = hasObjects(item);
    m_value->setPlaceholderText(isObjects ? tr("A surface for each label") : tr("Automatic"));
    m_inside->addItems({tr("Automatic"), tr("Higher values"), tr("Lower values")});
    m_smoothing->setRange(0, mostSmoothingPasses);
    m_smoothing->setSingleStep(5);
    m_smoothing->setSuffix(tr(" passes"));
    m_smoothing->setSpecialValueText(tr("None"));
    m_kept->setRange(1, 100);
    m_kept->setValue(100);
    m_kept->setSuffix(tr("% of the triangles"));
    m_format->addItems({tr("STL"), tr("PLY"), tr("glTF (.glb)")});
    m_format->setCurrentIndex(static_cast<int>(isObjects ? MeshFormat::Glb : MeshFormat::Stl));

    Form* const fields = new Form;
    addRow(*fields, tr("Of"),
           plainLabel(fontMetrics().elidedText(qt(item.dataset->name), Qt::ElideMiddle, 240)));
    if (item.graph.result()->layout().image.channels > 1)
        addRow(*fields, tr("Channel"), plainLabel(qt(dataset.channelNames.at(0))));
    addRow(*fields, tr("Value"),
           dataset.valueUnit.empty() ? m_value : row({{m_value, 1}, {quietLabel(qt(dataset.valueUnit)), 0}}));
    addRow(*fields, tr("Inside"), m_inside);
    addRow(*fields, tr("Smoothing"), m_smoothing);
    addRow(*fields, tr("Simplify to"), m_kept);
    addRow(*fields, tr("Format"), m_format);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* const save = described(buttons->addButton(tr("Save…"), QDialogButtonBox::AcceptRole),
                                        tr("Save the mesh"), tr("In world units"));
    save->setDefault(true);
    auto* const column = new QVBoxLayout(this);
    column->setSpacing(14);
    column->addLayout(fields);
    column->addWidget(buttons);
    setMinimumWidth(340);
    connect(m_value, &QLineEdit::textChanged, this,
            [this, save] { save->setEnabled(options().has_value()); });
    connect(buttons, &QDialogButtonBox::accepted, this, &MeshDialog::askWhereToSave);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

std::optional<MeshOptions> MeshDialog::options() const {
    MeshOptions chosen{{.judgesLabels = m_judgesLabels}, m_smoothing->value(), m_kept->value() / 100.0};
    if (m_inside->currentIndex() > 0)
        chosen.wishes.inside = static_cast<Enclosed>(m_inside->currentIndex() - 1);
    if (const QString text = m_value->text().trimmed(); !text.isEmpty()) {
        chosen.wishes.level = toNumber<double>(text.toStdString());
        if (!std::isfinite(chosen.wishes.level.value_or(NAN))) return std::nullopt;
    }
    return chosen;
}

void MeshDialog::askWhereToSave() {
    const auto save = [engine = m_engine, exporter = m_exporter, volume = m_volume, colour = m_colour,
                       chosen = options().value()](const std::filesystem::path& path) {
        exporter->exportFile(path, [=](const Task& task) {
            auto [mesh, rule] =
                namingFile(volume.node->label(), [&] { return meshOf(*engine, volume, chosen, task); });
            const auto colourOf = [&](double label) { return colour.value_or(colourOfLabel(label)); };
            addDistinct(rule.warnings, saveMesh(*engine, mesh, path, colourOf, task));
            return rule.warnings;
        });
    };
    m_askForFile(m_stem, qt(meshExtensions.at(m_format->currentIndex())), save);
    accept();
}

}  // namespace texelscope
