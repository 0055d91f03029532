#include "core/engine/steps/ExpressionTerms.h"
#include "core/base/Text.h"
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numbers>

namespace texelscope {
namespace {

using TermType = TypedTerm::Type;
using TermUnit = TypedTerm::Unit;

constexpr std::array<std::string_view, 5> indexNames{"x", "y", "z", "c", "t"};
constexpr std::array<std::pair<std::string_view, double>, 3> namedConstants{
    {{"pi", std::numbers::pi},
     {"nan", std::numeric_limits<double>::quiet_NaN()},
     {"inf", std::numeric_limits<double>::infinity()}}};

/// What a function or an operator makes of its operands' types and units.
enum class Result : std::uint8_t { LikeOperands, Product, Real, Boolean };

struct Function {
    std::string_view name;
    Opcode code;
    /// The number of operands, where 0 stands for two or more.
    std::size_t operands;
    Result result;
};

constexpr std::array<Function, 14> expressionFunctions{{
    {"where", Opcode::Select, 3, Result::LikeOperands},
    {"min", Opcode::Minimum, 0, Result::LikeOperands},
    {"max", Opcode::Maximum, 0, Result::LikeOperands},
    {"clip", Opcode::Minimum, 3, Result::LikeOperands},
    {"abs", Opcode::Abs, 1, Result::LikeOperands},
    {"sqrt", Opcode::Sqrt, 1, Result::Real},
    {"exp", Opcode::Exp, 1, Result::Real},
    {"log", Opcode::Log, 1, Result::Real},
    {"floor", Opcode::Floor, 1, Result::LikeOperands},
    {"sin", Opcode::Sin, 1, Result::Real},
    {"cos", Opcode::Cos, 1, Result::Real},
    {"atan2", Opcode::Atan2, 2, Result::Real},
    {"hypot", Opcode::Hypot, 2, Result::Real},
    {"isnan", Opcode::IsNan, 1, Result::Boolean},
}};

constexpr std::array<Function, 13> binaryOperators{{
    {"+", Opcode::Add, 2, Result::LikeOperands},
    {"-", Opcode::Subtract, 2, Result::LikeOperands},
    {"*", Opcode::Multiply, 2, Result::Product},
    {"/", Opcode::Divide, 2, Result::Real},
    {"//", Opcode::FloorDivide, 2, Result::Product},
    {"%", Opcode::Modulo, 2, Result::LikeOperands},
    {"**", Opcode::Power, 2, Result::Real},
    {"<", Opcode::Less, 2, Result::Boolean},
    {">", Opcode::Less, 2, Result::Boolean},
    {"<=", Opcode::LessOrEqual, 2, Result::Boolean},
    {">=", Opcode::LessOrEqual, 2, Result::Boolean},
    {"==", Opcode::Equal, 2, Result::Boolean},
    {"!=", Opcode::NotEqual, 2, Result::Boolean},
}};

/// The type and the unit of a function's result.
TypedTerm typedAs(SharedTerm term, const Function& function, std::span<const TypedTerm> operands) {
    if (function.result == Result::Boolean) return {std::move(term), TermType::Boolean};
    // As in NumPy, these keep truth values what they are.
    const bool keepsTruth = function.code == Opcode::Multiply || function.code == Opcode::Minimum ||
                            function.code == Opcode::Maximum || function.code == Opcode::Select;
    if (const TermType widest = std::ranges::max(operands, {}, &TypedTerm::type).type;
        keepsTruth && widest <= TermType::Mask)
        return {std::move(term), widest};
    const bool isReal = (function.result == Result::Real && function.code != Opcode::Power) ||
                        std::ranges::count(operands, TermType::Real, &TypedTerm::type) > 0;
    TermUnit unit = std::ranges::max(operands, {}, &TypedTerm::unit).unit;
    const bool isScaled =
        function.code == Opcode::Hypot ||
        (function.code == Opcode::Multiply && operands.front().unit != operands.back().unit) ||
        (function.code == Opcode::Divide && operands.back().unit == TermUnit::None);
    if (unit != TermUnit::None && function.result != Result::LikeOperands && !isScaled)
        unit = TermUnit::Other;
    return {std::move(term), isReal ? TermType::Real : TermType::Integer, unit};
}

/// The function that another of NumPy's names stands for.
std::string_view ownNameOf(std::string_view name) {
    static const std::map<std::string_view, std::string_view> aliases{
        {"minimum", "min"}, {"maximum", "max"}, {"arctan2", "atan2"}};
    const auto alias = aliases.find(name);
    return alias != aliases.end() ? alias->second : name;
}

SharedTerm truthOf(const TypedTerm& value) {
    return value.type == TermType::Boolean ? value.term
                                           : functionTerm(Opcode::NotEqual, {value.term, constantTerm(0)});
}

class Translator {
public:
    Translator(std::string_view expression, const ImageTerms& images)
        : m_expression(expression), m_images(&images) {}

