#pragma once

#include "core/engine/graph/Formula.h"

namespace texelscope {

struct CompiledFormula {
    Program program;
    /// The nodes that the program's leaves refer to by index.
    std::vector<SharedNode> inputs;
};

/// What becomes of equal terms. Keeping their value saves work, and recomputing it saves slots.
enum class Repeats : std::uint8_t { Kept, Recomputed };

/// Compiles a formula into a program. Gives nothing if the program would need more slots than a machine has.
/// The first input comes from the source of `primary` if any does, and is `primary` itself if the formula
/// loads nothing.
std::optional<CompiledFormula> compileFormula(const Formula& formula, const SharedNode& primary,
                                              Repeats repeats);

}  // namespace texelscope
