#pragma once

#include "core/base/Timeline.h"

#include <QWidget>

namespace texelscope {

/// Activities end to end, each as wide as it was long, in a lane for each kind.
class TimelineChart : public QWidget {
    Q_OBJECT

public:
    TimelineChart();

    /// The activities are given newest first, and the newest is drawn on the right.
    void showActivities(const std::deque<Activity>& activities, int chosen);

Q_SIGNALS:
    void picked(int index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    std::vector<QRectF> bars() const;

    std::vector<std::pair<ActivityKind, double>> m_lengths;
    int m_chosen = 0;
};

}  // namespace texelscope
