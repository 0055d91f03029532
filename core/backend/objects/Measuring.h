#pragma once

#include "core/backend/objects/ObjectIndex.h"

namespace texelscope {

struct ShapeGatherer {
    ON_EXECUTOR void begin(std::uint64_t label) { own = {label}; }
    ON_EXECUTOR void add(const Int3& inBrick) {
        const Int3 texel = corner + inBrick;
        const Vector3<std::uint32_t> at = texel.as<std::uint32_t>();
        ++own.count;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            own.sums[axis] += at[axis];
            own.first[axis] = std::min(own.first[axis], texel[axis]);
            own.last[axis] = std::max(own.last[axis], texel[axis]);
        }
        UNROLL for (int product = 0; product < 6; ++product) own.products[product] +=
            std::uint64_t{at[ShapeSums::firstAxisOf(product)]} * at[ShapeSums::secondAxisOf(product)];
        if (widths != nullptr)
            own.weight += std::llrint(ShapeSums::unitWeight * widths[inBrick.x] * widths[size.x + inBrick.y] *
                                      widths[size.x + size.y + inBrick.z]);
    }
    ON_EXECUTOR void end() const {
        ShapeSums& total = shapes[index.rowOf(own.label)];
        shared(total.count).add(own.count);
        if (widths != nullptr) shared(total.weight).add(own.weight);
        UNROLL for (int product = 0; product < 6; ++product) shared(total.products[product])
            .add(own.products[product]);
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            shared(total.sums[axis]).add(own.sums[axis]);
            shared(total.first[axis]).lowerBlindly(own.first[axis]);
            shared(total.last[axis]).raiseBlindly(own.last[axis]);
        }
    }

    ObjectIndex index;
    ShapeSums* shapes;
    Int3 corner;
    Int3 size;
    const float* widths;
    ShapeSums own;
};

/// The sums of one channel, by the labels of their objects.
template <class Values>
struct ChannelSums {
    ON_EXECUTOR ValueSums* of(std::uint64_t label) const { return first + (index.rowOf(label) * stride); }

    ObjectIndex index;
    ValueSums* first;
    std::size_t stride;
    Values valueAt;
};

template <class Values>
struct ExtremesGatherer {
    ON_EXECUTOR void begin(std::uint64_t label) {
        total = sums.of(label);
        own = {};
    }
    ON_EXECUTOR void add(const Int3& texel) {
        const double value = sums.valueAt(texel);
        if (ValueSums::exponentBitsOf(value) == 0x7ff) return;
        own.lowKey = std::min(own.lowKey, ValueSums::keyOf(value));
        own.highKey = std::max(own.highKey, ValueSums::keyOf(value));
        ++own.count;
    }
    ON_EXECUTOR void end() const {
        shared(total->lowKey).lowerBlindly(own.lowKey);
        shared(total->highKey).raiseBlindly(own.highKey);
        shared(total->count).add(own.count);
    }

    ChannelSums<Values> sums;
    ValueSums* total = nullptr;
    ValueSums own;
};

template <class Values>
struct DigitGatherer {
    /// Adds the digits of a number times 2 to the power of `shift`, and drops its fraction.
    template <std::size_t Count>
    ON_EXECUTOR static void addDigits(std::array<std::int64_t, Count>& digits, __uint128_t number, int shift,
                                      int sign) {
        number = shift >= 0 ? number << shift : number >> std::min(-shift, 127);
        UNROLL for (std::size_t digit = 0; digit < Count; ++digit) digits[digit] +=
            std::int64_t{sign} *
            static_cast<int>(static_cast<std::uint32_t>(number >> (digit * ValueSums::digitBits)) %
                             (1U << ValueSums::digitBits));
    }
    template <std::size_t Count>
    ON_EXECUTOR static void handOver(const std::array<std::int64_t, Count>& digits,
                                     std::array<std::int64_t, Count>& to) {
        UNROLL for (std::size_t digit = 0; digit < Count; ++digit) if (digits[digit] != 0) shared(to[digit])
            .add(digits[digit]);
    }

