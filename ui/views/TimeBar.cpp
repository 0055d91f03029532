#include "ui/views/TimeBar.h"

#include "core/base/Text.h"
#include "core/engine/analysis/Description.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/controls/IndexSlider.h"
#include "ui/style/Styling.h"

namespace texelscope {

TimeBar::TimeBar(Document& document, Player& player, Messages& messages)
    : m_document(&document), m_player(&player),
      m_play(iconButton("play-fill", tr("Play or pause"), tr("Play or pause (P)"))),
      m_loop(iconButton("repeat", tr("Loop"), tr("Start again after the last frame"))),
      m_frame(new IndexSlider(tr("Frame"), tr("The frame (comma, period)"))),
      m_time(described(plainLabel(), tr("Time"), tr("The file's own time for this frame"))),
      m_rate(new ValueField(messages, tr("Rate"),
                            tr("Frames a second, or fewer where they take longer to show"),
                            [&player = player](const std::string& text) {
                                Player::Settings settings = player.settings();
                                settings.rate = parseFinite(text, "it");
                                if (settings.rate < 0.01 || settings.rate > 1000)
                                    throw Error("it should be from 0.01 to 1000.");
                                player.setSettings(settings);
                            })) {
    setObjectName("imageBar");
    setAttribute(Qt::WA_StyledBackground);
    QToolButton* const back =
        iconButton("skip-start-fill", tr("Previous frame"), tr("Previous frame (comma)"));
    QToolButton* const forth = iconButton("skip-end-fill", tr("Next frame"), tr("Next frame (period)"));
    auto* const line = new QHBoxLayout(this);
    line->setContentsMargins(6, 3, 10, 3);
    line->setSpacing(2);
    for (QToolButton* const button : {back, m_play, forth, m_loop}) {
        button->setIconSize({16, 16});
        button->setFocusPolicy(Qt::TabFocus);
        line->addWidget(button);
    }
    m_loop->setCheckable(true);
    m_frame->setContentsMargins(8, 0, 10, 0);
    m_time->setFont(numberFont());
    m_rate->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    line->addWidget(m_frame, 1);
    line->addWidget(m_time);
    line->addSpacing(10);
    line->addWidget(row({{m_rate, 0}, {quietLabel(tr("a second")), 0}}));
    for (const auto& [button, step] : {std::pair(back, -1), {forth, 1}})
        connect(button, &QToolButton::clicked, this, [&, step = step] {
            player.setPlaying(false);
            document.edit([&](ViewState& view) { view.subresource.frame += step; });
        });
    connect(m_play, &QToolButton::clicked, this, [&] { player.setPlaying(!player.isPlaying()); });
    connect(m_loop, &QToolButton::clicked, this,
            [&](bool on) { player.setSettings({player.settings().rate, on, player.settings().skips}); });
    connect(m_frame, &IndexSlider::moved, this,
            [&](int frame) { document.edit([&](ViewState& view) { view.subresource.frame = frame; }); });
    connect(&document, &Document::changed, this, &TimeBar::showItem);
    connect(&player, &Player::changed, this,
            [&, this] { m_play->setIcon(icon(player.isPlaying() ? "pause-fill" : "play-fill")); });
    connect(&player, &Player::changed, this, &TimeBar::showItem);
    m_play->setIcon(icon("play-fill"));
    hide();
}

void TimeBar::showItem() {
    const Item* const item = m_document->current();
    if (item == nullptr) return;
    const Dataset& dataset = *item->dataset;
    setVisible(dataset.layout.frames > 1);
    m_frame->setIndex(item->view.subresource.frame, dataset.layout.frames);
    m_time->setText(qt(timeOf(dataset, item->view.subresource.frame)));
    // The slider would jump if the time label changed its width from frame to frame.
    int letters = 0;
    for (const std::int64_t frame :
         {std::int64_t{0}, dataset.layout.frames / 3, std::max<std::int64_t>(dataset.layout.frames - 2, 0),
          dataset.layout.frames - 1})
        letters = std::max(letters, static_cast<int>(qt(timeOf(dataset, frame)).size()));
    m_time->setFixedWidth(m_time->fontMetrics().horizontalAdvance('0') *
                          (std::min(letters, 30) + (letters > 0 ? 2 : 0)));
    m_loop->setChecked(m_player->settings().loops);
    m_rate->showValue(QString::number(m_player->settings().rate));
}

}  // namespace texelscope
