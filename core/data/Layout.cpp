#include "core/data/Layout.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"

#include <fmt/core.h>

#include <algorithm>

namespace texelscope {
namespace {

std::int64_t checkedCount(std::int64_t count, std::int64_t limit, std::string_view what) {
    if (count < 1) throw BadData(fmt::format("{} is {}, so there is nothing to read.", what, count));
    if (count > limit) throw BadData(fmt::format("{} is {}, and the limit is {}.", what, count, limit));
    return count;
}

void requireIndex(std::int64_t index, std::int64_t count, std::string_view what) {
    if (index < 0 || index >= count)
        throw BadData(fmt::format("{} {} is out of range. Use 0 to {}.", what, index, count - 1));
}

}  // namespace

std::int64_t checkedProduct(std::int64_t a, std::int64_t b) {
    std::int64_t product = 0;
    if (__builtin_mul_overflow(a, b, &product))
        throw BadData("its sizes multiply to more bytes than any file can hold.");
    return product;
}

ImageShape Layout::imageAt(std::int64_t level) const {
    ImageShape shape = image;
    if (level > 0 && level < std::ssize(pyramid)) return {pyramid[level], image.channels, image.type};
    for (int axis = 0; axis < 3; ++axis)
        shape.size[axis] = std::max<std::int64_t>(shape.size[axis] >> level, 1);
    return shape;
}

std::vector<Subresource> Layout::subresources() const {
    std::vector<Subresource> all(levels * faces * frames * layers);
    for (std::int64_t index = 0; index < std::ssize(all); ++index)
        all[index] = {index / (levels * faces) % frames, index / (levels * faces * frames),
                      index / levels % faces, index % levels};
    return all;
}

std::int64_t Layout::checkedBytes() const {
    std::int64_t bytes =
        bytesOf(image.type) * checkedCount(image.channels, maxChannels, "the number of channels");
    for (int axis = 0; axis < 3; ++axis)
        bytes = checkedProduct(bytes, checkedCount(image.size[axis], maxAxisLength,
                                                   fmt::format("the size along {}", "xyz"[axis])));
    if (bytes > maxImageBytes)
        throw BadData(fmt::format("one image of it is {}, and the limit is {}.", formatBytes(bytes),
                                  formatBytes(maxImageBytes)));
    const std::int64_t images = checkedCount(frames, maxSubresources, "the number of frames") *
                                checkedCount(layers, maxSubresources, "the number of layers");
    bytes = checkedProduct(
        bytes, checkedCount(images, maxSubresources, "the number of frames times that of layers"));
    bytes = checkedProduct(bytes, checkedCount(faces, 6, "the number of faces"));
    checkedCount(levels, 30, "the number of levels");
    checkedProduct(bytes, sizeof(double));  // A conversion may widen every scalar.
    return bytes;
}

void Layout::requireContains(const Subresource& subresource) const {
    requireIndex(subresource.frame, frames, "frame");
    requireIndex(subresource.layer, layers, "layer");
    requireIndex(subresource.face, faces, "face");
    requireIndex(subresource.level, levels, "level");
}

void Layout::requireContains(const Region& region, std::int64_t level) const {
    const Index3 size = imageAt(level).size;
    for (int axis = 0; axis < 3; ++axis) {
        const char name = "xyz"[axis];
        requireIndex(region.begin[axis], size[axis], fmt::format("{} =", name));
        if (region.end[axis] <= region.begin[axis] || region.end[axis] > size[axis])
            throw BadData(fmt::format("the range {}:{} along {} is empty or too long. Stay within 0:{}.",
                                      region.begin[axis], region.end[axis], name, size[axis]));
    }
}

}  // namespace texelscope
