#pragma once

#include "core/data/ScalarType.h"
#include "core/data/geometry/Region.h"

#include <algorithm>
#include <bit>
#include <compare>
#include <vector>

namespace texelscope {

/// The longest allowed axis. Kernels keep coordinates in 32 bits, and mirroring doubles them.
inline constexpr std::int64_t maxAxisLength = std::int64_t{1} << 29;
inline constexpr std::int64_t maxChannels = 4096;
inline constexpr std::int64_t maxSubresources = std::int64_t{1} << 24;
inline constexpr std::int64_t maxImageBytes = std::int64_t{1} << 46;
/// The deepest allowed nesting of a file's groups, or of the values in a header.
inline constexpr int maxNesting = 64;

/// Multiplies two counts. Throws BadData on overflow.
std::int64_t checkedProduct(std::int64_t a, std::int64_t b);

/// Names one image of a dataset.
struct Subresource {
    std::int64_t frame = 0;
    std::int64_t layer = 0;
    std::int64_t face = 0;
    std::int64_t level = 0;

    auto operator<=>(const Subresource&) const = default;
};

/// The size, channels and scalar type of one image. In memory its channels vary fastest, then x, y and z.
struct ImageShape {
    Index3 size{1, 1, 1};
    std::int64_t channels = 1;
    ScalarType type = ScalarType::UInt8;

    constexpr std::int64_t texelBytes() const { return channels * bytesOf(type); }
    constexpr std::int64_t bytes() const { return size.product() * texelBytes(); }
    constexpr Region region() const { return Region::whole(size); }
    bool operator==(const ImageShape&) const = default;
};

struct Layout {
    /// The shape of level 0.
    ImageShape image;
    std::int64_t frames = 1;
    std::int64_t layers = 1;
    std::int64_t faces = 1;
    std::int64_t levels = 1;
    /// The size of each level, if the levels are not mips. Mips halve every axis, rounding down.
    std::vector<Index3> pyramid;

    ImageShape imageAt(std::int64_t level) const;

    /// Lists every image of the dataset. Levels vary fastest, then faces, frames and layers.
    std::vector<Subresource> subresources() const;

    /// The number of levels in a chain of mips that ends at one texel.
    std::int64_t fullMipCount() const {
        return static_cast<std::int64_t>(
            std::bit_width(static_cast<std::uint64_t>(std::max({image.size.x, image.size.y, image.size.z}))));
    }

    bool isCube() const { return faces == 6 && image.size.x == image.size.y; }

    /// The bytes of level 0 in all frames, layers and faces. Throws BadData unless every count is
    /// within its limit, so that no later size or offset can overflow.
    std::int64_t checkedBytes() const;

    bool contains(const Subresource& image) const {
        return image.frame < frames && image.layer < layers && image.face < faces && image.level < levels;
    }

    /// Throws BadData that names the allowed range, unless the layout has this subresource.
    void requireContains(const Subresource& subresource) const;
    void requireContains(const Region& region, std::int64_t level) const;

    bool operator==(const Layout&) const = default;
};

}  // namespace texelscope
