#include "core/data/sources/ColourConversion.h"

#include "core/data/ChannelGroups.h"
#include "core/data/Primaries.h"
#include "core/data/VisitScalar.h"
#include "core/data/sources/Conversion.h"

#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

/// Whether a conversion changes the primaries. Linear light that is encoded as sRGB also takes the primaries
/// of sRGB.
bool changesPrimaries(const Dataset& picture, const ColourEncoding& from, const ColourEncoding& to) {
    return picture.encoding.primaries && from.linearLight && !to.linearLight;
}

class RecolouredSource final : public Source {
public:
    RecolouredSource(const Dataset& picture, const ColourEncoding& from, const ColourEncoding& to)
        : m_values(converted(picture, ScalarType::Float64)), m_from(from), m_to(to) {
        if (const std::vector<ChannelGroup> groups = channelGroups(picture); !groups.empty())
            m_group = groups.front();
        if (changesPrimaries(picture, from, to) && m_group.colour.size() == 3)
            m_toRec709 = toRec709(*picture.encoding.primaries);
    }

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        m_values.source->read(subresource, region, out);
        const std::int64_t texelBytes = m_values.layout.image.texelBytes();
        tbb::parallel_for(std::int64_t{0}, region.texels(),
                          [&](std::int64_t texel) { recolour(out.data() + (texel * texelBytes)); });
    }
    void prepare(const Task& task) const override { m_values.source->prepare(task); }
    bool isSequential() const override { return m_values.source->isSequential(); }
    Index3 chunkSize() const override { return m_values.source->chunkSize(); }

private:
    void recolour(std::byte* texel) const {
        const double alpha = m_group.alpha ? loadScalar<double>(texel, *m_group.alpha) / m_from.white : 1;
        if (m_group.alpha) storeScalar(texel, *m_group.alpha, alpha * m_to.white);
        if (m_toRec709) {
            Real3 colour;
            for (int index = 0; index < 3; ++index)
                colour[index] = loadScalar<double>(texel, m_group.colour[index]);
            colour = (*m_toRec709)(colour);
            for (int index = 0; index < 3; ++index) storeScalar(texel, m_group.colour[index], colour[index]);
        }
        // Alpha multiplies the numbers as they are encoded, so it is divided out before a change of encoding.
        const bool changesAlpha =
            m_from.premultiplied != m_to.premultiplied || m_from.linearLight != m_to.linearLight;
        for (const int channel : m_group.colour) {
            double value = loadScalar<double>(texel, channel) / m_from.white;
            if (changesAlpha && m_from.premultiplied && alpha > 0) value /= alpha;
            if (m_from.linearLight != m_to.linearLight)
                value = m_to.linearLight ? srgbDecoded(value) : srgbEncoded(value);
            if (changesAlpha && m_to.premultiplied) value *= alpha;
            storeScalar(texel, channel, value * m_to.white);
        }
    }

    Dataset m_values;
    ColourEncoding m_from;
    ColourEncoding m_to;
    ChannelGroup m_group{.colour = {0}};
    std::optional<Transform> m_toRec709;
};

}  // namespace

double whiteOf(ScalarType type) {
    if (isFloat(type)) return 1;
    return std::ldexp(1, (8 * bytesOf(type)) - (traitsOf(type).kind == ScalarKind::Signed ? 1 : 0)) - 1;
}

Dataset recoloured(const Dataset& picture, const ColourEncoding& from, const ColourEncoding& to) {
    Dataset result = converted(picture, ScalarType::Float64);
    result.source = std::make_shared<RecolouredSource>(picture, from, to);
    result.window.reset();
    result.encoding.name.clear();
    result.encoding.blocks = NativeBlocks::None;
    result.encoding.normalised = to.white != 1;
    result.encoding.srgb = !to.linearLight && (from.linearLight || picture.encoding.srgb);
    result.encoding.linearLight = to.linearLight;
    result.encoding.premultiplied = to.premultiplied;
    if (changesPrimaries(picture, from, to)) result.encoding.primaries.reset();
    return result;
}

}  // namespace texelscope
