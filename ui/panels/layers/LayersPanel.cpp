#include "ui/panels/layers/LayersPanel.h"
#include "ui/controls/Controls.h"
#include "ui/panels/layers/LayerCard.h"
#include "ui/panels/layers/LayerRowDelegate.h"
#include "ui/style/Styling.h"
#include <QEvent>
#include <QLineEdit>

namespace texelscope {

LayersPanel::LayersPanel(Document& document, Loader& loader, LayerEditor& editor, ClosedItems& closed,
                         Thumbnails& thumbnails, Messages& messages, QMenu& layerMenu) {
    auto* const rows = new LayerList(document, loader, editor, thumbnails, this);
    m_list = new LayerListView(*rows, document, loader, editor, closed, layerMenu);
    m_list->setMinimumHeight(3 * fontMetrics().height());
    auto* const search =
        described(new QLineEdit, tr("Search the layers"), tr("A part of an item's name, or of its file's"));
    search->setPlaceholderText(tr("Search"));
    search->setClearButtonEnabled(true);
    search->addAction(icon("search", &Theme::faint), QLineEdit::LeadingPosition);
    for (QToolButton* const button : search->findChildren<QToolButton*>())
        describe(*button, tr("Search"), search->toolTip());
    QWidget* const top = row({{search, 1}});
    QWidget* const bottom = row({{new LayerCard(document, editor, messages), 1}});
    for (const QWidget* const part : {top, bottom}) part->layout()->setContentsMargins(7, 0, 7, 0);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 6);
    column->setSpacing(4);
    column->addWidget(top);
    column->addWidget(m_list, 1);
    column->addWidget(bottom);
    top->hide();

    connect(search, &QLineEdit::textChanged, rows, &LayerList::search);
    connect(search, &QLineEdit::returnPressed, this, [this, rows] {
        if (rows->rowCount() > 0) m_list->choose(rows->rowAt(0));
    });
    connect(&document, &Document::changed, this, [=, this, &document] {
        // A few items are found sooner by eye.
        top->setVisible(document.rowCount() > 4 || !search->text().isEmpty());
        if (search->text().isEmpty()) m_rows = rows->rowCount();
        followHeight();
    });
}

bool LayersPanel::event(QEvent* event) {
    const bool isHandled = QWidget::event(event);
    if (event->type() == QEvent::LayoutRequest) followHeight();
    return isHandled;
}

void LayersPanel::followHeight() {
    if (std::exchange(m_neededHeight, neededHeight()) != neededHeight()) Q_EMIT neededHeightChanged();
}

int LayersPanel::neededHeight() const {
    const int rows = std::clamp(m_rows, 2, 100);

    const int rest = layout()->minimumSize().height() - m_list->minimumHeight();
    return rest + (rows * LayerRowDelegate::heightFor(fontMetrics())) + 4;
}

}  // namespace texelscope
