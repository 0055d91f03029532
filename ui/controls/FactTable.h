#pragma once

#include <QTreeWidget>

namespace texelscope {

/// A read-only table of plain text. Its columns share the width, and what they cut off is in a tooltip.
class FactTable : public QTreeWidget {
    Q_OBJECT

public:
    /// A row of one cell is a heading.
    using Rows = QList<QStringList>;

    /// `weights` are the columns' parts of the width.
    FactTable(const QString& name, std::vector<int> weights);

    /// Shows a header, a click on which sorts the rows. The columns of numbers, which are the last, go to the
    /// right.
    void setColumns(const QStringList& names, int firstOfNumbers = 1);
    /// Makes the table as tall as its rows, for a panel that scrolls as a whole.
    void growWithRows();
    /// Keeps the selection and the scroll position.
    void setRows(const Rows& rows);

    /// Convert between a row's place in the list that was set, and its place on screen.
    int listedRowOf(int shownRow) const {
        return shownRow >= 0 && shownRow < std::ssize(m_order) ? m_order[shownRow] : 0;
    }
    int shownRowOf(int listedRow) const;

    /// The selected rows, or all if none is selected, with tabs between the cells.
    QString selectedText() const;

    /// The column that is written more faintly.
    int quietColumn = 0;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOutRows();
    void showRows();
    std::vector<int> m_weights;
    Rows m_rows;
    std::vector<int> m_order;
};

}  // namespace texelscope
