#pragma once

#include "ui/controls/Form.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"
#include <QObject>

class QCheckBox;
class QComboBox;

namespace texelscope {

class LightDial;
class ValueField;

/// The Display panel's rows for a group of channels: its swizzle, and how it is shown as normals.
class TextureControls : public QObject {
    Q_OBJECT

public:
    static bool appliesTo(const Item& item);

    /// Adds the rows to a form, which owns the controls.
    TextureControls(Document& document, Messages& messages, Form& form);

private:
    void showItem();

    Document* m_document;
    Form* m_form;
    QComboBox* m_style;
    ValueField* m_swizzle;
    QCheckBox* m_rebuildsZ;
    QCheckBox* m_flipsGreen;
    LightDial* m_light;
    QWidget* m_styleRow;
    QWidget* m_normalsRow;
};

}  // namespace texelscope
