#include "core/view/looks/Shading.h"

#include "core/base/Text.h"
#include "core/data/Primaries.h"
#include "core/view/looks/ColourMaps.h"
#include "core/view/looks/Theme.h"

namespace texelscope {
namespace {

double fractionIn(const ValueRange& range, double value) {
    return std::clamp(((std::isnan(value) ? 0 : value) - range.low) / range.width(), 0.0, 1.0);
}

QRgb lookUp(const QImage& colourMap, double fraction) {
    return colourMap.pixel(std::min(static_cast<int>(fraction * 256), 255), 0);
}

int byteOf(double fraction) {
    return qRound(255 * std::clamp(fraction, 0.0, 1.0));
}

/// Steps of the golden ratio keep the hues of near labels far apart.
QColor labelColour(float value) {
    const auto label = static_cast<std::uint32_t>(std::min(std::abs(value), 4e9F));
    const float hue = static_cast<float>(((label - 1) * 2'654'435'769U) >> 8U) / (1U << 24U);
    return QColor::fromHsvF(hue, label % 3 == 0 ? 0.6F : 0.85F, 1);
}

}  // namespace

Transform screenColoursOf(const Item& item, const PaneRequest& request, bool ofReference) {
    if (request.colours != 3 || request.showsError || request.isBlended ||
        !item.dataset->encoding.linearLight)
        return {};
    // A layer of X, Y and Z holds normals or positions.
    const std::string first =
        lowercased(splitAt(item.dataset->channelNames.at(request.channels.front()), ".").back());
    const std::optional<Primaries> primaries =
        item.imageAt({.ofReference = ofReference}).node->source()->encoding.primaries;
    return primaries && first.starts_with('r') ? toRec709(*primaries) : Transform();
}

Shading::Shading(const Item& item, const PaneRequest& request, bool ofReference)
    : m_request(&request), m_tone(request.toneOf(item, ofReference)), m_marks(item.view.marks),
      m_colourMap(colourMapImage(m_tone.colourMap)), m_opaque(request.opaqueOf(item, ofReference)),
      m_premultiplied(item.dataset->encoding.premultiplied),
      m_toScreen(screenColoursOf(item, request, ofReference)) {
    for (const int channel : request.channels)
        if (request.isBlended) m_looks.push_back(item.colouringOf(ofReference).looks.at(channel));
}

std::optional<QRgb> Shading::markOf(std::span<const float> values, const ValueRange& range) const {
    constexpr float endless = std::numeric_limits<float>::infinity();
    const auto any = [](std::span<const float> some, const auto& test) {
        return std::ranges::any_of(some, test);
    };
    if (m_marks.nan && any(values, [](float value) { return std::isnan(value); })) return nanColour.rgb();
    if (m_marks.infinite && std::ranges::count(values, endless) > 0) return plusInfinityColour.rgb();
    if (m_marks.infinite && std::ranges::count(values, -endless) > 0) return minusInfinityColour.rgb();
    const std::span<const float> colours = values.first(std::min<std::size_t>(values.size(), 3));
    if (m_marks.negative && any(colours, [](float value) { return value < 0; })) return negativeColour.rgb();
    if (m_marks.clipped && any(colours, [&](float value) { return value > range.high; }))
        return aboveRangeColour.rgb();
    if (m_marks.clipped && any(colours, [&](float value) { return value < range.low; }))
        return belowRangeColour.rgb();
    return std::nullopt;
}

QRgb Shading::blended(const Values& values) const {
    Real3 sum;
    for (std::size_t index = 0; index < m_looks.size(); ++index) {
        const auto& [colour, range, shown] = m_looks[index];
        if (const auto mark = markOf(std::span(values).subspan(index, 1), range)) return *mark;
        const double level = shown ? std::pow(fractionIn(range, values.at(index)), 1 / m_tone.gamma) : 0;
        sum = sum + (Int3{qRed(colour), qGreen(colour), qBlue(colour)}.as<double>() * (level / 255));
    }
    const auto encoded = [this](double light) {
        return byteOf(m_tone.encodesSrgb ? srgbEncoded(light) : light);
    };
    return qRgb(encoded(sum.x), encoded(sum.y), encoded(sum.z));
}

QRgb Shading::operator()(Values values) const {
    if (sameBits<std::uint32_t>(values[0]) == absentBits) return 0;
    if (!m_looks.empty()) return blended(values);
    std::span<float> lanes = std::span(values).first(m_request->channels.size() > 1 ? 4 : 1);
    if (m_request->showsError) {
        values[0] = std::ranges::max(lanes, {}, [](float value) {
            return std::isnan(value) ? std::pair(1, 0.0F) : std::pair(0, std::abs(value));
        });
        lanes = lanes.first(1);
    }
    if (const auto mark = markOf(lanes, m_tone.range)) return *mark;
    if (lanes.size() == 1) return lookUp(m_colourMap, m_tone(fractionIn(m_tone.range, values[0])));
    const double alpha = m_opaque > 0 ? fractionIn({0, m_opaque}, values[3]) : 1;
    Real3 colour{values[0], values[1], values[2]};
    if (m_toScreen != Transform()) {
        for (int lane = 0; lane < 3; ++lane)
            colour[lane] = std::isnan(colour[lane]) ? 0 : std::clamp(colour[lane], -1e37, 1e37);
        colour = m_toScreen(colour);
    }
    const auto level = [&](double value) {
        const double fraction = fractionIn(m_tone.range, value);
        return byteOf(m_tone(m_premultiplied && alpha > 0 ? std::min(fraction / alpha, 1.0) : fraction));
    };
    return qRgba(level(colour.x), level(colour.y), level(colour.z), byteOf(alpha));
}

QImage overlayImage(const Overlay& overlay, std::span<const float> values, const QSize& size,
                    double pixelRatio) {
    const QImage colourMap = colourMapImage(overlay.tone.colourMap);
    const int outline = outlineWidth(overlay, pixelRatio);
    const auto at = [&](int x, int y) {
        return values[(std::clamp(y, 0, size.height() - 1) * qsizetype{size.width()}) +
                      std::clamp(x, 0, size.width() - 1)];
    };
    const auto colourAt = [&](int x, int y) -> QRgb {
        const float value = at(x, y);
        if (std::isnan(value)) return 0;
        if (overlay.style == Overlay::Style::Values)
            return overlay.hidesLow && value <= overlay.tone.range.low
                       ? 0
                       : lookUp(colourMap, fractionIn(overlay.tone.range, value));
        const std::array around{at(x + outline, y), at(x - outline, y), at(x, y + outline),
                                at(x, y - outline)};
        return value == 0 || (outline > 0 && std::ranges::count(around, value) == 4)
                   ? 0
                   : labelColour(value).rgb();
    };
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < size.height(); ++y)
        for (int x = 0; x < size.width(); ++x) image.setPixel(x, y, colourAt(x, y));
    return image;
}

}  // namespace texelscope
