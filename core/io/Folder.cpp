#include "core/io/Folder.h"

#include "core/base/Text.h"
#include "core/io/FrameSeries.h"
#include "core/io/arrays/ChunkedArray.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <ranges>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

namespace texelscope {
namespace {

namespace fs = std::filesystem;

/// The most files that are opened outside any stack. Each one keeps a file open.
constexpr std::size_t maxLooseFiles = 256;
constexpr std::string_view decimalDigits = "0123456789";

/// The name with each run of digits replaced by what `replace` makes of it.
template <class Replace>
std::string withNumbersReplaced(const fs::path& path, const Replace& replace) {
    const std::string name = lowercased(path.filename().string());
    std::string result;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t end = std::min(name.find_first_not_of(decimalDigits, at), name.size());
        result += end == at ? name.substr(at, 1) : replace(name.substr(at, end - at));
        at = std::max(end, at + 1);
    }
    return result;
}

/// Lists the files in a folder and its subfolders. A disc or an export keeps its series a few folders down.
std::vector<fs::path> filesBelow(const fs::path& folder) {
    constexpr int deepest = 4;
    constexpr std::size_t most = 200'000;
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
         !error && entry != end(entry); entry.increment(error)) {
        const bool hidden = entry->path().filename().string().starts_with('.');
        if (hidden || entry.depth() == deepest) entry.disable_recursion_pending();
        if (std::error_code ignored; !hidden && entry->is_regular_file(ignored))
            files.push_back(entry->path());
        if (files.size() > most)
            throw BadData(
                fmt::format("the folder holds more than {} files. Open one of the folders in it.", most));
    }
    std::ranges::sort(files);
    return files;
}

using FileGroups = std::map<std::string, std::vector<fs::path>>;

/// Groups the files whose names differ only in their numbers.
FileGroups groupsByPattern(const std::vector<fs::path>& files) {
    FileGroups groups;
    for (const fs::path& path : files)
        groups[withNumbersReplaced(path, [](const std::string&) { return std::string("#"); })].push_back(
            path);
    return groups;
}

/// Groups files with names such as z001_c1, whose numbers make a complete grid, into a series along the
/// number that has the most values, for each choice of the others. Returns nothing if the names count along
/// only one dimension.
FileGroups seriesWithin(const std::vector<fs::path>& files) {
    std::vector<std::set<std::string>> values;
    for (const fs::path& path : files) {
        std::size_t place = 0;
        withNumbersReplaced(path, [&](const std::string& number) {
            values.resize(std::max(values.size(), place + 1));
            return *values[place++].insert(number).first;
        });
    }
    const auto count = [](const std::set<std::string>& each) { return each.size(); };
    const auto longest = std::ranges::max_element(values, {}, count);
    double combinations = 1;
    for (const std::set<std::string>& each : values) combinations *= static_cast<double>(each.size());
    FileGroups groups;
    if (values.empty() || longest->size() == files.size() ||
        combinations != static_cast<double>(files.size()))
        return groups;
    for (const fs::path& path : files) {
        auto place = values.begin();
        groups[withNumbersReplaced(path, [&](const std::string& number) {
            return place++ == longest ? "#" : number;
        })].push_back(path);
    }
    return groups;
}

std::optional<Contents> openIfKnown(const fs::path& path, const OpenOptions& options = {}) {
    try {
        return openPath(path, options);
    } catch (const UnknownFormat&) {
        return std::nullopt;
    }
}

