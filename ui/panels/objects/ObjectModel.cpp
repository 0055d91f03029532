#include "ui/panels/objects/ObjectModel.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include <QFont>

namespace texelscope {

ObjectModel::ObjectModel(ObjectFinder& finder, QObject* parent)
    : QAbstractTableModel(parent), m_finder(&finder) {
    connect(&finder, &ObjectFinder::changed, this, &ObjectModel::follow);
}

void ObjectModel::follow() {
    if (m_listing == m_finder->listing()) return;
    beginResetModel();
    m_listing = m_finder->listing();
    endResetModel();
}

int ObjectModel::rowCount(const QModelIndex& parent) const {
    // A view counts its pixels in 32 bits.
    constexpr std::size_t mostRows = 50'000'000;
    return parent.isValid() || !m_listing ? 0
                                          : static_cast<int>(std::min(m_listing->table->rows(), mostRows));
}

int ObjectModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_listing ? 0 : static_cast<int>(m_listing->table->columns().size());
}

QVariant ObjectModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const std::size_t row = tableRowAt(index.row());
    const auto number = [&] {
        return m_listing->table->columns().at(index.column()).at(*m_listing->table, row);
    };
    switch (role) {
    case Qt::DisplayRole: {
        const Number own = number();
        const double value = toDouble(own);
        if (std::holds_alternative<std::int64_t>(own) || std::holds_alternative<std::uint64_t>(own))
            return qt(toText(own));
        return std::abs(value) >= 1e4 && std::abs(value) < 1e9 ? QString::number(value, 'f', 0)
                                                               : qt(toRoundedText(value, 5));
    }
    case Qt::ToolTipRole: return qt(toText(number()));
    case Qt::TextAlignmentRole: return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::FontRole: return numberFont();
    case Qt::BackgroundRole:
        return row < m_finder->selected().size() && m_finder->selected()[row] ? theme().selection
                                                                              : QVariant();
    default: return {};
    }
}

QVariant ObjectModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    if (role == Qt::TextAlignmentRole) return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole) return {};
    const ObjectTable::Column& column = m_listing->table->columns()[section];
    if (column.name != m_listing->choice.sortColumn) return qt(column.heading());
    return (m_listing->choice.descends ? "▾ " : "▴ ") + qt(column.heading());
}

void ObjectModel::sort(int column, Qt::SortOrder order) {
    if (column < 0 || column >= columnCount()) return;
    m_finder->choose([&](ListingChoice& choice) {
        choice.sortColumn = m_listing->table->columns()[column].name;
        choice.descends = order == Qt::DescendingOrder;
    });
}

int ObjectModel::rowOfTableRow(std::size_t row) const {
    return static_cast<int>(std::ranges::find(*m_listing->order, row) - m_listing->order->begin());
}

QString ObjectModel::text() const {
    constexpr int mostRows = 100'000;
    if (!m_listing) return {};
    const ObjectTable& table = *m_listing->table;
    QStringList cells;
    // The headings of channels start with a file's text, which a spreadsheet must not take for a formula.
    for (const ObjectTable::Column& column : table.columns()) {
        const QString heading = qt(column.heading()).simplified();
        cells << (heading.front().isLetterOrNumber() ? heading : '\'' + heading);
    }
    QStringList lines{cells.join('\t')};
    for (const std::uint32_t row : *m_listing->order) {
        if (m_finder->selectedCount() > 0 && !m_finder->selected()[row]) continue;
        if (lines.size() > mostRows)
            throw Error(
                tr("At most %1 rows can be copied. Export the table as CSV.").arg(mostRows).toStdString());
        cells.clear();
        for (const ObjectTable::Column& column : table.columns()) cells << qt(toText(column.at(table, row)));
        lines << cells.join('\t');
    }
    return lines.join('\n') + '\n';
}

}  // namespace texelscope
