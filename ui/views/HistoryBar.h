#pragma once

#include "ui/session/LiveItems.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace texelscope {

class Plot;

/// Plots a live item's values over its updates, and steps through the versions that are kept. The bar is
/// hidden until there has been a second update.
class HistoryBar : public QWidget {
    Q_OBJECT

public:
    HistoryBar(Document& document, LiveItems& live);

private:
    void showHistory();
    void showPlots();
    /// Goes to the kept update that is nearest to a place on the axis, or to the one before or after that on
    /// screen.
    void holdNearest(double update);
    void step(int direction);
    std::int64_t shownUpdate() const { return m_history.held.value_or(m_history.count - 1); }

    LiveItems* m_live;
    LiveHistory::Overview m_history;
    QToolButton* m_back;
    QToolButton* m_forth;
    QToolButton* m_firstNan;
    QToolButton* m_follow;
    QLabel* m_update;
    QLabel* m_summary;
    Plot* m_values;
    Plot* m_nans;
    /// Gathers the changes of a tenth of a second.
    QTimer m_refresh;
};

}  // namespace texelscope
