#pragma once

#include "ui/controllers/Analysis.h"
#include "ui/controls/Form.h"
#include "ui/controls/ValueField.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"
#include "ui/panels/display/TransferEditor.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QSlider;
class QToolButton;

namespace texelscope {

/// What the 3D view shows.
class VolumePanel : public QWidget {
    Q_OBJECT

public:
    VolumePanel(Document& document, Analysis& analysis, Messages& messages);

private:
    void addMatterRows();
    void addSceneRows();
    void addClippingRows();
    /// A check box for one of the 3D view's switches.
    QCheckBox* switchFor(bool Rendering::* flag, const QString& text, const QString& name,
                         const QString& tip);
    void editPoint(const std::function<void(TransferFunction::Point&)>& change) const;
    void askForColour();
    void showItem();
    void showTransfer(const Item& item);

    Document* m_document;
    Messages* m_messages;
    Form* m_form;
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
    QCheckBox* m_shadows = nullptr;
    QCheckBox* m_seeThrough = nullptr;
    QCheckBox* m_clips = nullptr;
    QSlider* m_clipDepth = nullptr;
    QCheckBox* m_sparesLabels = nullptr;
    QWidget* m_clipOptions = nullptr;
};

}  // namespace texelscope
