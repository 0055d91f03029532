#pragma once

#include "app/Command.h"
#include "app/Console.h"
#include "core/data/sources/Selection.h"
#include "core/engine/Engine.h"
#include "core/io/Open.h"

#include <set>

namespace texelscope {

inline constexpr std::array<std::string_view, 3> valueKindNames{"quantity", "mask", "labels"};

/// One run of a command: what the options that every command shares have said, and the input that is being
/// worked on.
class Invocation {
public:
    /// A command's own options, followed by the shared ones, which write into this.
    Options withSharedOptions(Options own);
    /// The argument that names the input.
    Option fileArgument(std::string name = "FILE", bool repeats = false);
    Option eachOption();

    /// Runs `work` for the input, or for each of several with `file` set to it. `work` prints its tables
    /// unless `json` is set, and returns its JSON, which is printed with the warnings. Throws FailureReported
    /// if one of several inputs has failed, and DifferenceFound after `noteDifference`.
    void run(const std::function<Json()>& work);
    /// Prints warnings about a file, and keeps them for the JSON.
    void warn(const std::filesystem::path& about, const Warnings& warnings);
    void noteDifference() { m_differs = true; }
    /// With --each, the path that `pattern` stands for. Throws Error if an earlier input has had that one.
    std::filesystem::path outputFor(const std::filesystem::path& pattern);
    /// The inputs of this run but the one that is being worked on.
    std::vector<std::filesystem::path> otherInputs() const;

    /// Throws Error if the options contradict each other.
    OpenOptions openOptions() const;
    /// Opens the input, or another file with the same options.
    Contents openContents() const { return openContents(file); }
    Contents openContents(const std::filesystem::path& path) const;
    /// The dataset that --dataset names, or else the main one, whose warnings are given. Throws FileError for
    /// a folder of unrelated files, which has no main one, and if --axes does not fit.
    const Dataset& chooseFrom(const Contents& contents);
    /// Throws FileError if the dataset has axes that --axes could name, and that option does not fit them.
    void requireAxesFit(const Dataset& chosen) const;
    /// The chosen part of a dataset. Frames, layers, faces and levels that are not chosen stay.
    Dataset partOf(const Dataset& whole) const;
    Dataset openPart() { return partOf(chooseFrom(openContents())); }
    /// The input of filter steps. If one of them treats labels in a way of its own, and neither the file nor
    /// --kind says what the values are, they are judged as the window judges them.
    std::shared_ptr<const Dataset> inputFor(const Steps& steps, Dataset part);
    Option kindOption();
    /// Throws Error if an option has said `all`, for a command that reads one image.
    void requireOneImage() const;
    /// Runs `work` with an engine. Unless a GPU was asked for, one that has no room even for bricks gives way
    /// to the CPU.
    void withEngine(const std::function<void(Engine&)>& work);

    std::filesystem::path file;
    bool json = false;
    /// A folder's files are inputs of their own.
    bool each = false;
    std::optional<std::string> dataset;
    Selection selection;
    /// Of "frame", "layer", "face" and "level", those whose option has said `all`.
    std::set<std::string> pooled;
    EngineOptions engine;

private:
    Options selectionOptions();
    Options readingOptions();
    Options engineOptions();
    Json runOnce(const std::function<Json()>& work);
    void runOnEach(const std::function<Json()>& work);

    std::vector<std::filesystem::path> m_inputs;
    std::set<std::filesystem::path> m_outputs;
    Warnings m_warnings;
    bool m_differs = false;
    std::optional<ValueKind> m_kind;
    /// Opened on first use, and kept from one input to the next.
    std::unique_ptr<Engine> m_engine;
    OpenOptions m_open;
    std::optional<ImageShape> m_rawShape;
    std::optional<std::int64_t> m_rawOffset;
    std::optional<bool> m_rawBigEndian;
};

}  // namespace texelscope
