#pragma once

#include "core/engine/steps/Filters.h"

// What the definitions of filters share.

namespace texelscope {

/// The image that a step is applied to.
struct StepSetting {
    Index3 inputSize;
    Index3 resultSize;
    Geometry geometry;
    /// The input's description, at level 0.
    const Dataset* input = nullptr;
};

/// How a step of one operation on one input is made.
struct SimpleStep {
    /// Makes the step's node. A SimpleStep can therefore be a filter's `build`.
    SharedNode operator()(const Step& step, const SharedNode& input, const NamedNodes& /*named*/ = {}) const {
        return over(step, input, input);
    }
    /// Makes the second stage of a step: the operation reads `prepared`, while the description and the
    /// setting are those of `input`.
    SharedNode over(const Step& step, const SharedNode& input, const SharedNode& prepared) const;

    /// Changes the description of the input into that of the result. Throws Error if the step cannot take
    /// that input.
    std::function<void(const Step&, Dataset&)> describe;
    std::function<Operation(const Step&, const StepSetting&)> operation;
    /// Whether the result is another quantity, which needs a display range of its own.
    bool isDerived = false;
};

/// The derivation of a result that a step has made another quantity of.
Derivation derivedBy(const Step& step, const SharedNode& input);

/// Adds the parameters `border` and `fill`.
std::vector<Parameter> withBorder(std::vector<Parameter> own);
Border borderOf(const Step& step);

Parameter sigmaParameter(double most);
/// The parameter `size`, which may be from 1 to `most`, and whose slider ends at `usual`.
Parameter sizeParameter(double initial, double most, double usual);

/// The parameters `low` and `high`, and the check of their arguments.
std::vector<Parameter> boundParameters();
void requireBoundsInOrder(const Step& step);

/// A window of these sides, but for the axes along which the image has one texel.
Window windowOf(const Real3& sides, const StepSetting& setting);

/// SciPy's Gaussian for a step's `sigma` and border, with truncate = 4.
Convolution gaussianOf(const Step& step, const StepSetting& setting);

/// The type of a result of arithmetic: float64 where float32 would lose the dataset's digits.
ScalarType floatTypeFor(const Dataset& dataset);

/// Describes the same quantity as floats.
void describeAsFloats(const Step& step, Dataset& dataset);
/// Describes the same quantity in its own type.
void describeAsStored(const Step& step, Dataset& dataset);
/// Describes another quantity, as floats.
void describeAsDerived(const Step& step, Dataset& dataset);
void describeAsMask(const Step& step, Dataset& dataset);
/// `describeAsFloats` and `describeAsDerived`, for nodes that have no step.
void makeFloats(Dataset& dataset);
void makeDerived(Dataset& dataset);
/// Describes one channel that stands for no colour and has no channel display.
void describeOneChannel(Dataset& dataset, std::string name);
/// Describes level 0 alone.
void dropCoarserLevels(Layout& layout);

bool holdsPlainIntegers(const Dataset& dataset);
/// Whether a dataset holds 64-bit integers, which a double would round.
bool holdsWideIntegers(const Dataset& dataset);

}  // namespace texelscope
