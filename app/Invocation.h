#pragma once

#include "app/Command.h"
#include "app/Console.h"
#include "app/NamedInputs.h"
#include "core/data/sources/Selection.h"
#include "core/engine/Engine.h"
#include "core/engine/graph/Graph.h"
#include "core/io/Open.h"

#include "core/engine/Workload.h"
#include <set>

namespace texelscope {

/// One run of a command. The class holds the values of the shared options, and the input that is being worked
/// on.
class Invocation {
public:
    /// Appends the shared options to a command's own. The shared options store their values in this object.
    Options withSharedOptions(Options own);
    /// The argument that names the input.
    Option fileArgument(std::string name = "FILE", bool repeats = false);
    Option eachOption();
    Option withOption();
    Option valuesOption();

    /// Runs `work` for the input, or for each of several with `file` set to it. `work` prints its tables
    /// unless `json` is set, and returns its JSON, which is printed with the warnings. Throws FailureReported
    /// if one of several inputs has failed, and DifferenceFound after `noteDifference`. `afterAll` runs once
    /// every input has been tried, before the JSON is printed.
    void run(const std::function<Json()>& work, const std::function<void()>& afterAll = doNothing);
    /// Prints warnings about a file, and keeps them for the JSON.
    void warn(const std::filesystem::path& about, const Warnings& warnings);
    const std::vector<std::filesystem::path>& inputs() const { return m_inputs; }
    void noteDifference() { m_differs = true; }
    /// Whether this run has several inputs, or could have.
    bool isBatch() const { return each || m_inputs.size() > 1; }
    /// The output path for the current input, which with --each has {name} replaced. Throws Error if an
    /// earlier input has had the same path.
    std::filesystem::path outputFor(const std::filesystem::path& pattern);
    /// The files that no output may replace: every input of this run but the one that is being worked on, and
    /// those of --with and --values.
    std::vector<std::filesystem::path> otherInputs() const;

    /// The options for opening the main input. Throws Error if they contradict each other.
    OpenOptions openOptions() const;
    /// Opens the input, or another file with the same options.
    Contents openContents() const { return openContents(file); }
    Contents openContents(const std::filesystem::path& path) const;
    /// Chooses the dataset that --dataset names, or else the main dataset, and prints its warnings. Throws
    /// FileError for a folder of unrelated files, and if --axes does not fit.
    const Dataset& chooseFrom(const Contents& contents);
    /// Throws FileError if the dataset has axes that --axes could name, and that option does not fit them.
    void requireAxesFit(const Dataset& chosen) const;
    /// The part of a dataset that the options choose. Frames, layers, faces, levels and channels stay whole
    /// unless an option picks some.
    Dataset partOf(const Dataset& whole) const;
    Dataset openPart() { return partOf(chooseFrom(openContents())); }
    /// Opens the files of --with, each cut as `cut` cuts the main input, and gives their warnings.
    std::vector<NamedInput> openNamedInputs(const Dataset& whole, const Selection& cut);
    /// Opens the file of --values, cut as the main input is. Null without that option.
    SharedNode openValues(const Dataset& whole);
    bool hasNamedInputs() const { return !m_named.empty(); }
    /// The nodes of the inputs of --with, with labels told from quantities wherever that matters to the
    /// steps.
    NamedNodes nodesOf(const std::vector<NamedInput>& others, const SharedNode& input, const Steps& steps);
    /// The graph of the steps over the chosen part of a dataset and the inputs of --with. If a step treats
    /// labels in a way of its own, and neither the file nor --kind says what the values are, they are judged
    /// as the window judges them.
    Graph graphOf(const Steps& steps, const Dataset& whole);
    Option kindOption();
    /// Whether --kind has said what the values are.
    bool statesKind() const { return m_kind.has_value(); }
    /// Throws Error if an option has said `all`, for a command that reads one image.
    void requireOneImage() const;
    /// Runs `work` with an engine, which takes a GPU only if the user has asked for one or the workload pays
    /// for
    /// starting it. If a GPU has no room even for bricks, and the user has not asked for a
    /// GPU, the work runs again on the CPU.
    void withEngine(const Workload& workload, const std::function<void(Engine&)>& work);

    std::filesystem::path file;
    bool json = false;
    /// Whether each file of a folder is an input of its own.
    bool each = false;
    std::optional<std::string> dataset;
    Selection selection;
    /// The options among "frame", "layer", "face" and "level" that were given as `all`.
    std::set<std::string> pooled;
    EngineOptions engine;

private:
    Options selectionOptions();
    Options readingOptions();
    Options engineOptions();
    std::vector<NamedInput> openBeside(NamedInputs& named, const Dataset& whole, const Selection& cut);
    Json runOnce(const std::function<Json()>& work);
    void runOnEach(const std::function<Json()>& work, const std::function<void()>& afterAll);
    bool looksLikeLabels(const SharedNode& image);
    SharedNode judgedInput(const SharedNode& input, const Steps& steps, const NamedNodes& others);

    std::vector<std::filesystem::path> m_inputs;
    NamedInputs m_named;
    NamedInputs m_values;
    std::set<std::filesystem::path> m_outputs;
    Warnings m_warnings;
    bool m_differs = false;
    std::optional<ValueKind> m_kind;
    /// The engine is opened on first use, and kept from one input to the next.
    std::unique_ptr<Engine> m_engine;
    /// Whether the engine is on the CPU only because no work has paid for a GPU yet.
    bool m_sparesGpu = false;
    OpenOptions m_open;
    std::optional<ImageShape> m_rawShape;
    std::optional<std::int64_t> m_rawOffset;
    std::optional<bool> m_rawBigEndian;
};

std::string backendNameOf(Engine& engine);

/// The option --filter, which appends to `steps`.
Option filterOption(Steps& steps);

}  // namespace texelscope
