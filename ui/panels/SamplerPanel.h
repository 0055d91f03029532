#pragma once

#include <QWidget>

#include "ui/controllers/SampleProbe.h"
#include "ui/controls/Form.h"
#include "ui/document/Cursor.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"

class QCheckBox;
class QComboBox;

namespace texelscope {

class SliderField;
class ValueField;

/// The state of the item's sampler, which the views follow, above what it returns at the cursor.
class SamplerPanel : public QWidget {
    Q_OBJECT

public:
    SamplerPanel(Document& document, Cursor& cursor, SampleProbe& sampleProbe, Messages& messages);

private:
    /// A box whose rows are the values of an enumeration, in their order.
    template <class Setting>
    QComboBox* choice(const QString& name, const QString& tip, const QStringList& rows, Setting setting);
    QWidget* makeAddressRow();
    QWidget* makePointRow();
    void showItem();

    Document* m_document;
    Cursor* m_cursor;
    Messages* m_messages;
    Form* m_form;
    std::vector<std::function<void(ViewState)>> m_showChoices;
    std::array<QComboBox*, 3> m_addresses{};
    QWidget* m_addressRow = nullptr;
    ValueField* m_border = nullptr;
    QComboBox* m_mipFilter = nullptr;
    SliderField* m_level = nullptr;
    ValueField* m_point = nullptr;
    QCheckBox* m_byDirection = nullptr;
};

}  // namespace texelscope
