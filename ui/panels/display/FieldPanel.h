#pragma once

#include "ui/controls/SliderField.h"
#include "ui/session/Workbench.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;

namespace texelscope {

/// How a vector field is shown, or for other data, the way to make one.
class FieldPanel : public QWidget {
    Q_OBJECT

public:
    explicit FieldPanel(Workbench& bench);

private:
    void addVectorRows();
    QWidget* makeCombiner();
    void edit(const std::function<void(FieldView&)>& change) const;
    void chooseColour(int row) const;
    void chooseSeeds() const;
    void showItem();
    void showField(const Item& item);
    void listComponents();

    Workbench* m_bench;
    QFormLayout* m_form;
    QWidget* m_controls;
    QComboBox* m_colour;
    QComboBox* m_seeds;
    QLabel* m_remark;
    QCheckBox* m_arrows = nullptr;
    QCheckBox* m_streamlines = nullptr;
    QCheckBox* m_particles = nullptr;
    SliderField* m_arrowLength = nullptr;
    SliderField* m_streamlineCount = nullptr;
    SliderField* m_particleCount = nullptr;
    SliderField* m_pace = nullptr;
    SliderField* m_exaggeration = nullptr;
    std::array<QComboBox*, 3> m_components{};
    QWidget* m_combiner = nullptr;
};

}  // namespace texelscope
