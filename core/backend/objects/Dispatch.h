#pragma once

#include "core/backend/objects/DistanceTransform.h"
#include "core/backend/objects/Flooding.h"
#include "core/backend/objects/Measuring.h"
#include "core/backend/objects/Peaks.h"

namespace texelscope {

template <class Executor>
void writeLevel(Executor& executor, double level, const ChannelTarget& target) {
    const auto write = executor.writerOf(target);
    const std::uint64_t bits = bitsOf(level, traitsOf(target.storage->shape().type));
    executor.forEach("writing a level", 1, [=] ON_EXECUTOR(std::uint32_t) { write(bits, {}); });
}

/// Applies an operation to one channel.
template <class Executor>
struct ObjectDispatch {
    /// An input of one channel serves every channel of the result.
    ChannelOperand input(std::size_t index = 0) const {
        const Operand& image = job.inputs.at(index);
        return {image, image.storage->shape().channels > 1 ? target.channel : 0};
    }
    /// The first input as the only brick of an image.
    BrickPass wholeInput() const {
        return [this](const auto& visit) { visit(input(), input().shape().region()); };
    }

    void operator()(const Components& components) const {
        labelComponents(executor, components, input(), target);
    }
    void operator()(const FillHoles& /*holes*/) const { fillHoles(executor, input(), target); }
    void operator()(const Distance& distance) const { findDistances(executor, distance, input(), target); }
    void operator()(const KeepObjects& rule) const { keepObjects(executor, rule, input(), target); }
    void operator()(const LookUp& list) const { lookUp(executor, list, input(), job.region, target); }
    void operator()(const Maxima& maxima) const {
        const FiniteValues values = finiteValuesOf(reductions, wholeInput());
        (input().needsDoubles() ? findMaxima<double, Executor>
                                : findMaxima<float, Executor>)(executor, maxima, input(), values, target);
    }
    void operator()(const Watershed& watershed) const {
        std::vector<ChannelOperand> inputs(job.inputs.size());
        for (std::size_t index = 0; index < inputs.size(); ++index) inputs[index] = input(index);
        (input().needsDoubles() ? findWatershed<double, Executor>
                                : findWatershed<float, Executor>)(executor, watershed, inputs, target);
    }
    void operator()(const Levels& levels) const {
        writeLevel(executor, levelOf(levels, reductions, wholeInput()), target);
    }

    Executor& executor;
    ReductionBackend& reductions;
    const OperationArgs& job;
    ChannelTarget target;
};

template <class Executor>
void applyToObjects(Executor& executor, ReductionBackend& reductions, const ObjectOperation& operation,
                    const OperationArgs& job) {
    for (int channel = 0; channel < job.out->shape().channels; ++channel)
        std::visit(ObjectDispatch<Executor>{executor, reductions, job, {job.out, channel}}, operation.kind);
}

}  // namespace texelscope
