#pragma once

#include "core/data/sources/Pieces.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace texelscope {

/// In a store that many processes fill: the file that says which job it was prepared for.
inline constexpr std::string_view jobFileName = ".texelscope-job";

/// An OME-Zarr store that is being written, by one process or by many.
class OmeZarrStore {
public:
    /// Nothing is written yet. If it `isShared`, each file appears whole or not at all.
    OmeZarrStore(Dataset dataset, std::filesystem::path folder, bool isShared);

    std::int64_t levels() const { return std::ssize(m_levels); }
    /// Cuts a level into boxes of whole chunks, which are at least as large as `size`.
    std::vector<Piece> blocksOf(std::int64_t level, const Index3& size) const;

    /// Writes everything but the chunks, and returns warnings about what that leaves out. Without the
    /// `ranges` of the channels' values, those of the type stand in for them.
    Warnings describe(std::span<const ValueRange> ranges = {}) const;
    /// Blocks of one level. Each level is made from the one before, which must have been written.
    /// For level 0, returns the ranges that `describe` needs, as far as these blocks go.
    std::vector<ValueRange> write(std::span<const Piece> blocks, const Task& task) const;

private:
    struct Level {
        ImageShape shape;
        /// The texels of the level before that one of its own stands for.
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
