#include "core/engine/steps/Expression.h"
#include "core/base/Pattern.h"
#include "core/base/Text.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

/// A number, a name, an operator of two letters, or any other letter.
const Pattern& tokenPattern() {
    static const Pattern pattern(
        R"(((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?:np\.|numpy\.)?\K([A-Za-z_]\w*)|\*\*|//|[<>=!]=|&&|\|\||[\xc0-\xff][\x80-\xbf]*|\S)");
    return pattern;
}

std::string pointingMessage(std::string_view expression, std::size_t offset, std::string_view cause) {
    constexpr std::size_t context = 30;
    const std::size_t first = offset - std::min(offset, context);
    return fmt::format("at character {} of {}{}▸{}{}: {}", charactersIn(expression.substr(0, offset)) + 1,
                       first > 0 ? "…" : "", expression.substr(first, offset - first),
                       expression.substr(offset, context), offset + context < expression.size() ? "…" : "",
                       cause);
}

/// Reads Python's grammar for expressions, by recursive descent.
class ExpressionParser {
public:
    explicit ExpressionParser(std::string_view text)
        : m_text(text), m_tokens(tokenPattern().matchesIn(text)) {}

    Syntax parse() {
        Syntax syntax = comparison();
        if (!peek().empty()) failAtNext("an operator");
        return syntax;
    }

private:
    /// The operators of each level, from the loosest.
    static constexpr std::array<std::array<std::string_view, 4>, 4> levels{
        {{"|"}, {"&"}, {"+", "-"}, {"*", "/", "//", "%"}}};
    static constexpr std::array<std::string_view, 6> comparisons{"<", "<=", ">", ">=", "==", "!="};

    /// The next token, which is empty at the end.
    std::string_view peek() const {
        return m_next < m_tokens.size() ? m_tokens[m_next][0] : m_text.substr(m_text.size());
    }
    bool isNextIn(std::span<const std::string_view> words) const {
        return !peek().empty() && std::ranges::count(words, peek()) > 0;
    }
    std::string_view take() { return m_tokens[m_next++][0]; }
    bool skip(std::string_view word) { return peek() == word && !take().empty(); }

    [[noreturn]] void fail(std::string_view cause) const {
        throw ExpressionError(m_text, peek().data() - m_text.data(), peek().size(), cause);
    }

    [[noreturn]] void failAtNext(std::string_view wanted) const {
        static const std::map<std::string_view, std::string_view> meant{
            {"=", "=="}, {"&&", "&"},  {"and", "&"}, {"||", "|"}, {"or", "|"},
            {"!", "~"},  {"not", "~"}, {"−", "-"},   {"×", "*"}};
        if (const auto found = meant.find(peek()); found != meant.end())
            fail(fmt::format("write {} in place of {}.", found->second, peek()));
        if (peek() == "^") fail("write ** for a power, or != for the exclusive or of two masks.");
        if (peek() == ",") fail(fmt::format("{} is needed here. Write decimals with a point.", wanted));
        fail(fmt::format("{} is {}.", wanted, peek().empty() ? "missing" : "needed here"));
    }

    void require(std::string_view word) {
        if (!skip(word)) failAtNext(fmt::format("\"{}\"", word));
    }

    template <class Parse>
    Syntax nested(const Parse& parseInner) {
        if (++m_depth > maxExpressionNesting)
            fail(fmt::format("it nests deeper than the limit of {} levels.", maxExpressionNesting));
        Syntax syntax = (this->*parseInner)();
        --m_depth;
        return syntax;
    }

    static Syntax operatorOn(std::string_view word, Syntax first, std::optional<Syntax> second = {}) {
        Syntax syntax{Syntax::Kind::Operator, word};
        syntax.operands.push_back(std::move(first));
        if (second) syntax.operands.push_back(std::move(*second));
        return syntax;
    }

    Syntax comparison() {
        Syntax left = binary(0);
        if (!isNextIn(comparisons)) return left;
        const std::string_view word = take();
        Syntax right = binary(0);
        if (isNextIn(comparisons))
            fail("comparisons do not chain, and & and | bind tighter than they do. Put each in brackets, as "
                 "in (v > 1) & (v < 5).");
        return operatorOn(word, std::move(left), std::move(right));
    }

    Syntax binary(std::size_t level) {
        if (level == levels.size()) return unary();
        Syntax left = binary(level + 1);
        while (isNextIn(levels.at(level))) {
            const std::string_view word = take();
            left = operatorOn(word, std::move(left), binary(level + 1));
        }
        return left;
    }

    Syntax unary() {
        if (peek() == "-" || peek() == "+" || peek() == "~") {
            const std::string_view word = take();
            return operatorOn(word, nested(&ExpressionParser::unary));
        }
        Syntax base = primary();
        if (peek() != "**") return base;
        const std::string_view word = take();
        return operatorOn(word, std::move(base), nested(&ExpressionParser::unary));
    }

    Syntax primary() {
        if (skip("(")) {
            Syntax inner = nested(&ExpressionParser::comparison);
            require(")");
            return inner;
        }
        if (!peek().empty() && !m_tokens[m_next][1].empty()) {
            const std::optional<double> number = toNumber<double>(peek());
            if (!number) fail("this number is beyond the range of float64.");
            return {Syntax::Kind::Number, take(), *number};
        }
        if (peek().empty() || peek() == "not" || m_tokens[m_next][2].empty()) failAtNext("a value");
        Syntax syntax{Syntax::Kind::Name, take()};
        if (skip("(")) {
            syntax.kind = Syntax::Kind::Call;
            while (syntax.operands.empty() || skip(","))
                syntax.operands.push_back(nested(&ExpressionParser::comparison));
            require(")");
        } else if (skip("[")) {
            const int sign = skip("-") ? -1 : 1;
            const std::optional<int> index = toNumber<int>(peek());
            if (!index) failAtNext("a channel's index");
            take();
            require("]");
            syntax = {Syntax::Kind::Channel, syntax.text, static_cast<double>(sign * *index)};
        }
        return syntax;
    }

    std::string_view m_text;
    std::vector<Pattern::Match> m_tokens;
    std::size_t m_next = 0;
    int m_depth = 0;
};

}  // namespace

ExpressionError::ExpressionError(std::string_view expression, std::size_t offset, std::size_t length,
                                 std::string_view cause)
    : Error(pointingMessage(expression, offset, cause)), offset(offset), length(length) {}

Syntax parseExpression(std::string_view expression) {
    if (expression.size() > maxExpressionLength)
        throw ExpressionError(
            expression, maxExpressionLength, expression.size() - maxExpressionLength,
            fmt::format("it is longer than the limit of {} characters.", maxExpressionLength));
    return ExpressionParser(expression).parse();
}

std::vector<std::string> namesIn(std::string_view expression) {
    // Building one step asks three times, which would be a fifth of a small call from Python.
    static thread_local std::string last;
    static thread_local std::vector<std::string> names;
    if (expression == last) return names;
    const std::vector<Pattern::Match> tokens = tokenPattern().matchesIn(expression);
    last = expression;
    names.clear();
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const std::string_view name = tokens[index][2];
        const bool isCalled = index + 1 < tokens.size() && tokens[index + 1][0] == "(";
        if (!name.empty() && !isCalled && std::ranges::count(names, name) == 0) names.emplace_back(name);
    }
    return names;
}

}  // namespace texelscope