    TypedTerm operator()(const Syntax& syntax) const {
        if (syntax.kind == Syntax::Kind::Number)
            return {constantTerm(syntax.number), syntax.text.find_first_of(".eE") == std::string_view::npos
                                                     ? TermType::Integer
                                                     : TermType::Real};
        if (syntax.kind == Syntax::Kind::Name || syntax.kind == Syntax::Kind::Channel) return named(syntax);
        std::vector<TypedTerm> operands;
        operands.reserve(syntax.operands.size());
        for (const Syntax& operand : syntax.operands) operands.push_back((*this)(operand));
        if (syntax.kind == Syntax::Kind::Call) return called(syntax, operands);
        if (syntax.text == "&" || syntax.text == "|" || syntax.text == "~") return logic(syntax, operands);
        return operands.size() == 1 ? withSign(syntax, operands.front()) : arithmetic(syntax, operands);
    }

private:
    [[noreturn]] void fail(const Syntax& syntax, std::string_view cause) const {
        throw ExpressionError(m_expression, syntax.text.data() - m_expression.data(), syntax.text.size(),
                              cause);
    }

    TypedTerm named(const Syntax& syntax) const {
        if (const std::optional<TypedTerm> image = (*m_images)(syntax)) return *image;
        if (syntax.kind == Syntax::Kind::Name) {
            if (const auto* const index = std::ranges::find(indexNames, syntax.text);
                index != indexNames.end())
                return {std::make_shared<const Term>(Term{
                            .code = Opcode::Index, .axis = static_cast<int>(index - indexNames.begin())}),
                        TermType::Integer};
            for (const auto& [name, value] : namedConstants)
                if (name == lowercased(syntax.text)) return {constantTerm(value)};
            if (syntax.text == "True" || syntax.text == "False")
                return {constantTerm(syntax.text == "True" ? 1 : 0), TermType::Boolean};
        }
        fail(syntax, fmt::format("there is no image called \"{}\". The step's input is v, and others get "
                                 "names from --with or as=.",
                                 syntax.text));
    }

    TypedTerm called(const Syntax& syntax, std::span<const TypedTerm> operands) const {
        const auto* const found =
            std::ranges::find(expressionFunctions, ownNameOf(syntax.text), &Function::name);
        if (found == expressionFunctions.end()) {
            std::vector<std::string_view> names(expressionFunctions.size());
            std::ranges::transform(expressionFunctions, names.begin(), &Function::name);
            fail(syntax, fmt::format("there is no function \"{}\". Choose from: {}.", syntax.text,
                                     fmt::join(names, ", ")));
        }
        const Function& function = *found;
        if (function.operands == 0 ? operands.size() < 2 : operands.size() != function.operands)
            fail(syntax,
                 function.operands == 0
                     ? fmt::format(
                           "{} takes two values or more, texel by texel. The step project reduces an axis.",
                           function.name)
                     : fmt::format("{} takes {} value{}.", function.name, function.operands,
                                   function.operands == 1 ? "" : "s"));
        std::vector<SharedTerm> terms(operands.size());
        std::ranges::transform(operands, terms.begin(), &TypedTerm::term);
        if (function.code == Opcode::Select)
            return typedAs(functionTerm(function.code, terms), function, operands.subspan(1));
        if (terms.size() == 1) return typedAs(functionTerm(function.code, terms), function, operands);
        SharedTerm term = terms.front();
        for (std::size_t index = 1; index < terms.size(); ++index)
            term = functionTerm(function.name == "clip" && index == 1 ? Opcode::Maximum : function.code,
                                {term, terms[index]});
        return typedAs(term, function, operands);
    }

