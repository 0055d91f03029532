#include "core/io/Open.h"

#include "core/base/Text.h"
#include "core/data/sources/Combined.h"
#include "core/data/sources/Rearranged.h"
#include "core/io/Folder.h"
#include "core/io/NamedSource.h"
#include "core/io/demos/DemoCube.h"
#include "core/io/demos/DemoWind.h"
#include "core/io/demos/Phantom.h"
#include "core/io/formats/raw/Raw.h"

#include <fmt/format.h>

#include "core/base/Url.h"
#include "core/io/demos/DemoCells.h"
#include "core/io/formats/zarr/Zarr.h"
#include <algorithm>
#include <array>
#include <map>

namespace texelscope {
namespace {

std::string readingOf(const Dataset& dataset, const OpenOptions& options) {
    const RawLayout raw = options.raw.value_or(RawLayout());
    return fmt::format(" {} {} {} {} {} {}", dataset.name, dataset.axes, raw.offset, raw.bigEndian,
                       options.asFrames, formatSize(options.tiles.value_or(Index3())));
}

/// Refuses datasets that are implausibly large for their files. A small file must not be able to take all of
/// the machine's memory.
void requireLikelyRatio(const Contents& contents) {
    constexpr std::int64_t alwaysAllowed = 1 << 30;
    constexpr std::int64_t maxRatio = 100'000;
    std::int64_t stored = 0;
    for (const std::filesystem::path& path : contents.files) stored += FileStamp::of(path).size;
    for (const Dataset& dataset : contents.datasets)
        if (const std::int64_t bytes = dataset.layout.checkedBytes();
            bytes > alwaysAllowed && bytes / maxRatio > stored)
            throw BadData(fmt::format(
                "its {} would unpack to {}, and the limit is {} times as much. It may be truncated.",
                formatBytes(stored), formatBytes(bytes), maxRatio));
}

[[noreturn]] void failToRecognise(const std::filesystem::path& path) {
    std::vector<std::string_view> names;
    std::vector<std::string_view> byName;
    std::string_view advice;
    for (const Format& format : formats()) {
        names.push_back(format.name);
        if (std::ranges::none_of(format.extensions,
                                 [&](auto extension) { return hasExtension(path, extension); }))
            continue;
        byName.push_back(format.name);
        advice = format.advice;
    }
    if (!byName.empty())
        throw UnknownFormat(path.string(),
                            fmt::format("its name says {}, but its content is in an unknown format. {}",
                                        fmt::join(byName, " or "), advice));
    throw UnknownFormat(path.string(), fmt::format("unknown format. Texelscope reads {}, and raw data.",
                                                   fmt::join(names, ", ")));
}

Contents openDemo(const std::string& name) {
    std::vector<std::string_view> names;
    for (const Demo& demo : demos()) {
        if (demo.name == name) return {"demo", {demo.make()}};
        names.push_back(demo.name);
    }
    throw BadData(fmt::format("there is no such demo. Try {}.", fmt::join(names, " or ")));
}

Contents readHeaders(const std::filesystem::path& path, const OpenOptions& options) {
    std::error_code ignored;
    if (path.string().starts_with("demo:") && !exists(path, ignored)) return openDemo(path.string());
    if (isUrl(path)) {
        if (options.raw || options.asFrames)
            throw BadData("only Zarr stores are read over the network. Download other files first.");
        return {"Zarr", openRemoteZarr(path.string(), options)};
    }
    if (is_directory(path, ignored)) {
        Contents contents = openFolder(path, options);
        contents.files = options.files.empty() ? std::vector{path} : options.files;
        return contents;
    }
    if (options.asFrames)
        throw BadData("it is one file. Give the folder whose numbered files are the frames.");
    if (options.raw) return {"raw", {openRaw(std::make_shared<File>(path), *options.raw)}, false, {path}};

    const auto file = std::make_shared<const File>(headerFor(path));
    const Format* const format = formatOf(file);
    if (format == nullptr) failToRecognise(path);
    Contents contents{std::string(format->name), format->open(file, options), format->prefersFirst,
                      file->dataFiles()};
    contents.files.push_back(file->path());
    if (format->writer && format->writer->isOwnFolder) contents.files.push_back(absolute(path).parent_path());
    if (!format->mayBeSparse) requireLikelyRatio(contents);
    return contents;
}

std::vector<std::string> defaultChannelNames(const Dataset& dataset) {
    const std::int64_t count = dataset.layout.image.channels;
    if (count == 1) return {"value"};
    if (dataset.isColour && count == 2) return {"Y", "A"};
    std::vector<std::string> names(count);
    for (std::int64_t channel = 0; channel < count; ++channel)
        names[channel] = dataset.isColour ? std::string(1, "RGBA"[channel]) : std::to_string(channel);
    return names;
}

/// Every reader's result passes through here, so none has to repeat these checks and defaults.
void complete(Dataset& dataset, const std::filesystem::path& path, const OpenOptions& options) {
    dataset.layout.checkedBytes();
    if (dataset.name.empty()) dataset.name = displayName(path);
    completeDescription(dataset);
    if (options.tiles) dataset = stackedTiles(dataset, *options.tiles);
    if (!options.axes.empty() && dataset.axes != options.axes)
        dataset.warnings.push_back(
            {WarningKind::Skipped,
             dataset.axes.empty()
                 ? "The file names its own axes, so the given ones were not used."
                 : fmt::format("The axes \"{}\" do not fit this array, and were not used. Give {} letters.",
                               options.axes, dataset.axes.size())});

    Geometry& geometry = dataset.geometry;
    if (!std::isfinite(geometry.origin.x + geometry.origin.y + geometry.origin.z)) geometry.origin = {};
    if (options.spacing) {
        geometry.spacing = *options.spacing;
        geometry.spacingAssumed = geometry.sliceStepAssumed = false;
        dataset.coordinates = {};
        std::erase_if(dataset.warnings,
                      [](const Warning& warning) { return warning.kind == WarningKind::AssumedSpacing; });
    }
    geometry.origin = options.origin.value_or(geometry.origin);
    geometry.unit = options.unit.value_or(geometry.unit);
    if (options.origin || geometry.oriented || geometry.origin != Real3{}) geometry.originAssumed = false;
}

/// The provenance for datasets whose readers have given none. A file's header, or a store, is the last of the
/// contents' files.
std::shared_ptr<const Provenance> provenanceOf(const std::filesystem::path& path, const Contents& contents,
                                               const OpenOptions& options) {
    if (isUrl(path))
        return std::make_shared<const Provenance>(Provenance{contents.format, withoutSecrets(path)});
    const bool hasHeader = !contents.files.empty() && options.files.empty();
    return std::make_shared<const Provenance>(
        Provenance{contents.format, hasHeader ? contents.files.back() : "", contents.files});
}

}  // namespace

std::span<const Demo> demos() {
    static constexpr std::array table{Demo{"demo:phantom", "CT head phantom", makePhantom},
                                      Demo{"demo:cells", "Cell nuclei", makeDemoCells},
                                      Demo{"demo:cube", "HDR cube map", makeDemoCube},
                                      Demo{"demo:wind", "Tornado", makeDemoWind}};
    return table;
}

void completeDescription(Dataset& dataset) {
    if (std::ssize(dataset.channelNames) != dataset.layout.image.channels) {
        dataset.isColour = dataset.isColour && dataset.layout.image.channels <= 4;
        dataset.channelNames = defaultChannelNames(dataset);
    }
    const ScalarType type = dataset.layout.image.type;
    if (dataset.encoding.name.empty())
        dataset.encoding.normalised = dataset.isColour && !isFloat(type) && bytesOf(type) <= 2;
}

Contents openPath(const std::filesystem::path& path, const OpenOptions& options) {
    const std::string name = withoutSecrets(path);
    return namingFile(name, [&] {
        Contents contents = readHeaders(path, options);
        const std::shared_ptr<const Provenance> shared = provenanceOf(path, contents, options);
        std::map<std::string, int> uses;
        for (Dataset& dataset : contents.datasets) {
            complete(dataset, path, options);
            if (const int use = ++uses[dataset.name]; use > 1) dataset.name += fmt::format(" ({})", use);
            if (!dataset.provenance) dataset.provenance = shared;
            dataset.source = std::make_shared<NamedSource>(name, dataset.source, dataset.provenance,
                                                           readingOf(dataset, options));
        }
        return contents;
    });
}

bool isStore(const std::filesystem::path& folder) {
    return std::ranges::any_of(formats(), [&](const Format& format) {
        return format.writer && format.writer->isOwnFolder && format.writer->isOwnFolder(folder);
    });
}

const Format* formatOf(const SharedFile& file) {
    const std::string head = file->text(0, 4096);
    const auto found =
        std::ranges::find_if(formats(), [&](const Format& format) { return format.recognises(file, head); });
    return found == formats().end() ? nullptr : &*found;
}

std::vector<std::filesystem::path> headersBeside(const std::filesystem::path& data) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> pairs{{{"img", "hdr"},
                                                                                  {"IMG", "HDR"},
                                                                                  {"img.gz", "hdr.gz"},
                                                                                  {"img.gz", "hdr"},
                                                                                  {"raw", "mhd"},
                                                                                  {"zraw", "mhd"},
                                                                                  {"raw", "nhdr"},
                                                                                  {"raw.gz", "nhdr"}}};
    const std::string name = data.string();
    std::vector<std::filesystem::path> headers;
    for (const auto& [extension, header] : pairs) {
        if (!hasExtension(data, lowercased(extension))) continue;
        const std::filesystem::path candidate = name.substr(0, name.size() - extension.size()).append(header);
        if (std::error_code ignored; exists(data, ignored) && is_regular_file(candidate, ignored))
            headers.push_back(candidate);
    }
    return headers;
}

std::filesystem::path headerFor(const std::filesystem::path& path) {
    const std::vector<std::filesystem::path> headers = headersBeside(path);
    return headers.empty() ? path : headers.front();
}

std::string displayName(const std::filesystem::path& path) {
    const std::filesystem::path shown = isUrl(path) ? storeUrlOf(withoutSecrets(path)) : path.string();
    return (shown.has_filename() ? shown : shown.parent_path()).filename().string();
}

}  // namespace texelscope
