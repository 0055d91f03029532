#include "core/engine/graph/ProgramCompiler.h"
#include <bit>
#include <map>
#include <set>

namespace texelscope {
namespace {

class ProgramCompiler {
public:
    ProgramCompiler(const Formula& formula, const SharedNode& primary, Repeats repeats) {
        const std::vector<const Term*> terms = termsOf(formula.root);
        listInputs(terms, primary);
        std::map<const Term*, int> ids;
        std::map<std::vector<std::int64_t>, int> equals;
        for (const Term* const term : terms) {
            Value value{term, term->code == Opcode::Load ? leafOf(*term) : term->axis};
            std::vector<std::int64_t> signature{static_cast<int>(term->code), value.index,
                                                std::bit_cast<std::int64_t>(term->first),
                                                std::bit_cast<std::int64_t>(term->second)};
            for (const SharedTerm& operand : term->operands)
                signature.push_back(value.operands.emplace_back(ids.at(operand.get())));
            if (repeats == Repeats::Recomputed) equals.clear();
            const auto [entry, isNew] = equals.emplace(signature, static_cast<int>(m_values.size()));
            ids[term] = entry->second;
            if (isNew) add(std::move(value));
        }
        m_result.program.usesDoubles = formula.usesDoubles;
        m_result.program.movesBits = formula.movesBits;
        m_values[ids.at(formula.root.get())].uses = 1;
        bringToAccumulator(ids.at(formula.root.get()));
    }

    const CompiledFormula& result() const { return m_result; }

private:
    /// A term, or several equal ones.
    struct Value {
        const Term* term = nullptr;
        int index = 0;
        std::vector<int> operands;
        /// How often the value has yet to be read.
        int uses = 0;
        /// Sethi and Ullman's estimate of the slots that computing the value takes.
        int need = 0;
        int slot = -1;

        bool isAtHand() const { return slot >= 0 || term->code == Opcode::Take; }
    };

    void listInputs(const std::vector<const Term*>& terms, const SharedNode& primary) {
        std::vector<SharedNode>& inputs = m_result.inputs;
        for (const Term* const term : terms)
            if (term->input && std::ranges::count(inputs, term->input->key(), &Node::key) == 0)
                inputs.push_back(term->input);
        std::ranges::stable_partition(
            inputs, [&](const SharedNode& input) { return input->source() == primary->source(); });
        if (inputs.empty()) inputs.push_back(primary);
    }

    int leafOf(const Term& load) {
        std::vector<ProgramLeaf>& leaves = m_result.program.leaves;
        const auto input =
            std::ranges::find(m_result.inputs, load.input->key(), &Node::key) - m_result.inputs.begin();
        const ProgramLeaf leaf{static_cast<int>(input), load.channels};
        if (std::ranges::count(leaves, leaf) == 0) leaves.push_back(leaf);
        return static_cast<int>(std::ranges::find(leaves, leaf) - leaves.begin());
    }

    std::vector<int> neediestFirst(std::vector<int> ids) const {
        std::ranges::stable_sort(ids, std::greater(), [this](int id) { return m_values[id].need; });
        return ids;
    }

    void add(Value value) {
        for (int held = 0; const int id : neediestFirst(value.operands)) {
            ++m_values[id].uses;
            value.need = std::max(value.need, m_values[id].need + held++);
        }
        m_values.push_back(std::move(value));
    }

    /// Reads a value that is at hand, and frees its slot after its last use.
    SlotOrConstant use(int id) {
        Value& value = m_values[id];
        if (--value.uses == 0 && value.slot >= 0) m_freeSlots.insert(value.slot);
        return {value.slot, value.slot < 0 ? value.term->first : 0};
    }

    /// Computes a value, and keeps it in a slot.
    void park(int id) {
        compute(id);
        const int slot =
            m_freeSlots.empty() ? m_result.program.slots++ : m_freeSlots.extract(m_freeSlots.begin()).value();
        m_values[id].slot = slot;
        m_result.program.instructions.push_back({.code = Opcode::Store, .index = slot});
    }

    void bringToAccumulator(int id) {
        if (!m_values[id].isAtHand() && m_values[id].uses == 1) {
            compute(id);
            return;
        }
        if (!m_values[id].isAtHand()) park(id);
        const SlotOrConstant operand = use(id);
        if (std::exchange(m_inAccumulator, id) != id)
            m_result.program.instructions.push_back({.first = operand});
    }

    void compute(int id) {
        const Value& value = m_values[id];
        Instruction instruction{.code = value.term->code,
                                .index = value.index,
                                .first = {.constant = value.term->first},
                                .second = {.constant = value.term->second}};
        // One operand goes into the accumulator: a Select's condition, or else the one that is computed last.
        std::vector<int> waiting = neediestFirst(value.operands);
        std::erase_if(waiting, [this](int operand) { return m_values[operand].isAtHand(); });
        const bool isBinary = value.operands.size() == 2;
        const bool commutes = instruction.code == Opcode::Add || instruction.code == Opcode::Multiply;
        const std::size_t own = isBinary && !waiting.empty() && waiting.back() != value.operands[0] ? 1 : 0;
        if (!waiting.empty() && waiting.back() == value.operands[own]) waiting.pop_back();
        for (const int operand : waiting)
            if (!m_values[operand].isAtHand()) park(operand);

        if (!value.operands.empty()) bringToAccumulator(value.operands[own]);
        if (value.operands.size() > 1) instruction.first = use(value.operands[1 - own]);
        if (value.operands.size() > 2) instruction.second = use(value.operands[2]);
        instruction.isSwapped = own == 1 && !commutes;
        m_result.program.instructions.push_back(instruction);
        m_inAccumulator = id;
    }

    CompiledFormula m_result;
    std::vector<Value> m_values;
    std::set<int> m_freeSlots;
    int m_inAccumulator = -1;
};

}  // namespace

std::optional<CompiledFormula> compileFormula(const Formula& formula, const SharedNode& primary,
                                              Repeats repeats) {
    const ProgramCompiler compiler(formula, primary, repeats);
    if (compiler.result().program.slots > Program::maxSlots) return std::nullopt;
    return compiler.result();
}

}  // namespace texelscope
