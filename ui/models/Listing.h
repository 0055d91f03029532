#pragma once

#include "core/engine/Pipeline.h"
#include "ui/models/Item.h"

namespace texelscope {

/// The items at a path, from its headers alone, and the other ways in which it could be opened.
struct Listing {
    std::filesystem::path path;
    std::vector<Item> items;
    std::size_t preferred = 0;
    std::exception_ptr failure;
    /// It is one file of a series that lies beside it.
    bool isPartOfSeries = false;
    /// Those that its datasets could make.
    std::vector<std::string> fields;
    /// The numbered files that were opened with it, each by itself.
    std::vector<std::filesystem::path> numbered;
};

/// A failure is in the listing, and is not thrown.
Listing listingOf(const std::filesystem::path& path, const Opening& opening);
/// One for each path. With `asSeries`, files of one folder that make a series have one together.
std::vector<Listing> listingsOf(const std::vector<std::filesystem::path>& paths, const Opening& opening,
                                bool asSeries, const Task& task);

/// A data file counts as its header.
bool isSameFile(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace texelscope
