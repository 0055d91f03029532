#pragma once

#include "core/backend/Backend.h"
#include "core/data/Dataset.h"

namespace texelscope {

struct ImageRequest;
struct Step;

/// One number, one for each axis, or the index of a choice.
using Argument = std::variant<double, Real3, std::size_t>;

struct Parameter {
    enum class Scale : std::uint8_t {
        Real,
        Whole,
        /// It is a value of the input, so a slider covers the input's range.
        Value,
        /// It is a difference of such values.
        Difference
    };

    std::string key;
    std::string label;
    std::string help;
    /// Its alternative is also the kind of every argument.
    Argument initial;
    ValueRange allowed;
    /// The part of `allowed` that a slider covers.
    std::optional<ValueRange> usual;
    Scale scale = Scale::Real;
    std::span<const std::string_view> choices;
    /// For a parameter that only matters after a certain choice of the one before it.
    std::optional<std::size_t> onlyAfter;
};

/// One for each of a filter's parameters, in their order.
using Arguments = std::vector<Argument>;

/// The image that a step is applied to.
struct StepSetting {
    Index3 inputSize;
    Index3 resultSize;
    Geometry geometry;
    /// Its description, at level 0.
    const Dataset* input = nullptr;
};

/// A kind of filter step. The help text, the menu and the window's controls are made from it.
struct Filter {
    std::string_view name;
    std::string_view title;
    std::string_view summary;
    std::vector<Parameter> parameters;
    /// Changes the description of the input into that of the result. Throws Error if it cannot take that
    /// input.
    std::function<void(const Step&, Dataset&)> describe;
    std::function<Operation(const Step&, const StepSetting&)> operation;
    /// For a filter of two stages: the step whose result its operation reads. That is its one scratch image.
    std::function<std::optional<Step>(const Step&)> preparation;
    /// Its operation takes the step's own input as a second one.
    bool alsoReadsInput = false;
    /// Its result is another quantity, which needs a range of its own.
    bool derives = false;
    /// Throws Error if the arguments contradict each other.
    std::function<void(const Step&)> check;
    /// For a filter that was made from a file of the user's.
    std::shared_ptr<const KernelSource> kernel;
    /// Its result serves beside that of a stack, and is not another edit of it.
    bool isAuxiliary = false;
    /// It only lays another grid over the same space.
    bool regrids = false;
};

using SharedFilter = std::shared_ptr<const Filter>;

/// The one list of filters, in the groups of a menu.
const std::vector<std::vector<SharedFilter>>& filterGroups();

/// Throws Error that lists the names.
SharedFilter filterNamed(std::string_view name);

struct Step {
    /// With every parameter at its initial value.
    explicit Step(SharedFilter kind);
    /// With the arguments of another step, wherever they fit a parameter of the same key.
    Step(SharedFilter kind, const Step& like);

    /// Reads `name` or `name:key=value,key=value`. Throws Error that says what is allowed. A user's kernel
    /// may have its file given apart from the text.
    static Step parse(std::string_view text, const std::optional<std::filesystem::path>& file = {});
    /// What `parse` reads back.
    std::string text() const;
    std::string textWithoutFile() const;

    double number(std::string_view key) const { return std::get<double>(argument(key)); }
    Real3 perAxis(std::string_view key) const { return std::get<Real3>(argument(key)); }
    std::size_t choice(std::string_view key) const { return std::get<std::size_t>(argument(key)); }
    const Argument& argument(std::string_view key) const;

    std::optional<Step> preparation() const;
    bool operator==(const Step& other) const;

    SharedFilter filter;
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
