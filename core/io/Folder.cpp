#include "core/io/Folder.h"

#include "core/data/Text.h"
#include "core/io/StoredArray.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace texelscope {
namespace {

namespace fs = std::filesystem;

/// Each keeps a file open.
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

/// In natural order: slice2 comes before slice10.
std::vector<fs::path> filesIn(const fs::path& folder) {
    std::multimap<std::string, fs::path> sorted;
    std::error_code error;
    const fs::directory_iterator entries(folder, error);
    if (error) throw BadData(fmt::format("the folder cannot be read: {}.", error.message()));
    for (const fs::directory_entry& entry : entries) {
        const fs::path& path = entry.path();
        if (entry.is_regular_file(error) && !path.filename().string().starts_with('.') &&
            headerFor(path) == path)
            sorted.emplace(
                withNumbersReplaced(path,
                                    [](const std::string& number) { return fmt::format("{:0>24}", number); }),
                path);
    }
    std::vector<fs::path> files;
    for (const auto& [key, path] : sorted) files.push_back(path);
    return files;
}

/// The files whose names differ only in their numbers, if those are most of the folder's files of their kind.
std::vector<fs::path> numberedSeries(const std::vector<fs::path>& files) {
    std::map<std::string, std::vector<fs::path>> groups;
    for (const fs::path& path : files)
        groups[withNumbersReplaced(path, [](const std::string&) { return std::string("#"); })].push_back(
            path);
    std::vector<fs::path> series;
    for (const auto& [pattern, group] : groups)
        if (group.size() > std::max<std::size_t>(series.size(), 1)) series = group;
    const auto alike = [&](const fs::path& path) {
        return !series.empty() && path.extension() == series.front().extension();
    };
    return 2 * std::ssize(series) > std::ranges::count_if(files, alike) ? series : std::vector<fs::path>();
}

std::optional<Contents> openIfKnown(const fs::path& path) {
    try {
        return openPath(path);
    } catch (const UnknownFormat&) {
        return std::nullopt;
    }
}

/// Nothing unless every file is one picture of the same shape. A damaged slice is an error, never a gap.
std::optional<Contents> openStack(const std::vector<fs::path>& slices) {
    std::optional<Contents> contents = slices.empty() ? std::nullopt : openIfKnown(slices.front());
    if (!contents) return std::nullopt;
    Dataset& stack = contents->datasets.front();
    const ImageShape picture = stack.layout.image;
    const auto isSlice = [&](const fs::path& path) {
        const auto datasets = openPath(path).datasets;
        return datasets.size() == 1 && datasets.front().layout == Layout{picture} &&
               datasets.front().rescale == stack.rescale;
    };
    if (picture.size.z > 1 || !std::ranges::all_of(slices, isSlice)) return std::nullopt;

    stack.name.clear();
    stack.assumedAxes.clear();
    stack.layout.image.size.z = std::ssize(slices);
    stack.metadata = {{"first slice", slices.front().filename()}, {"last slice", slices.back().filename()}};
    const auto decode = [=](WritableBytes out, const Task& task) {
        std::atomic<std::size_t> started = 0;
        tbb::parallel_for(std::size_t{0}, slices.size(), [&](std::size_t z) {
            task.report(started++, slices.size());
            const Dataset slice = openPath(slices[z]).datasets.front();
            if (slice.layout.image != picture)
                throw FileError(slices[z].string(),
                                "it has changed since its folder was opened. Open the folder again.");
            slice.source->read({}, picture.region(), out.subspan(z * picture.bytes(), picture.bytes()));
        });
    };
    stack.source =
        StoredArray::of(stack.layout.image).source(bytesDecodedOnce(stack.layout.checkedBytes(), decode));
    contents->format += " stack";
    return contents;
}

Contents openLooseFiles(const std::vector<fs::path>& files) {
    Contents all{.format = "folder"};
    Warnings skipped;
    for (const fs::path& path : files) {
        try {
            std::vector<Dataset> datasets = openIfKnown(path).value_or(Contents()).datasets;
            for (Dataset& dataset : datasets) {
                if (dataset.name != displayName(path)) dataset.name = displayName(path) + "/" + dataset.name;
                all.datasets.push_back(std::move(dataset));
            }
        } catch (const FileError& error) {
            skipped.push_back(fmt::format("Skipped {}", error.what()));
        }
        if (all.datasets.size() > maxLooseFiles)
            throw BadData(fmt::format(
                "the folder holds more than {} separate datasets. Open some of its files instead.",
                maxLooseFiles));
    }
    if (all.datasets.empty())
        throw BadData(fmt::format("the folder holds no file that can be read.{}",
                                  skipped.empty() ? "" : " " + skipped.front()));
    Warnings& warnings = all.datasets[all.preferred()].warnings;
    warnings.insert(warnings.end(), skipped.begin(), skipped.end());
    return all;
}

}  // namespace

Contents openFolder(const fs::path& folder) {
    const std::vector<fs::path> files = filesIn(folder);
    if (auto stack = openStack(numberedSeries(files))) return *std::move(stack);
    return openLooseFiles(files);
}

}  // namespace texelscope
