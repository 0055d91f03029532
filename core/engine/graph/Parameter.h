#pragma once

#include "core/base/Vector3.h"
#include "core/data/Values.h"
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace texelscope {

/// A length for each axis, in a unit such as "µm". It becomes texels once the input's spacing is known.
struct Lengths {
    Real3 values;
    std::string unit;

    bool operator==(const Lengths&) const = default;
};

/// One number, one for each axis, the index of a choice, text, or lengths with a unit.
using Argument = std::variant<double, Real3, std::size_t, std::string, Lengths>;

struct Step;

struct Parameter {
    enum class Scale : std::uint8_t {
        Real,
        Whole,
        /// The argument is a value of the input, so a slider covers the input's range.
        Value,
        /// The argument is a difference of two such values.
        Difference
    };

    enum class Meaning : std::uint8_t {
        Plain,
        /// A number, or the text "nan". NaN itself would not equal itself when steps are compared.
        NumberOrNan,
        /// A length for each axis, in texels unless it has a unit.
        TexelLength,
        /// A length for each axis, in the data's unit unless it has another.
        WorldLength,
        /// A number of texels.
        TexelCount,
        /// The name of another input. It is empty for none, which only an optional input may be.
        ImageName,
        /// An expression, which may name other inputs.
        Expression,
        /// A list of channels or groups.
        Channels
    };

    std::string key;
    std::string label;
    std::string help;
    /// The initial argument. Every argument holds the same alternative, except that a length may be Lengths.
    Argument initial;
    ValueRange allowed;
    /// The part of `allowed` that a slider covers.
    std::optional<ValueRange> usual;
    Scale scale = Scale::Real;
    std::span<const std::string_view> choices;
    /// What the window calls each choice. Without titles, it capitalises the choices.
    std::vector<std::string> choiceTitles;
    /// Whether the parameter matters, given the step's other arguments. Without a test it always does.
    std::function<bool(const Step&)> matters;
    Meaning meaning = Meaning::Plain;
    bool isOptional = false;
};

/// Parses a parameter's argument. For bad text, throws Error that says what is allowed.
Argument parseArgument(const Parameter& parameter, std::string_view text);
/// The text that `parseArgument` reads back.
std::string argumentText(const Parameter& parameter, const Argument& argument);

struct Dataset;

/// Lengths in the measure that their parameter takes for a dataset. Throws Error if the dataset's spacing is
/// not known.
Real3 lengthsFor(const Parameter& parameter, const Lengths& lengths, const Dataset& dataset);

/// The index of `word` among `choices`. Throws Error that lists them.
std::size_t parseChoice(std::string_view word, std::span<const std::string_view> choices,
                        std::string_view what);

}  // namespace texelscope
