#include "ui/controls/Form.h"
#include <QWidget>

namespace texelscope {

Form::Form() {
    setAlignment(Qt::AlignTop);
    setColumnStretch(1, 1);
    setHorizontalSpacing(10);
    setVerticalSpacing(6);
}

void Form::addRow(QWidget* label, QWidget* field) {
    addWidget(label, m_rows, 0);
    addWidget(field, m_rows++, 1);
}

void Form::setRowVisible(QWidget* field, bool isVisible) {
    for (int row = 0; row < m_rows; ++row)
        if (itemAtPosition(row, 1)->widget() == field)
            for (QWidget* const widget : {itemAtPosition(row, 0)->widget(), field})
                // A widget without a parent would be shown as a window.
                if (!isVisible || widget->parentWidget() != nullptr) widget->setVisible(isVisible);
}

}  // namespace texelscope
