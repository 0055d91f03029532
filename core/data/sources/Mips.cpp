#include "core/data/sources/Mips.h"
#include "core/base/HostBudget.h"
#include "core/data/ChannelGroups.h"
#include "core/data/VisitScalar.h"
#include "core/data/sources/ColourConversion.h"
#include "core/data/sources/Conversion.h"
#include "core/data/sources/HeldImages.h"
#include <tbb/parallel_for.h>

namespace texelscope {

namespace {

/// A texel in the form in which it is averaged: up to three colour channels, and alpha.
using MipTexel = std::array<float, 4>;

template <class T>
T nearestScalar(double value, ScalarType type) {
    if constexpr (std::is_integral_v<T>)
        return static_cast<T>(
            std::clamp<double>(std::rint(value), std::numeric_limits<T>::min(), whiteOf(type)));
    else
        return static_cast<T>(static_cast<Arithmetic<T>>(value));
}

/// Converts between stored texels and the form in which they are averaged.
class MipCoding {
public:
    MipCoding(const Dataset& dataset, TextureContent content, bool hasNegatives)
        : m_shape(dataset.layout.image), m_channels(mainChannelsOf(dataset)),
          m_white(content == TextureContent::Data ? 1 : static_cast<float>(whiteOf(m_shape.type))),
          m_isSrgb(content == TextureContent::Colour && !dataset.encoding.linearLight),
          m_weighs(content == TextureContent::Colour && m_channels.alpha && !dataset.encoding.premultiplied),
          m_isNormal(content == TextureContent::Normals),
          m_isBiased(!hasNegatives && traitsOf(m_shape.type).kind != ScalarKind::Signed) {
        // Channels with other names than a picture's are taken in their order.
        if (std::ssize(m_channels.colour) + (m_channels.alpha ? 1 : 0) < m_shape.channels)
            m_channels = mainChannelsOf({.layout = {m_shape}});
        for (std::size_t byte = 0; byte < m_light.size(); ++byte)
            m_light[byte] = static_cast<float>(srgbDecoded(static_cast<double>(byte) / 255));
    }

    void load(const std::byte* stored, std::span<MipTexel> row) const {
        std::vector<float> values(row.size() * m_shape.channels);
        visitScalar(m_shape.type, [&]<class T>() {
            for (std::int64_t index = 0; float& value : values)
                value = static_cast<float>(loadScalar<T>(stored, index++));
        });
        for (std::size_t index = 0; index < row.size(); ++index)
            row[index] = averagedFormOf(&values[index * m_shape.channels]);
    }

    void store(std::span<const MipTexel> row, std::byte* stored) const {
        std::vector<float> values(row.size() * m_shape.channels);
        for (std::size_t index = 0; index < row.size(); ++index)
            storedFormOf(row[index], &values[index * m_shape.channels]);
        visitScalar(m_shape.type, [&]<class T>() {
            for (std::int64_t index = 0; const double value : values)
                storeScalar<T>(stored, index++, nearestScalar<T>(value, m_shape.type));
        });
    }

private:
    /// A transparent texel keeps a trace of weight, so that the colour of a wholly transparent area stays its
    /// mean.
    static float weightOf(float alpha) { return std::max(alpha, 0.0F) + 0x1p-20F; }

    MipTexel averagedFormOf(const float* values) const {
        MipTexel texel{0, 0, 0, m_channels.alpha ? values[*m_channels.alpha] / m_white : 1};
        for (std::size_t lane = 0; const int channel : m_channels.colour) {
            float value = values[channel] / m_white;
            if (m_isSrgb)
                value = m_shape.type == ScalarType::UInt8 ? m_light[static_cast<std::size_t>(values[channel])]
                                                          : static_cast<float>(srgbDecoded(value));
            if (m_isNormal && m_isBiased) value = (2 * value) - 1;
            texel[lane++] = m_weighs ? value * weightOf(texel[3]) : value;
        }
        if (m_isNormal && m_channels.colour.size() == 2)
            texel[2] = std::sqrt(std::max(1 - (texel[0] * texel[0]) - (texel[1] * texel[1]), 0.0F));
        return texel;
    }

    void storedFormOf(MipTexel texel, float* values) const {
        float divisor = m_weighs ? weightOf(texel[3]) : 1;
        if (m_isNormal) {
            // Normals that cancel each other point straight out.
            if (std::hypot(texel[0], texel[1], texel[2]) < 1e-6F) texel[2] = 1;
            divisor = std::hypot(texel[0], texel[1], texel[2]);
        }
        for (std::size_t lane = 0; const int channel : m_channels.colour) {
            float value = texel[lane++] / divisor;
            if (m_isSrgb) value = static_cast<float>(srgbEncoded(value));
            if (m_isNormal && m_isBiased) value = (value + 1) / 2;
            values[channel] = value * m_white;
        }
        if (m_channels.alpha) values[*m_channels.alpha] = texel[3] * m_white;
    }