    TypedTerm logic(const Syntax& syntax, std::span<const TypedTerm> operands) const {
        const TermType widest = std::ranges::max(operands, {}, &TypedTerm::type).type;
        if (widest == TermType::Real)
            fail(syntax, fmt::format("{} takes masks or integers but no floats or rescaled values, and binds "
                                     "tighter than a comparison. Put "
                                     "each comparison in brackets, as in (v > 1) & (v < 5).",
                                     syntax.text));
        const TypedTerm& first = operands.front();
        const TypedTerm& last = operands.back();
        const bool isAnd = syntax.text == "&";
        if (widest <= TermType::Mask)
            return {operands.size() == 1 ? functionTerm(Opcode::Equal, {first.term, constantTerm(0)})
                                         : functionTerm(isAnd ? Opcode::Minimum : Opcode::Maximum,
                                                        {truthOf(first), truthOf(last)}),
                    TermType::Boolean};
        if (operands.size() == 1 && first.isLabels)
            return {.term = functionTerm(Opcode::Equal, {first.term, constantTerm(0)}),
                    .type = TermType::Boolean,
                    .flippedBits = functionTerm(Opcode::Subtract, {constantTerm(first.allBits), first.term})};
        const auto bits = [&](const TypedTerm& value) {
            if (value.flippedBits && !first.isLabels && !last.isLabels) return value.flippedBits;
            return value.type == TermType::Mask ? truthOf(value) : value.term;
        };
        return {operands.size() == 1
                    ? functionTerm(Opcode::Subtract, {constantTerm(first.allBits), first.term})
                    : functionTerm(isAnd ? Opcode::BitAnd : Opcode::BitOr, {bits(first), bits(last)}),
                TermType::Integer, TermUnit::Other, std::max(first.allBits, last.allBits)};
    }

    static TypedTerm withSign(const Syntax& syntax, const TypedTerm& value) {
        if (syntax.text == "+") return value;

        return {functionTerm(Opcode::Negate, {value.term}), std::max(value.type, TermType::Integer),
                value.unit};
    }

    static TypedTerm arithmetic(const Syntax& syntax, std::span<const TypedTerm> operands) {
        const Function& function = *std::ranges::find(binaryOperators, syntax.text, &Function::name);
        std::vector terms{operands.front().term, operands.back().term};
        if (syntax.text.starts_with('>')) std::ranges::reverse(terms);
        const auto isPowerOf = [&](double exponent) {
            return function.code == Opcode::Power && terms[1]->code == Opcode::Take &&
                   terms[1]->first == exponent;
        };
        if (isPowerOf(2))
            return typedAs(functionTerm(Opcode::Multiply, {terms[0], terms[0]}), function, operands);
        if (isPowerOf(0.5)) return typedAs(functionTerm(Opcode::Sqrt, {terms[0]}), function, operands);
        return typedAs(functionTerm(function.code, terms), function, operands);
    }

    std::string_view m_expression;
    const ImageTerms* m_images;
};

}  // namespace

TypedTerm termOfExpression(std::string_view expression, const Syntax& syntax, const ImageTerms& images) {
    return Translator(expression, images)(syntax);
}

std::vector<std::string> expressionWords() {
    std::vector<std::string> words{"v", std::string(firstInputName)};
    words.insert(words.end(), indexNames.begin(), indexNames.end());
    for (const auto& constant : namedConstants) words.emplace_back(constant.first);
    for (const Function& function : expressionFunctions) words.push_back(std::string(function.name) + '(');
    return words;
}

}  // namespace texelscope
