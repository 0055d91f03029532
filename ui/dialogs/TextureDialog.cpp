#include "ui/dialogs/TextureDialog.h"
#include "core/base/Text.h"
#include "core/data/sources/Conversion.h"
#include "core/data/sources/HeldImages.h"
#include "core/engine/graph/Filtered.h"
#include "core/io/textures/TextureWriting.h"
#include "ui/controls/Controls.h"
#include "ui/session/saving/Exporter.h"
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QPushButton>

namespace texelscope {

namespace {

/// A node's texels, which the worker can read in turn. Floats that a step has made of a picture go back to
/// its type.
Dataset texelsToExport(Engine& engine, const SharedNode& node, const Task& task) {
    if (node->isSource()) return *node->source();
    Dataset texels = converted(filtered(engine, Graph(node), task).dataset, colourTypeOf(*node));
    texels.encoding.normalised = texels.isColour && !isFloat(texels.valueType());
    return heldInMemory(std::move(texels), task);
}

}  // namespace

bool TextureDialog::suits(const Item& item) {
    return item.isComplete() && textureObjection(item.graph.result()->layout()).empty();
}

TextureDialog::TextureDialog(const Item& item, Engine& engine, Exporter& exporter,
                             MeshDialog::AskForFile askForFile, QWidget* parent)
    : QDialog(parent), m_node(item.graph.result()), m_stem(fileStemOf(item)), m_engine(&engine),
      m_exporter(&exporter), m_askForFile(std::move(askForFile)),
      m_format(
          choiceBox(tr("Block format"), tr("BC7 suits colour, BC5 normals, BC4 one channel and BC6H HDR"))),
      m_quality(choiceBox(tr("Quality of the encoder"), tr("The best takes about ten times as long"))),
      m_content(choiceBox(
          tr("Content"),
          tr("Colour is averaged in linear light and marked as sRGB, and normals get unit length"))),
      m_mips(described(new QCheckBox(tr("Make a full chain")), tr("Make mips"),
                       tr("Make every level anew from the first"))),
      m_container(choiceBox(tr("File format"), tr("Few programs read ASTC from DDS"))),
      m_outcome(described(quietLabel(), tr("Size of the texture"), {})) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export a texture"));
    for (const std::string& title : compressedFormatTitles()) m_format->addItem(qt(title));
    m_format->addItem(tr("Uncompressed"));
    for (const std::string_view name : qualityNames) m_quality->addItem(capitalised(qt(name)));
    m_content->addItem(tr("Auto"));
    for (const std::string_view name : textureContentNames) m_content->addItem(capitalised(qt(name)));
    m_container->addItem("KTX 2", "ktx2");
    m_container->addItem("DDS", "dds");
    m_mips->setChecked(m_node->layout().levels == 1 && m_node->description().kind != ValueKind::Labels);
    if (m_node->description().encoding.linearLight) m_format->setCurrentText("BC6H");
    if (const Stack& steps = item.graph.applied; !steps.empty())
        if (const std::optional<BlockCompression> last = BlockCompression::of(steps.back().step)) {
            m_node = item.graph.nodes->inputOf(steps.size() - 1);
            m_format->setCurrentIndex(static_cast<int>(last->format));
            m_quality->setCurrentIndex(last->isThorough ? 1 : 0);
            m_content->setCurrentIndex(last->content ? static_cast<int>(*last->content) + 1 : 0);
        }

    Form* const fields = new Form;
    addRow(*fields, tr("Format"), m_format);
    addRow(*fields, tr("Quality"), m_quality);
    addRow(*fields, tr("Content"), m_content);
    addRow(*fields, tr("Mips"), m_mips);
    addRow(*fields, tr("File"), m_container);
    addRow(*fields, tr("On a GPU"), m_outcome);
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    described(buttons->addButton(tr("Save…"), QDialogButtonBox::AcceptRole), tr("Save the texture"),
              tr("Choose the file"))
        ->setDefault(true);
    auto* const column = new QVBoxLayout(this);
    column->setSpacing(14);
    column->addLayout(fields);
    column->addWidget(buttons);
    setMinimumWidth(340);
    connect(m_format, &QComboBox::currentIndexChanged, this, &TextureDialog::showOutcome);
    connect(m_mips, &QCheckBox::toggled, this, &TextureDialog::showOutcome);
    connect(buttons, &QDialogButtonBox::accepted, this, &TextureDialog::askWhereToSave);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    showOutcome();
}

TextureOptions TextureDialog::options() const {
    TextureOptions chosen{.isThorough = m_quality->currentIndex() == 1, .makesMips = m_mips->isChecked()};
    if (m_format->currentIndex() < std::ssize(compressedFormats())) chosen.format = m_format->currentIndex();
    if (m_content->currentIndex() > 0)
        chosen.content = static_cast<TextureContent>(m_content->currentIndex() - 1);
    return chosen;
}

void TextureDialog::showOutcome() {
    const TextureOptions chosen = options();
    m_quality->setEnabled(chosen.format.has_value());
    Dataset outcome = chosen.format
                          ? applyStep(BlockCompression{*chosen.format}.step(), m_node)->description()
                          : m_node->description();
    Layout& layout = outcome.layout;
    if (!chosen.format) layout.image.type = colourTypeOf(*m_node);
    if (!chosen.format && chosen.makesMips) outcome.encoding.name.clear();
    if (!std::exchange(layout.pyramid, {}).empty()) layout.levels = 1;
    if (chosen.makesMips) layout.levels = layout.fullMipCount();
    m_outcome->setText(tr("%1, in %2")
                           .arg(qt(formatBytes(gpuBytesOf(outcome))),
                                layout.levels == 1 ? tr("one level") : tr("%1 levels").arg(layout.levels)));
}

void TextureDialog::askWhereToSave() {
    const auto saveTo = [engine = m_engine, exporter = m_exporter, node = m_node,
                         chosen = options()](const std::filesystem::path& path) {
        exporter->exportFile(path, [=](const Task& task) {
            Warnings warnings;
            const Graph graph = namingFile(node->label(), [&] {
                return textureGraphOf(texelsToExport(*engine, node, task), chosen, warnings, task);
            });
            addDistinct(warnings,
                        save(filtered(*engine, graph, task).dataset, path, {.replace = true}, task));
            return warnings;
        });
    };
    m_askForFile(m_stem, m_container->currentData().toString(), saveTo);
    accept();
}

}  // namespace texelscope