/// Opens files as a stack. Returns nothing unless every file is one picture of the same shape. A damaged
/// slice is an error, never a gap.
std::optional<Contents> openStack(const std::vector<fs::path>& slices, const OpenOptions& options) {
    std::optional<Contents> contents = slices.empty() ? std::nullopt : openIfKnown(slices.front());
    if (!contents) return std::nullopt;
    Dataset& stack = contents->datasets.front();
    const ImageShape picture = stack.layout.image;
    if (contents->datasets.size() > 1 || picture.size.z > 1) return std::nullopt;
    std::atomic<bool> alike = true;
    std::vector<std::vector<fs::path>> sources(slices.size());
    tbb::parallel_for(std::size_t{0}, slices.size(), [&](std::size_t index) {
        const auto datasets = openPath(slices[index]).datasets;
        if (datasets.size() > 1 || datasets.front().layout != Layout{picture} ||
            datasets.front().rescale != stack.rescale || datasets.front().fill != stack.fill)
            alike = false;
        sources[index] = datasets.front().provenance->files;
    });
    if (!alike) return std::nullopt;

    ChunkedArray array{{std::ssize(slices), picture.size.y, picture.size.x},
                       {1, picture.size.y, picture.size.x},
                       picture.type};
    if (picture.channels > 1)
        for (Shape* shape : {&array.shape, &array.chunk}) shape->push_back(picture.channels);
    const auto stamped = std::make_shared<std::vector<std::pair<fs::path, FileStamp>>>();
    for (const fs::path& path : slices) stamped->emplace_back(path, FileStamp::of(path));
    const auto readSlice = [stamped, picture](const Shape& place, WritableBytes out) {
        const auto& [path, stamp] = stamped->at(place.front());
        stamp.requireOf(path);
        const Dataset slice = openPath(path).datasets.front();
        if (slice.layout.image != picture)
            throw FileError(path.string(),
                            "it has changed since its folder was opened. Open the folder again.");
        slice.source->read({}, picture.region(), out);
    };
    array.open = [readSlice] { return ChunkedArray::ReadChunk(readSlice); };
    const AxisChoice axes(array.shape, picture.channels > 1 ? "zyxc" : "zyx", options.axes);
    const Dataset stacked = axes.of(array);
    std::tie(stack.layout, stack.source, stack.axes, stack.axesAssumed) =
        std::tuple(stacked.layout, stacked.source, stacked.axes, true);
    stack.name = options.files.empty() ? ""
                                       : fmt::format("{} … {}", slices.front().filename().string(),
                                                     slices.back().filename().string());
    stack.metadata = {{"first slice", slices.front().filename()}, {"last slice", slices.back().filename()}};
    stack.encoding.blocks = NativeBlocks::None;
    stack.coordinates = {};
    Provenance provenance{.format = contents->format};
    for (const std::vector<fs::path>& own : sources)
        provenance.files.insert(provenance.files.end(), own.begin(), own.end());
    stack.provenance = std::make_shared<const Provenance>(std::move(provenance));
    stack.isColour = stack.isColour && stack.layout.image.channels == picture.channels;
    if (stack.layout.image.channels != picture.channels)
        stack.channelDisplays.resize(stack.layout.image.channels);
    contents->format += " stack";
    return contents;
}

/// Adds the datasets of files that are in no stack. A file that cannot be read is skipped with a warning.
void addLooseFiles(Contents& all, const std::vector<fs::path>& files, const OpenOptions& options) {
    const std::size_t stacks = all.datasets.size();
    Warnings skipped;
    for (const fs::path& path : files) {
        try {
            std::vector<Dataset> datasets =
                openIfKnown(path, {.axes = options.axes}).value_or(Contents()).datasets;
            for (Dataset& dataset : datasets) {
                if (dataset.name != displayName(path)) dataset.name = displayName(path) + "/" + dataset.name;
                all.datasets.push_back(std::move(dataset));
            }
        } catch (const FileError& error) {
            skipped.push_back({WarningKind::Skipped, fmt::format("Skipped {}", error.what())});
        }
        if (all.datasets.size() > stacks + maxLooseFiles)
            throw BadData(fmt::format("the folder holds more than {} separate datasets. Open some of its "
                                      "files instead, or take each in turn with --each.",
                                      maxLooseFiles));
    }
    if (all.datasets.empty())
        throw BadData(fmt::format("the folder holds no file that can be read.{}",
                                  skipped.empty() ? "" : " " + skipped.front().text));
    Warnings& warnings = all.datasets[all.preferred()].warnings;
    warnings.insert(warnings.end(), skipped.begin(), skipped.end());
}

/// Opens a folder's stacks and its other files. The main stack has the folder's name, which stays when other
/// pictures come and go. Two numbered pictures among many others are not a stack.
Contents openStacksAndFiles(const fs::path& folder, const std::vector<fs::path>& files,
                            const OpenOptions& options) {
    Contents all{.format = Contents::folderFormat};
    std::set<fs::path> stacked;
    std::string stackFormat;
    const auto addStack = [&](const std::vector<fs::path>& slices, bool isMain) {
        OpenOptions chosen = options;
        if (!isMain) chosen.files = slices;
        std::optional<Contents> stack;
        // Only in the main stack is a damaged slice an error. Elsewhere the files are listed, and a warning
        // names the damaged one.
        if (const auto failure = failureOf([&] { stack = openStack(slices, chosen); }); failure && isMain)
            std::rethrow_exception(failure);
        if (!stack) return false;
        stackFormat = stack->format;
        all.datasets.push_back(std::move(stack->datasets.front()));
        if (isMain) all.datasets.back().name = displayName(folder);
        stacked.insert(slices.begin(), slices.end());
        return true;
    };
    const std::vector<fs::path> main = numberedSeries(files);
    for (const auto& [pattern, group] : groupsByPattern(files)) {
        if ((group != main && group.size() < 3) || !addStack(group, group == main)) continue;
        for (const auto& [fixed, series] : seriesWithin(group)) addStack(series, false);
    }

    const std::size_t stacks = all.datasets.size();
    std::vector<fs::path> loose = files;
    std::erase_if(loose, [&](const fs::path& path) { return stacked.contains(path); });
    std::ranges::copy(storesIn(folder), std::back_inserter(loose));
    addLooseFiles(all, loose, options);
    if (stacks == 1 && all.datasets.size() == 1) all.format = stackFormat;
    return all;
}

