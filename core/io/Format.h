#pragma once

#include "core/data/Dataset.h"
#include "core/io/store/File.h"

#include <functional>
#include <span>

namespace texelscope {

class Output;

/// How to read a file that has no header.
struct RawLayout {
    bool operator==(const RawLayout&) const = default;

    ImageShape image;
    std::int64_t offset = 0;
    bool bigEndian = false;
};

/// What the user knows about a file that the file does not say, or says wrongly.
struct OpenOptions {
    bool operator==(const OpenOptions&) const = default;

    std::optional<RawLayout> raw;
    /// Letters for the file's axes, slowest first. If there are none, the file's own are used, or else a
    /// guess.
    std::string axes;
    std::optional<Real3> spacing;
    std::optional<Real3> origin;
    std::optional<std::string> unit;
    /// The columns and rows of a picture that is the slices of a volume, side by side.
    std::optional<Index3> tiles;
    /// The only files to open in a folder. Opening throws UnknownFormat unless they are one series.
    std::vector<std::filesystem::path> files;
    /// A file whose series is the only one to open in a folder.
    std::optional<std::filesystem::path> seriesOf;
    /// Whether a folder's numbered files, or the chosen ones, are frames.
    bool asFrames = false;
};

struct Writer {
    /// How the format interprets a picture's numbers. A picture that changes its type is converted to keep
    /// its look under this interpretation.
    enum class Colours : std::uint8_t {
        /// The format holds arrays, and not pictures.
        None,
        Srgb,
        LinearLight,
        /// Integers are sRGB, and floats are linear light.
        ByType,
        /// As ByType for three or four channels. Fewer are measurements.
        RgbOnly
    };

    /// The format's file extensions. The first is the usual one.
    std::vector<std::string_view> extensions;
    std::function<bool(ScalarType)> holdsType;
    /// Returns why the format cannot hold a layout in any type, or an empty string if it can. A format that
    /// holds every layout leaves this unset.
    std::function<std::string(const Layout&)> objection;
    /// Writes a dataset whose values the format can hold. Returns a warning for whatever else is left out.
    std::function<Warnings(const Dataset&, Output&)> write;
    /// Replaces `write`, for a format that holds any number of named datasets.
    std::function<Warnings(std::span<const Dataset>, Output&)> writeSeveral;
    /// Replaces `write`, for a format whose library wants a path. Nothing is at that path yet.
    std::function<Warnings(const Dataset&, const std::filesystem::path&, const Task&)> writeAt;
    /// Whether a folder is in this format, and so may be replaced. Only formats that are folders have this
    /// function.
    std::function<bool(const std::filesystem::path&)> isOwnFolder;
    /// Whether the format can hold a dataset's rescale and fill value. If so, the writer is given the stored
    /// numbers.
    std::function<bool(const Dataset&)> holdsScaling;
    /// Whether the format holds cube faces and mip levels. If not, the writer is given level 0, with faces as
    /// layers.
    bool holdsFacesAndLevels = false;
    /// Whether the writer makes smaller levels of its own, so that a source's pyramid is no loss.
    bool makesPyramid = false;
    /// Whether the format's files imply evenly spaced texels. If so, the writer is never given unevenly
    /// spaced ones.
    bool statesEvenSpacing = false;
    Colours colours = Colours::None;
    /// Returns the separate data file that is written for a header of this name, if any. The writer gets it
    /// as `Output::dataFile`.
    std::function<std::optional<std::filesystem::path>(const std::filesystem::path&, bool compresses)>
        dataFile;
    /// The names under which the written file lists the given datasets. Only formats that rename or split
    /// datasets have this function.
    std::function<std::vector<std::string>(std::span<const Dataset>)> datasetNames;
    /// Lists what an existing file or folder of this format holds besides the given datasets, which are all
    /// that opening it yields.
    std::function<std::vector<std::string>(const std::filesystem::path&, std::span<const Dataset>)>
        furtherContent;
    /// Whether a format whose channels each have a type can hold a dataset whose common type it lacks.
    std::function<bool(const Dataset&)> holdsEachChannel;
};

struct Format {
    std::string_view name;
    std::vector<std::string_view> extensions;
    /// Whether a file is of this format, judged by its content. Once a format has recognised a file, its
    /// errors are final.
    std::function<bool(const SharedFile&, std::string_view head)> recognises;
    /// Opens a file. Only the header is read, if that is enough to describe the datasets.
    std::function<std::vector<Dataset>(const SharedFile&, const OpenOptions&)> open;
    std::optional<Writer> writer;
    /// Whether the first of a file's datasets is its main one, whatever its size.
    bool prefersFirst = false;
    /// Opens a format that spreads over a folder. Returns no datasets for a folder or files of another
    /// format.
    std::function<std::vector<Dataset>(const std::filesystem::path& folder,
                                       const std::vector<std::filesystem::path>& files, const OpenOptions&)>
        openFolder;
    /// Whether other files beside a file of this format belong to the same series.
    std::function<bool(const std::filesystem::path&)> isPartOfSeries;
    /// Whether the format's files leave out the chunks that were never written, so they may be tiny for their
    /// datasets.
    bool mayBeSparse = false;
    /// The advice for a file that has this format's extension, but is not recognised.
    std::string_view advice = "It may be damaged.";
};

/// The one list of formats, from which dialogs, help and messages are made.
std::span<const Format> formats();

/// Whether the name ends in a dot and `extension`, in any case.
bool hasExtension(const std::filesystem::path& path, std::string_view extension);

}  // namespace texelscope
