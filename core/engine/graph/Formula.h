#pragma once

#include "core/engine/graph/Node.h"

namespace texelscope {

struct Term;
using SharedTerm = std::shared_ptr<const Term>;

/// A function of other terms, or a constant, an index or an input's channels.
struct Term {
    Opcode code = Opcode::Take;
    std::vector<SharedTerm> operands;
    /// The value of a Take, or the constants of an Affine or a Quantise.
    double first = 0;
    double second = 0;
    /// The axis of an Index.
    int axis = 0;
    /// The node that a Load reads, and its channel for each channel of the result.
    SharedNode input;
    std::vector<int> channels;
};

SharedTerm constantTerm(double value);
SharedTerm functionTerm(Opcode code, std::vector<SharedTerm> operands, double first = 0, double second = 0);
SharedTerm loadTerm(SharedNode input, std::vector<int> channels);
/// A term that loads each channel of a node into the same channel of the result.
SharedTerm loadTerm(const SharedNode& input);

/// A term and all that it is made of, each once, with operands before the terms that use them.
std::vector<const Term*> termsOf(const SharedTerm& root);

/// The value of each texel of a point step.
struct Formula {
    /// Whether the formula reads the index along any axis.
    bool usesIndices() const;

    SharedTerm root;
    bool usesDoubles = false;
    /// Whether the root only loads 64-bit integers, which are then copied and not converted.
    bool movesBits = false;
};

/// The node of a point step, whose result has the description's type. Inputs that are point steps themselves
/// become part of it, so that they all run as one kernel. `primary` is the input that the result is named
/// after.
SharedNode pointNode(std::string_view title, const SharedNode& primary, Dataset description,
                     Derivation derivation, Formula formula);

}  // namespace texelscope
