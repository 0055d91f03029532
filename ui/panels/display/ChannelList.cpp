#include "ui/panels/display/ChannelList.h"

#include <QScopedValueRollback>

#include "core/view/Wording.h"
#include "ui/controls/Controls.h"

namespace texelscope {

ChannelList::ChannelList(Document& document) : m_document(&document) {
    describe(*this, tr("Channels of the composite"),
             tr("Tick up to %1 to show them. The range and the colour below are the chosen one's")
                 .arg(ViewState::mostBlended));
    setIconSize({10, 10});
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
        if (!m_filling && row >= 0) m_document->edit([row](ViewState& view) { view.channel = row; });
    });
    connect(this, &QListWidget::itemChanged, this, [this](const QListWidgetItem* entry) {
        if (m_filling) return;
        m_document->edit([&](ViewState& view) {
            const bool hasRoom =
                std::ranges::count(view.looks, true, &ChannelLook::shown) < ViewState::mostBlended;
            view.looks.at(row(entry)).shown = entry->checkState() == Qt::Checked && hasRoom;
        });
        showItem();
    });
    connect(&document, &Document::changed, this, &ChannelList::showItem);
    showItem();
}

void ChannelList::showItem() {
    const Item* const shown = m_document->current();
    setVisible(shown != nullptr && shown->isBlended());
    if (isHidden()) return;
    const QScopedValueRollback filling(m_filling, true);
    const std::vector<ChannelLook>& looks = shown->view.looks;
    while (count() > std::ssize(looks)) delete takeItem(count() - 1);
    for (int channel = 0; const auto& [colour, range, isShown] : looks) {
        QListWidgetItem* const entry = channel < count() ? item(channel) : new QListWidgetItem(this);
        entry->setSizeHint({0, fontMetrics().height() + 5});
        entry->setIcon(swatchOf(colour));
        entry->setText(tr("%1 · %2 to %3")
                           .arg(qt(shown->dataset->channelNames.at(channel++)),
                                textWithin(range.low, range.width()), textWithin(range.high, range.width())));
        entry->setCheckState(isShown ? Qt::Checked : Qt::Unchecked);
    }
    setCurrentRow(shown->view.channel.value_or(0));
    setFixedHeight(qRound(std::min<double>(count(), 3.5) * sizeHintForRow(0)) + 2);
}

}  // namespace texelscope
