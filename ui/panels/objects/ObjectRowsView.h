#pragma once

#include "ui/document/Messages.h"
#include "ui/panels/objects/ObjectModel.h"
#include <QTableView>

namespace texelscope {

/// The table of objects. A click on a row, or an arrow key, selects its object and goes to it.
class ObjectRowsView : public QTableView {
    Q_OBJECT

public:
    ObjectRowsView(ObjectFinder& finder, Messages& messages);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Selects a row: alone, with Ctrl beside the others, and with Shift from the one before.
    void choose(int row, Qt::KeyboardModifiers modifiers);
    void reveal(int row);
    void fitColumns();

    ObjectFinder* m_finder;
    Messages* m_messages;
    ObjectModel* m_model;
    int m_anchor = 0;
    int m_last = -1;
};

}  // namespace texelscope
