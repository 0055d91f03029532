#pragma once

#include <QWidget>

#include "ui/controllers/Analysis.h"
#include "ui/controls/Form.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"

class QCheckBox;
class QComboBox;
class QSlider;
class QLabel;
class QPushButton;

namespace texelscope {

class SliderField;
class ValueField;

/// How values become colours.
class DisplayPanel : public QWidget {
    Q_OBJECT

public:
    DisplayPanel(Document& document, Analysis& analysis, RangeFinder& ranges, Jobs& jobs, Messages& messages);

private:
    QWidget* makeObjectsRow();
    void showObjects(const Item* item);
    QWidget* makeRangeRow();
    void editTone(const std::function<void(ToneMapping&)>& change) const;
    void showChannelDisplay(const Item* item);
    void showItem();
    void showClipping();

    Document* m_document;
    Analysis* m_analysis;
    Messages* m_messages;
    Form* m_form;
    QLabel* m_clipping;
    QPushButton* m_countAll;
    QComboBox* m_colourMap;
    QComboBox* m_channelColour;
    QCheckBox* m_srgb;
    QCheckBox* m_checkerboard;
    QCheckBox* m_logarithmic;
    QWidget* m_histogram = nullptr;
    QWidget* m_objectsRow = nullptr;
    QComboBox* m_objectStyle = nullptr;
    QSlider* m_objectOpacity = nullptr;
    ValueField* m_low = nullptr;
    ValueField* m_high = nullptr;
    SliderField* m_exposure = nullptr;
    SliderField* m_gamma = nullptr;
};

}  // namespace texelscope
