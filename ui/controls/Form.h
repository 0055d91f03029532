#pragma once

#include <QGridLayout>

namespace texelscope {

/// Rows of a label and a field, any of which may be hidden. Qt 6.4's QFormLayout writes outside its arrays if
/// it has a hidden row and a label that wraps.
class Form : public QGridLayout {
public:
    Form();

    /// Adds a widget across both columns.
    void addRow(QWidget* whole) { addWidget(whole, m_rows++, 0, 1, 2); }
    void addRow(QWidget* label, QWidget* field);
    void setRowVisible(QWidget* field, bool isVisible);

private:
    int m_rows = 0;
};

}  // namespace texelscope
