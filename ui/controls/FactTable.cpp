#include "ui/controls/FactTable.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QStyledItemDelegate>
#include <map>
#include <numeric>

namespace texelscope {
namespace {

/// Wraps long cells, and takes the labels' colour from the theme of the moment.
class FactDelegate final : public QStyledItemDelegate {
public:
    explicit FactDelegate(FactTable* table) : QStyledItemDelegate(table), m_table(table) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int mostLines = m_table->wordWrap() ? 3 : 1;
        const QFontMetrics& metrics = option.fontMetrics;
        if (isHeading(index)) return {0, metrics.height() + (index.row() == 0 ? 6 : 16)};
        const QRect room(0, 0, m_table->columnWidth(index.column()) - 8, 0);
        const int height =
            metrics.boundingRect(room, Qt::TextWordWrap, index.data().toString().left(400)).height();
        return {0, std::clamp(height, metrics.height(), mostLines * metrics.lineSpacing()) + 5};
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->displayAlignment = (option->displayAlignment & Qt::AlignHorizontal_Mask) |
                                   (isHeading(index) ? Qt::AlignBottom : Qt::AlignTop);
        if (isHeading(index))
            option->font.setWeight(QFont::DemiBold);
        else if (index.column() == m_table->quietColumn)
            option->palette.setColor(QPalette::Text, theme().quiet);
    }

private:
    bool isHeading(const QModelIndex& index) const { return m_table->isFirstColumnSpanned(index.row(), {}); }

    FactTable* m_table;
};

/// What a cell is sorted by: the size, the duration or the number that it starts with, and then its text.
std::pair<double, QString> sortKeyOf(const QString& cell) {
    static const QRegularExpression amount(R"(^(-?[\d.]+(?:e[-+]?\d+)?) ?(\S*))");
    static const std::map<QString, double> units{{"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
                                                 {"TiB", 0x1p40}, {"µs", 1e-6},    {"ms", 1e-3}};
    const QRegularExpressionMatch match = amount.match(cell);
    const auto unit = units.find(match.captured(2));
    return {match.hasMatch() ? match.captured(1).toDouble() * (unit != units.end() ? unit->second : 1)
                             : -HUGE_VAL,
            cell.toLower()};
}

}  // namespace

FactTable::FactTable(const QString& name, std::vector<int> weights) : m_weights(std::move(weights)) {
    describe(*this, name, tr("Ctrl+C copies the selected rows"));
    setColumnCount(static_cast<int>(m_weights.size()));
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setWordWrap(true);
    setSelectionMode(ExtendedSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setItemDelegate(new FactDelegate(this));
    header()->setSectionResizeMode(QHeaderView::Fixed);
    header()->setSectionsMovable(false);
    header()->setSortIndicator(-1, Qt::AscendingOrder);
    header()->setStretchLastSection(false);  // Its width would lag behind a resize, and so the rows' heights.
}

void FactTable::setColumns(const QStringList& names, int firstOfNumbers) {
    setHeaderLabels(names);
    setHeaderHidden(false);
    header()->setMinimumSectionSize(1);
    header()->setSectionsClickable(true);
    header()->setSortIndicatorClearable(true);
    connect(header(), &QHeaderView::sortIndicatorChanged, this, &FactTable::showRows);
    for (int column = firstOfNumbers; column < names.size(); ++column)
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
}

void FactTable::growWithRows() {
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    layOutRows();
}

void FactTable::layOutRows() {
    scheduleDelayedItemsLayout();
    if (verticalScrollBarPolicy() != Qt::ScrollBarAlwaysOff) return;
    int height = isHeaderHidden() ? 0 : header()->sizeHint().height();
    for (int row = 0; row < topLevelItemCount(); ++row) height += indexRowSizeHint(model()->index(row, 0));
    setFixedHeight(height);
}

void FactTable::setRows(const Rows& rows) {
    if (std::exchange(m_rows, rows) != rows) showRows();
}

int FactTable::shownRowOf(int listedRow) const {
    return static_cast<int>(std::ranges::find(m_order, listedRow) - m_order.begin());
}

void FactTable::showRows() {
    const int sorted = header()->sortIndicatorSection();
    header()->setSortIndicatorShown(sorted >= 0);
    m_order.resize(m_rows.size());
    std::iota(m_order.begin(), m_order.end(), 0);
    // Rows are sorted only among those under one heading.
    const auto isHeading = [this](int row) { return m_rows[row].size() == 1; };
    for (auto first = m_order.begin(); sorted >= 0 && first != m_order.end();) {
        first = std::find_if_not(first, m_order.end(), isHeading);
        const auto last = std::find_if(first, m_order.end(), isHeading);
        std::ranges::stable_sort(first, last, {},
                                 [&](int row) { return sortKeyOf(m_rows[row].value(sorted)); });
        if (header()->sortIndicatorOrder() == Qt::DescendingOrder) std::reverse(first, last);
        first = last;
    }
    Rows rows;
    for (const int row : m_order) rows << m_rows[row];
    while (topLevelItemCount() > rows.size()) delete takeTopLevelItem(topLevelItemCount() - 1);
    for (int index = 0; index < rows.size(); ++index) {
        QTreeWidgetItem* const item =
            index < topLevelItemCount() ? topLevelItem(index) : new QTreeWidgetItem(this);
        item->setFirstColumnSpanned(rows[index].size() == 1);
        for (int column = 0; column < columnCount(); ++column) {
            item->setText(column, rows[index].value(column));
            item->setToolTip(column, plainTip(rows[index].value(column).left(2000)));
            item->setData(column, Qt::TextAlignmentRole, headerItem()->data(column, Qt::TextAlignmentRole));
        }
    }
    layOutRows();
}

QString FactTable::selectedText() const {
    QString text;
    const bool all = selectedItems().isEmpty();
    for (int index = 0; index < topLevelItemCount(); ++index)
        if (all || topLevelItem(index)->isSelected())
            text += QStringList(m_rows[listedRowOf(index)])
                        .replaceInStrings("\t", " ")
                        .replaceInStrings("\n", " ")
                        .join('\t') +
                    '\n';
    return text;
}

void FactTable::resizeEvent(QResizeEvent* event) {
    const int total = std::reduce(m_weights.begin(), m_weights.end());
    for (int column = 0; column < columnCount(); ++column)
        setColumnWidth(column, viewport()->width() * m_weights[column] / total);
    layOutRows();
    QTreeWidget::resizeEvent(event);
}

void FactTable::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy))
        QGuiApplication::clipboard()->setText(selectedText());
    else
        QTreeWidget::keyPressEvent(event);
}

}  // namespace texelscope
