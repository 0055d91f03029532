#include "core/view/figures/Contours.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

namespace texelscope {
namespace {

/// Follows the crossings of a level from edge to edge of the grid. An edge has the number 2 i if it goes
/// right from the value i, and 2 i + 1 if it goes down.
class ContourTracer {
public:
    ContourTracer(std::span<const float> values, const QSize& size, double level)
        : m_values(values), m_width(size.width()), m_level(level) {
        for (int y = 0; y + 1 < size.height(); ++y)
            for (int x = 0; x + 1 < m_width; ++x) addCell((y * m_width) + x);
    }

    std::vector<QPolygonF> lines() {
        std::set<int> entered;
        for (const auto& [from, to] : m_next) entered.insert(to);
        std::vector<int> starts;
        for (const auto& [from, to] : m_next)
            if (!entered.contains(from)) starts.push_back(from);
        std::vector<QPolygonF> found(starts.size());
        std::ranges::transform(starts, found.begin(), [this](int edge) { return lineFrom(edge); });
        while (!m_next.empty()) found.push_back(lineFrom(m_next.begin()->first));
        return found;
    }

private:
    /// Joins each edge on which a clockwise walk around a cell rises through the level to one on which it
    /// falls.
    void addCell(int first) {
        const std::array corners{m_values[first], m_values[first + 1], m_values[first + m_width + 1],
                                 m_values[first + m_width]};
        const std::array edges{2 * first, (2 * first) + 3, 2 * (first + m_width), (2 * first) + 1};
        const double mean = (double{corners[0]} + corners[1] + corners[2] + corners[3]) / 4;
        if (!std::isfinite(mean)) return;
        const auto isAbove = [&](int corner) { return corners.at(corner % 4) > m_level; };
        // At a saddle, the middle decides whether the high corners are joined.
        const int turn = mean > m_level ? 3 : 1;
        for (int side = 0; side < 4; ++side) {
            if (isAbove(side) || !isAbove(side + 1)) continue;
            int exit = side + turn;
            while (!isAbove(exit) || isAbove(exit + 1)) exit += turn;
            m_next[edges.at(side)] = edges.at(exit % 4);
        }
    }

    QPointF crossingOn(int edge) const {
        const int first = edge / 2;
        const QPoint step = edge % 2 == 0 ? QPoint(1, 0) : QPoint(0, 1);
        const double from = m_values[first];
        const double to = m_values[first + step.x() + (step.y() * m_width)];
        return QPoint(first % m_width, first / m_width) + (QPointF(step) * ((m_level - from) / (to - from)));
    }

    QPolygonF lineFrom(int edge) {
        QPolygonF line{crossingOn(edge)};
        while (const auto link = m_next.extract(edge)) line << crossingOn(edge = link.mapped());
        return line;
    }

    std::span<const float> m_values;
    int m_width;
    double m_level;
    std::map<int, int> m_next;
};

}  // namespace

std::vector<QPolygonF> contoursOf(std::span<const float> values, const QSize& size, double level) {
    return ContourTracer(values, size, level).lines();
}

}  // namespace texelscope
