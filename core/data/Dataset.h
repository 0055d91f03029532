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
    /// Slashes nest it.
    std::string key;
    std::string value;
    /// Free text that stays true in another file, unlike a field that describes this file's storage.
    bool portable = false;
};

/// How a file asks for one channel of a composite to be shown.
struct ChannelDisplay {
    /// As 0xRRGGBB.
    std::optional<std::uint32_t> colour;
    std::optional<ValueRange> window;
};

/// What a dataset's values stand for. Masks and labels name objects, so no value between two of them means
/// anything.
enum class ValueKind : std::uint8_t { Quantity, Mask, Labels };

/// Describes an array of texels. It is a cheap value: the texels stay behind `source`.
struct Dataset {
    std::string name;
    Layout layout;
    Geometry geometry;
    /// Of level 0. Where these are given, the geometry only approximates them.
    std::array<SharedCoordinates, 3> coordinates;
    Rescale rescale;
    std::string valueUnit;
    ValueKind kind = ValueKind::Quantity;
    /// A stored number that means "no value", and reads as NaN.
    std::optional<double> fill;

    std::vector<std::string> channelNames;
    /// If they are the components of a vector: where in the world each points.
    Vector3<Real3> componentAxes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    /// The first channels are a picture's grey or colour, and not separate measurements.
    bool isColour = false;
    /// The file asks for low values to be white.
    bool invertedGrey = false;
    /// One for each channel of a microscope's stack, which are shown together. Empty for other data.
    std::vector<ChannelDisplay> channelDisplays;
    Encoding encoding;
    /// One for each frame, or empty.
    std::vector<double> frameTimes;
    std::string timeUnit;
    std::string calendar;
    /// The range that the file asks to be shown in.
    std::optional<ValueRange> window;
    /// What the file's axes were taken to be, slowest first. Empty for a format in which they cannot be
    /// anything else.
    std::string axes;
    /// They are a guess or the user's word, and not the file's.
    bool axesAssumed = true;
    /// The dataset holds the coordinates, labels or quality flags of another, so it is not its file's main
    /// one.
    bool isAuxiliary = false;

    std::vector<MetadataEntry> metadata;
    Warnings warnings;
    /// The parts of its file's header that only a file of the same format can hold. It may be null.
    std::shared_ptr<const FileHeader> fileHeader;
    /// A filter has changed its values since that header was read.
    bool isFiltered = false;
    /// Its content has been turned or given another place since then, so it has left the file's space.
    bool isMoved = false;

    std::shared_ptr<const Source> source;
    /// Null unless it comes from files.
    std::shared_ptr<const Provenance> provenance;

    bool storesValues() const { return rescale.isIdentity() && !fill; }

    /// The narrowest type that holds every value after rescale and fill.
    ScalarType valueType() const;

    /// The value that a stored number stands for.
    Number valueOf(const Number& stored) const;

    /// A texel of level 0 in the world, even where a scan's slices are unevenly spaced.
    Real3 worldPositionOf(const Index3& texel) const;

    /// One number for each channel.
    std::vector<Number> storedAt(const Subresource& subresource, const Index3& at) const;
    std::vector<Number> valuesAt(const Subresource& subresource, const Index3& at) const;
};

/// For a channel whose file gives it no colour.
std::uint32_t defaultChannelColour(const Dataset& dataset, std::size_t channel);

}  // namespace texelscope
