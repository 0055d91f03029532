#pragma once

#include "core/engine/DeviceContext.h"
#include "core/io/Open.h"
#include "core/scene/items/Item.h"

#include <map>
#include <unordered_map>

namespace texelscope {

/// The items at a path, from its headers alone, and the other ways in which it could be opened.
struct Listing {
    std::filesystem::path path;
    /// The path's `identityOf`.
    std::string identity;
    std::vector<Item> items;
    std::size_t preferred = 0;
    std::exception_ptr failure;
    /// The path is one file of a series that lies beside it.
    bool isPartOfSeries = false;
    /// The vector fields that the listing's datasets could make.
    std::vector<std::string> fields;
    /// The numbered files that were opened with it, each by itself.
    std::vector<std::filesystem::path> numbered;
};

/// A failure is in the listing, and is not thrown.
Listing listingOf(const std::filesystem::path& path, const Opening& opening);
/// One for each path. With `asSeries`, files of one folder that make a series have one together.
std::vector<Listing> listingsOf(const std::vector<std::filesystem::path>& paths, const Opening& opening,
                                bool asSeries, const Task& task);

/// Equal for all paths that lead to one file. A data file counts as its header.
std::string identityOf(const std::filesystem::path& path);

/// Makes items from their files' headers, and reads each file once, however many of its datasets are wanted.
class HeaderCache {
public:
    /// Throws FileError.
    Item itemFor(const std::filesystem::path& path, const Opening& opening);

private:
    struct Entry {
        OpenOptions options;
        Contents contents;
        std::size_t preferred = 0;
        std::unordered_map<std::string, std::size_t> indexByName;
        std::exception_ptr failure;
    };

    Entry& entryFor(const std::filesystem::path& path, const OpenOptions& options);

    std::map<std::string, std::vector<Entry>> m_entries;
};

}  // namespace texelscope
