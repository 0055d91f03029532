#pragma once

#include "ui/session/LabelPainter.h"
#include <QWidget>

class QAction;
class QLabel;

namespace texelscope {

class ValueField;

/// The settings of the painting tools, which the tool bar shows while one of those is in hand.
class PaintBar : public QWidget {
    Q_OBJECT

public:
    PaintBar(Document& document, LabelPainter& painter, Messages& messages, QAction& unusedLabel,
             QAction& round, QAction& limited);

private:
    void showSettings();

    Document* m_document;
    LabelPainter* m_painter;
    QLabel* m_swatch;
    ValueField* m_label;
    ValueField* m_diameter;
    QLabel* m_unit;
    ValueField* m_range;
};

}  // namespace texelscope
