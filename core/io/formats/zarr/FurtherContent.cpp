#include "core/io/formats/zarr/FurtherContent.h"

#include "core/io/formats/zarr/OmeZarrStore.h"
#include "core/io/store/File.h"
#include "core/io/text/Json.h"

#include <nlohmann/json.hpp>

namespace texelscope {
namespace {

bool isZarrArrayFolder(const std::filesystem::path& folder) {
    if (std::error_code ignored; exists(folder / ".zarray", ignored)) return true;
    bool hasShape = false;
    failureOf(
        [&] { hasShape = parsedJson(File(folder / "zarr.json").text(0, maxJsonBytes)).contains("shape"); });
    return hasShape;
}

/// Whether a name is a chunk's key, such as "0.3.1", "7", "c" or "c.0.2".
bool isChunkKey(std::string_view name) {
    return name.find_first_not_of("0123456789.", name.starts_with('c') ? 1 : 0) == std::string_view::npos;
}

/// The arrays of a store, and the files that are no part of Zarr, by their paths within it.
struct StoreInventory {
    void add(const std::filesystem::path& root, const std::filesystem::path& within, bool isInArray) {
        constexpr std::array<std::string_view, 7> descriptions{
            ".zarray", ".zgroup", ".zattrs", ".zmetadata", "zarr.json", ".DS_Store", jobFileName};
        if (!isInArray && isZarrArrayFolder(root / within)) {
            arrays.push_back(within);
            isInArray = true;
        }
        std::error_code error;
        for (std::filesystem::directory_iterator entry(root / within, error); !error && entry != end(entry);
             entry.increment(error)) {
            const std::string name = entry->path().filename();
            std::error_code ignored;
            const bool isFolder = entry->is_directory(ignored) && !entry->is_symlink(ignored);
            const bool isChunk = isInArray && isChunkKey(name);
            if (isFolder && (isChunk || !isInArray))
                add(root, within / name, isInArray);
            else if (!isChunk && std::ranges::count(descriptions, name) == 0)
                others.push_back(within / name);
        }
    }

    std::vector<std::string> arrays;
    std::vector<std::string> others;
};

}  // namespace

std::vector<std::string> furtherZarrContent(const std::filesystem::path& store,
                                            std::span<const Dataset> datasets) {
    if (std::error_code ignored; !is_directory(store, ignored)) return {};
    StoreInventory inventory;
    inventory.add(store, {}, false);
    const std::int64_t levels = datasets.empty() ? 1 : datasets.front().layout.levels;
    if (std::ssize(inventory.arrays) > levels)
        std::ranges::copy(inventory.arrays, std::back_inserter(inventory.others));
    std::ranges::sort(inventory.others);
    return inventory.others;
}

}  // namespace texelscope
