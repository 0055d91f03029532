#pragma once

#include <QWidget>

#include "ui/session/Workbench.h"

class QCheckBox;
class QComboBox;
class QFormLayout;

namespace texelscope {

class SliderField;
class ValueField;

/// The state of the item's sampler, which the views follow, above what it returns at the cursor.
class SamplerPanel : public QWidget {
    Q_OBJECT

public:
    explicit SamplerPanel(Workbench& bench);

private:
    /// A box whose rows are the values of an enumeration, in their order.
    template <class Setting>
    QComboBox* choice(const QString& name, const QString& tip, const QStringList& rows, Setting setting);
    QWidget* makeAddressRow();
    QWidget* makePointRow();
    void showItem();

    Workbench* m_bench;
    QFormLayout* m_form;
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
