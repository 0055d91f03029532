#pragma once

#include <QWidget>

#include "ui/controllers/Comparer.h"
#include "ui/controllers/ExtremeFinder.h"
#include "ui/controls/Form.h"
#include "ui/document/Document.h"

class QComboBox;
class QLabel;
class QMenu;
class QPushButton;
class QSlider;

namespace texelscope {

class FactTable;
class Plot;

/// What each way of comparing is called.
QStringList compareModeNames();

/// The current item against another: how the two are shown, and how much they differ.
class ComparePanel : public QWidget {
    Q_OBJECT

public:
    ComparePanel(Document& document, Comparer& comparer, ExtremeFinder& extremes, QAction& exportErrorAction,
                 QAction& regridAction);

private:
    void listReferences();
    void showItem();
    void showResult();
    void showFrames();

    Document* m_document;
    Comparer* m_comparer;
    Form* m_form;
    QComboBox* m_reference;
    QComboBox* m_mode;
    QSlider* m_wipe;
    QLabel* m_remark;
    FactTable* m_measures;
    QLabel* m_plotTitle;
    Plot* m_plot;
    /// The item and the reference whose figures are shown.
    std::pair<int, int> m_measured;
    QPushButton* m_jump;
    QWidget* m_exportError;
};

}  // namespace texelscope
