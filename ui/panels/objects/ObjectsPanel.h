#pragma once

#include "ui/controllers/ObjectFinder.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"
#include "ui/document/StackEditor.h"
#include <QWidget>

class QComboBox;
class QLabel;

namespace texelscope {

/// The count and the volume of the current item's objects, their table, and a plot of its columns.
class ObjectsPanel : public QWidget {
    Q_OBJECT

public:
    ObjectsPanel(Document& document, StackEditor& stacks, ObjectFinder& objects, Messages& messages,
                 QAction& copyCommand, QAction& exportTable);

    QSize sizeHint() const override { return {600, 12 * fontMetrics().height()}; }

private:
    void showTotals();
    void showItems();
    void showColumns();

    Document* m_document;
    StackEditor* m_stacks;
    ObjectFinder* m_objects;
    QLabel* m_totals;
    QLabel* m_selected;
    QLabel* m_fault;
    QComboBox* m_whole;
    QComboBox* m_values;
    QComboBox* m_colour;
    QComboBox* m_across;
    QComboBox* m_up;
};

}  // namespace texelscope
