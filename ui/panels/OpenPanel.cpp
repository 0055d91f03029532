#include "ui/panels/OpenPanel.h"

#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include "ui/style/Styling.h"
#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace texelscope {
namespace {

QRect closeButtonIn(const QRect& row) {
    return {row.right() - 30, row.center().y() - 11, 24, 24};
}

/// The name, with the size and type under it, and a cross to close it under the cursor.
class ItemDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {0, (2 * option.fontMetrics.height()) + 14};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const bool hovered = option.state.testFlag(QStyle::State_MouseOver);
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(selected ? theme().selection : theme().raised);
        if (selected || hovered) painter->drawRoundedRect(option.rect.adjusted(5, 1, -5, -1), 5, 5);
        index.data(Qt::DecorationRole)
            .value<QIcon>()
            .paint(painter, QRect(option.rect.left() + 13, option.rect.center().y() - 7, 16, 16));
        if (hovered)
            icon("x-lg", &Theme::quiet).paint(painter, closeButtonIn(option.rect).adjusted(6, 6, -6, -6));

        const QRect text = option.rect.adjusted(38, 6, hovered ? -32 : -10, -6);
        painter->setPen(theme().text);
        painter->drawText(
            text, Qt::AlignTop | Qt::TextSingleLine,
            option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, text.width()));
        painter->setPen(theme().quiet);
        painter->setFont(smallFont());
        painter->drawText(text, Qt::AlignBottom,
                          painter->fontMetrics().elidedText(index.data(Document::summaryRole).toString(),
                                                            Qt::ElideRight, text.width()));
        painter->restore();
    }
};

}  // namespace

OpenPanel::OpenPanel(Workbench& bench) : m_bench(&bench) {
    describe(*this, tr("Open items"), tr("The keys 1 to 9 and Ctrl+Tab also choose among these"));
    setUniformItemSizes(true);
    setModel(&bench.document);
    setItemDelegate(new ItemDelegate(this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(&bench.loader, &Loader::chosenChanged, this, &OpenPanel::showChosen);
}

void OpenPanel::showChosen() {
    selectionModel()->setCurrentIndex(
        m_bench->document.index(m_bench->document.rowOf(m_bench->loader.chosen())),
        QItemSelectionModel::ClearAndSelect);
}

// The selection follows the loader and never leads it, so that removing a row cannot load its neighbour.
void OpenPanel::mousePressEvent(QMouseEvent* event) {
    const QModelIndex index = indexAt(event->pos());
    if (!index.isValid()) return;
    const int id = m_bench->document.items().at(index.row()).id;
    if (event->button() == Qt::MiddleButton || closeButtonIn(visualRect(index)).contains(event->pos()))
        m_bench->closed.close({id});
    else
        m_bench->loader.show(id);
}

void OpenPanel::keyPressEvent(QKeyEvent* event) {
    QListView::keyPressEvent(event);
    if (event->key() == Qt::Key_Delete)
        m_bench->closed.close({m_bench->loader.chosen()});
    else if (currentIndex().isValid())
        m_bench->loader.show(m_bench->document.items().at(currentIndex().row()).id);
}

}  // namespace texelscope
