#include "ui/models/Listing.h"

#include "core/data/Combined.h"
#include "core/io/Folder.h"
#include "ui/models/FirstSight.h"
#include "ui/models/Jobs.h"

namespace texelscope {

bool isSameFile(const std::filesystem::path& one, const std::filesystem::path& other) {
    std::error_code ignored;
    return one == other || equivalent(headerFor(one), headerFor(other), ignored);
}

Listing listingOf(const std::filesystem::path& path, const Opening& opening) {
    Listing listing{path};
    listing.failure = failureOf([&] {
        const Contents contents = contentsOf(path, opening);
        if (!opening.dataset) listing.fields = fieldsAmong(contents.datasets);
        if (contents.format == "folder") listing.numbered = numberedSeries(filesIn(path));
        namingFile(path.string(), [&] {
            const std::size_t chosen =
                opening.dataset ? contents.indexOf(*opening.dataset) : contents.preferred();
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
    if (asSeries && paths.size() > 1 && !opening.options.raw && std::ranges::all_of(paths, isInFolder)) {
        Opening together = opening;
        together.options.files = paths;
        if (const Listing series = listingOf(folder, together);
            !series.failure || !isA<UnknownFormat>(series.failure))
            return {series};
    }
    std::vector<Listing> listings;
    task.forEach(paths, [&](const std::filesystem::path& path) {
        if (std::ranges::none_of(listings,
                                 [&](const Listing& earlier) { return isSameFile(earlier.path, path); }))
            listings.push_back(listingOf(path, opening));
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

}  // namespace texelscope
