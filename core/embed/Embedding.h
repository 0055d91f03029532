#pragma once

#include "core/base/Task.h"

#include <map>
#include <optional>
#include <vector>

// The engine as a library for arrays in the caller's own process, which the Python module binds. Calls run on
// the caller's thread, and any number of threads may call at once. An array's axes go slowest first.

namespace texelscope {
struct Dataset;
class Node;
}  // namespace texelscope

namespace texelscope::embed {

struct Array {
    void* data = nullptr;
    /// NumPy's name for the type.
    std::string type;
    std::vector<std::int64_t> shape;
    /// The strides in bytes.
    std::vector<std::int64_t> strides;
    /// The letters of the axes. If there are none, they are guessed as for an NPY file.
    std::string axes;
    /// The index of the GPU that has the array, or nothing for the host.
    std::optional<int> device;
};

/// What is known of an image besides its texels, as a file or a step has left it.
using Description = std::shared_ptr<const Dataset>;

struct Input {
    Array array;
    /// A JSON object that may have "geometry" and "kind", or nothing.
    std::string facts;
    Description description;
};

/// Options by the names of the commands' own, without their dashes.
using Settings = std::map<std::string, std::string>;

/// Who calls: the task by which it cancels, and the CUDA streams in whose order the work belongs.
struct Caller {
    Task task;
    std::vector<std::uintptr_t> streams;
};

/// An image whose array the caller is yet to make.
struct Result {
    /// A JSON object with the "geometry", the "kind" and the "metadata".
    std::string facts() const;

    std::string type;
    std::vector<std::int64_t> shape;
    std::string axes;
    std::vector<std::string> warnings;
    /// The node that gives the texels, for as long as the arrays that it was made from live.
    std::shared_ptr<const Node> node;
};

Description descriptionOf(const Result& result);

/// The usual letters of a shape's axes: those that are given, or else a guess.
std::string lettersOf(const std::string& axes, const std::vector<std::int64_t>& shape);

Result planSteps(const Input& input, const std::vector<std::string>& steps,
                 const std::map<std::string, Input>& named, const Caller& caller);

/// Writes a result into an array of its type and shape, on the device of its inputs. Returns false, and
/// writes nothing, if the array overlaps one of those.
bool compute(const Result& result, const Array& out, const Caller& caller);

/// Opens a dataset of a file, of which only the header is read.
Result open(const std::string& path, const Settings& settings);
/// Reads such a dataset into a dense array whose axes are in the order btzyxc.
void read(const Result& opened, const Array& out, const Caller& caller);
/// Saves an image on the host, and returns the warnings.
std::vector<std::string> write(const std::string& path, const Input& image, const Settings& settings,
                               const Caller& caller);

struct Column {
    std::string name;
    /// "int64", "uint64" or "float64".
    std::string type;
    std::vector<std::uint64_t> bits;
};

std::vector<Column> measure(const Input& labels, const std::optional<Input>& values, const Caller& caller);

struct Difference {
    /// The JSON of the diff command.
    std::string report;
    std::optional<Result> errorMap;
};

Difference diff(const Input& image, const Input& reference, const Settings& settings, const Caller& caller);

/// Compares every dataset and level of two files, and returns the JSON of the diff command.
std::string diffFiles(const std::string& path, const std::string& reference, const Settings& settings,
                      const Caller& caller);

struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba;
};

Picture render(const Input& image, const std::vector<std::string>& steps, const std::vector<Input>& overlays,
               const Settings& settings, const Caller& caller);

/// Gives back the scratch memory of all calls that have ended.
void freeMemory();

/// Cancels a call's task, and any request to a server that is under way. Safe to call from a signal handler.
void interrupt(const Task& task);

enum class FailureKind : std::uint8_t { Argument, File, Memory, Device, Cancelled };

/// What kind of failure a call has thrown, and its message.
std::pair<FailureKind, std::string> describeFailure(const std::exception_ptr& failure);

}  // namespace texelscope::embed
