#include "ui/panels/device/TimelinePanel.h"

#include "core/base/Text.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/panels/device/TimelineChart.h"

#include <QCheckBox>

namespace texelscope {
namespace {

QString fractionText(double fraction) {
    return QString::number(100 * fraction, 'f', fraction < 0.1 ? 1 : 0) + '%';
}

QString extentText(const Index3& extent) {
    return QString("%1 × %2 × %3").arg(extent.x).arg(extent.y).arg(extent.z);
}

FactTable::Rows detailsOf(const Activity& activity) {
    FactTable::Rows rows{{capitalised(qt(activity.name))}};
    if (!activity.subject.empty()) rows << QStringList{TimelinePanel::tr("For"), qt(activity.subject)};
    rows << QStringList{TimelinePanel::tr("Bytes"), qt(formatBytes(activity.bytes))};
    if (const double rate = static_cast<double>(activity.bytes) / activity.milliseconds / 1e6;
        std::isfinite(rate))
        rows << QStringList{TimelinePanel::tr("Bandwidth"),
                            TimelinePanel::tr("%1 GB/s").arg(qt(toRoundedText(rate, 4)))};
    if (const auto& launch = activity.launch)
        rows << QStringList{TimelinePanel::tr("Grid"), extentText(launch->grid)}
             << QStringList{TimelinePanel::tr("Block"), extentText(launch->block)}
             << QStringList{TimelinePanel::tr("Registers"), QString::number(launch->registers)}
             << QStringList{TimelinePanel::tr("Shared"), qt(formatBytes(launch->sharedBytes))}
             << QStringList{TimelinePanel::tr("Occupancy"), fractionText(launch->occupancy)};
    return rows;
}

}  // namespace

TimelinePanel::TimelinePanel()
    : m_chart(new TimelineChart),
      m_everything(described(new QCheckBox(tr("Include drawing")), tr("Include drawing"),
                             tr("Also list the work of drawing slices and of reading single texels"))),
      m_table(new FactTable(tr("Activities"), {54, 27, 19})),
      m_details(new FactTable(tr("The chosen activity"), {2, 3})) {
    m_table->setColumns({tr("Work"), tr("Time"), tr("Peak")});
    m_table->setWordWrap(false);
    m_table->headerItem()->setToolTip(2, tr("Its share of the card's peak memory bandwidth"));
    m_table->quietColumn = -1;
    m_details->growWithRows();
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(7, 8, 7, 4);
    column->addWidget(m_chart);
    column->addWidget(m_everything);
    column->addWidget(m_table, 1);
    column->addWidget(m_details);

    m_poll.setInterval(200);
    connect(&m_poll, &QTimer::timeout, this, &TimelinePanel::catchUp);
    connect(m_everything, &QCheckBox::toggled, this, &TimelinePanel::showList);
    connect(m_table, &QTreeWidget::currentItemChanged, this, &TimelinePanel::showChosen);
    connect(m_chart, &TimelineChart::picked, this, [this](int index) {
        m_table->setCurrentItem(m_table->topLevelItem(m_table->shownRowOf(index)));
    });
}

void TimelinePanel::setWanted(bool wanted) {
    if (wanted) {
        catchUp();
        m_poll.start();
    } else {
        m_poll.stop();
    }
}

const std::deque<Activity>& TimelinePanel::listed() const {
    return m_everything->isChecked() ? m_all : m_work;
}

void TimelinePanel::catchUp() {
    constexpr std::size_t mostListed = 100;
    const std::vector<Activity> news = Timeline::instance().since(m_seen);
    if (news.empty()) return;
    for (const Activity& activity : news) {
        m_all.push_front(activity);
        if (!activity.subject.empty()) m_work.push_front(activity);
    }
    for (std::deque<Activity>* const list : {&m_all, &m_work})
        list->resize(std::min(list->size(), mostListed));
    showList();
}

void TimelinePanel::showList() {
    FactTable::Rows rows;
    for (const Activity& activity : listed())
        rows << QStringList{capitalised(qt(activity.name)), durationText(activity.milliseconds),
                            activity.bandwidthFraction ? fractionText(*activity.bandwidthFraction) : ""};
    m_table->setRows(rows);
    showChosen();
}

void TimelinePanel::showChosen() {
    const int chosen = m_table->listedRowOf(m_table->currentIndex().row());
    m_details->setRows(chosen < std::ssize(listed()) ? detailsOf(listed()[chosen]) : FactTable::Rows());
    m_chart->showActivities(listed(), chosen);
}

}  // namespace texelscope
