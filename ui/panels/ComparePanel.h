#pragma once

#include <QWidget>

#include "ui/controllers/Comparer.h"
#include "ui/document/Document.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QMenu;
class QPushButton;
class QSlider;

namespace texelscope {

class FactTable;

/// What each way of comparing is called.
QStringList compareModeNames();

/// The current item against another: how the two are shown, and how much they differ.
class ComparePanel : public QWidget {
    Q_OBJECT

public:
    ComparePanel(Document& document, Comparer& comparer, QAction& exportErrorAction);

private:
    void listReferences();
    void showItem();
    void showResult();

    Document* m_document;
    Comparer* m_comparer;
    QFormLayout* m_form;
    QComboBox* m_reference;
    QComboBox* m_mode;
    QSlider* m_wipe;
    QLabel* m_remark;
    FactTable* m_measures;
    /// The item and the reference whose figures are shown.
    std::pair<int, int> m_measured;
    QPushButton* m_jump;
    QWidget* m_exportError;
};

}  // namespace texelscope
