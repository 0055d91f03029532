#pragma once

#include "core/view/layout/PaneRequest.h"

#include <QImage>

namespace texelscope {

/// Takes linear colours from their file's primaries to the screen's. Other values stay as they are.
Transform screenColoursOf(const Item& item, const PaneRequest& request, bool ofReference);

/// What slice.frag does, on the host. Alpha stays alpha, where that shows a checkerboard.
class Shading {
public:
    /// A pixel's lanes, and then those of a composite's second four channels.
    using Values = std::array<float, 8>;

    Shading(const Item& item, const PaneRequest& request, bool ofReference);

    /// Not multiplied by its alpha, which is 0 outside the image.
    QRgb operator()(Values values) const;

private:
    std::optional<QRgb> markOf(std::span<const float> values, const ValueRange& range) const;
    QRgb blended(const Values& values) const;

    const PaneRequest* m_request;
    ToneMapping m_tone;
    Marks m_marks;
    QImage m_colourMap;
    std::vector<ChannelLook> m_looks;
    /// The alpha that covers fully, or 0 if alpha is ignored.
    double m_opaque;
    bool m_premultiplied;
    Transform m_toScreen;
};

/// What overlay.frag does: one patch of an overlay, as colours that are multiplied by their alpha.
QImage overlayImage(const Overlay& overlay, std::span<const float> values, const QSize& size,
                    double pixelRatio);

inline int outlineWidth(const Overlay& overlay, double pixelRatio) {
    return overlay.style == Overlay::Style::Outlines ? qRound(2 * pixelRatio) : 0;
}

}  // namespace texelscope
