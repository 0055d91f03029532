#include "ui/panels/TexelsPanel.h"

#include <fmt/format.h>

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPushButton>
#include <QTableWidget>
#include <QVBoxLayout>

#include "core/engine/sampling/ExactTexels.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

namespace texelscope {
namespace {

/// Each channel's texels in the region, as text: their values, or the bits that are stored.
std::vector<QStringList> textsOf(DeviceContext& context, const ImageRequest& image, const Region& region,
                                 const std::vector<int>& channels, bool hex, const Task& task) {
    const Dataset& dataset = image.described();
    const ImageShape shape = image.shape();
    const HostBuffer texels = context.provider().region(image, region, task);
    std::vector<QStringList> texts;
    for (const int channel : channels) {
        QStringList& column = texts.emplace_back();
        for (std::int64_t texel = 0; texel < region.texels(); ++texel) {
            const std::byte* const scalar =
                &texels.bytes()[((texel * shape.channels) + channel) * bytesOf(shape.type)];
            std::uint64_t bits = 0;
            std::memcpy(&bits, scalar, bytesOf(shape.type));
            column << qt(hex ? fmt::format("0x{:0{}X}", bits, 2 * bytesOf(shape.type))
                             : toText(dataset.valueOf(loadNumber(shape.type, scalar))));
        }
    }
    return texts;
}

/// The most that a value of a dataset usually needs.
int lettersFor(const Dataset& dataset, bool hex) {
    if (hex) return 2 + (2 * bytesOf(dataset.layout.image.type));
    const ScalarType type = dataset.valueType();
    if (isFloat(type)) return bytesOf(type) == 8 ? 20 : 12;
    return std::max((5 * bytesOf(type) / 2) + 1, 4);
}

}  // namespace

TexelsPanel::TexelsPanel(Document& document, Cursor& cursor, Jobs& jobs)
    : m_document(&document), m_cursor(&cursor), m_jobs(&jobs),
      m_notation(choiceBox(tr("Notation"), tr("Values in decimal, or the stored bits in hexadecimal"))),
      m_table(described(new QTableWidget, tr("Texels"),
                        tr("The texels around the cursor. Click in a view to keep them"))) {
    m_notation->addItems({tr("Decimal"), tr("Hexadecimal")});
    auto* const copy = described(new QPushButton(tr("Copy")), tr("Copy the texels"),
                                 tr("Copy the selected cells, or the whole table (Ctrl+C)"));
    QFont font = numberFont();
    font.setPointSizeF(smallFont().pointSizeF());
    for (QWidget* part :
         std::initializer_list<QWidget*>{m_table, m_table->horizontalHeader(), m_table->verticalHeader()})
        part->setFont(font);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionMode(QAbstractItemView::ContiguousSelection);
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    describe(*m_table->findChild<QAbstractButton*>(), tr("Select all"), tr("Select every cell"));
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setMinimumSectionSize(1);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_table->verticalHeader()->setMinimumSectionSize(1);
    m_table->verticalHeader()->setDefaultSectionSize(QFontMetrics(font).height() + 2);
    m_table->verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_table->installEventFilter(this);

    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 10, 4);
    column->addWidget(row({{m_notation, 1}, {copy, 0}}));
    column->addWidget(m_table, 1);
    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(selectedText()); });
    connect(m_notation, &QComboBox::activated, this, &TexelsPanel::follow);
    connect(&cursor, &Cursor::changed, this, &TexelsPanel::follow);
}

void TexelsPanel::setWanted(bool wanted) {
    m_wanted = wanted;
    follow();
}

bool TexelsPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) follow();
    return copiesText(*event, [this] { return selectedText(); });
}

void TexelsPanel::follow() {
    const Item* const item = m_document->current();
    setEnabled(item != nullptr);
    if (item == nullptr || !m_wanted) {
        m_jobs->abandon("texels");
        m_asked.reset();
        m_table->setRowCount(0);
        m_table->setColumnCount(0);
        return;
    }
    const ImagePoint imagePoint = m_cursor->pointOnTexel();
    Question question{.image = item->imageAt(imagePoint),
                      .centre = *item->texelAt(imagePoint),
                      .channels = item->listedChannels(),
                      .hex = m_notation->currentIndex() == 1};

    const int letter = m_table->fontMetrics().horizontalAdvance('0');
    const int cell = (lettersFor(question.image.described(), question.hex) * letter) + 7;
    const Index3 size = item->sizeAt(imagePoint.subresource.level);
    const Index3 room{(m_table->width() - (7 * letter) - 8) / cell,
                      (m_table->height() - 26) /
                          (m_table->verticalHeader()->defaultSectionSize() * std::ssize(question.channels)),
                      1};
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t count = std::clamp<std::int64_t>(room[axis], 1, size[axis]);
        question.region.begin[axis] =
            std::clamp<std::int64_t>(question.centre[axis] - (count / 2), 0, size[axis] - count);
        question.region.end[axis] = question.region.begin[axis] + count;
    }
    const std::optional<Question> before = std::exchange(m_asked, question);
    if (before == question) return;
    m_jobs->compute(
        {tr("Reading texels"), {Priority::View, "texels", before && before->image == question.image}},
        [question](DeviceContext& context, const Task& task) {
            return textsOf(context, question.image, question.region, question.channels, question.hex, task);
        },
        [this, question](const std::vector<QStringList>& channels) { showTexels(question, channels); });
}

void TexelsPanel::showTexels(const Question& question, const std::vector<QStringList>& channels) {
    const Region& region = question.region;
    QStringList columns;
    QStringList rows;
    for (std::int64_t x = region.begin.x; x < region.end.x; ++x) columns << QString::number(x);
    m_table->setColumnCount(static_cast<int>(columns.size()));
    m_table->setRowCount(static_cast<int>(region.size().y * std::ssize(channels)));
    for (Index3 at = region.begin; at.y < region.end.y; ++at.y)
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            for (at.x = region.begin.x; at.x < region.end.x; ++at.x) {
                auto* const cell = new QTableWidgetItem(channels[channel][region.offsetOf(at)]);
                cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
                cell->setToolTip(cell->text());
                if (at.y % 2 == 1) cell->setBackground(theme().raised);
                if (at == question.centre) cell->setForeground(theme().warning);
                m_table->setItem(static_cast<int>(rows.size()), static_cast<int>(at.x - region.begin.x),
                                 cell);
            }
            const QString name = qt(question.image.described().channelNames.at(question.channels[channel]))
                                     .section('.', -1)
                                     .left(5);
            rows << (channels.size() > 1 ? QString("%1 %2").arg(at.y).arg(name.simplified())
                                         : QString::number(at.y));
        }
    m_table->setHorizontalHeaderLabels(columns);
    m_table->setVerticalHeaderLabels(rows);
}

QString TexelsPanel::selectedText() const {
    const QList<QTableWidgetSelectionRange> selection = m_table->selectedRanges();
    // Row and column -1 are the indices.
    const QTableWidgetSelectionRange range =
        selection.value(0, {-1, -1, m_table->rowCount() - 1, m_table->columnCount() - 1});
    const auto textAt = [this](int row, int column) {
        if (row < 0) return column < 0 ? tr("y \\ x") : m_table->horizontalHeaderItem(column)->text();
        return (column < 0 ? m_table->verticalHeaderItem(row) : m_table->item(row, column))->text();
    };
    QString text;
    for (int row = range.topRow(); row <= range.bottomRow(); ++row)
        for (int column = range.leftColumn(); column <= range.rightColumn(); ++column)
            text += textAt(row, column) + (column < range.rightColumn() ? '\t' : '\n');
    return text;
}

}  // namespace texelscope
