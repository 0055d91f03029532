#pragma once

#include "ui/controllers/Analysis.h"
#include "ui/controllers/KernelFiles.h"
#include "ui/controllers/Recovery.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"
#include "ui/document/StackEditor.h"
#include "ui/panels/filters/StepCard.h"
#include "ui/session/Loader.h"

class QLabel;
class QMenu;
class QVBoxLayout;

namespace texelscope {

/// The parts of the Filter menu that the panel has buttons for.
struct FilterActions {
    QMenu* steps = nullptr;
    QAction* wipe = nullptr;
    QAction* copyCommand = nullptr;
    QAction* copyMeasureCommand = nullptr;
    QAction* exportObjects = nullptr;
    QAction* regridOntoReference = nullptr;
};

/// The current item's filter steps, which never change its file.
class FiltersPanel : public QWidget {
    Q_OBJECT

public:
    /// `outcome` goes under the cards.
    FiltersPanel(Document& document, StackEditor& stacks, KernelFiles& kernels, Recovery& recovery,
                 Loader& loader, Analysis& analysis, Messages& messages, const FilterActions& actions,
                 QAction& exportAction, QWidget* outcome);

private:
    void showStack();

    Document* m_document;
    StackEditor* m_stacks;
    KernelFiles* m_kernels;
    Recovery* m_recovery;
    Loader* m_loader;
    Analysis* m_analysis;
    Messages* m_messages;
    QLabel* m_origin;
    QVBoxLayout* m_cardColumn;
    std::vector<StepCard*> m_cards;
    int m_itemId = 0;
};

}  // namespace texelscope
