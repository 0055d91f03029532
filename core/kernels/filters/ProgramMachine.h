#pragma once

#include "core/kernels/Difference.h"
#include "core/kernels/filters/Program.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace texelscope {

/// Python's remainder, which has the divisor's sign.
template <class Real>
HOST_DEVICE Real moduloOf(Real one, Real other) {
    const Real rest = std::fmod(one, other);
    if (rest == 0) return std::copysign(Real(0), other);
    return (rest < 0) != (other < 0) ? rest + other : rest;
}

template <class Real>
HOST_DEVICE std::int64_t wholeNumberOf(Real value) {
    return std::abs(value) < Real(0x1p63) ? static_cast<std::int64_t>(value) : 0;
}

/// The functions whose code is too long to repeat for each of a thread's texels.
template <class Real>
HOST_DEVICE __attribute__((noinline)) Real longFunctionOf(Opcode code, Real one, Real other) {
    switch (code) {
    case Opcode::Exp: return std::exp(one);
    case Opcode::Log: return std::log(one);
    case Opcode::Sin: return std::sin(one);
    case Opcode::Cos: return std::cos(one);
    case Opcode::FloorDivide:
        return other == 0 ? one / other : std::rint((one - moduloOf(one, other)) / other);
    case Opcode::Modulo: return moduloOf(one, other);
    case Opcode::Power: return std::pow(one, other);
    case Opcode::Atan2: return std::atan2(one, other);
    case Opcode::Hypot: return std::hypot(one, other);
    case Opcode::BitAnd: return static_cast<Real>(wholeNumberOf(one) & wholeNumberOf(other));
    case Opcode::BitOr: return static_cast<Real>(wholeNumberOf(one) | wholeNumberOf(other));
    case Opcode::SignedError: return static_cast<Real>(differenceOf(one, other, DifferenceKind::Signed));
    default: return static_cast<Real>(differenceOf(one, other, DifferenceKind::Relative));
    }
}

/// Runs a program on `Lanes` scalars at once. `Memory` loads leaves and indices, and keeps the slots.
template <class Real, int Lanes, class Memory>
class ProgramMachine {
public:
    using Values = std::array<Real, Lanes>;

    ALWAYS_INLINE explicit ProgramMachine(Memory& memory) : m_memory(&memory) {}

    ALWAYS_INLINE const Values& run(std::span<const Instruction> instructions) {
        for (const Instruction& instruction : instructions) {
            if (instruction.code >= Opcode::Add)
                applyBinary(instruction);
            else if (instruction.code >= Opcode::Negate)
                applyUnary(instruction);
            else if (instruction.code == Opcode::Load)
                m_memory->load(instruction.index, m_accumulator);
            else if (instruction.code == Opcode::Index)
                m_memory->loadIndex(instruction.index, m_accumulator);
            else if (instruction.code == Opcode::Take)
                fetch(instruction.first, m_accumulator);
            else
                m_memory->store(instruction.index, m_accumulator);
        }
        return m_accumulator;
    }

private:
    ALWAYS_INLINE void fetch(const SlotOrConstant& operand, Values& values) const {
        if (operand.slot >= 0) {
            m_memory->recall(operand.slot, values);
            return;
        }
        const auto constant = static_cast<Real>(operand.constant);
        UNROLL for (Real& value : values) value = constant;
    }

    template <class Function>
    ALWAYS_INLINE void map(const Function& function) {
        UNROLL for (Real& value : m_accumulator) value = static_cast<Real>(function(value));
    }

    template <class Function>
    ALWAYS_INLINE void map(const Values& others, const Function& function) {
        UNROLL for (int lane = 0; lane < Lanes; ++lane) m_accumulator[lane] =
            static_cast<Real>(function(m_accumulator[lane], others[lane]));
    }

    ALWAYS_INLINE void applyAffine(double gain, double offset) {
#ifdef __CUDA_ARCH__
        // Where floats hold both constants, one fused operation rounds as the doubles would.
        const auto narrowGain = static_cast<Real>(gain);
        const auto narrowOffset = static_cast<Real>(offset);
        if (sizeof(Real) == 4 && narrowGain == gain && narrowOffset == offset) {
            map([=](Real value) { return std::fma(value, narrowGain, narrowOffset); });
            return;
        }
#endif
        map([=](Real value) { return (value * gain) + offset; });
    }

    ALWAYS_INLINE void applyUnary(const Instruction& instruction) {
        const Opcode code = instruction.code;

        constexpr bool isSingle = sizeof(Real) == 4;
        switch (code) {
        case Opcode::Negate: map([](Real value) { return -value; }); break;
        case Opcode::Abs: map([](Real value) { return std::abs(value); }); break;
        case Opcode::Sqrt: map([](Real value) { return std::sqrt(value); }); break;
        case Opcode::Floor: map([](Real value) { return std::floor(value); }); break;
        case Opcode::IsNan: map([](Real value) { return std::isnan(value); }); break;
        case Opcode::RoundToFloat: map([](Real value) { return static_cast<float>(value); }); break;
        case Opcode::Affine: applyAffine(instruction.first.constant, instruction.second.constant); break;
        case Opcode::Quantise:
            map([low = static_cast<Real>(instruction.first.constant),
                 high = static_cast<Real>(instruction.second.constant)](Real value) {
                // Adding 0 drops the sign of a zero, as an integer would.
                return std::isnan(value) ? 0 : std::rint(std::min(std::max(value, low), high)) + 0;
            });
            break;
        default:
            if (isSingle && code == Opcode::Exp)
                map([](Real value) { return std::exp(static_cast<float>(value)); });
            else if (isSingle && code == Opcode::Log)
                map([](Real value) { return std::log(static_cast<float>(value)); });
            else
                map([code](Real value) { return longFunctionOf<Real>(code, value, 0); });
        }
    }

    ALWAYS_INLINE void applyBinary(const Instruction& instruction) {
        const Opcode code = instruction.code;
        Values others;
        fetch(instruction.first, others);
        if (instruction.isSwapped) {
            const Values own = m_accumulator;
            m_accumulator = others;
            others = own;
        }
        switch (code) {
        case Opcode::Add: map(others, [](Real one, Real other) { return one + other; }); break;
        case Opcode::Subtract: map(others, [](Real one, Real other) { return one - other; }); break;
        case Opcode::Multiply: map(others, [](Real one, Real other) { return one * other; }); break;
        case Opcode::Divide: map(others, [](Real one, Real other) { return one / other; }); break;
        case Opcode::Minimum:
            map(others, [](Real one, Real other) { return one < other || std::isnan(one) ? one : other; });
            break;
        case Opcode::Maximum:
            map(others, [](Real one, Real other) { return one > other || std::isnan(one) ? one : other; });
            break;
        case Opcode::Less: map(others, [](Real one, Real other) { return one < other; }); break;
        case Opcode::LessOrEqual: map(others, [](Real one, Real other) { return one <= other; }); break;
        case Opcode::Equal: map(others, [](Real one, Real other) { return one == other; }); break;
        case Opcode::NotEqual: map(others, [](Real one, Real other) { return one != other; }); break;
        case Opcode::Select: {
            Values otherwise;
            fetch(instruction.second, otherwise);
            UNROLL for (int lane = 0; lane < Lanes; ++lane) m_accumulator[lane] =
                m_accumulator[lane] != 0 ? others[lane] : otherwise[lane];
            break;
        }
        default: map(others, [code](Real one, Real other) { return longFunctionOf(code, one, other); });
        }
    }

    Memory* m_memory;
    Values m_accumulator{};
};

}  // namespace texelscope
