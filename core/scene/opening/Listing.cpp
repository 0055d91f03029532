#include "core/scene/opening/Listing.h"

#include "core/data/sources/Combined.h"
#include "core/io/Folder.h"
#include "core/scene/opening/InitialView.h"

#include <fmt/format.h>
#include <set>

namespace texelscope {

namespace {

/// Whether a file is of a kind that programs write once for each frame.
bool isRenderOrGrid(const std::filesystem::path& file) {
    return hasExtension(file, "exr") || hasExtension(file, "vdb") || hasExtension(file, "nvdb");
}

/// Whether some files are numbered EXRs or VDBs, which the window opens as frames unless it is told their
/// axes.
bool areRenderedFrames(const std::vector<std::filesystem::path>& files, const OpenOptions& options) {
    return !files.empty() && options.axes.empty() && !options.spacing && isRenderOrGrid(files.front()) &&
           numberedSeries(files).size() == files.size();
}

/// The listing of a folder as frames, if all its EXRs or VDBs are numbered as one series.
std::optional<Listing> renderedFramesIn(const std::filesystem::path& folder, Opening opening) {
    std::vector<std::filesystem::path> files;
    if (opening.options.files.empty() && !opening.dataset)
        failureOf([&] {
            if (is_directory(folder)) files = filesIn(folder);
        });
    const std::vector<std::filesystem::path> series = numberedSeries(files);
    std::erase_if(files, std::not_fn(isRenderOrGrid));
    if (files != series || !areRenderedFrames(files, opening.options)) return std::nullopt;
    opening.options.asFrames = true;
    Listing listing = listingOf(folder, opening);
    return listing.failure ? std::nullopt : std::optional(std::move(listing));
}

}  // namespace

std::string identityOf(const std::filesystem::path& path) {
    std::error_code failure;
    const std::filesystem::path real = canonical(headerFor(path), failure);
    return failure ? path.string() : real.string();
}

Listing listingOf(const std::filesystem::path& path, const Opening& opening) {
    Listing listing{path, identityOf(path)};
    listing.failure = failureOf([&] {
        const Contents contents = contentsOf(path, opening);
        if (!opening.dataset) listing.fields = fieldsAmong(contents.datasets);
        const auto isStack = [](const Dataset& dataset) {
            return dataset.provenance && dataset.provenance->header.empty();
        };
        if (contents.isFolder() && std::ranges::none_of(contents.datasets, isStack))
            listing.numbered = numberedSeries(filesIn(path));
        namingFile(path.string(), [&] {
            const std::size_t chosen =
                opening.dataset ? contents.indexOf(*opening.dataset) : contents.preferred();
            listing.items.reserve(contents.datasets.size());
            // A selection that fits one dataset need not fit the others.
            for (std::size_t index = 0; index < contents.datasets.size(); ++index)
                listing.items.push_back(itemOf(path, index == chosen ? opening : Opening{opening.options},
                                               contents, contents.datasets[index]));
            listing.preferred = chosen;
            const auto format = std::ranges::find(formats(), contents.format, &Format::name);
            listing.isPartOfSeries = format != formats().end() && format->isPartOfSeries &&
                                     is_regular_file(path) && format->isPartOfSeries(path);
        });
    });
    return listing;
}

std::vector<Listing> listingsOf(const std::vector<std::filesystem::path>& paths, const Opening& opening,
                                bool asSeries, const Task& task) {
    const std::filesystem::path folder = absolute(paths.front()).parent_path();
    const auto isInFolder = [&](const std::filesystem::path& path) {
        std::error_code ignored;
        return is_regular_file(path, ignored) && absolute(path).parent_path() == folder;
    };
    const auto seriesOf = [&](const std::vector<std::filesystem::path>& files) {
        Opening together = opening;
        together.options.files = files;
        together.options.asFrames = opening.options.asFrames || areRenderedFrames(files, opening.options);
        return listingOf(folder, together);
    };

    std::vector<Listing> listings;
    std::set<std::string> listed;
    if (asSeries && paths.size() > 1 && !opening.options.raw && std::ranges::all_of(paths, isInFolder)) {
        // Renders of several sizes are no frames, and are listed one by one.
        if (const Listing series = seriesOf(paths);
            !series.failure ||
            !(isA<UnknownFormat>(series.failure) || areRenderedFrames(paths, opening.options)))
            return {series};
        // As in a folder, a stack of pictures is listed beside the other files.
        const std::vector<std::filesystem::path> slices = numberedSeries(paths);
        if (!slices.empty() && slices.size() < paths.size())
            if (const Listing stack = seriesOf(slices);
                !stack.failure && (stack.items.front().format.ends_with(" stack") ||
                                   areRenderedFrames(slices, opening.options))) {
                listings.push_back(stack);
                std::ranges::transform(slices, std::inserter(listed, listed.end()), identityOf);
            }
    }
    task.forEach(paths, [&](const std::filesystem::path& path) {
        if (!listed.insert(identityOf(path)).second) return;
        std::optional<Listing> frames = asSeries ? renderedFramesIn(path, opening) : std::nullopt;
        listings.push_back(frames ? std::move(*frames) : listingOf(path, opening));
    });
    const auto isLikeFirst = [&](const Listing& listing) {
        return !listing.failure &&
               listing.items.front().dataset->layout == listings.front().items.front().dataset->layout;
    };
    if (std::ranges::all_of(paths, isInFolder) && numberedSeries(paths).size() == paths.size() &&
        std::ranges::all_of(listings, isLikeFirst))
        listings.front().numbered = paths;
    return listings;
}

HeaderCache::Entry& HeaderCache::entryFor(const std::filesystem::path& path, const OpenOptions& options) {
    std::vector<Entry>& entries = m_entries[path.string()];
    if (const auto found = std::ranges::find(entries, options, &Entry::options); found != entries.end())
        return *found;
    Entry& entry = entries.emplace_back();
    entry.options = options;
    entry.failure = failureOf([&] {
        entry.contents = openPath(path, options);
        entry.preferred = entry.contents.preferred();
        for (std::size_t index = 0; const Dataset& dataset : entry.contents.datasets)
            entry.indexByName[dataset.name] = index++;
        // A path's only dataset has the path's name, and an item of it stays with it when others join it.
        if (const auto own = entry.indexByName.find(displayName(path)); own != entry.indexByName.end())
            entry.preferred = own->second;
    });
    return entry;
}

Item HeaderCache::itemFor(const std::filesystem::path& path, const Opening& opening) {
    return namingFile(path.string(), [&] {
        if (!opening.components.empty()) {
            const Contents field = contentsOf(path, opening);
            return itemOf(path, opening, field, field.datasets.front());
        }
        Entry& entry = entryFor(path, opening.options);
        if (entry.failure) std::rethrow_exception(entry.failure);
        Contents& contents = entry.contents;
        if (!opening.dataset) return itemOf(path, opening, contents, contents.datasets[entry.preferred]);
        const std::string& name = *opening.dataset;
        if (!entry.indexByName.contains(name)) {
            if (name.find(',') == std::string::npos || contents.datasets.size() == 1)
                throw BadData(fmt::format("it has no dataset \"{}\".", name));
            contents.addFieldNamed(name);
            entry.indexByName[name] = contents.indexOf(name);
        }
        return itemOf(path, opening, contents, contents.datasets[entry.indexByName.at(name)]);
    });
}

}  // namespace texelscope
