#include "core/data/Dataset.h"

#include "core/base/Url.h"
#include <cmath>
#include <limits>

namespace texelscope {

ScalarType Dataset::valueType() const {
    const ScalarType stored = layout.image.type;
    if (rescale.isIdentity() && (!fill || isFloat(stored))) return stored;
    const bool wholeNumbers = !isFloat(stored) && std::trunc(rescale.slope) == rescale.slope &&
                              std::trunc(rescale.intercept) == rescale.intercept;
    const double largest =
        std::ldexp(std::abs(rescale.slope), 8 * bytesOf(stored)) + std::abs(rescale.intercept);
    return wholeNumbers && largest <= std::ldexp(1, std::numeric_limits<float>::digits) ? ScalarType::Float32
                                                                                        : ScalarType::Float64;
}

Number Dataset::valueOf(const Number& stored) const {
    if (storesValues()) return stored;
    const double number = toDouble(stored);
    return numberOfType(valueType(), number == fill ? std::nan("") : rescale(number));
}

Real3 Dataset::worldPositionOf(const Index3& texel) const {
    Real3 index = texel.as<double>();
    if (const SharedCoordinates& depths = coordinates[2]; depths && geometry.oriented) {
        const Real3 normal = geometry.direction.x.cross(geometry.direction.y);
        index.z = (depths->values.at(texel.z) - geometry.origin.dot(normal)) /
                  (geometry.spacing.z * geometry.direction.z.dot(normal));
    }
    return geometry.worldPosition(index);
}

bool isRemote(const Dataset& dataset) {
    return dataset.provenance && isUrl(dataset.provenance->header);
}

std::uint32_t defaultChannelColour(const Dataset& dataset, std::size_t channel) {
    // Green and magenta are told apart by nearly everybody.
    constexpr std::array<std::uint32_t, 8> colours{0xff0000, 0x00ff00, 0x0060ff, 0xffffff,
                                                   0x00ffff, 0xff00ff, 0xffff00, 0xff8000};
    if (dataset.layout.image.channels == 1) return 0xffffff;
    if (dataset.layout.image.channels == 2) return channel == 0 ? 0x00ff00 : 0xff00ff;
    return colours.at(channel % colours.size());
}

std::vector<Number> Dataset::storedAt(const Subresource& subresource, const Index3& at) const {
    layout.requireContains(subresource);
    layout.requireContains(Region::texel(at), subresource.level);
    std::vector<std::byte> texel(layout.image.texelBytes());
    source->read(subresource, Region::texel(at), texel);
    std::vector<Number> numbers;
    for (std::size_t offset = 0; offset < texel.size(); offset += bytesOf(layout.image.type))
        numbers.push_back(loadNumber(layout.image.type, &texel[offset]));
    return numbers;
}

std::vector<Number> Dataset::valuesAt(const Subresource& subresource, const Index3& at) const {
    std::vector<Number> numbers = storedAt(subresource, at);
    for (Number& number : numbers) number = valueOf(number);
    return numbers;
}

}  // namespace texelscope