    ON_EXECUTOR void begin(std::uint64_t label) {
        total = sums.of(label);
        unit = total->unit();
        squareUnit = total->squareUnit();
        own = {};
    }
    ON_EXECUTOR void add(const Int3& texel) {
        constexpr std::uint64_t leadingOne = std::uint64_t{1} << 52U;
        const double value = sums.valueAt(texel);
        const int exponentBits = ValueSums::exponentBitsOf(value);
        if (exponentBits == 0x7ff) return;
        const auto bits = sameBits<std::uint64_t>(value);
        const std::uint64_t mantissa = (bits % leadingOne) | (exponentBits > 0 ? leadingOne : 0);
        const int exponent = std::max(exponentBits, 1) - 1075;
        addDigits(own.digits, mantissa, exponent - unit, (bits >> 63U) != 0 ? -1 : 1);
        addDigits(own.squareDigits, __uint128_t{mantissa} * mantissa, (2 * exponent) - squareUnit, 1);
    }
    ON_EXECUTOR void end() const {
        handOver(own.digits, total->digits);
        handOver(own.squareDigits, total->squareDigits);
    }

    ChannelSums<Values> sums;
    ValueSums* total = nullptr;
    int unit = 0;
    int squareUnit = 0;
    ValueSums own;
};

/// The objects of a brick, each with the sums of its shape.
template <class Executor>
struct FoundObjects {
    LabelReader<Executor> labelAt;
    Owned<Patches> patches;
    Owned<ObjectIndex> index;
    Scratch<ShapeSums> shapes;
};

template <class Executor>
FoundObjects<Executor> findObjects(Executor& executor, const MeasuredBrick& brick) {
    FoundObjects<Executor> found{{executor, brick.labels}, labelledPatchesOf(executor, brick.labels)};
    found.index = indexOfObjects(executor, found.patches.view, found.labelAt);
    const ObjectIndex index = found.index.view;
    found.shapes = executor.template allocate<ShapeSums>(index.rowCount);
    ShapeSums* const shapes = found.shapes.get();
    executor.forEach("starting objects", index.slotCount, [=] ON_EXECUTOR(std::uint32_t slot) {
        if (index.labels[slot] != 0) shapes[index.rows[slot]] = {index.labels[slot]};
    });
    const Scratch<float> widths = executor.uploaded(brick.widths);
    gatherObjects(
        executor, "measuring shapes", found.patches.view, found.labelAt,
        ShapeGatherer{index, shapes, brick.corner.as<int>(), found.patches.view.mask.size, widths.get()});
    return found;
}

template <class Executor>
ObjectSums measureBrick(Executor& executor, const MeasuredBrick& brick) {
    using Values = typename Executor::template Values<double>;
    const FoundObjects<Executor> found = findObjects(executor, brick);
    const ObjectIndex& index = found.index.view;
    const auto channels = static_cast<int>(brick.values ? brick.values->storage->shape().channels : 0);
    const std::int64_t count = std::int64_t{index.rowCount} * channels;
    const Scratch<ValueSums> memory = executor.template allocate<ValueSums>(count);
    ValueSums* const values = memory.get();
    executor.forEach("starting sums", count, [=] ON_EXECUTOR(std::uint32_t own) { values[own] = {}; });
    for (int channel = 0; channel < channels && brick.values; ++channel) {
        const ChannelSums<Values> sums{index, values + channel, static_cast<std::size_t>(channels),
                                       executor.template valuesOf<double>({*brick.values, channel})};
        gatherObjects(executor, "finding the extremes of objects", found.patches.view, found.labelAt,
                      ExtremesGatherer<Values>{sums});
        gatherObjects(executor, "summing the values of objects", found.patches.view, found.labelAt,
                      DigitGatherer<Values>{sums});
    }
    return {static_cast<std::size_t>(channels), executor.downloaded(found.shapes.get(), index.rowCount),
            executor.downloaded(values, count)};
}

template <class Executor>
void keepObjects(Executor& executor, const KeepObjects& rule, const ChannelOperand& input,
                 const ChannelTarget& target) {
    const FoundObjects<Executor> found = findObjects(executor, {input});
    const LabelReader<Executor> labelAt = found.labelAt;
    const ObjectIndex index = found.index.view;
    const ShapeSums* const shapes = found.shapes.get();
    const Index3 size = input.shape().size;
    const ScalarTraits type = traitsOf(target.storage->shape().type);
    executor.fill(
        target, found.patches.view.mask, [=] ON_EXECUTOR(Place, const Int3& texel) -> std::uint64_t {
            const std::uint64_t label = labelAt(texel);
            return label != 0 && shapes[index.rowOf(label)].isKeptBy(rule, size) ? bitsOfLabel(label, type)
                                                                                 : 0;
        });
}

}  // namespace texelscope
