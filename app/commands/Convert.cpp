#include "app/Interruption.h"
#include "app/commands/Writing.h"
#include "core/base/Text.h"
#include "core/engine/graph/Filtered.h"
#include "core/engine/textures/TextureExport.h"
#include "core/io/textures/TexelFormat.h"

namespace texelscope {
namespace {

struct ConvertInvocation : WritingInvocation {
    TextureOptions texture;
    bool hasQuality = false;

    Options textureOptions() {
        return {{"--encode", "FORMAT",
                 fmt::format("Compress in blocks, into DDS or KTX 2: {}",
                             fmt::join(compressedFormatNames(), ", ")),
                 [this](const std::string& text) {
                     texture.format =
                         parseChoice(lowercased(text), compressedFormatNames(), "a block format");
                 }},
                {"--quality", "fast|best", "How hard the encoder tries. The default is fast",
                 [this](const std::string& text) {
                     texture.isThorough = parseChoice(text, qualityNames, "a quality") == 1;
                     hasQuality = true;
                 }},
                {"--mips", "", "Make a full chain of mips from the first level",
                 [this](const std::string&) { texture.makesMips = true; }},
                {"--as", "colour|data|normals",
                 "What a texture's values are. Colour is averaged in linear light and marked as sRGB, and "
                 "normals get unit length",
                 [this](const std::string& text) {
                     texture.content = static_cast<TextureContent>(parseChoice(
                         text == "color" ? "colour" : text, textureContentNames, "a kind of content"));
                 }}};
    }

    Json makeTexture(const std::filesystem::path& out) {
        requireTextureExtension(out);
        if (texture.format && saving.type) throw Error("--encode decides the type, so leave out --type.");
        const Contents contents = openContents();
        const Dataset part = partOf(chooseFrom(contents));
        Warnings warnings;
        if (!dataset && contents.datasets.size() > 1)
            warnings.push_back(
                {WarningKind::Skipped,
                 fmt::format("Only {} was written. Choose another with --dataset.", part.name)});
        Dataset written;
        {
            const ProgressBar progress(texture.format ? "Encoding" : "Converting");
            const CancelOnSignal interruption(progress.task());
            const Graph graph = namingFile(
                file.string(), [&] { return textureGraphOf(part, texture, warnings, progress.task()); });
            written = graph.result()->description();
            withEngine(Workload::of(graph.result()), [&](Engine& worker) {
                addDistinct(warnings, save(filtered(worker, graph, progress.task()).dataset, out,
                                           saveOptions(), progress.task()));
            });
        }
        warn(out, warnings);
        Json result{{"levels", written.layout.levels}};
        Table table{{out.string(), formatSize(written.layout.image.size),
                     fmt::format("{} mip{}", written.layout.levels, written.layout.levels > 1 ? "s" : "")}};
        if (texture.format) {
            result.update({{"texel_format", written.encoding.name}, {"bytes", gpuBytesOf(written)}});
            table[0].insert(table[0].end(), {written.encoding.name, formatBytes(gpuBytesOf(written))});
        }
        if (!json) printTable(table);
        return result;
    }

    Json convert() {
        const std::filesystem::path out = outputFor(target);
        if (hasQuality && !texture.format) throw Error("--quality needs --encode.");
        if (texture.format || texture.makesMips || texture.content) return makeTexture(out);
        const Contents contents = openContents();
        const Dataset& chosen = chooseFrom(contents);
        // Without --dataset every dataset is wanted, but the other options may not fit all of them.
        std::vector<Dataset> wanted;
        std::vector<std::string> unfit;
        std::size_t main = 0;
        for (const Dataset& other : contents.datasets) {
            const auto add = [&] {
                requireAxesFit(other);
                wanted.push_back(partOf(other));
            };
            if (&other == &chosen) {
                main = wanted.size();
                add();
            } else if (!dataset && failureOf(add)) {
                unfit.push_back(other.name);
            }
        }

        Warnings warnings;
        {
            const ProgressBar progress("Converting");
            const CancelOnSignal interruption(progress.task());
            warnings = save(wanted, main, out, saveOptions(), progress.task());
        }
        if (!unfit.empty())
            warnings.push_back(
                {WarningKind::Skipped,
                 fmt::format("Left out, since the options do not fit: {}.", listOfNames(unfit))});
        warn(out, warnings);
        if (!json) printTable({{out.string(), formatSize(wanted[main].layout.image.size)}});
        return Json::object();
    }
};

}  // namespace

Command convertCommand() {
    const auto call = std::make_shared<ConvertInvocation>();
    return {
        "convert",
        "Write another format, chosen by the extension",
        "Example:\n  texelscope convert scan.raw scan.nrrd --raw uint16:512x512x300 --spacing 0.7x0.7x1.2\n"
        "  texelscope convert wall.png wall.ktx2 --encode bc7 --mips",
        call->withWritingOptions(call->textureOptions()),
        [call] { call->run([&] { return call->convert(); }); },
        [call](const std::filesystem::path& path) { return savingWrites(call->target, path); }};
}

}  // namespace texelscope
