#include "ui/panels/objects/ObjectRowsView.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include <QHeaderView>
#include <QMouseEvent>

namespace texelscope {

ObjectRowsView::ObjectRowsView(ObjectFinder& finder, Messages& messages)
    : m_finder(&finder), m_messages(&messages), m_model(new ObjectModel(finder, this)) {
    describe(*this, tr("Objects"), tr("Click a row to go to its object, and a heading to sort by it"));
    setModel(m_model);
    setSelectionMode(NoSelection);
    setShowGrid(false);
    setWordWrap(false);
    setFocusPolicy(Qt::ClickFocus);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setHighlightSections(false);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int column) {
        const ListingChoice& choice = m_finder->choice();
        const bool isSorted = m_finder->listing()->table->columns().at(column).name == choice.sortColumn;
        m_model->sort(column, isSorted && !choice.descends ? Qt::DescendingOrder : Qt::AscendingOrder);
    });
    connect(m_model, &QAbstractItemModel::modelReset, this, &ObjectRowsView::fitColumns);
    // A model's dataChanged would have the view look at each of a million rows.
    connect(&finder, &ObjectFinder::selectionChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&finder, &ObjectFinder::picked, this,
            [this](std::size_t row) { reveal(m_anchor = m_model->rowOfTableRow(row)); });
}

/// A column has room for its heading and for a number of the usual length, so that it stays still while a
/// step is edited.
void ObjectRowsView::fitColumns() {
    const int number = QFontMetrics(numberFont()).horizontalAdvance("00000000") + 8;
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const int heading = fontMetrics().horizontalAdvance(
                                "▾ " + qt(m_finder->listing()->table->columns()[column].heading())) +
                            10;
        const int last = m_model->rowCount() > 0
                             ? sizeHintForIndex(m_model->index(m_model->rowCount() - 1, column)).width()
                             : 0;
        setColumnWidth(column, std::max({column < 2 ? number * 3 / 4 : number, heading, last + 2}));
    }
    m_anchor = 0;
    m_last = -1;
}

void ObjectRowsView::reveal(int row) {
    m_last = row;
    const QModelIndex cell = m_model->index(row, std::max(columnAt(0), 0));
    if (!viewport()->rect().contains(visualRect(cell).center())) scrollTo(cell, PositionAtCenter);
}

void ObjectRowsView::choose(int row, Qt::KeyboardModifiers modifiers) {
    if (row < 0 || row >= m_model->rowCount()) return;
    if (!modifiers.testFlag(Qt::ShiftModifier)) m_anchor = row;
    std::vector<bool> selected = modifiers.testFlag(Qt::ControlModifier)
                                     ? m_finder->selected()
                                     : std::vector<bool>(m_finder->selected().size());
    for (int own = std::min(row, m_anchor); own <= std::max(row, m_anchor); ++own)
        selected[m_model->tableRowAt(own)] = row != m_anchor || !selected[m_model->tableRowAt(own)];
    m_finder->select([&](std::size_t own) { return selected[own]; });
    m_finder->goTo(m_model->tableRowAt(row));
    reveal(row);
}

void ObjectRowsView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) choose(rowAt(event->position().toPoint().y()), event->modifiers());
}

void ObjectRowsView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        choose(m_last + (event->key() == Qt::Key_Up ? -1 : 1), event->modifiers() & Qt::ShiftModifier);
    else
        QTableView::keyPressEvent(event);
}

bool ObjectRowsView::event(QEvent* event) {
    try {
        if (copiesText(*event, [this] { return m_model->text(); })) return true;
    } catch (const Error& error) {
        m_messages->post({Severity::Notice, qt(error.what())});
        return true;
    }
    return QTableView::event(event);
}

}  // namespace texelscope
