#pragma once

#include "core/engine/graph/Node.h"
#include "core/engine/graph/Parameter.h"
#include <map>

namespace texelscope {

struct Step;

/// The images that steps can name: `input`, the other inputs, and the results of earlier steps.
using NamedNodes = std::map<std::string, SharedNode, std::less<>>;

/// The name of the first step's input.
inline constexpr std::string_view firstInputName = "input";

/// Throws Error unless a step or another input may have this name.
void requireUsableName(std::string_view name);

/// Makes the node of a step's result. The step's lengths have no units any more, and `named` lacks none of
/// its images. Throws Error if the step cannot take these inputs.
using NodeBuilder =
    std::function<SharedNode(const Step& step, const SharedNode& input, const NamedNodes& named)>;

/// The file that a filter was made from.
struct FilterFile {
    bool operator==(const FilterFile&) const = default;

    std::filesystem::path path;
    /// Tells one content of the file from another.
    std::string digest;
};

/// A kind of step. The help text, the menu and the window's controls are made from it.
struct Filter {
    std::string_view name;
    std::string_view title;
    std::string_view summary;
    std::vector<Parameter> parameters;
    NodeBuilder build;
    /// Throws Error if the arguments are wrong whatever the input is.
    std::function<void(const Step&)> check;
    /// The user's CUDA function, for a filter that was made from one.
    std::shared_ptr<const KernelSource> kernel;
    /// Makes the filter of one file. Only a filter that stands for all such files in lists has this function.
    std::function<std::shared_ptr<const Filter>(const std::filesystem::path&)> fromFile;
    std::optional<FilterFile> file;
};
using SharedFilter = std::shared_ptr<const Filter>;

/// The one list of filters, in the groups of a menu.
const std::vector<std::vector<SharedFilter>>& filterGroups();

/// Finds a filter by its name. For an unknown name, throws Error that lists the known ones.
SharedFilter filterNamed(std::string_view name);

/// A step's arguments: one for each of a filter's parameters, in their order.
using Arguments = std::vector<Argument>;

/// A filter with its arguments, as one card in the window or one word on the command line.
struct Step {
    /// A step with every parameter at its initial value.
    explicit Step(SharedFilter kind);
    /// A step with the names of another, and with its arguments wherever they fit a parameter of the same
    /// key.
    Step(SharedFilter kind, const Step& like);

    /// Reads `name` or `name:key=value,key=value`. Throws Error that says what is allowed. A step's file
    /// may be given apart from the text.
    static Step parse(std::string_view text, const std::optional<std::filesystem::path>& file = {});
    /// The text that `parse` reads back.
    std::string text() const;
    std::string textWithoutFile() const;
    /// The text, and the content of any file: all that the step's result depends on besides its inputs.
    std::string identity() const { return text() + (filter->file ? filter->file->digest : ""); }

    double number(std::string_view key) const;
    Real3 perAxis(std::string_view key) const { return std::get<Real3>(argument(key)); }
    std::size_t choice(std::string_view key) const { return std::get<std::size_t>(argument(key)); }
    const std::string& word(std::string_view key) const { return std::get<std::string>(argument(key)); }
    const Argument& argument(std::string_view key) const;

    /// Every name in the step that may stand for an image, each once. An expression's indices and constants
    /// are among them, since an image may take such a name.
    std::vector<std::string> namesRead() const;

    bool operator==(const Step&) const = default;

    SharedFilter filter;
    Arguments arguments;
    /// The image that takes the place of the previous result as the input, if any: the key `from`.
    std::string inputName;
    /// The name by which later steps read the result, if any: the key `as`.
    std::string resultName;
};

using Steps = std::vector<Step>;

}  // namespace texelscope
