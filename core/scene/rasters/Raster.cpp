#include "core/scene/rasters/Raster.h"

#include <numeric>
#include <tbb/parallel_for.h>

namespace texelscope {

Raster::Raster(int width, int height, Argb background)
    : m_width(width), m_height(height), m_memory(std::int64_t{4} * width * height),
      m_pixels(reinterpret_cast<Argb*>(m_memory.data()), m_memory.bytes().size() / 4) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, m_pixels.size(), 1 << 16), [&](const auto& range) {
        std::ranges::fill(m_pixels.subspan(range.begin(), range.size()), background);
    });
}

bool Raster::isOpaque() const {
    return alphaOf(std::reduce(m_pixels.begin(), m_pixels.end(), ~Argb{0}, std::bit_and())) == 255;
}

}  // namespace texelscope
