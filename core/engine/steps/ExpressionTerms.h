#pragma once

#include "core/engine/graph/Formula.h"
#include "core/engine/steps/Expression.h"

namespace texelscope {

/// A part of an expression, with what NumPy's rules need to know of it.
struct TypedTerm {
    /// A Boolean is 0 or 1. A Mask is an image whose values are true unless they are 0.
    enum class Type : std::uint8_t { Boolean, Mask, Integer, Real };
    /// A plain number has no unit. Sums and multiples of the images keep theirs.
    enum class Unit : std::uint8_t { None, OfImages, Other };

    SharedTerm term;
    Type type = Type::Real;
    Unit unit = Unit::None;
    /// The largest value of an unsigned integer's type, from which ~ subtracts. For any other term it is -1,
    /// which serves a signed integer.
    double allBits = -1;
    /// The term is an image of labels, or a mask that its file does not mark as one. `~` is then logical.
    bool isLabels = false;
    /// The bitwise complement of a label image, for where `~` meets a number, as in `~flags & 4`.
    SharedTerm flippedBits;
};

/// Gives the value of a name or of a channel, or nothing if there is no image of that name.
using ImageTerms = std::function<std::optional<TypedTerm>(const Syntax&)>;

/// Translates a parsed expression. Throws ExpressionError for an unknown name, a wrong number of arguments,
/// or a wrong type.
TypedTerm termOfExpression(std::string_view expression, const Syntax& syntax, const ImageTerms& images);

}  // namespace texelscope
