#include "ui/views/HistoryBar.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/controls/Plot.h"

#include <QVBoxLayout>

namespace texelscope {
namespace {

constexpr std::size_t plottedStretches = 500;

QToolButton* wordButton(const QString& text, const QString& tip) {
    auto* const button = described(new QToolButton, text, tip);
    button->setText(text);
    return button;
}

}  // namespace

HistoryBar::HistoryBar(Document& document, LiveItems& live)
    : m_live(&live),
      m_back(iconButton("skip-start-fill", tr("Previous update"), tr("The previous update that is kept"))),
      m_forth(iconButton("skip-end-fill", tr("Next update"), tr("The next update that is kept"))),
      m_firstNan(
          wordButton(tr("First NaN"), tr("The first update that had a NaN. The one before it is kept too"))),
      m_follow(wordButton(tr("Live"), tr("Show each update as it comes"))),
      m_update(described(plainLabel(), tr("Update"), tr("The update on screen, counted from 0"))),
      m_summary(described(quietLabel(), tr("Summary"), tr("The values of the update on screen"))),
      m_values(new Plot(
          tr("Values over the updates"),
          tr("The maximum, mean and minimum of each update. The shaded ones are kept: click to see one"))),
      m_nans(new Plot(tr("NaNs over the updates"), tr("The number of NaNs in each update"))) {
    setObjectName("imageBar");
    setAttribute(Qt::WA_StyledBackground);
    auto* const line = new QHBoxLayout;
    line->setSpacing(2);
    for (QToolButton* const button : {m_back, m_forth, m_follow, m_firstNan}) {
        button->setIconSize({16, 16});
        button->setFocusPolicy(Qt::TabFocus);
        line->addWidget(button);
    }
    m_follow->setCheckable(true);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_summary->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    line->addSpacing(8);
    line->addWidget(m_update);
    line->addWidget(m_summary, 1);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(6, 3, 10, 3);
    column->setSpacing(3);
    column->addLayout(line);
    column->addWidget(row({{m_values, 3}, {m_nans, 1}}));

    for (Plot* const plot : {m_values, m_nans}) {
        plot->setFixedHeight(76);
        connect(plot, &Plot::picked, this, &HistoryBar::holdNearest);
    }
    connect(m_back, &QToolButton::clicked, this, [this] { step(-1); });
    connect(m_forth, &QToolButton::clicked, this, [this] { step(1); });
    connect(m_firstNan, &QToolButton::clicked, this,
            [this] { holdNearest(static_cast<double>(m_live->history(1).firstNan.value_or(0))); });
    connect(m_follow, &QToolButton::clicked, this, [this](bool follows) {
        m_live->hold(follows ? std::nullopt : std::optional(m_live->history(1).count - 1));
        showHistory();
    });
    m_refresh.setSingleShot(true);
    m_refresh.setInterval(100);
    connect(&m_refresh, &QTimer::timeout, this, &HistoryBar::showHistory);
    const auto refreshSoon = [this] {
        if (!m_refresh.isActive()) m_refresh.start();
    };
    connect(&live, &LiveItems::historyChanged, this, refreshSoon);
    connect(&document, &Document::changed, this, [&document, refreshSoon, this] {
        if (!isHidden() || (document.current() != nullptr && document.current()->isLive())) refreshSoon();
    });
    hide();
}

void HistoryBar::holdNearest(double update) {
    m_history = m_live->history(plottedStretches);
    if (m_history.kept.empty()) return;
    m_live->hold(std::ranges::min(
        m_history.kept, {}, [&](std::int64_t kept) { return std::abs(static_cast<double>(kept) - update); }));
    showHistory();
}

void HistoryBar::step(int direction) {
    m_history = m_live->history(plottedStretches);
    const std::vector<std::int64_t>& kept = m_history.kept;
    const auto index = std::ranges::lower_bound(kept, shownUpdate()) - kept.begin() + direction;
    if (index >= 0 && index < std::ssize(kept)) holdNearest(static_cast<double>(kept[index]));
}

void HistoryBar::showHistory() {
    m_history = m_live->history(plottedStretches);
    setVisible(m_history.count > 1);
    if (isHidden()) return;
    const std::vector<std::int64_t>& kept = m_history.kept;
    m_back->setEnabled(!kept.empty() && kept.front() < shownUpdate());
    m_forth->setEnabled(shownUpdate() < m_history.count - 1);
    m_follow->setChecked(!m_history.held);
    m_firstNan->setVisible(m_history.firstNan.has_value());
    m_firstNan->setText(tr("First NaN: %1").arg(m_history.firstNan.value_or(0)));
    m_firstNan->setEnabled(std::ranges::count(kept, m_history.firstNan) > 0);
    m_update->setText(m_history.held ? tr("Update %1 of %2").arg(shownUpdate()).arg(m_history.count - 1)
                                     : tr("Update %1").arg(shownUpdate()));
    const UpdateSummary& shown = m_history.shown;
    const auto text = [](double value) { return qt(toRoundedText(value, 4)); };
    QStringList parts;
    if (shown.finite > 0)
        parts << tr("min %1   mean %2   max %3")
                     .arg(text(shown.minimum), text(shown.mean()), text(shown.maximum));
    if (shown.nan > 0) parts << tr("%1 NaN").arg(shown.nan);
    m_summary->setText(parts.join("   "));
    showPlots();
}

void HistoryBar::showPlots() {
    const ValueRange span{static_cast<double>(m_history.first), static_cast<double>(m_history.count - 1)};
    std::vector<Plot::Series> values{{axisColours[0], span}, {theme().text, span}, {axisColours[2], span}};
    Plot::Series nans{nanColour, span};
    for (const UpdateSummary& stretch : m_history.stretches) {
        values[0].values.push_back(stretch.maximum);
        values[1].values.push_back(stretch.mean());
        values[2].values.push_back(stretch.minimum);
        nans.values.push_back(static_cast<double>(stretch.nan));
    }
    std::vector<ValueRange> kept;
    for (const std::int64_t update : m_history.kept) {
        const auto place = static_cast<double>(update);
        if (kept.empty() || kept.back().high < place - 0.5) kept.push_back({place - 0.5, place});
        kept.back().high = place + 0.5;
    }
    const auto nameOfUpdate = [](std::int64_t update) { return tr("update %1").arg(update); };
    m_values->showSteps(std::move(values), nameOfUpdate);
    m_nans->showSteps({std::move(nans)}, nameOfUpdate);
    m_nans->setVisible(m_history.firstNan.has_value());
    for (Plot* const plot : {m_values, m_nans}) {
        plot->shade(kept);
        plot->mark(static_cast<double>(shownUpdate()));
    }
}

}  // namespace texelscope
