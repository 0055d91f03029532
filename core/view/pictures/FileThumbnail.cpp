#include "core/view/pictures/FileThumbnail.h"
#include "core/data/ChannelGroups.h"
#include "core/data/sources/ColourConversion.h"
#include "core/data/sources/Conversion.h"
#include "core/io/Open.h"
#include "core/io/pictures/Upright.h"
#include "core/view/looks/Theme.h"

namespace texelscope {

namespace {

/// The means of the texels under each pixel, over at most two of the rows.
std::vector<float> shrunken(const Dataset& values, std::int64_t level, const QSize& pixels) {
    const auto [size, channels, type] = values.layout.imageAt(level);
    std::vector<float> means(pixels.width() * (pixels.height() * channels));
    std::vector<float> row(size.x * channels);
    const std::int64_t samples = size.y >= 2 * std::int64_t{pixels.height()} ? 2 : 1;
    const std::int64_t lines = samples * pixels.height();
    for (std::int64_t line = 0; line < lines; ++line) {
        const Index3 first{0, ((2 * line) + 1) * size.y / (2 * lines), size.z / 2};
        values.source->read({.level = level}, {first, first + Index3{size.x, 1, 1}},
                            std::as_writable_bytes(std::span(row)));
        for (std::int64_t x = 0; x < pixels.width(); ++x) {
            const std::int64_t begin = x * size.x / pixels.width();
            const std::int64_t end = (x + 1) * size.x / pixels.width();
            for (std::int64_t index = begin * channels; index < end * channels; ++index)
                means[(((line / samples * pixels.width()) + x) * channels) + (index % channels)] +=
                    row[index] / static_cast<float>((end - begin) * samples);
        }
    }
    return means;
}

ValueRange thumbnailRangeOf(const Dataset& dataset, std::span<const float> means) {
    const double white = whiteOf(dataset.valueType());
    if (dataset.isColour)
        return {traitsOf(dataset.valueType()).kind == ScalarKind::Signed ? -white : 0, white};
    ValueRange range{0, 1e-30};
    for (const double mean : means)
        if (std::isfinite(mean)) range = {std::min(range.low, mean), std::max(range.high, mean)};
    return range;
}

}  // namespace

QImage fileThumbnailOf(const std::filesystem::path& path, int side) {
    const Contents contents = openPath(path);
    const Dataset dataset = upright(contents.datasets[contents.preferred()]);
    const Layout& layout = dataset.layout;
    const auto sizeAt = [&](std::int64_t level) {
        return QSize(static_cast<int>(layout.imageAt(level).size.x),
                     static_cast<int>(layout.imageAt(level).size.y));
    };
    std::int64_t level = 0;
    while (level + 1 < layout.levels &&
           std::max(sizeAt(level + 1).width(), sizeAt(level + 1).height()) >= side)
        ++level;
    const QSize pixels =
        sizeAt(level).scaled(side, side, Qt::KeepAspectRatio).boundedTo(sizeAt(level)).expandedTo({1, 1});
    const std::vector<float> means = shrunken(converted(dataset, ScalarType::Float32), level, pixels);

    const ValueRange range = thumbnailRangeOf(dataset, means);
    const auto [name, colour, alpha] = mainChannelsOf(dataset);
    QImage image(pixels, QImage::Format_ARGB32);
    for (int index = 0; index < pixels.width() * pixels.height(); ++index) {
        const std::span texel =
            std::span(means).subspan(index * layout.image.channels, layout.image.channels);
        const auto byteOf = [&](int channel, bool isLight) {
            const double fraction = std::fmin(std::fmax((texel[channel] - range.low) / range.width(), 0), 1);
            return qRound(255 * (isLight ? srgbEncoded(fraction) : fraction));
        };
        std::array<int, 3> bytes{};
        for (std::size_t lane = 0; lane < (colour.size() == 2 ? 2 : 3); ++lane)
            bytes.at(lane) = byteOf(colour[std::min(lane, colour.size() - 1)],
                                    dataset.isColour && dataset.encoding.linearLight);
        const bool hasNan = std::ranges::any_of(texel, [](float value) { return std::isnan(value); });
        image.setPixel(index % pixels.width(), index / pixels.width(),
                       hasNan ? nanColour.rgb()
                              : qRgba(bytes[0], bytes[1], bytes[2], alpha ? byteOf(*alpha, false) : 255));
    }
    return image;
}

}  // namespace texelscope
