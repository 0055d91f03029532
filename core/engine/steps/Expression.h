#pragma once

#include "core/base/Errors.h"
#include "core/engine/graph/Filter.h"

namespace texelscope {

// The language of the calc step: NumPy's operators and a few of its functions, over images.

inline constexpr std::size_t maxExpressionLength = 1000;
inline constexpr int maxExpressionNesting = 32;

/// A fault in an expression, whose message points at its place.
class ExpressionError : public Error {
public:
    ExpressionError(std::string_view expression, std::size_t offset, std::size_t length,
                    std::string_view cause);

    /// The bytes of the expression that are at fault. There are none if something is missing at its end.
    std::size_t offset;
    std::size_t length;
};

/// An expression as a tree. Its texts are views into the expression.
struct Syntax {
    enum class Kind : std::uint8_t { Number, Name, Channel, Call, Operator };

    Kind kind = Kind::Number;
    /// The number, the name or the operator, as it is written.
    std::string_view text;
    /// A number's value, or a channel's index.
    double number = 0;
    std::vector<Syntax> operands;
};

/// Parses an expression. Throws ExpressionError if it is malformed.
Syntax parseExpression(std::string_view expression);

/// The names in an expression that are not those of functions, each once. The text need not be a valid
/// expression.
std::vector<std::string> namesIn(std::string_view expression);

/// The words that every expression knows, for completion. A function's ends in its opening bracket.
std::vector<std::string> expressionWords();

}  // namespace texelscope