    ImageShape m_shape;
    ChannelGroup m_channels;
    float m_white;
    bool m_isSrgb;
    bool m_weighs;
    bool m_isNormal;
    /// Whether 0 to 1 stands for a normal's −1 to 1.
    bool m_isBiased;
    std::array<float, 256> m_light{};
};

/// Visits the texels along an axis that one of the next level covers, with the share of each.
template <class Visitor>
void forEachCovered(std::int64_t index, std::int64_t length, std::int64_t nextLength, const Visitor& visit) {
    const std::int64_t begin = index * length;
    const std::int64_t end = begin + length;
    for (std::int64_t own = begin / nextLength; own * nextLength < end; ++own)
        visit(own,
              static_cast<float>(std::min(end, (own + 1) * nextLength) - std::max(begin, own * nextLength)) /
                  static_cast<float>(length));
}

/// Gives a row of a level, by its number among the rows of all planes.
using MipRowReader = std::function<void(std::int64_t row, std::span<MipTexel> out)>;

std::vector<MipTexel> nextLevel(const MipRowReader& read, const Index3& size, const Index3& next,
                                const Task& task) {
    std::vector<MipTexel> texels(next.product());
    tbb::parallel_for(std::int64_t{0}, next.y * next.z, [&](std::int64_t row) {
        task.throwIfCancelled();
        std::vector<MipTexel> above(size.x);
        forEachCovered(row / next.y, size.z, next.z, [&](std::int64_t z, float deep) {
            forEachCovered(row % next.y, size.y, next.y, [&](std::int64_t y, float high) {
                read((z * size.y) + y, above);
                for (std::int64_t x = 0; x < next.x; ++x)
                    forEachCovered(x, size.x, next.x, [&](std::int64_t own, float wide) {
                        for (std::size_t lane = 0; lane < 4; ++lane)
                            texels[(row * next.x) + x][lane] += deep * high * wide * above[own][lane];
                    });
            });
        });
    });
    return texels;
}

}  // namespace

TextureContent usualContentOf(const Dataset& dataset) {
    const Encoding& encoding = dataset.encoding;
    const bool isReadPlainly = !encoding.name.empty() && !encoding.srgb && !encoding.linearLight;
    const bool isSigned = traitsOf(dataset.valueType()).kind == ScalarKind::Signed;
    return dataset.isColour && !isReadPlainly && !isSigned && mainChannelsOf(dataset).colour.size() != 2
               ? TextureContent::Colour
               : TextureContent::Data;
}

Dataset withMips(const Dataset& dataset, TextureContent content, bool hasNegatives, const Task& task) {
    const Dataset values = converted(dataset, dataset.valueType());
    Dataset result = values;
    Layout& layout = result.layout;
    const Index3& size = layout.image.size;
    layout.levels = 1;
    layout.pyramid.clear();
    const std::vector<Subresource> firstLevels = layout.subresources();
    layout.levels = layout.fullMipCount();
    requireHostMemory((layout.checkedBytes() / 3) + layout.image.bytes() + (5 * size.product()),
                      "its mips are made in memory");

    const MipCoding coding(values, content, hasNegatives);
    const std::int64_t texelBytes = layout.image.texelBytes();
    HeldImages::Images images;
    task.forEach(firstLevels, [&](Subresource image) {
        const HostBuffer first = wholeImageOf(values, image, task.quietly());
        // Each level is made from the unrounded one before it.
        std::vector<MipTexel> texels;
        const auto read = [&](std::int64_t row, std::span<MipTexel> out) {
            if (texels.empty())
                coding.load(first.data() + (row * size.x * texelBytes), out);
            else
                std::ranges::copy(std::span(texels).subspan(row * out.size(), out.size()), out.begin());
        };
        while (++image.level < layout.levels) {
            const Index3 own = layout.imageAt(image.level).size;
            texels = nextLevel(read, layout.imageAt(image.level - 1).size, own, task);
            const HostBuffer& stored = images[image] = HostBuffer(own.product() * texelBytes);
            tbb::parallel_for(std::int64_t{0}, own.y * own.z, [&](std::int64_t row) {
                coding.store(std::span(texels).subspan(row * own.x, own.x),
                             stored.data() + (row * own.x * texelBytes));
            });
        }
    });
    result.source = std::make_shared<HeldImages>(layout, std::move(images), values.source);
    return result;
}

}  // namespace texelscope
