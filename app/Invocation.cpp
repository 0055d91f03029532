#include "app/Invocation.h"

#include "app/Batch.h"
#include "app/Interruption.h"
#include "core/base/Text.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/analysis/LabelGuess.h"
#include <tbb/info.h>

namespace texelscope {

OpenOptions Invocation::openOptions() const {
    if (!m_rawShape && (m_rawOffset || m_rawBigEndian))
        throw Error("--raw-offset and --raw-endian need --raw TYPE:XxYxZ.");
    OpenOptions options = m_open;
    if (m_rawShape)
        options.raw = RawLayout{*m_rawShape, m_rawOffset.value_or(0), m_rawBigEndian.value_or(false)};
    return options;
}

void Invocation::run(const std::function<Json()>& work, const std::function<void()>& afterAll) {
    // The engine must be destroyed before the program ends, whatever is thrown.
    const std::exception_ptr failure = failureOf([&] {
        if (isBatch()) {
            runOnEach(work, afterAll);
            return;
        }
        file = m_inputs.front();
        const Json result = runOnce(work);
        afterAll();
        if (json) printJson(result);
    });
    m_engine.reset();
    if (failure) std::rethrow_exception(failure);
    if (m_differs) throw DifferenceFound();
}

Json Invocation::runOnce(const std::function<Json()>& work) {
    m_warnings.clear();
    Json result = work();
    result["warnings"] = textsOf(m_warnings);
    return result;
}

void Invocation::runOnEach(const std::function<Json()>& work, const std::function<void()>& afterAll) {
    if (each)
        for (const std::filesystem::path& given : std::exchange(m_inputs, {}))
            std::ranges::copy(inputsIn(given, m_rawShape.has_value()), std::back_inserter(m_inputs));
    Json results = Json::array();
    std::vector<std::string> warnings;
    bool hasFailed = false;
    for (const std::filesystem::path& input : m_inputs) {
        file = input;
        if (!json) printHeading(file.string());
        results.push_back({{"file", file.string()}});
        try {
            results.back().update(runOnce(work));
        } catch (const std::exception& error) {
            endIfInterrupted();
            printError(messageOf(error));
            results.back()["error"] = messageOf(error);
            hasFailed = true;
        }
        endIfInterrupted();
        for (const Warning& warning : m_warnings) warnings.push_back(file.string() + ": " + warning.text);
        if (m_engine)
            failureOf([&] {
                m_engine->call([this](DeviceContext& context, const Task&) {
                    context.forget([this](const ImageRequest& held) {
                        return !held.node->isSource() || !m_named.isShared(*held.node->source());
                    });
                });
            });
    }
    afterAll();
    if (json) printJson({{"files", results}, {"warnings", warnings}});
    if (hasFailed) throw FailureReported();
}

void Invocation::warn(const std::filesystem::path& about, const Warnings& warnings) {
    for (const Warning& warning : warnings) {
        if (std::ranges::count(m_warnings, warning) > 0) continue;
        printWarning(fmt::format("{}: {}", about.string(), warning.text));
        m_warnings.push_back(warning);
    }
}

std::filesystem::path Invocation::outputFor(const std::filesystem::path& pattern) {
    if (!each) return pattern;
    const std::filesystem::path output = namedAfter(pattern, file);
    if (output == pattern)
        throw FileError(pattern.string(), "with --each it needs {name}, for each file's name.");
    if (!m_outputs.insert(output).second)
        throw FileError(
            output.string(),
            fmt::format("it is the result of another file, so that of {} cannot go there.", file.string()));
    return output;
}

std::vector<std::filesystem::path> Invocation::otherInputs() const {
    std::vector<std::filesystem::path> others = m_inputs;
    std::erase(others, file);
    for (const NamedInputs* const named : {&m_named, &m_values}) {
        std::ranges::copy(named->files(), std::back_inserter(others));
        if (each)
            for (const std::filesystem::path& input : m_inputs)
                std::ranges::copy(named->namesakesOf(input), std::back_inserter(others));
    }
    return others;
}

Contents Invocation::openContents(const std::filesystem::path& path) const {
    if (hasExtension(path, workspaceExtension))
        throw FileError(
            path.string(),
            "it is a workspace, which only the window and the command render open. Name one of its files.");
    Contents contents = openPath(path, openOptions());
    if (dataset) namingFile(path.string(), [&] { contents.addFieldNamed(*dataset); });
    return contents;
}

const Dataset& Invocation::chooseFrom(const Contents& contents) {
    if (const std::vector<std::string> candidates = contents.unrelatedNames();
        !dataset && !candidates.empty())
        throw FileError(file.string(),
                        fmt::format("the folder holds several unrelated datasets: {}. Choose one with "
                                    "--dataset NAME, or take each file in turn with --each.",
                                    listOfNames(candidates)));
    const Dataset& chosen = contents.datasets[namingFile(
        file.string(), [&] { return dataset ? contents.indexOf(*dataset) : contents.preferred(); })];
    requireAxesFit(chosen);
    warn(file, chosen.warnings);
    if (!dataset && contents.isStudy() && contents.datasets.size() > 1) {
        std::vector<std::string> others;
        for (const Dataset& other : contents.datasets)
            if (&other != &chosen) others.push_back('"' + other.name + '"');
        warn(file, {{WarningKind::Assumed,
                     fmt::format("The largest series is \"{}\". There is also {}, which --dataset chooses.",
                                 chosen.name, listOfNames(others))}});
    }
    return chosen;
}

void Invocation::requireAxesFit(const Dataset& chosen) const {
    if (!m_open.axes.empty() && !chosen.axes.empty() && chosen.axes != m_open.axes)
        throw FileError(file.string(),
                        fmt::format("--axes {} does not fit {}, which has {} axes. Without it they are {}.",
                                    m_open.axes, chosen.name, chosen.axes.size(), chosen.axes));
}

Dataset Invocation::partOf(const Dataset& whole) const {
    return namingFile(file.string(), [&] { return selected(whole, selection); });
}

std::vector<NamedInput> Invocation::openNamedInputs(const Dataset& whole, const Selection& cut) {
    return openBeside(m_named, whole, cut);
}

SharedNode Invocation::openValues(const Dataset& whole) {
    // The channels that --channels picks are those of the labels.
    Selection cut = selection;
    cut.channels.reset();
    return m_values.empty() ? nullptr : sourceNode(openBeside(m_values, whole, cut).front().part);
}

std::vector<NamedInput> Invocation::openBeside(NamedInputs& named, const Dataset& whole,
                                               const Selection& cut) {
    const auto reopen = [&](const OpenOptions& options) {
        Contents contents = openPath(file, options);
        if (dataset) contents.addFieldNamed(*dataset);
        return contents.datasets[contents.indexOf(whole.name)];
    };
    std::vector<NamedInput> inputs = namingFile(file.string(), [&] {
        return named.open({each ? std::optional(file) : std::nullopt, openOptions(), &whole, cut, reopen});
    });
    for (const NamedInput& input : inputs) warn(input.path, input.warnings);
    return inputs;
}

bool Invocation::looksLikeLabels(const SharedNode& image) {
    bool isLabels = false;
    withEngine({}, [&](Engine& worker) {
        isLabels = worker.call([&](DeviceContext& context, const Task& task) {
            return holdsLabels(context, ImageRequest(image), 0, task);
        });
    });
    return isLabels;
}

NamedNodes Invocation::nodesOf(const std::vector<NamedInput>& others, const SharedNode& input,
                               const Steps& steps) {
    NamedNodes nodes;
    for (const NamedInput& other : others) nodes[other.name] = sourceNode(other.part);
    nodes = LabelGuess{steps, std::bind_front(&Invocation::looksLikeLabels, this)}.ofOthers(input, nodes);
    for (const NamedInput& other : others) {
        if (nodes[other.name]->source() == other.part) continue;
        warn(other.path,
             {{WarningKind::Assumed, fmt::format("The values of {} look like labels, so ~ is logical, and "
                                                 "they are not blended unless a step sets interpolation.",
                                                 other.name)}});
    }
    return nodes;
}

Graph Invocation::graphOf(const Steps& steps, const Dataset& whole) {
    Dataset part = partOf(whole);
    part.kind = m_kind.value_or(part.kind);
    const SharedNode input = sourceNode(std::make_shared<const Dataset>(std::move(part)));
    const NamedNodes others = nodesOf(openNamedInputs(whole, selection), input, steps);
    Graph graph(m_kind ? input : judgedInput(input, steps, others), steps, others);
    warn(file, graph.warnings());
    return graph;
}

SharedNode Invocation::judgedInput(const SharedNode& input, const Steps& steps, const NamedNodes& others) {
    SharedNode labels =
        LabelGuess{steps, std::bind_front(&Invocation::looksLikeLabels, this)}.ofInput(input, others);
    if (labels == input) return input;
    warn(file,
         {{WarningKind::Assumed,
           "Its values look like labels, so they are taken for labels. --kind quantity overrules that."}});
    return labels;
}

void Invocation::requireOneImage() const {
    if (!pooled.empty())
        throw Error(
            fmt::format("--{0}: this reads one {0}, so give its index and not all.", *pooled.begin()));
}

void Invocation::withEngine(const Workload& workload, const std::function<void(Engine&)>& work) {
    const auto inputsLeft = std::max<std::ptrdiff_t>(m_inputs.end() - std::ranges::find(m_inputs, file), 1);
    const bool sparesGpu =
        engine.backend.kind == BackendKind::Auto && !engine.backend.device && !engine.gpuBudget &&
        !(workload * static_cast<double>(inputsLeft)).paysOnGpu(tbb::info::default_concurrency());
    if (!m_engine || (m_sparesGpu && !sparesGpu)) {
        m_engine.reset();
        m_engine = std::make_unique<Engine>(sparesGpu ? EngineOptions{{BackendKind::Cpu}} : engine);
        m_sparesGpu = sparesGpu;
    }
    try {
        work(*m_engine);
    } catch (const OutOfMemory& error) {
        const bool onGpu = m_engine->call([](DeviceContext& context, const Task&) {
            return context.backend().identity().device.has_value();
        });
        if (!onGpu || engine.backend.kind != BackendKind::Auto || engine.backend.device) throw;
        warn(file, {{WarningKind::Fallback, fmt::format("{} Going on with the CPU.", error.what())}});
        m_engine->call([](DeviceContext& context, const Task&) { context.select({BackendKind::Cpu}); });
        work(*m_engine);
    }
}

std::string backendNameOf(Engine& engine) {
    return engine.call([](DeviceContext& context, const Task&) { return context.backend().identity().name; });
}

}  // namespace texelscope
