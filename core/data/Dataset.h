#pragma once

#include "core/data/Encoding.h"
#include "core/data/Geometry.h"
#include "core/data/Number.h"
#include "core/data/Source.h"
#include "core/data/Values.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

struct MetadataEntry {
    std::string key;
    std::string value;
    /// Free text that stays true in another file, unlike a field that describes this file's storage.
    bool portable = false;
};

/// Describes an array of texels. It is a cheap value: the texels stay behind `source`.
struct Dataset {
    std::string name;
    Layout layout;
    Geometry geometry;
    Rescale rescale;
    /// A stored number that means "no value", and reads as NaN.
    std::optional<double> fill;

    std::vector<std::string> channelNames;
    /// The first channels are a picture's grey or colour, and not separate measurements.
    bool isColour = false;
    Encoding encoding;
    /// One for each frame, or empty.
    std::vector<double> frameTimes;
    std::string timeUnit;
    /// The range that the file asks to be shown in.
    std::optional<ValueRange> window;
    /// For a file that does not name its axes: what they were taken to be, slowest first.
    std::string assumedAxes;

    std::vector<MetadataEntry> metadata;
    std::vector<std::string> warnings;
    std::shared_ptr<const Source> source;

    bool storesValues() const { return rescale.isIdentity() && !fill; }

    /// The narrowest type that holds every value after rescale and fill.
    ScalarType valueType() const;

    /// The value that a stored number stands for.
    Number valueOf(const Number& stored) const;

    /// One number for each channel.
    std::vector<Number> storedAt(const Subresource& subresource, const Index3& at) const;
    std::vector<Number> valuesAt(const Subresource& subresource, const Index3& at) const;
};

}  // namespace texelscope
