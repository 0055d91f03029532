#pragma once

#include "ui/models/Workbench.h"

#include <QFrame>

class QCheckBox;
class QFormLayout;
class QLabel;

namespace texelscope {

/// The controls of one step of the current item's stack, made from its filter's parameters.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Workbench& bench, std::size_t position, const Filter& filter);

    const Filter& filter() const { return *m_filter; }
    void showEntry(const StackEntry& entry);
    void showTime(std::optional<double> milliseconds);

private:
    QWidget* makeChoice(std::size_t index);
    QWidget* makeNumber(std::size_t index);
    void setArgument(std::size_t index, const Argument& argument);

    Workbench* m_bench;
    std::size_t m_position;
    const Filter* m_filter;
    QCheckBox* m_enabled;
    QLabel* m_time;
    QFormLayout* m_form;
    /// For each parameter, what puts an argument into its controls.
    std::vector<std::function<void(const Argument&)>> m_showArgument;
};

}  // namespace texelscope
