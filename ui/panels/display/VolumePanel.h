#pragma once

#include "ui/controls/ValueField.h"
#include "ui/panels/display/TransferEditor.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QToolButton;

namespace texelscope {

/// What the 3D view shows.
class VolumePanel : public QWidget {
    Q_OBJECT

public:
    explicit VolumePanel(Workbench& bench);

private:
    void addMatterRows();
    void addSceneRows();
    void editPoint(const std::function<void(TransferFunction::Point&)>& change) const;
    void askForColour();
    void showItem();
    void showTransfer(const ViewState& view);

    Workbench* m_bench;
    QFormLayout* m_form;
    QWidget* m_controls;
    QLabel* m_remark;
    QComboBox* m_mode;
    QComboBox* m_preset;
    TransferEditor* m_editor;
    ValueField* m_value = nullptr;
    ValueField* m_opacity = nullptr;
    QToolButton* m_colour = nullptr;
    QWidget* m_point = nullptr;
    ValueField* m_level = nullptr;
    ValueField* m_low = nullptr;
    ValueField* m_high = nullptr;
    QWidget* m_range = nullptr;
    QComboBox* m_lens = nullptr;
    QCheckBox* m_planes = nullptr;
    QCheckBox* m_cropBox = nullptr;
    ValueField* m_crop = nullptr;
};

}  // namespace texelscope
