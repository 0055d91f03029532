#pragma once

#include "ui/controllers/Hardware.h"
#include "ui/controllers/Measurer.h"
#include "ui/controllers/drawing/Flow.h"
#include "ui/controls/Form.h"
#include "ui/controls/SliderField.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"
#include "ui/session/Loader.h"

class QCheckBox;
class QComboBox;
class QLabel;

namespace texelscope {

/// How a vector field is shown, or for other data, the way to make one.
class FieldPanel : public QWidget {
    Q_OBJECT

public:
    FieldPanel(Document& document, Hardware& hardware, Measurer& measurer, Loader& loader, Flow& flow,
               Messages& messages);

    /// Whether an item can be seen as a field, or can make one with another open item.
    static bool appliesTo(const Item& item, const Document& document);

private:
    void addVectorRows();
    QWidget* makeCombiner();
    void edit(const std::function<void(FieldView&)>& change) const;
    void chooseColour(int row) const;
    void chooseSeeds() const;
    void showItem();
    void showField(const Item& item);
    void listComponents();

    Document* m_document;
    Measurer* m_measurer;
    Loader* m_loader;
    Flow* m_flow;
    Messages* m_messages;
    Form* m_form;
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
