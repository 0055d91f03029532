#pragma once

#include "core/data/sources/Selection.h"
#include "core/io/Format.h"

namespace texelscope {

/// The part of another input that belongs with a part of the main input.
struct MatchingPart {
    /// The part, in the other input's own indices.
    Selection selection;
    /// A warning for each option that could not be carried over.
    Warnings warnings;
};

/// Carries a selection over from the main input to another. An axis on which either has length 1 stays whole,
/// so that it broadcasts. The selection must fit `input`.
MatchingPart matchingPart(const Dataset& other, const Dataset& input, const Selection& selection);

/// Whether equal indices of two inputs are at equal positions, apart from axes that broadcast.
bool sharesIndices(const Dataset& other, const Dataset& input);

}  // namespace texelscope
