#pragma once

#include <QWidget>

#include "ui/controllers/SampleProbe.h"

class QLabel;

namespace texelscope {

class FactTable;

/// One sample: the exact result beside the hardware's, what the hardware made of the settings, and the
/// texels that count. It has samples taken only while it is in sight.
class SampleView : public QWidget {
    Q_OBJECT

public:
    explicit SampleView(SampleProbe& probe);

private:
    void showAnswer();

    SampleProbe* m_probe;
    FactTable* m_results;
    QLabel* m_notes;
    FactTable* m_texels;
};

}  // namespace texelscope
