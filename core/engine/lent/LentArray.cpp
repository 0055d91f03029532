#include "core/engine/lent/LentArray.h"

#include "core/backend/StridedCopy.h"
#include "core/io/arrays/StoredArray.h"

namespace texelscope {

LentArray::LentArray(std::byte* first, ScalarType type, std::string_view axes,
                     const std::vector<std::int64_t>& shape, const std::vector<std::int64_t>& strides,
                     std::optional<int> gpu)
    : layout(StoredArray{namedAxes(axes, shape), type}.layout()), device(gpu), m_begin(first),
      m_end(first + bytesOf(type)) {
    layout.checkedBytes();
    const auto strideOf = [&](char letter) {
        const std::size_t index = axes.find(letter);
        return index == std::string_view::npos || shape[index] == 1 ? 0 : strides.at(index);
    };
    m_texels = {first, {strideOf('x'), strideOf('y'), strideOf('z')}, strideOf('c')};
    m_frameStride = strideOf('t');
    m_layerStride = strideOf('b');
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        (strides[axis] < 0 ? m_begin : m_end) += strides[axis] * (shape[axis] - 1);
}

LentTexels LentArray::texelsOf(const Subresource& image) const {
    LentTexels texels = m_texels;
    texels.first += (image.frame * m_frameStride) + (image.layer * m_layerStride);
    return texels;
}

bool LentArray::overlaps(const LentArray& other) const {
    return device == other.device && std::less()(m_begin, other.m_end) && std::less()(other.m_begin, m_end);
}

void LentSource::read(const Subresource& subresource, const Region& region, WritableBytes out) const {
    if (m_array.device) throw OutOfMemory("The GPU has no room for this work.");
    ImageShape box = m_array.layout.image;
    box.size = region.size();
    copyOnHost(box, m_array.texelsOf(subresource).from(region.begin), LentTexels::dense(out.data(), box));
}

}  // namespace texelscope
