#pragma once

#include "core/base/Timeline.h"
#include "ui/controls/FactTable.h"

#include <QTimer>

class QCheckBox;

namespace texelscope {

class TimelineChart;

/// The latest reads, copies and kernels, with all that is known of the chosen one.
class TimelinePanel : public QWidget {
    Q_OBJECT

public:
    TimelinePanel();

    /// The panel only follows the timeline while it is in sight.
    void setWanted(bool wanted);

private:
    /// Newest first.
    const std::deque<Activity>& listed() const;
    void catchUp();
    void showList();
    void showChosen();

    QTimer m_poll;
    std::uint64_t m_seen = 0;
    std::deque<Activity> m_all;
    /// Without the drawing of slices and the reading of single texels.
    std::deque<Activity> m_work;
    TimelineChart* m_chart;
    QCheckBox* m_everything;
    FactTable* m_table;
    FactTable* m_details;
};

}  // namespace texelscope
