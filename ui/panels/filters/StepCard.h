#pragma once

#include "ui/controls/ParameterField.h"
#include "ui/session/Workbench.h"

#include <QFrame>

class QCheckBox;
class QFormLayout;
class QLabel;
class QToolButton;

namespace texelscope {

/// The controls of one step of the current item's stack, made from its filter's parameters.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Workbench& bench, std::size_t position, SharedFilter filter);

    const SharedFilter& filter() const { return m_filter; }
    /// `facts` is null for a step that has not run.
    void showEntry(const Stack& stack, const Analysis::StepFacts* facts);

private:
    void setArgument(std::size_t index, const Argument& argument, bool continues);
    void showFault(const StackEntry& entry);

    Workbench* m_bench;
    std::size_t m_position;
    SharedFilter m_filter;
    QCheckBox* m_enabled;
    QLabel* m_cost;
    QLabel* m_fault;
    QToolButton* m_up;
    QToolButton* m_down;
    QFormLayout* m_form;
    std::vector<ParameterField*> m_fields;
};

}  // namespace texelscope
