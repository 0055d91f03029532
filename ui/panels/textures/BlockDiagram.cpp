#include "ui/panels/textures/BlockDiagram.h"
#include "core/data/Encoding.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include <QPainter>

namespace texelscope {

namespace {

QColor swatchColourOf(const BlockFacts::Endpoint& endpoint) {
    const auto part = [&](std::size_t channel) {
        const double fraction =
            std::clamp(endpoint.values[endpoint.values.size() < 3 ? 0 : channel] / endpoint.white, 0.0, 1.0);
        return static_cast<float>(endpoint.white == 1 ? srgbEncoded(fraction) : fraction);
    };
    return QColor::fromRgbF(part(0), part(1), part(2));
}

QColor subsetColour(int subset) {
    QColor colour = subset < 3 ? axisColours.at(2 - subset) : measurementColour;
    colour.setAlphaF(0.35F);
    return colour;
}

}  // namespace

QString endpointText(const BlockFacts::Endpoint& endpoint) {
    QStringList values;
    for (const double value : endpoint.values)
        values << QString::number(value, 'g', endpoint.white == 1 ? 3 : 4).rightJustified(3);
    return values.join(' ');
}

BlockDiagram::BlockDiagram() {
    describe(*this, tr("Indices and endpoints"),
             tr("Each texel's index, or for ASTC its weight in 64ths, in the colour of its subset"));
    QFont font = numberFont();
    font.setPointSizeF(smallFont().pointSizeF());
    setFont(font);
}

int BlockDiagram::cellSide() const {
    return fontMetrics().horizontalAdvance("00") + (m_size.x > 4 ? 3 : 8);
}

void BlockDiagram::showBlock(BlockFacts facts, const Index3& size, const Index3& texel) {
    m_facts = std::move(facts);
    m_size = m_facts.indices.empty() ? Index3() : size;
    m_texel = texel;
    const int grid = static_cast<int>(m_size.y) * cellSide();
    const int list = static_cast<int>(m_facts.endpoints.size()) * lineHeight();
    setFixedHeight(isWide() ? grid + 8 + list : std::max(grid, list));
    update();
}

void BlockDiagram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int side = cellSide();
    const Vector3<int> size = m_size.as<int>();
    for (int index = 0; index < size.x * size.y; ++index) {
        const QRect cell(index % size.x * side, index / size.x * side, side - 1, side - 1);
        painter.fillRect(cell, subsetColour(m_facts.subsets[index]));
        if (index == (m_texel.y * size.x) + m_texel.x) {
            painter.setPen(theme().warning);
            painter.drawRect(cell.adjusted(0, 0, -1, -1));
        }
        painter.setPen(theme().text);
        painter.drawText(cell, Qt::AlignCenter, QString::number(m_facts.indices[index]));
    }
    QRect line(isWide() || size.x == 0 ? 0 : (size.x * side) + 10, isWide() ? (size.y * side) + 8 : 0,
               width(), lineHeight());
    const int swatch = lineHeight() - 5;
    for (const BlockFacts::Endpoint& endpoint : m_facts.endpoints) {
        painter.setPen(theme().edge);
        painter.setBrush(swatchColourOf(endpoint));
        painter.drawRect(line.left(), line.top() + 2, swatch, swatch);
        painter.setPen(theme().quiet);
        painter.drawText(line.translated(swatch + 6, 0), Qt::AlignVCenter, qt(endpoint.name));
        painter.setPen(theme().text);
        painter.drawText(line.translated(swatch + 6 + fontMetrics().horizontalAdvance("0000000"), 0),
                         Qt::AlignVCenter, endpointText(endpoint));
        line.translate(0, lineHeight());
    }
}

}  // namespace texelscope
