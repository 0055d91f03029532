#include "ui/controls/FactTable.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QStyledItemDelegate>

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
    header()->setStretchLastSection(false);  // Its width would lag behind a resize, and so the rows' heights.
}

void FactTable::setColumns(const QStringList& names, int firstOfNumbers) {
    setHeaderLabels(names);
    setHeaderHidden(false);
    header()->setMinimumSectionSize(1);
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
    if (std::exchange(m_rows, rows) == rows) return;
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
            text += QStringList(m_rows[index])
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
