#include "ui/panels/device/MemoryPanel.h"

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"

#include <QPainter>
#include <QPushButton>

namespace texelscope {
namespace {

class MemoryGraph final : public QWidget {
public:
    explicit MemoryGraph(Hardware& hardware) : m_hardware(&hardware) {
        describe(*this, MemoryPanel::tr("Memory over time"),
                 MemoryPanel::tr("The memory in use over the last minute. The dotted line is the peak."));
        setFixedHeight(54);
        connect(&hardware, &Hardware::sampled, this, qOverload<>(&QWidget::update));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), theme().field);
        const std::deque<std::int64_t>& history = m_hardware->history();
        const auto peak = static_cast<double>(m_hardware->usage().peak);
        if (history.empty() || peak == 0) return;

        // The line grows from the left, and scrolls once it has reached the right.
        constexpr double headroom = 8;
        const double step = static_cast<double>(width()) / Hardware::historyLength;
        QPolygonF line;
        for (double x = 0; const std::int64_t bytes : history) {
            const double y = height() - ((height() - headroom) * static_cast<double>(bytes) / peak);
            line << QPointF(x, y) << QPointF(x + step, y);
            x += step;
        }
        painter.setPen(QPen(theme().faint, 1, Qt::DotLine));
        painter.drawLine(QLineF(0, headroom, width(), headroom));
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().selection);
        painter.drawPolygon(QPolygonF(line) << QPointF(line.back().x(), height()) << QPointF(0, height()));
        painter.setPen(QPen(theme().accent, 1.25));
        painter.drawPolyline(line);
    }

private:
    Hardware* m_hardware;
};

/// An owner's allocations of one kind are one row. The largest come first.
FactTable::Rows allocationRows(const std::vector<Allocation>& allocations,
                               const std::function<QString(MemoryKind)>& kindName) {
    std::map<std::pair<std::string, MemoryKind>, std::pair<std::int64_t, int>> sums;
    for (const Allocation& allocation : allocations) {
        auto& [bytes, count] = sums[{allocation.owner, allocation.kind}];
        bytes += allocation.bytes;
        ++count;
    }
    std::multimap<std::int64_t, QStringList, std::greater<>> bySize;
    for (const auto& [key, sum] : sums) {
        const QString kind = kindName(key.second) + (sum.second > 1 ? QString(" ×%1").arg(sum.second) : "");
        bySize.emplace(sum.first, QStringList{qt(key.first), kind, qt(formatBytes(sum.first))});
    }
    FactTable::Rows rows;
    for (const auto& entry : bySize) rows << entry.second;
    return rows;
}

}  // namespace

MemoryPanel::MemoryPanel(Hardware& hardware, Messages& messages)
    : m_hardware(&hardware),
      m_budget(
          new ValueField(messages, tr("Budget"),
                         tr("The most that Texelscope may hold on the device in use, such as 512M or 4G. "
                            "Beyond it, the least "
                            "recently used data is evicted, and larger data is streamed"),
                         [&hardware](const std::string& text) { hardware.setBudget(parseByteSize(text)); })),
      m_table(new FactTable(tr("Allocations"), {43, 33, 24})) {
    auto* const figures = new QGridLayout;
    figures->setContentsMargins(3, 4, 3, 2);
    figures->setVerticalSpacing(3);
    figures->addWidget(new MemoryGraph(hardware), 0, 0, 1, 4);
    figures->setRowMinimumHeight(1, 2);
    const std::array<std::pair<QString, QString>, 4> captions{
        {{tr("Current"), tr("What Texelscope holds on the device in use")},
         {tr("Peak"), tr("The most that it has held")},
         {tr("Free"), tr("What the device has left, after all programs")},
         {tr("Total"), tr("All the memory of the device")}}};
    for (int index = 0; index < 4; ++index) {
        const auto& [caption, tip] = captions.at(index);
        m_figures.at(index) = described(plainLabel(), caption, tip);
        figures->addWidget(quietLabel(caption), 2 + (index % 2), index / 2 * 2);
        figures->addWidget(m_figures.at(index), 2 + (index % 2), (index / 2 * 2) + 1);
    }

    figures->addWidget(quietLabel(tr("Budget")), 4, 0);
    figures->addWidget(m_budget, 4, 1);
    auto* const evict =
        described(new QPushButton(tr("Free up")), tr("Free up memory"),
                  tr("Evict all data. Items stay open, and load again when they are next used"));
    connect(evict, &QPushButton::clicked, &hardware, &Hardware::freeMemory);
    figures->addWidget(evict, 4, 2, 1, 2);
    m_table->setColumns({tr("Owner"), tr("Kind"), tr("Size")}, 2);
    m_table->quietColumn = 1;
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(7, 6, 7, 0);
    column->addLayout(figures);
    column->addWidget(m_table, 1);
    connect(&hardware, &Hardware::sampled, this, &MemoryPanel::showSample);
}

void MemoryPanel::showSample() {
    const PoolUsage usage = m_hardware->usage();
    const std::array bytes{usage.current, usage.peak, m_hardware->memory().free, m_hardware->memory().total};
    for (std::size_t index = 0; index < bytes.size(); ++index)
        m_figures.at(index)->setText(qt(formatBytes(bytes.at(index))));
    m_budget->showValue(qt(formatBytes(usage.budget)));
    FactTable::Rows rows =
        allocationRows(m_hardware->allocations(), [](MemoryKind kind) { return qt(nameOf(kind)); });
    if (!m_hardware->evicted().empty()) rows << QStringList{tr("Evicted, until it is needed again")};
    rows << allocationRows(m_hardware->evicted(), [](MemoryKind) { return tr("Evicted"); });
    m_table->setRows(rows);
}

}  // namespace texelscope
