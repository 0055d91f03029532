#include "core/io/audit/TextureSurvey.h"
#include "core/base/Digest.h"
#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/data/sources/ColourConversion.h"
#include "core/data/sources/Pieces.h"
#include "core/io/textures/TexelFormat.h"
#include <algorithm>
#include <fmt/core.h>

namespace texelscope {

namespace {

bool isNamedAsNormals(const std::string& name) {
    const std::string stem = lowercased(name.substr(0, name.rfind('.')));
    const std::vector<std::string_view> words = splitWords(stem, "_-. 0123456789");
    return std::ranges::any_of(words,
                               [&](std::string_view word) {
                                   constexpr std::array<std::string_view, 6> shortForms{
                                       "nor", "norm", "nrm", "nml", "ddn", "ddna"};
                                   return (word.find("normal") != std::string_view::npos &&
                                           word.find("abnormal") == std::string_view::npos &&
                                           word.find("normali") == std::string_view::npos) ||
                                          std::ranges::count(shortForms, word) > 0;
                               }) ||
           (words.size() > 1 && stem.ends_with("_n"));
}

}  // namespace

void NormalSums::add(const Vector3<float>& normal, bool hasZ) {
    const auto [x, y, z] = normal;
    const float length = std::sqrt((x * x) + (y * y) + (hasZ ? z * z : 0));
    if (!std::isfinite(length)) return;
    ++count;
    sums = sums + normal.as<double>();
    xx += x * x;
    xy += x * y;
    yy += y * y;
    facingAway += z < -0.05F ? 1 : 0;
    lengthErrors += hasZ ? std::abs(length - 1) : std::max(length - 1, 0.0F);
}

bool NormalSums::leanAroundZ() const {
    const Real3 mean = sums * (1 / count);
    const double covariance = xy - (sums.x * mean.y);
    const double variances = (xx - (sums.x * mean.x)) * (yy - (sums.y * mean.y));
    const bool isFlat = variances < 1e-12 * count * count;
    return std::hypot(mean.x, mean.y) < 0.15 && mean.z > (isFlat ? 0.9 : 0.35) && facingAway < 0.02 * count &&
           (isFlat || covariance * covariance < 0.5 * variances);
}

TextureSurvey::TextureSurvey(const Dataset& dataset, const Task& task)
    : channels(mainChannelsOf(dataset)), ranges(dataset.layout.image.channels, {HUGE_VAL, -HUGE_VAL}),
      opaque(blockFormatOf(dataset.encoding) ? 0.98 : 1), m_isNamedNormals(isNamedAsNormals(dataset.name)),
      m_maySigned(traitsOf(dataset.layout.image.type).kind != ScalarKind::Unsigned) {
    const Layout& layout = dataset.layout;
    const ImageShape& shape = layout.image;
    std::vector<Subresource> images = layout.subresources();
    std::erase_if(images, [&](const Subresource& image) { return image.level > 0 && !isFloat(shape.type); });
    digest = fmt::format("{} {} {} {} {} {} {} {}", formatSize(shape.size), shape.channels,
                         nameOf(shape.type), layout.frames, layout.layers, layout.faces, layout.levels,
                         dataset.encoding.srgb && !dataset.encoding.name.empty());
    const auto white = static_cast<float>(whiteOf(shape.type));
    dataset.source->prepare(task);
    std::vector<float> values;
    readPieces(dataset, slabsOf(dataset, images), task, [&](const Piece& piece, const HostBuffer& texels) {
        values.resize(piece.region.size().x * shape.channels);
        const std::int64_t rowBytes = piece.region.size().x * shape.texelBytes();
        for (std::int64_t row = 0; row < piece.region.size().y * piece.region.size().z; ++row) {
            const std::byte* const stored = texels.data() + (row * rowBytes);
            visitScalar(shape.type, [&]<class T>() {
                for (std::int64_t index = 0; float& value : values)
                    value = static_cast<float>(loadScalar<T>(stored, index++)) / white;
            });
            if (isFloat(shape.type))
                nonFinite += std::ranges::count_if(values, [](float value) { return !std::isfinite(value); });
            if (piece.image.level > 0) continue;
            addRow(values);
            digest = digestOf(digest + digestOf({reinterpret_cast<const char*>(stored),
                                                 static_cast<std::size_t>(rowBytes)}));
        }
        return true;
    });
}

void TextureSurvey::addRow(std::span<const float> values) {
    const std::size_t stride = ranges.size();
    for (std::size_t channel = 0; channel < stride; ++channel) {
        auto [low, high] = ranges[channel];
        for (std::size_t index = channel; index < values.size(); index += stride) {
            if (!std::isfinite(values[index])) continue;
            low = std::min<double>(low, values[index]);
            high = std::max<double>(high, values[index]);
        }
        ranges[channel] = {low, high};
    }
    for (std::size_t index = channels.alpha.value_or(values.size());
         index < values.size() && !hasBlendedAlpha; index += stride)
        hasBlendedAlpha = values[index] > 1 - opaque && values[index] < opaque;
    const std::vector<int>& colour = channels.colour;
    // Means need only some of a long row's texels. An odd step does not fall in with blocks or tiles.
    const std::size_t step = stride * ((values.size() / stride / 256 * 2) + 1);
    for (std::size_t first = 0; first < values.size() && colour.size() > 1; first += step) {
        const Vector3<float> own{values[first + colour[0]], values[first + colour[1]],
                                 values[first + colour.back()]};
        // A map of two channels may be stored with a blue that is always 0.
        const bool hasZ = colour.size() > 2 && own.z != 0;
        m_biasedNormals.add((own * 2.0F) - Vector3<float>{1, 1, 1}, hasZ);
        if (m_maySigned) m_signedNormals.add(own, hasZ);
    }
}

bool TextureSurvey::hasNegatives() const {
    return std::ranges::any_of(channels.colour, [this](int channel) { return ranges[channel].low < 0; });
}

bool TextureSurvey::holdsNormals() const {
    if (channels.colour.size() < 2) return false;
    return m_isNamedNormals ||
           (channels.colour.size() == 3 && normals().count > 0 && normals().leanAroundZ());
}

}  // namespace texelscope
