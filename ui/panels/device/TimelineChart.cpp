#include "ui/panels/device/TimelineChart.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include <QMouseEvent>
#include <QPainter>

namespace texelscope {
namespace {

constexpr int laneCount = 4;
constexpr int laneMargin = 4;

int laneHeight() {
    return QFontMetrics(smallFont()).height();
}
int laneNameWidth() {
    return QFontMetrics(smallFont()).horizontalAdvance("Download") + (3 * laneMargin);
}

}  // namespace

TimelineChart::TimelineChart() {
    describe(*this, tr("Chart of the activities"),
             tr("The listed work from the oldest to the newest, without the idle time between. Click to "
                "choose one."));
    setFixedHeight((laneCount * laneHeight()) + (2 * laneMargin));
}

void TimelineChart::showActivities(const std::deque<Activity>& activities, int chosen) {
    m_lengths.clear();
    for (const Activity& activity : activities) m_lengths.emplace_back(activity.kind, activity.milliseconds);
    m_chosen = chosen;
    update();
}

/// Each activity gets a pixel, and a fraction of the rest by its time.
std::vector<QRectF> TimelineChart::bars() const {
    double total = std::numeric_limits<double>::min();
    for (const auto& [kind, milliseconds] : m_lengths) total += milliseconds;
    double right = width() - laneMargin;
    const double room = std::max(right - laneNameWidth() - static_cast<double>(m_lengths.size()), 0.0);
    std::vector<QRectF> all;
    for (const auto& [kind, milliseconds] : m_lengths) {
        const double length = 1 + (room * milliseconds / total);
        right -= length;
        all.emplace_back(right, laneMargin + (static_cast<int>(kind) * laneHeight()) + 2, length,
                         laneHeight() - 4);
    }
    return all;
}

void TimelineChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().field);
    painter.setFont(smallFont());
    painter.setPen(theme().quiet);
    const std::array names{tr("Read"), tr("Upload"), tr("Kernel"), tr("Download")};
    for (int lane = 0; lane < laneCount; ++lane)
        painter.drawText(QRect(laneMargin, laneMargin + (lane * laneHeight()), laneNameWidth(), laneHeight()),
                         Qt::AlignVCenter, names.at(lane));
    for (int index = 0; const QRectF& bar : bars())
        painter.fillRect(bar.adjusted(0, 0, bar.width() > 3 ? -1 : 0, 0),
                         index++ == m_chosen ? theme().warning : theme().accent);
}

void TimelineChart::mousePressEvent(QMouseEvent* event) {
    const std::vector<QRectF> all = bars();
    const auto found =
        std::ranges::find_if(all, [&](const QRectF& bar) { return bar.left() <= event->position().x(); });
    if (found != all.end()) Q_EMIT picked(static_cast<int>(found - all.begin()));
}

}  // namespace texelscope
