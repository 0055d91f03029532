#pragma once

#include "ui/controllers/KernelFiles.h"
#include "ui/controllers/Recovery.h"
#include "ui/controls/ParameterField.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"
#include "ui/document/StackEditor.h"
#include "ui/session/Loader.h"

#include "ui/controls/Form.h"
#include <QFrame>

class QAction;
class QCheckBox;
class QLabel;
class QToolButton;

namespace texelscope {

class ImagePicker;
class LevelHistogram;

/// The controls of one step of the current item's stack, made from its filter's parameters.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Document& document, StackEditor& stacks, KernelFiles& kernels, Recovery& recovery,
             Loader& loader, Messages& messages, std::size_t position, const StackEntry& entry);

    /// Whether the card was made for this step, and for its present parameters.
    bool isFor(const StackEntry& entry) const {
        return entry.id == m_stepId && entry.step.filter == m_filter;
    }
    /// `facts` is null for a step that has not run.
    void showEntry(const Item& item, const Analysis::StepFacts* facts);
    /// Brings a new card into sight, and lets the user type its expression if it has one.
    void introduce();

private:
    /// The control of one parameter.
    struct Field {
        QWidget* widget = nullptr;
        std::function<void(const Argument&, const Analysis::StepFacts*)> show;
    };

    Field addField(std::size_t index);
    Field addExpressionField(std::size_t index);
    void addInputAndName();
    QToolButton* makeMenuButton();
    /// Changes the step, and names the steps and items that it then reads. Throws Error.
    void editStep(const std::function<void(Step&)>& change, bool continues);
    /// Edits as `editStep` does, with a message in place of the exception.
    void tryEditStep(const std::function<void(Step&)>& change);
    void setArgument(std::size_t index, const Argument& argument, bool continues);
    void scrollIntoSight();
    void showInputAndName(const Step& step);
    void showStepFault(const Item& item);
    void showKernelFault(const StackEntry& entry);

    Document* m_document;
    StackEditor* m_stacks;
    KernelFiles* m_kernels;
    Recovery* m_recovery;
    Loader* m_loader;
    Messages* m_messages;
    std::size_t m_position;
    int m_stepId;
    SharedFilter m_filter;
    QCheckBox* m_enabled;
    QLabel* m_cost;
    QLabel* m_kernelFault;
    QLabel* m_stepFault;
    QToolButton* m_up;
    QToolButton* m_down;
    Form* m_form;
    std::vector<Field> m_fields;
    /// Only a threshold has this.
    LevelHistogram* m_levels = nullptr;
    ImagePicker* m_input = nullptr;
    ValueField* m_name = nullptr;
    QAction* m_showsInputAndName = nullptr;
    QAction* m_openResult = nullptr;
    /// The message of the last pick that was refused, which the next pick takes away.
    QString m_refusal;
};

}  // namespace texelscope
