#pragma once

#include "core/backend/Backend.h"
#include "core/data/Dataset.h"

namespace texelscope {

struct ImageRequest;

/// One number, one for each axis, or the index of a choice.
using Argument = std::variant<double, Real3, std::size_t>;

struct Parameter {
    std::string_view key;
    std::string_view label;
    std::string_view help;
    /// Its alternative is also the kind of every argument.
    Argument initial;
    ValueRange allowed;
    /// The part of `allowed` that a slider covers. Without one there is no slider.
    std::optional<ValueRange> usual;
    std::span<const std::string_view> choices;
    /// For a parameter that only matters after a certain choice: that parameter's index, and the choice.
    std::optional<std::pair<std::size_t, std::size_t>> onlyAfter;
};

/// One for each of a filter's parameters, in their order.
using Arguments = std::vector<Argument>;

/// A kind of filter step. The help text and the window's controls are made from it.
struct Filter {
    std::string_view name;
    std::string_view title;
    std::string_view summary;
    std::vector<Parameter> parameters;
    /// Changes the description of the input into that of the result.
    void (*describe)(const Arguments&, Dataset&);
    /// The part of the input that a region of the result depends on.
    Region (*inputFor)(const Arguments&, const Index3& inputSize, const Region& region);
    /// The work for each texel, where a light operation is 1.
    std::int64_t (*cost)(const Arguments&);
    /// Writes a region of the result, and returns the milliseconds spent computing. Any reference follows the
    /// input.
    double (*run)(const Arguments&, Backend&, std::span<const Operand> in, const Region& region, Storage& out,
                  const Task& task);
};

/// The one list of filters.
std::span<const Filter> filters();

struct Step {
    /// With every parameter at its initial value.
    explicit Step(const Filter& kind);

    /// Reads `name` or `name:key=value,key=value`. Throws Error that says what is allowed.
    static Step parse(std::string_view text);

    bool operator==(const Step& other) const;

    const Filter* filter;
    Arguments arguments;
    /// A second input, which is read at the same subresource and region as the first.
    std::shared_ptr<const ImageRequest> reference;
};

using Steps = std::vector<Step>;

/// Throws Error that says what is allowed.
Argument parseArgument(const Parameter& parameter, std::string_view text);
std::string argumentText(const Parameter& parameter, const Argument& argument);

/// The index of `word` among `choices`. Throws Error that lists them.
std::size_t parseChoice(std::string_view word, std::span<const std::string_view> choices,
                        std::string_view what);

}  // namespace texelscope
