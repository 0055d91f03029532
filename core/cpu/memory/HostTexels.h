#pragma once

#include "core/backend/Storage.h"
#include "core/data/VisitScalar.h"
#include "core/kernels/reductions/Area.h"

namespace texelscope {

/// One channel of an image whose scalars are T, widened as a texture unit would.
template <class T>
class HostTexels {
public:
    using Fetched = std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4,
                                       std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>,
                                       Arithmetic<T>>;

    HostTexels(const Storage& image, int channel)
        : m_first(image.hostTexels().data() + (channel * sizeof(T))), m_whole(image.shape().region()),
          m_channels(image.shape().channels) {}

    Fetched operator()(const Int3& texel) const { return at(m_whole.offsetOf(texel.as<std::int64_t>())); }

    template <class Visitor>
    void forEach(const Area& area, Visitor&& visit) const {
        const Region& region = area.box;
        const bool isBox = area.isBox();
        for (std::int64_t z = region.begin.z; z < region.end.z; ++z)
            for (std::int64_t y = region.begin.y; y < region.end.y; ++y) {
                const std::int64_t row = m_whole.offsetOf({0, y, z});
                std::int64_t begin = region.begin.x;
                std::int64_t end = region.end.x;
                while (begin < end && !area.contains({begin, y, z})) ++begin;
                while (begin < end && !area.contains({end - 1, y, z})) --end;
                for (std::int64_t x = begin; x < end; ++x)
                    if (const Fetched value = at(row + x); isBox || area.takes(static_cast<double>(value)))
                        visit(value);
            }
    }

private:
    Fetched at(std::int64_t texel) const { return loadScalar<T>(m_first, texel * m_channels); }

    const std::byte* m_first;
    Region m_whole;
    std::int64_t m_channels;
};

}  // namespace texelscope
