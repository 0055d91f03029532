#pragma once

#include "core/io/Open.h"
#include <map>

namespace texelscope {

/// Something about a texture that is likely a mistake, or that wastes memory.
struct Finding {
    enum class Kind : std::uint8_t {
        MissingMips,
        UnusedAlpha,
        NotFinite,
        NormalsNotUnit,
        NormalsAsSrgb,
        FlatColour,
        Duplicate
    };

    Kind kind;
    std::string text;
};

struct FindingName {
    /// The name in JSON.
    std::string_view key;
    std::string_view title;
};

inline constexpr std::array<FindingName, 7> findingNames{
    {{"missing_mips", "Missing mips"},
     {"unused_alpha", "Unused alpha"},
     {"nan", "NaN"},
     {"normals_not_unit_length", "Normals not of unit length"},
     {"normals_marked_srgb", "Normals marked sRGB"},
     {"flat_colour", "Flat colour"},
     {"duplicate", "Duplicate"}}};

enum class AlphaUse : std::uint8_t { None, Unused, Binary, Blended };
inline constexpr std::array<std::string_view, 4> alphaUseNames{"none", "unused", "binary", "blended"};

/// What is known of one texture. It holds no texels and keeps no file open.
struct TextureAudit {
    /// Describes a file's main dataset from its header. Throws FileError.
    static TextureAudit ofHeader(const std::filesystem::path& path);
    /// Reads the texels too.
    static TextureAudit ofTexels(const std::filesystem::path& path, const Task& task);

    /// The name of the texel format. A picture has that of the plain format that holds it.
    std::string texelFormat;
    Layout layout;
    /// The bytes that a GPU holds.
    std::int64_t bytes = 0;
    bool srgb = false;
    /// Nothing until the texels have been read.
    std::optional<AlphaUse> alpha;
    std::vector<Finding> findings;
    std::string digest;
    Warnings warnings;
};

/// Finds the textures that are alike among those that it is told of, in any order.
class DuplicateFinder {
public:
    /// Notes the texture with some index, and returns the indices whose finding may have changed by that.
    std::vector<std::size_t> add(const TextureAudit& audit, std::size_t index);
    /// The finding of a texture that has been added, if it has a duplicate.
    std::optional<Finding> findingOf(const TextureAudit& audit, std::size_t index,
                                     const std::function<std::string(std::size_t)>& nameOf) const;

private:
    std::map<std::string, std::vector<std::size_t>> m_indices;
};

}  // namespace texelscope
