#pragma once

#include "core/kernels/HostDevice.h"
#include "core/kernels/filters/Footprint.h"
#include <vector>

namespace texelscope {

// Point steps are programs for a machine with one accumulator and some slots. A thread runs each instruction
// on many texels at once, so decoding it costs little, and no compiler is needed at run time.

enum class Opcode : std::uint8_t {
    /// The first three instructions replace the accumulator: by a channel of an input, by an index, or by the
    /// operand.
    Load,
    Index,
    Take,
    /// Copies the accumulator into a slot.
    Store,
    // Functions of the accumulator.
    Negate,
    Abs,
    Sqrt,
    Exp,
    Log,
    Floor,
    Sin,
    Cos,
    IsNan,
    RoundToFloat,
    /// Multiplies by the first constant and adds the second, in double precision.
    Affine,
    /// Rounds to a whole number between the two constants. NaN becomes 0.
    Quantise,
    // Functions of the accumulator and the operand.
    Add,
    Subtract,
    Multiply,
    Divide,
    Minimum,
    Maximum,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    FloorDivide,
    Modulo,
    Power,
    Atan2,
    Hypot,
    BitAnd,
    BitOr,
    SignedError,
    RelativeError,
    /// The first operand where the accumulator is not 0, and else the second.
    Select
};

/// A slot of the machine, or else a constant.
struct SlotOrConstant {
    int slot = -1;
    double constant = 0;
};

struct Instruction {
    Opcode code = Opcode::Take;
    /// Whether the operand is on the left, and the accumulator on the right.
    bool isSwapped = false;
    /// The leaf of a Load, the axis of an Index, or the slot of a Store.
    int index = 0;
    SlotOrConstant first;
    SlotOrConstant second;
};

/// What a Load reads.
struct ProgramLeaf {
    int input = 0;
    /// The input's channel for each channel of the result.
    std::vector<int> channels;

    bool operator==(const ProgramLeaf&) const = default;
};

struct Program {
    /// The most slots that fit in the shared memory of a block of GPU threads.
    static constexpr int maxSlots = 24;
    /// The axes of an Index that follow x, y and z.
    static constexpr int channelAxis = 3;
    static constexpr int frameAxis = 4;

    static Footprint footprint() { return Footprint::point(); }
    void moveTo(const Region& /*input*/, const Region& result) { corner = result.begin.as<int>(); }

    /// The type as which an image's scalars are read and written.
    ScalarType accessType(ScalarType stored) const { return movesBits ? ScalarType::Float64 : stored; }

    std::vector<Instruction> instructions;
    std::vector<ProgramLeaf> leaves;
    int slots = 0;
    bool usesDoubles = false;
    /// Whether the program only copies 64-bit integers, whose bits its doubles carry.
    bool movesBits = false;
    /// The indices of the result's first texel, and its frame.
    Int3 corner;
    std::int64_t frame = 0;
};

}  // namespace texelscope