std::optional<Contents> openAsOneFormat(const fs::path& folder, const std::vector<fs::path>& files,
                                        const OpenOptions& options) {
    for (const Format& format : formats() | std::views::reverse)
        if (std::vector<Dataset> datasets =
                format.openFolder ? format.openFolder(folder, files, options) : std::vector<Dataset>();
            !datasets.empty())
            return Contents{std::string(format.name), std::move(datasets)};
    return std::nullopt;
}

Contents openChosenFiles(const fs::path& folder, const OpenOptions& options) {
    const std::vector<fs::path> files = inNaturalOrder(options.files);
    const auto spreadsOverFiles = [](const fs::path& path) {
        const Format* format = nullptr;
        failureOf([&] { format = formatOf(std::make_shared<const File>(path)); });
        return format != nullptr && format->isPartOfSeries;
    };
    std::optional<Contents> contents;
    if (std::ranges::all_of(files, spreadsOverFiles))
        contents = openAsOneFormat(folder, files, options);
    else if (numberedSeries(files).size() == files.size())
        contents = openStack(files, options);
    if (!contents) throw UnknownFormat(folder.string(), "these files are not one series.");
    return *std::move(contents);
}

}  // namespace

std::vector<fs::path> inNaturalOrder(const std::vector<fs::path>& files) {
    std::multimap<std::string, fs::path> sorted;
    for (const fs::path& path : files)
        sorted.emplace(withNumbersReplaced(
                           path, [](const std::string& number) { return fmt::format("{:0>24}", number); }),
                       path);
    std::vector<fs::path> ordered;
    ordered.reserve(files.size());
    for (const auto& [key, path] : sorted) ordered.push_back(path);
    return ordered;
}

std::vector<fs::path> numberedSeries(const std::vector<fs::path>& files) {
    std::vector<fs::path> series;
    for (const auto& [pattern, group] : groupsByPattern(files))
        if (group.size() > std::max<std::size_t>(series.size(), 1)) series = group;
    const auto alike = [&](const fs::path& path) {
        return !series.empty() && path.extension() == series.front().extension();
    };
    return 2 * std::ssize(series) > std::ranges::count_if(files, alike) ? series : std::vector<fs::path>();
}

std::vector<fs::path> filesIn(const fs::path& folder) {
    std::error_code error;
    const fs::directory_iterator entries(folder, error);
    if (error) throw BadData(fmt::format("the folder cannot be read: {}.", error.message()));
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : entries)
        if (const fs::path& path = entry.path(); entry.is_regular_file(error) &&
                                                 !path.filename().string().starts_with('.') &&
                                                 headerFor(path) == path)
            files.push_back(path);
    return inNaturalOrder(files);
}

std::vector<fs::path> storesIn(const fs::path& folder) {
    std::vector<fs::path> stores;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        if (entry.is_directory(ignored) && !entry.path().filename().string().starts_with('.') &&
            isStore(entry.path()))
            stores.push_back(entry.path());
    return inNaturalOrder(stores);
}

Contents openFolder(const fs::path& folder, const OpenOptions& options) {
    if (options.asFrames) {
        const std::vector<fs::path> series =
            options.files.empty() ? numberedSeries(filesIn(folder)) : inNaturalOrder(options.files);
        if (series.empty()) throw BadData("the folder holds no numbered files to open as frames.");
        return openAsFrames(series, options);
    }
    if (!options.files.empty()) return openChosenFiles(folder, options);
    std::error_code ignored;
    const std::vector<fs::path> files = filesIn(folder);
    if (auto whole = openAsOneFormat(
            folder, exists(folder / "DICOMDIR", ignored) ? filesBelow(folder) : files, options))
        return *std::move(whole);
    try {
        return openStacksAndFiles(folder, files, options);
    } catch (const BadData&) {
        if (auto below = openAsOneFormat(folder, filesBelow(folder), options)) return *std::move(below);
        throw;
    }
}

}  // namespace texelscope
