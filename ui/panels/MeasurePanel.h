#pragma once

#include "ui/controllers/Measurer.h"
#include "ui/controllers/TimeCourse.h"
#include "ui/controls/FactTable.h"
#include "ui/controls/Plot.h"
#include "ui/controls/ValueField.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"

class QLabel;

namespace texelscope {

/// The parts of the Tools menu that the panel has buttons for.
struct MeasureActions {
    QAction* takeRange = nullptr;
    QAction* crop = nullptr;
    QAction* exportProfile = nullptr;
    QAction* remove = nullptr;
    QAction* exportAll = nullptr;
    QAction* exportCourse = nullptr;
};

/// The current item's measurements, and all about the selected one.
class MeasurePanel : public QWidget {
    Q_OBJECT

public:
    MeasurePanel(Document& document, Measurer& measurer, TimeCourse& timeCourse, Messages& messages,
                 const MeasureActions& actions);

private:
    void showAll();
    void showPlot(const Item& item, const Measurement& measurement, const Measurer::Reading* reading);
    void choose(int row);

    Document* m_document;
    Measurer* m_measurer;
    QLabel* m_hint;
    FactTable* m_list;
    QWidget* m_details;
    ValueField* m_name;
    Plot* m_plot;
    FactTable* m_facts;
    QWidget* m_regionButtons;
    QWidget* m_rulerButtons;
    QWidget* m_exportButton;
};

}  // namespace texelscope
