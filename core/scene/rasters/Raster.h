#pragma once

#include "core/base/HostBuffer.h"
#include "core/scene/looks/Argb.h"

namespace texelscope {

/// The pixels of a picture, row by row. Copies share them.
class Raster {
public:
    Raster(int width, int height, Argb background);

    int width() const { return m_width; }
    int height() const { return m_height; }
    std::span<Argb> pixels() const { return m_pixels; }
    Argb& at(int x, int y) const { return m_pixels[(static_cast<std::size_t>(y) * m_width) + x]; }
    bool isOpaque() const;

private:
    int m_width;
    int m_height;
    HostBuffer m_memory;
    std::span<Argb> m_pixels;
};

}  // namespace texelscope
