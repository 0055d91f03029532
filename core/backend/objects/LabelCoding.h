#pragma once

#include "core/backend/objects/Executor.h"

namespace texelscope {

/// Reads labels as the bits of 64-bit integers. NaN reads as 0.
template <class Executor>
struct LabelReader {
    LabelReader(const Executor& executor, const ChannelOperand& labels)
        : integerAt(executor.integersOf(labels)), valueAt(executor.template valuesOf<double>(labels)),
          holdsIntegers(!isFloat(labels.shape().type) && labels.image.rescale.isIdentity()) {}

    ON_EXECUTOR std::uint64_t operator()(const Int3& texel) const {
        if (holdsIntegers) return integerAt(texel);
        const double value = valueAt(texel);
        return std::abs(value) < 0x1p63 ? static_cast<std::int64_t>(value) : 0;
    }
    /// Whether a texel is a whole number or NaN.
    ON_EXECUTOR bool isLabel(const Int3& texel) const {
        if (holdsIntegers) return true;
        const double value = valueAt(texel);
        return std::isnan(value) || (std::abs(value) < 0x1p63 && value == std::rint(value));
    }

    typename Executor::Integers integerAt;
    typename Executor::template Values<double> valueAt;
    bool holdsIntegers;
};

/// The bits of a label in a result of some type.
ON_EXECUTOR inline std::uint64_t bitsOfLabel(std::uint64_t label, const ScalarTraits& type) {
    return type.kind == ScalarKind::Float
               ? bitsOf(static_cast<double>(static_cast<std::int64_t>(label)), type)
               : label;
}

/// Writes the entries' values for the labels in a region.
template <class Executor>
void lookUp(Executor& executor, const LookUp& list, const ChannelOperand& input, const Region& region,
            const ChannelTarget& target) {
    const Scratch<LookUp::Entry> uploaded = executor.uploaded(*list.entries);
    const LookUp::Entry* const entries = uploaded.get();
    const std::size_t count = list.entries->size();
    const LabelReader<Executor> labelAt(executor, input);
    const auto write = executor.writerOf(target);
    const Int3 corner = region.begin.as<int>();
    const Vector3<std::uint32_t> size = region.size().as<std::uint32_t>();
    executor.forEach("looking up labels", region.texels(), [=] ON_EXECUTOR(std::uint32_t index) {
        const std::uint32_t row = index / size.x;
        const Int3 texel =
            corner + Vector3<std::uint32_t>{index % size.x, row % size.y, row / size.y}.as<int>();
        const std::uint64_t label = labelAt(texel);
        std::size_t low = 0;
        for (std::size_t high = label == 0 ? 0 : count; high - low > 1;) {
            const std::size_t middle = (low + high) / 2;
            (entries[middle].label <= label ? low : high) = middle;
        }
        write(sameBits<std::uint32_t>(count > 0 && entries[low].label == label ? entries[low].value : NAN),
              texel);
    });
}

}  // namespace texelscope
