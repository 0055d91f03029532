#include "ui/panels/textures/BlockPanel.h"
#include "core/engine/textures/Compression.h"
#include "core/io/textures/TexelFormat.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"
#include "ui/panels/textures/BlockDiagram.h"
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QPushButton>

namespace texelscope {

namespace {

/// A block's bytes in the order in which they are stored, four to a line, in hexadecimal and in binary.
QString bitsText(const QByteArray& bytes) {
    QStringList lines;
    for (qsizetype first = 0; first < bytes.size(); first += 4) {
        QStringList words{bytes.mid(first, 4).toHex()};
        for (const char byte : bytes.mid(first, 4))
            words << QString::number(static_cast<std::uint8_t>(byte), 2).rightJustified(8, '0');
        lines << words.join(' ');
    }
    return lines.join('\n');
}

}  // namespace

bool BlockPanel::appliesTo(const Item& item) {
    const Selection& part = item.opening.selection;
    const bool isOfWholeFile = item.shown->isSource() && !part.region && !part.channels;
    return (isOfWholeFile || blocksOf(*item.shown)) && blockFormatOf(item.dataset->encoding);
}

BlockPanel::BlockPanel(Document& document, Cursor& cursor, Jobs& jobs)
    : m_document(&document), m_cursor(&cursor), m_jobs(&jobs),
      m_grid(described(new QCheckBox(tr("Grid")), tr("Grid of blocks"),
                       tr("Draw the edges of the blocks, once the view is close enough (Shift+G)"))),
      m_facts(new FactTable(tr("Block"), {2, 4})), m_diagram(new BlockDiagram),
      m_bits(described(quietLabel(), tr("Bits of the block"),
                       tr("The bytes in their stored order, each with its highest bit first"))) {
    m_facts->growWithRows();
    QFont font = numberFont();
    font.setPointSizeF(0.85 * smallFont().pointSizeF());
    m_bits->setFont(font);
    m_bits->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_bits->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* const copy = described(new QPushButton(tr("Copy")), tr("Copy the block"),
                                 tr("Copy all that is said of the block"));
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 10, 8);
    column->setSpacing(8);
    for (QWidget* const part :
         std::initializer_list<QWidget*>{row({{m_grid, 1}, {copy, 0}}), m_facts, m_diagram, m_bits})
        column->addWidget(part);
    column->addStretch(1);
    connect(m_grid, &QCheckBox::clicked, this,
            [&](bool on) { document.edit([&](ViewState& view) { view.showsBlocks = on; }); });
    connect(copy, &QPushButton::clicked, this, [this] { QApplication::clipboard()->setText(m_copied); });
    connect(&cursor, &Cursor::changed, this, &BlockPanel::follow);
}

void BlockPanel::setWanted(bool wanted) {
    m_wanted = wanted;
    follow();
}

BlockPanel::Answer BlockPanel::answerOf(const Question& question, DeviceContext& context, const Task& task) {
    const auto& [node, subresource] = question.image;
    const Encoding& encoding = node->description().encoding;
    const Index3 size = texelFormatNamed(encoding.name).blockSize;
    const SharedNode blocks = blocksOf(*node);
    const HostBuffer block =
        blocks ? context.provider().region({blocks, subresource}, Region::texel(question.texel / size), task)
               : node->description().source->blockAt(subresource, question.texel);
    if (!block) return {size};
    return {size,
            {reinterpret_cast<const char*>(block.data()), std::ssize(block.bytes())},
            describeBlock(encoding.name, block.bytes())};
}

void BlockPanel::follow() {
    const Item* const item = m_document->current();
    if (item == nullptr || !m_wanted || !appliesTo(*item)) {
        m_jobs->abandon("block");
        m_asked.reset();
        return;
    }
    m_grid->setChecked(item->view.showsBlocks);
    const ImagePoint imagePoint = m_cursor->pointOnTexel();
    const Question question{{item->shown, imagePoint.subresource}, *item->texelAt(imagePoint)};
    const std::optional<Question> before = std::exchange(m_asked, question);
    if (before == question) return;
    m_jobs->compute(
        {tr("Reading a block"), {Priority::View, "block", before && before->image == question.image}},
        std::bind_front(answerOf, question),
        [this, question](const Answer& answer) { showBlock(question, answer); });
}

void BlockPanel::showBlock(const Question& question, const Answer& answer) {
    const Index3 block = question.texel / answer.blockSize;
    const Index3 corner = block * answer.blockSize;
    FactTable::Rows rows{
        {tr("Format"), qt(question.image.described().encoding.name)},
        {tr("Block"), tr("(%1, %2), from (%3, %4)").arg(block.x).arg(block.y).arg(corner.x).arg(corner.y)}};
    for (const auto& [label, text] : answer.facts.lines) rows.push_back({qt(label), qt(text)});
    m_facts->setRows(rows);
    m_diagram->showBlock(answer.facts, answer.blockSize, question.texel - corner);
    m_bits->setText(bitsText(answer.bytes));

    for (const BlockFacts::Endpoint& endpoint : answer.facts.endpoints)
        rows.push_back({qt(endpoint.name), endpointText(endpoint).simplified()});
    rows.push_back({tr("Bytes"), answer.bytes.toHex()});
    m_copied.clear();
    for (const QStringList& line : rows) m_copied += line.join('\t') + '\n';
}

}  // namespace texelscope
