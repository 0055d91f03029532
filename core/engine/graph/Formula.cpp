#include "core/engine/graph/Formula.h"
#include "core/base/Errors.h"
#include "core/engine/graph/ProgramCompiler.h"
#include "core/kernels/filters/ProgramMachine.h"
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>
#include <numeric>
#include <set>

namespace texelscope {
namespace {

/// Rebuilds a term from the leaves up, and visits a shared term once. `change` is given each term with its
/// new operands.
SharedTerm rewritten(const SharedTerm& root, const std::function<SharedTerm(Term)>& change) {
    std::map<const Term*, SharedTerm> done;
    const std::function<SharedTerm(const SharedTerm&)> visit = [&](const SharedTerm& term) {
        SharedTerm& result = done[term.get()];
        if (result) return result;
        Term copy = *term;
        std::ranges::transform(copy.operands, copy.operands.begin(), visit);
        return result = change(std::move(copy));
    };
    return visit(root);
}

SharedTerm sharedTerm(Term term) {
    return std::make_shared<const Term>(std::move(term));
}

/// The memory of a program that has only constants, and so never uses it.
struct NoMemory {
    using Values = std::array<double, 1>;

    static void load(int /*leaf*/, Values& /*values*/) {}
    static void loadIndex(int /*axis*/, Values& /*values*/) {}
    static void store(int /*slot*/, const Values& /*values*/) {}
    static void recall(int /*slot*/, Values& /*values*/) {}
};

/// The value of a function of constants. It is found in double precision, as Python finds it before NumPy
/// sees it.
double foldedValueOf(const Term& term) {
    Instruction function{
        .code = term.code, .first = {.constant = term.first}, .second = {.constant = term.second}};
    if (term.operands.size() > 1) function.first.constant = term.operands[1]->first;
    if (term.operands.size() > 2) function.second.constant = term.operands[2]->first;
    NoMemory memory;
    return ProgramMachine<double, 1, NoMemory>(memory)
        .run(std::array{Instruction{.first = {.constant = term.operands[0]->first}}, function})
        .front();
}

bool rounds(Opcode code) {
    using enum Opcode;
    constexpr std::array exact{Load,    Index,   Negate, Abs,         Floor, IsNan,    RoundToFloat, Quantise,
                               Minimum, Maximum, Less,   LessOrEqual, Equal, NotEqual, Select};
    return std::ranges::count(exact, code) == 0;
}

/// A formula's root for a machine of doubles, with every rounding that a machine of floats would make.
SharedTerm widened(const Formula& formula) {
    if (formula.usesDoubles) return formula.root;
    return rewritten(formula.root, [](Term term) {
        if (term.code == Opcode::Take) return constantTerm(static_cast<float>(term.first));
        const bool isRounded = rounds(term.code);
        const SharedTerm result = sharedTerm(std::move(term));
        return isRounded ? functionTerm(Opcode::RoundToFloat, {result}) : result;
    });
}

/// Whether the node that a term loads is a point step that can be computed on the way. One that is broadcast
/// would be computed many times over.
bool canFuse(const Term& load, const Layout& result) {
    const Formula* const formula = load.input->definition().formula.get();
    Layout own = load.input->layout();
    const ScalarType type = own.image.type;
    own.image = {own.image.size, result.image.channels, result.image.type};
    if (formula == nullptr || own != result || (bytesOf(type) == 8 && !isFloat(type))) return false;
    // A program cannot round to float16, so it takes over only what stays exact in that type.
    const auto keepsHalves = [](const Term* term) {
        return term->code == Opcode::Abs ||
               (term->input && term->input->layout().image.type == ScalarType::Float16);
    };
    if (type == ScalarType::Float16 && !std::ranges::all_of(termsOf(formula->root), keepsHalves))
        return false;
    return !formula->usesIndices() || load.channels == loadTerm(load.input)->channels;
}

/// The value of a fused node as it would be stored, for the channels that the term picks.
SharedTerm inlined(const Term& load, bool inDoubles) {
    const Formula& formula = *load.input->definition().formula;
    const SharedTerm value = rewritten(inDoubles ? widened(formula) : formula.root, [&](Term term) {
        if (term.code != Opcode::Load) return sharedTerm(std::move(term));
        std::vector<int> channels = load.channels;
        for (int& channel : channels) channel = term.channels.at(channel);
        return loadTerm(term.input, std::move(channels));
    });
    const bool narrows = formula.usesDoubles && load.input->layout().image.type == ScalarType::Float32;
    return narrows ? functionTerm(Opcode::RoundToFloat, {value}) : value;
}

Formula withInputsFused(const Formula& formula, const Layout& result, std::vector<SharedNode>& fused) {
    Formula whole = formula;
    // A result that another input is computed from has to be stored anyway.
    std::set<std::string> stored;
    for (const Term* const term : termsOf(formula.root))
        if (term->input && !canFuse(*term, result))
            for (const SharedNode& node : topologicalOrder(term->input)) stored.insert(node->key());
    const auto isFused = [&](const Term& term) {
        return term.input && !formula.movesBits && canFuse(term, result) &&
               !stored.contains(term.input->key());
    };
    for (const Term* const term : termsOf(formula.root)) {
        if (!isFused(*term)) continue;
        const NodeDefinition& definition = term->input->definition();
        whole.usesDoubles = whole.usesDoubles || definition.formula->usesDoubles;
        std::vector<SharedNode> steps = definition.fused;
        steps.push_back(term->input);
        for (const SharedNode& step : steps)
            if (std::ranges::count(fused, step) == 0) fused.push_back(step);
    }
    whole.root = rewritten(whole.usesDoubles ? widened(formula) : formula.root, [&](Term term) {
        return isFused(term) ? inlined(term, whole.usesDoubles) : sharedTerm(std::move(term));
    });
    return whole;
}

std::size_t computedInputsOf(const Formula& formula) {
    std::set<std::string> keys;
    for (const Term* const term : termsOf(formula.root))
        if (term->input && !term->input->isSource()) keys.insert(term->input->key());
    return keys.size();
}

ValueRange rangeOfIntegers(const ScalarTraits& type) {
    const double count = std::ldexp(1, 8 * type.bytes);
    const double lowest = type.kind == ScalarKind::Signed ? -count / 2 : 0;
    return {lowest, lowest + count - 1};
}

/// Bounds for a term that is sure to be a whole number or infinite, and never -0. Nothing for any other, or
/// if that lies deeper than `depth`.
std::optional<ValueRange> wholeBoundsOf(const Term& term, int depth = 4) {
    using enum Opcode;
    if (depth == 0) return std::nullopt;
    if ((term.code >= Less && term.code <= NotEqual) || term.code == IsNan) return ValueRange{0, 1};
    if (term.code == Take && term.first == std::rint(term.first) &&
        (term.first != 0 || !std::signbit(term.first)))
        return ValueRange{term.first, term.first};
    if (term.code == Load && !isFloat(term.input->description().valueType()))
        return rangeOfIntegers(traitsOf(term.input->description().valueType()));
    if (term.code != Abs && term.code != Minimum && term.code != Maximum && term.code != Multiply)
        return std::nullopt;
    const std::optional<ValueRange> one = wholeBoundsOf(*term.operands.front(), depth - 1);
    const std::optional<ValueRange> other = wholeBoundsOf(*term.operands.back(), depth - 1);
    if (!one || !other) return std::nullopt;
    if (term.code == Abs) return ValueRange{0, std::max(-one->low, one->high)};
    if (term.code == Minimum)
        return ValueRange{std::min(one->low, other->low), std::min(one->high, other->high)};
    if (term.code == Maximum)
        return ValueRange{std::max(one->low, other->low), std::max(one->high, other->high)};
    const bool isPlainProduct = one->low >= 0 && other->low >= 0 && std::isfinite(one->high * other->high);
    return isPlainProduct ? std::optional(ValueRange{0, one->high * other->high}) : std::nullopt;
}

/// A term's value, rounded into the range of a type of integers.
SharedTerm quantised(const SharedTerm& term, const ScalarTraits& type) {
    if (type.kind == ScalarKind::Float) return term;
    const auto [low, high] = rangeOfIntegers(type);
    const std::optional<ValueRange> bounds = wholeBoundsOf(*term);
    return bounds && bounds->low >= low && bounds->high <= high
               ? term
               : functionTerm(Opcode::Quantise, {term}, low, high);
}

std::string identityOf(const Program& program, const Layout& layout) {
    std::string text = fmt::format("{} {} {} {}", nameOf(layout.image.type), layout.image.channels,
                                   program.usesDoubles, program.movesBits);
    for (const auto& [code, isSwapped, index, first, second] : program.instructions)
        text += fmt::format(";{} {} {} {} {} {} {}", static_cast<int>(code), isSwapped, index, first.slot,
                            first.constant, second.slot, second.constant);
    for (const auto& [input, channels] : program.leaves)
        text += fmt::format(";{} {}", input, fmt::join(channels, " "));
    return text;
}

}  // namespace

SharedTerm constantTerm(double value) {
    return sharedTerm({.first = value});
}

SharedTerm functionTerm(Opcode code, std::vector<SharedTerm> operands, double first, double second) {
    Term term{code, std::move(operands), first, second};
    const bool isConstant = std::ranges::all_of(
        term.operands, [](const SharedTerm& operand) { return operand->code == Opcode::Take; });
    return isConstant ? constantTerm(foldedValueOf(term)) : sharedTerm(std::move(term));
}

SharedTerm loadTerm(SharedNode input, std::vector<int> channels) {
    return sharedTerm({.code = Opcode::Load, .input = std::move(input), .channels = std::move(channels)});
}

SharedTerm loadTerm(const SharedNode& input) {
    std::vector<int> channels(input->layout().image.channels);
    std::iota(channels.begin(), channels.end(), 0);
    return loadTerm(input, std::move(channels));
}

std::vector<const Term*> termsOf(const SharedTerm& root) {
    std::vector<const Term*> order;
    std::set<const Term*> seen;
    const std::function<void(const SharedTerm&)> visit = [&](const SharedTerm& term) {
        if (!seen.insert(term.get()).second) return;
        std::ranges::for_each(term->operands, visit);
        order.push_back(term.get());
    };
    visit(root);
    return order;
}

bool Formula::usesIndices() const {
    return std::ranges::any_of(termsOf(root), [](const Term* term) { return term->code == Opcode::Index; });
}

SharedNode pointNode(std::string_view title, const SharedNode& primary, Dataset description,
                     Derivation derivation, Formula formula) {
    constexpr std::size_t mostFusedTerms = 512;
    const ScalarTraits& type = traitsOf(description.layout.image.type);
    if (!formula.movesBits) formula.root = quantised(formula.root, type);
    formula.usesDoubles = formula.usesDoubles || type.bytes > (type.kind == ScalarKind::Float ? 4 : 2);

    std::vector<SharedNode> fused;
    std::optional<CompiledFormula> compiled;
    // Fusing must not make the kernel hold many more results at once than the steps would one by one.
    const std::size_t computed = computedInputsOf(formula);
    if (const Formula whole = computed > 0 ? withInputsFused(formula, description.layout, fused) : formula;
        termsOf(whole.root).size() <= mostFusedTerms &&
        (computed == 0 || computedInputsOf(whole) <= std::max<std::size_t>(computed, 2))) {
        compiled = compileFormula(whole, primary, Repeats::Kept);
        if (compiled) formula = whole;
    }
    if (!compiled) {
        fused.clear();
        compiled = compileFormula(formula, primary, Repeats::Recomputed);
    }
    if (!compiled)
        throw Error("the expression needs too many intermediate values at once. Split it into two steps.");

    std::string identity = identityOf(compiled->program, description.layout);
    return computedNode({.title = title,
                         .identity = std::move(identity),
                         .description = std::move(description),
                         .inputs = compiled->inputs,
                         .operation =
                             [program = compiled->program](const Node&, const Subresource& image) {
                                 Program own = program;
                                 own.frame = image.frame;
                                 return own;
                             },
                         .derivation = std::move(derivation),
                         .formula = std::make_shared<const Formula>(std::move(formula)),
                         .fused = std::move(fused)});
}

}  // namespace texelscope
