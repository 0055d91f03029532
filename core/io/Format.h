#pragma once

#include "core/data/Dataset.h"
#include "core/io/File.h"

#include <functional>
#include <span>

namespace texelscope {

class Output;

/// How to read a file that has no header.
struct RawLayout {
    ImageShape image;
    std::int64_t offset = 0;
    bool bigEndian = false;
};

/// What the user knows about a file that the file does not say, or says wrongly.
struct OpenOptions {
    std::optional<RawLayout> raw;
    /// Letters for the file's axes, slowest first. Empty to take the file's word, or to guess.
    std::string axes;
    std::optional<Real3> spacing;
    std::optional<Real3> origin;
    std::optional<std::string> unit;
    /// The columns and rows of a picture that is the slices of a volume, side by side.
    std::optional<Index3> tiles;
};

using Warnings = std::vector<std::string>;

struct Writer {
    std::string_view extension;
    std::function<bool(ScalarType)> holdsType;
    /// Why the format cannot hold a layout, whatever its type. Empty if it can.
    std::function<std::string(const Layout&)> objection;
    /// Given a dataset of values that it can hold. Returns a warning for whatever else it leaves out.
    std::function<Warnings(const Dataset&, Output&)> write;
    /// Otherwise it is given level 0, with faces as layers.
    bool holdsFacesAndLevels = false;
};

struct Format {
    std::string_view name;
    std::vector<std::string_view> extensions;
    /// Judges by content. Once a format has recognised a file, its errors are final.
    std::function<bool(const SharedFile&, std::string_view head)> recognises;
    /// Reads the header alone.
    std::function<std::vector<Dataset>(const SharedFile&, const OpenOptions&)> open;
    std::optional<Writer> writer;
    /// The first of a file's datasets is its main one, whatever its size.
    bool prefersFirst = false;
};

/// The one list of formats, from which dialogs, help and messages are made.
std::span<const Format> formats();

/// Whether the name ends in a dot and `extension`, in any case.
bool hasExtension(const std::filesystem::path& path, std::string_view extension);

}  // namespace texelscope
