#include "app/Invocation.h"

#include "app/ChoiceOption.h"
#include "app/Console.h"
#include "core/data/HostBudget.h"
#include "core/data/Text.h"
#include "core/data/TypedText.h"
#include "core/io/Raw.h"

namespace texelscope {

Options Invocation::withSharedOptions(Options own) {
    own.push_back({"--json", "", "Print one JSON object, and nothing else, on standard output",
                   [this](const std::string&) { json = true; }});
    for (const Options& group : {selectionOptions(), readingOptions(), engineOptions()})
        own.insert(own.end(), group.begin(), group.end());
    return own;
}

Option Invocation::fileArgument(std::string name) {
    return {
        .name = std::move(name),
        .help =
            "A file; a folder of DICOM, of numbered slices or of Zarr; demo:phantom, demo:cube or demo:wind",
        .take = [this](const std::string& text) { file = text; },
        .required = true};
}

Options Invocation::selectionOptions() {
    const auto index = [](const std::string& noun, std::optional<std::int64_t>& target) {
        return Option{"--" + noun, "N", "One " + noun + ", counted from 0",
                      [&target](const std::string& text) { target = parseInteger(text, "the index"); }};
    };
    return {
        {"--dataset", "NAME",
         "One of several in a file, by default the largest; or u,v,w for a field of those",
         [this](const std::string& text) { dataset = text; }},
        index("frame", selection.frame),
        index("layer", selection.layer),
        index("face", selection.face),
        index("level", selection.level),
        {"--region", "X0:X1,Y0:Y1,Z0:Z1",
         "Cut this out first. Ranges are half-open, and either end may be left out",
         [this](const std::string& text) { selection.region = parseRegion(text); }},
    };
}

Options Invocation::readingOptions() {
    return {
        {"--axes", "LETTERS", "The axes of an array that does not name them, slowest first, from btzyxc",
         [this](const std::string& text) { m_open.axes = lowercased(text); }},
        {"--spacing", "XxYxZ", "Override the distance between texels",
         [this](const std::string& text) { m_open.spacing = parseSpacing(text); }},
        {"--origin", "X,Y,Z", "Override the position of the first texel",
         [this](const std::string& text) { m_open.origin = parsePosition(text, 0); }},
        {"--unit", "UNIT", "Override the unit of spacing and origin",
         [this](const std::string& text) { m_open.unit = text; }},
        {"--tiles", "COLUMNSxROWS", "Read a strip or an atlas of slices as a volume",
         [this](const std::string& text) { m_open.tiles = parseTiles(text); }},
        {"--as-frames", "", "Read a folder's numbered files as frames",
         [this](const std::string&) { m_open.asFrames = true; }},
        {"--raw", "TYPE:XxYxZ[xC]", "Read a file that has no header",
         [this](const std::string& text) { m_rawShape = parseRawShape(text); }},
        {"--raw-offset", "N", "The bytes to skip at its start",
         [this](const std::string& text) { m_rawOffset = parseCount(text, "the offset"); }},
        {"--raw-endian", "little|big", "Its byte order",
         [this](const std::string& text) {
             m_rawBigEndian =
                 parseChoice(text, std::array<std::string_view, 2>{"little", "big"}, "the byte order") == 1;
         }},
    };
}

Options Invocation::engineOptions() {
    return {
        choiceOption("--backend", backendNames, "Where to compute; auto tries each GPU, then the CPU",
                     engine.backend.kind),
        {"--device", "N", "The GPU to use",
         [this](const std::string& text) {
             engine.backend.device =
                 static_cast<int>(std::min<std::int64_t>(parseCount(text, "the index"), 1 << 20));
         }},
        {"--gpu-memory", "SIZE", "The budget on the GPU, such as 512M or 4G",
         [this](const std::string& text) { engine.gpuBudget = parseByteSize(text); }},
        {"--host-memory", "SIZE", "The budget in host memory. Larger data is streamed",
         [](const std::string& text) { setHostBudget(parseByteSize(text)); }},
    };
}

OpenOptions Invocation::openOptions() const {
    if (!m_rawShape && (m_rawOffset || m_rawBigEndian))
        throw Error("--raw-offset and --raw-endian need --raw TYPE:XxYxZ.");
    OpenOptions options = m_open;
    if (m_rawShape)
        options.raw = RawLayout{*m_rawShape, m_rawOffset.value_or(0), m_rawBigEndian.value_or(false)};
    return options;
}

Contents Invocation::openContents() const {
    if (hasExtension(file, workspaceExtension))
        throw FileError(file.string(),
                        "it is a workspace, which only the window opens. Name one of its files.");
    Contents contents = openPath(file, openOptions());
    if (dataset) namingFile(file.string(), [&] { contents.addFieldNamed(*dataset); });
    printWarnings(file.string(), chooseFrom(contents).warnings);
    return contents;
}

const Dataset& Invocation::chooseFrom(const Contents& contents) const {
    return contents.datasets[namingFile(
        file.string(), [&] { return dataset ? contents.indexOf(*dataset) : contents.preferred(); })];
}

Dataset Invocation::partOf(const Dataset& whole) const {
    return namingFile(file.string(), [&] { return selected(whole, selection); });
}

void Invocation::withEngine(const std::function<void(Engine&)>& work) const {
    Engine first(engine);
    const auto onCpuInstead = [&](const Error& error) {
        const bool onGpu = first.call(
            [](Pipeline& pipeline, const Task&) { return pipeline.backend().identity().device.has_value(); });
        if (!onGpu || engine.backend.kind != BackendKind::Auto || engine.backend.device) return false;
        printWarnings(file.string(), std::array{fmt::format("{} Going on with the CPU.", error.what())});
        first.call([](Pipeline& pipeline, const Task&) { pipeline.select({BackendKind::Cpu}); });
        work(first);
        return true;
    };
    try {
        work(first);
    } catch (const OutOfMemory& error) {
        if (!onCpuInstead(error)) throw;
    }
}

}  // namespace texelscope
