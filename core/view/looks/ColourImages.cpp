#include "core/view/looks/ColourImages.h"

namespace texelscope {

QImage colourMapImage(std::string_view name, const std::function<double(double)>& curve) {
    const ColourMap colours = colourMapOf(name, curve);
    return QImage(reinterpret_cast<const uchar*>(colours.data()), 256, 1, QImage::Format_ARGB32)
        .convertToFormat(QImage::Format_RGBA8888);
}

QImage colourBarImage(const ToneMapping& tone) {
    return colourMapImage(tone.colourMap, [&, curve = tone.curve()](double place) {
        return curve((tone.valueAt(place) - tone.range.low) / tone.range.width());
    });
}

QImage imageOf(const Raster& raster) {
    return {reinterpret_cast<uchar*>(raster.pixels().data()),
            raster.width(),
            raster.height(),
            raster.isOpaque() ? QImage::Format_RGB32 : QImage::Format_ARGB32,
            [](void* owner) { const std::unique_ptr<Raster> released(static_cast<Raster*>(owner)); },
            std::make_unique<Raster>(raster).release()};
}

}  // namespace texelscope
