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
    /// Letters for the file's axes, slowest first. Empty to take the file's word, or to guess.
    std::string axes;
    std::optional<Real3> spacing;
    std::optional<Real3> origin;
    std::optional<std::string> unit;
    /// The columns and rows of a picture that is the slices of a volume, side by side.
    std::optional<Index3> tiles;
    /// For a folder: only these of its files, which must be one series. If they are not, that is
    /// UnknownFormat.
    std::vector<std::filesystem::path> files;
    /// For a folder: only the series that this file is a part of.
    std::optional<std::filesystem::path> seriesOf;
    /// For a folder: its numbered files, or the chosen ones, are frames.
    bool asFrames = false;
};

struct Writer {
    /// What the format takes a picture's numbers for. A picture that changes its type keeps its look in it.
    enum class Colours : std::uint8_t {
        /// It holds arrays, and not pictures.
        None,
        Srgb,
        LinearLight,
        /// Integers are sRGB, and floats are linear light.
        ByType,
        /// As ByType for three or four channels. Fewer are measurements.
        RgbOnly
    };

    /// The first is the usual one.
    std::vector<std::string_view> extensions;
    std::function<bool(ScalarType)> holdsType;
    /// Why the format cannot hold a layout, whatever its type. Empty if it can. Not needed if it can hold
    /// any.
    std::function<std::string(const Layout&)> objection;
    /// Given a dataset of values that it can hold. Returns a warning for whatever else it leaves out.
    std::function<Warnings(const Dataset&, Output&)> write;
    /// In place of `write`, for a format that holds any number of named datasets.
    std::function<Warnings(std::span<const Dataset>, Output&)> writeSeveral;
    /// In place of `write`, for a format whose library wants a path. Nothing is at that path yet.
    std::function<Warnings(const Dataset&, const std::filesystem::path&, const Task&)> writeAt;
    /// For a format that is a folder: whether a folder is one of its own, and so may be replaced.
    std::function<bool(const std::filesystem::path&)> isOwnFolder;
    /// Whether it can hold a dataset's rescale and fill value. It is then given the stored numbers.
    std::function<bool(const Dataset&)> holdsScaling;
    /// Otherwise it is given level 0, with faces as layers.
    bool holdsFacesAndLevels = false;
    /// It makes smaller levels of its own, so that a source's pyramid is no loss.
    bool makesPyramid = false;
    /// Its files say that the texels are evenly spaced, so it is never given any that are not.
    bool statesEvenSpacing = false;
    Colours colours = Colours::None;
    /// The second file that it writes for a header of this name, if any. That is `Output::dataFile`.
    std::function<std::optional<std::filesystem::path>(const std::filesystem::path&, bool compresses)>
        dataFile;
    /// For a format that renames or splits datasets: the names under which the written file gives these.
    std::function<std::vector<std::string>(std::span<const Dataset>)> datasetNames;
    /// What an existing file or folder of this format holds besides these datasets, which are all that it
    /// gives.
    std::function<std::vector<std::string>(const std::filesystem::path&, std::span<const Dataset>)>
        furtherContent;
    /// For a format whose channels each have a type: whether it can hold a dataset whose common type it
    /// lacks.
    std::function<bool(const Dataset&)> holdsEachChannel;
};

struct Format {
    std::string_view name;
    std::vector<std::string_view> extensions;
    /// Judges by content. Once a format has recognised a file, its errors are final.
    std::function<bool(const SharedFile&, std::string_view head)> recognises;
    /// Reads the header alone, where that describes the datasets.
    std::function<std::vector<Dataset>(const SharedFile&, const OpenOptions&)> open;
    std::optional<Writer> writer;
    /// The first of a file's datasets is its main one, whatever its size.
    bool prefersFirst = false;
    /// For a format that spreads over a folder. It gives nothing for a folder, or files, that are not its
    /// own.
    std::function<std::vector<Dataset>(const std::filesystem::path& folder,
                                       const std::vector<std::filesystem::path>& files, const OpenOptions&)>
        openFolder;
    /// Whether other files beside one of its own belong to the same series.
    std::function<bool(const std::filesystem::path&)> isPartOfSeries;
    /// Its files leave out the chunks that were never written, so they may be tiny for their datasets.
    bool mayBeSparse = false;
    /// For a file of its name that it does not recognise.
    std::string_view advice = "It may be damaged.";
};

/// The one list of formats, from which dialogs, help and messages are made.
std::span<const Format> formats();

/// Whether the name ends in a dot and `extension`, in any case.
bool hasExtension(const std::filesystem::path& path, std::string_view extension);

}  // namespace texelscope
