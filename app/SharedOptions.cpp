#include "app/ChoiceOption.h"
#include "app/Invocation.h"
#include "core/base/HostBudget.h"
#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/io/formats/raw/Raw.h"

namespace texelscope {

Options Invocation::withSharedOptions(Options own) {
    own.push_back({"--json", "", "Print one JSON object, and nothing else, on standard output",
                   [this](const std::string&) { json = true; }});
    for (const Options& group : {selectionOptions(), readingOptions(), engineOptions()})
        own.insert(own.end(), group.begin(), group.end());
    return own;
}

Option Invocation::fileArgument(std::string name, bool repeats) {
    return {.name = std::move(name),
            .help = "A file; a folder of DICOM, of numbered slices or of Zarr; a demo, such as demo:phantom",
            .take = [this](const std::string& text) { m_inputs.emplace_back(text); },
            .required = true,
            .repeats = repeats};
}

Option Invocation::eachOption() {
    return {"--each", "",
            "Take a folder's files one by one. {name} in a path is each file's name without its extension",
            [this](const std::string&) { each = true; }};
}

Option filterOption(Steps& steps) {
    return {.name = "--filter",
            .placeholder = "STEP",
            .help = "A filter step to run first, as in the filter command. Repeat it for more",
            .take = [&steps](const std::string& text) { steps.push_back(Step::parse(text)); },
            .repeats = true};
}

Option Invocation::withOption() {
    return {.name = "--with",
            .placeholder = "NAME=FILE[#DATASET]",
            .help = "Another image, which steps read by this name. Repeat it for more",
            .take = [this](const std::string& text) { m_named.add(text); },
            .repeats = true};
}

Option Invocation::valuesOption() {
    return {"--values", "FILE[#DATASET]",
            "The image whose values are measured. By default, with steps, the input itself",
            [this](const std::string& text) { m_values.add("values=" + text); }};
}

Options Invocation::selectionOptions() {
    const auto index = [this](const std::string& noun, std::optional<std::int64_t>& target) {
        return Option{"--" + noun, "N", "One " + noun + ", counted from 0, or all",
                      [this, noun, &target](const std::string& text) {
                          if (lowercased(text) == "all")
                              pooled.insert(noun);
                          else
                              target = parseInteger(text, "the index");
                      }};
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
        {"--channels", "LIST",
         "Only these channels or groups, in this order, by name or index: DAPI, RGB or 2,1,0",
         [this](const std::string& text) { selection.channels = text; }},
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
        choiceOption("--backend", backendNames, "Where to compute; auto takes a GPU where that is quicker",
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

Option Invocation::kindOption() {
    return {"--kind", "quantity|mask|labels",
            "What the values are. By default the file's word, or else a judgement of them",
            [this](const std::string& text) {
                m_kind = static_cast<ValueKind>(parseChoice(text, valueKindNames, "it"));
            }};
}

}  // namespace texelscope
