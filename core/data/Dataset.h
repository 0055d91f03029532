#pragma once

#include "core/base/Warning.h"
#include "core/data/Encoding.h"
#include "core/data/Number.h"
#include "core/data/Provenance.h"
#include "core/data/Values.h"
#include "core/data/geometry/Coordinates.h"
#include "core/data/geometry/Geometry.h"
#include "core/data/sources/Source.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

struct FileHeader;

struct MetadataEntry {
    /// The entry's name. Slashes separate the levels of a nested key.
    std::string key;
    std::string value;
    /// Whether the entry is free text that stays true in another file, unlike a field that describes this
    /// file's storage.
    bool portable = false;
};

/// How a file asks for one channel of a composite to be shown.
struct ChannelDisplay {
    /// The channel's colour, as 0xRRGGBB.
    std::optional<std::uint32_t> colour;
    std::optional<ValueRange> window;
};

/// What a dataset's values stand for. Masks and labels name objects, so no value between two of them means
/// anything.
enum class ValueKind : std::uint8_t { Quantity, Mask, Labels };

inline constexpr std::array<std::string_view, 3> valueKindNames{"quantity", "mask", "labels"};

/// Describes an array of texels. A Dataset is cheap to copy: the texels stay behind `source`.
struct Dataset {
    std::string name;
    Layout layout;
    Geometry geometry;
    /// The listed coordinates along each axis of level 0. Where they are given, the geometry only
    /// approximates them.
    std::array<SharedCoordinates, 3> coordinates;
    Rescale rescale;
    std::string valueUnit;
    ValueKind kind = ValueKind::Quantity;
    /// Whether the file says that the values are distances from a surface, negative inside it.
    bool isSignedDistance = false;
    /// A stored number that means "no value", and reads as NaN.
    std::optional<double> fill;

    std::vector<std::string> channelNames;
    /// The world direction of each channel, if the channels are the components of a vector.
    Vector3<Real3> componentAxes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    /// Whether the first channels are a picture's grey or colour, and not separate measurements.
    bool isColour = false;
    /// Whether such colours may lie in any range, as those of a running program do.
    bool isUnscaled = false;
    /// Whether the file asks for low values to be white.
    bool invertedGrey = false;
    /// The display settings of each channel of a microscope's stack, whose channels are shown together. Other
    /// data has none.
    std::vector<ChannelDisplay> channelDisplays;
    Encoding encoding;
    /// The time of each frame. The list is empty if the times are unknown.
    std::vector<double> frameTimes;
    std::string timeUnit;
    std::string calendar;
    /// The display range that the file asks for.
    std::optional<ValueRange> window;
    /// The letters that the file's axes were read as, slowest first. The string is empty for a format whose
    /// axes are fixed.
    std::string axes;
    /// Whether `axes` was guessed or given by the user, and not stated by the file.
    bool axesAssumed = true;
    /// Whether the dataset holds the coordinates, labels or quality flags of another, so it is not its file's
    /// main one.
    bool isAuxiliary = false;

    std::vector<MetadataEntry> metadata;
    Warnings warnings;
    /// The parts of the file's header that only a file of the same format can hold, or null.
    std::shared_ptr<const FileHeader> fileHeader;
    /// Whether a filter has changed the values since `fileHeader` was read.
    bool isFiltered = false;
    /// Whether the content has been rotated or moved since `fileHeader` was read, and so has left the file's
    /// coordinate space.
    bool isMoved = false;

    std::shared_ptr<const Source> source;
    /// The files that the dataset was read from, or null if it does not come from files.
    std::shared_ptr<const Provenance> provenance;

    bool storesValues() const { return rescale.isIdentity() && !fill; }

    /// The narrowest type that holds every value after rescale and fill.
    ScalarType valueType() const;

    /// The value that a stored number stands for.
    Number valueOf(const Number& stored) const;

    /// The world position of a texel of level 0, which is right even where a scan's slices are unevenly
    /// spaced.
    Real3 worldPositionOf(const Index3& texel) const;

    /// The stored numbers of one texel, one for each channel.
    std::vector<Number> storedAt(const Subresource& subresource, const Index3& at) const;
    std::vector<Number> valuesAt(const Subresource& subresource, const Index3& at) const;
};

/// Whether a dataset is an array with one axis in space, and no picture of one row.
inline bool isSeries(const Dataset& dataset) {
    return !dataset.isColour && dataset.kind == ValueKind::Quantity &&
           dataset.axes.find('x') != std::string::npos &&
           dataset.axes.find_first_of("yz") == std::string::npos;
}

/// Whether a dataset's texels come over the network, so that each read takes long and many can wait at once.
bool isRemote(const Dataset& dataset);

/// The colour of a channel whose file gives it none.
std::uint32_t defaultChannelColour(const Dataset& dataset, std::size_t channel);

}  // namespace texelscope
