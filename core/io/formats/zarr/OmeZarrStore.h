#pragma once

#include "core/data/sources/Pieces.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace texelscope {

/// The file that records which job a store was prepared for, if many processes fill that store.
inline constexpr std::string_view jobFileName = ".texelscope-job";

/// An OME-Zarr store that is being written, by one process or by many.
class OmeZarrStore {
public:
    /// Plans the store, and writes nothing yet. With `isShared`, each file appears whole or not at all.
    OmeZarrStore(Dataset dataset, std::filesystem::path folder, bool isShared);

    std::int64_t levels() const { return std::ssize(m_levels); }
    /// Cuts a level into pieces of whole chunks, each at least as large as `size`.
    std::vector<Piece> blocksOf(std::int64_t level, const Index3& size) const;

    /// Writes everything but the chunks, and returns warnings about what that leaves out. If the `ranges` of
    /// the channels' values are not given, the type's range is used.
    Warnings describe(std::span<const ValueRange> ranges = {}) const;
    /// Writes some pieces of one level. Each level is made from the one before, which must have been written.
    /// For level 0, returns the ranges that `describe` needs, over these pieces only.
    std::vector<ValueRange> write(std::span<const Piece> blocks, const Task& task) const;

private:
    struct Level {
        ImageShape shape;
        /// The size of the box in the previous level that one texel of this level covers.
        Index3 block{1, 1, 1};
        Real3 spacing;
        Real3 origin;

        Index3 chunk() const;
    };

    nlohmann::json descriptionOf(const Level& level) const;
    Dataset sourceOf(std::int64_t level) const;
    void writeFile(const std::filesystem::path& name, std::string_view content) const;

    Dataset m_dataset;
    std::filesystem::path m_folder;
    bool m_isShared;
    std::vector<Level> m_levels;
};

}  // namespace texelscope
