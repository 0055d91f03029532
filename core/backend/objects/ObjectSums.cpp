#include "core/backend/objects/ObjectSums.h"
#include <algorithm>
#include <span>
#include <tbb/parallel_sort.h>

namespace texelscope {
namespace {

void add(ShapeSums& total, const ShapeSums& part) {
    total.count += part.count;
    total.weight += part.weight;
    std::ranges::transform(total.sums, part.sums, total.sums.begin(), std::plus());
    std::ranges::transform(total.products, part.products, total.products.begin(), std::plus());
    for (int axis = 0; axis < 3; ++axis) {
        total.first[axis] = std::min(total.first[axis], part.first[axis]);
        total.last[axis] = std::max(total.last[axis], part.last[axis]);
    }
}

/// Adds digits to those of a unit that is larger by `shift` bits, and drops those that lie under it.
void addDigits(std::span<std::int64_t> total, std::span<const std::int64_t> part, int shift) {
    const auto dropped = static_cast<std::size_t>(shift / ValueSums::digitBits);
    for (std::size_t digit = dropped; digit < part.size(); ++digit) total[digit - dropped] += part[digit];
}

void add(ValueSums& total, const ValueSums& part) {
    ValueSums both{std::min(total.lowKey, part.lowKey), std::max(total.highKey, part.highKey),
                   total.count + part.count};
    for (const ValueSums& own : {total, part}) {
        if (own.count == 0) continue;
        addDigits(both.digits, own.digits, both.unit() - own.unit());
        addDigits(both.squareDigits, own.squareDigits, both.squareUnit() - own.squareUnit());
    }
    total = both;
}

}  // namespace

void ObjectSums::append(const ObjectSums& other) {
    channels = other.channels;
    shapes.insert(shapes.end(), other.shapes.begin(), other.shapes.end());
    values.insert(values.end(), other.values.begin(), other.values.end());
}

void ObjectSums::sort(bool labelsAreSigned) {
    const auto keyOf = [flip = labelsAreSigned ? std::uint64_t{1} << 63U : 0](const ShapeSums& shape) {
        return shape.label ^ flip;
    };
    if (std::ranges::adjacent_find(shapes, std::greater_equal(), keyOf) == shapes.end()) return;
    std::vector<std::pair<std::uint64_t, std::size_t>> order;
    order.reserve(shapes.size());
    for (const ShapeSums& shape : shapes) order.emplace_back(keyOf(shape), order.size());
    tbb::parallel_sort(order);

    ObjectSums sorted{channels};
    for (const auto& [key, row] : order) {
        if (sorted.shapes.empty() || sorted.shapes.back().label != shapes[row].label) {
            sorted.shapes.push_back({shapes[row].label});
            sorted.values.resize(sorted.values.size() + channels);
        }
        add(sorted.shapes.back(), shapes[row]);
        for (std::size_t channel = 0; channel < channels; ++channel)
            add(sorted.values[sorted.values.size() - channels + channel], values[(row * channels) + channel]);
    }
    *this = std::move(sorted);
}

}  // namespace texelscope
