#pragma once

#include "ui/models/Workbench.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QSlider;

namespace texelscope {

class IndexSlider;
class ValueField;

/// How values become colours, and which frame, layer and channel they come from.
class DisplayPanel : public QWidget {
    Q_OBJECT

public:
    explicit DisplayPanel(Workbench& bench);

private:
    QWidget* makeRangeRow();
    QWidget* makeGammaRow();
    void addColourMap(const QString& name);
    void showItem();
    void showChannels(const Item& item);
    void showClipping();

    Workbench* m_bench;
    QFormLayout* m_form;
    QLabel* m_clipping;
    QComboBox* m_colourMap;
    QComboBox* m_channel;
    IndexSlider* m_frame;
    IndexSlider* m_layer;
    ValueField* m_low = nullptr;
    ValueField* m_high = nullptr;
    QSlider* m_gammaSlider = nullptr;
    ValueField* m_gamma = nullptr;
    /// The source whose channels are listed.
    std::uint64_t m_listedVersion = 0;
};

}  // namespace texelscope
