#include "core/io/formats/metaimage/MetaImage.h"

#include "core/base/Text.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/arrays/ValueKindKey.h"
#include "core/io/formats/Formats.h"
#include "core/io/store/Payload.h"
#include "core/io/text/TextHeader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace texelscope {
namespace {

bool recognisesMetaImage(const SharedFile& /*file*/, std::string_view head) {
    return std::ranges::any_of(splitAt(withoutByteOrderMark(head), "\r\n"), [](std::string_view line) {
        const std::string plain = HeaderFields::normalised(line);
        return plain.starts_with("ndims=") || plain.starts_with("objecttype=image");
    });
}

ScalarType metaImageType(const std::string& name) {
    const std::string plain = HeaderFields::normalised(name);
    for (const auto& [known, type] : metaImageTypes)
        if (plain == HeaderFields::normalised(known) || plain == HeaderFields::normalised(known) + "array")
            return type;
    throw BadData(fmt::format("the element type \"{}\" is not supported.", name));
}

bool isSet(const HeaderFields& fields, HeaderFields::Keys keys, bool fallback) {
    const auto value = fields.find(keys);
    return value ? lowercased(*value).starts_with('t') || *value == "1" : fallback;
}

Payload metaImagePayload(const SharedFile& file, const HeaderFields& fields, LineReader& lines) {
    Payload payload{.file = file, .offset = lines.offset(), .skipBytes = fields.integer("HeaderSize", 0)};
    const std::string name = fields.require("ElementDataFile");
    if (lowercased(name) == "local") {
        // Here the size counts from the start of the file, header included.
        if (payload.skipBytes > 0) payload.offset = std::exchange(payload.skipBytes, 0);
    } else {
        payload.dataFiles =
            name == "LIST" || name.starts_with("LIST ") ? lines.remainingAsPaths() : numberedFiles(name);
        if (payload.dataFiles.empty()) payload.dataFiles = {name};
    }
    if (!isSet(fields, {"BinaryData"}, true)) {
        payload.spelling = Spelling::Decimal;
    } else if (isSet(fields, {"CompressedData"}, false)) {
        payload.compression = Compression::Wrapped;
        if (payload.skipBytes == Payload::atEnd) payload.skipBytes = 0;
    }
    return payload;
}

void applyMetaImageGeometry(Dataset& dataset, const HeaderFields& fields, std::size_t dimensions) {
    const std::size_t spatial = std::min<std::size_t>(dimensions, 3);
    const auto spacing = fields.reals({"ElementSpacing", "ElementSize"}, spatial);
    const auto origin = fields.reals({"Offset", "Origin", "Position"}, spatial);
    const auto matrix = fields.reals({"TransformMatrix", "Rotation", "Orientation"}, dimensions * dimensions);

    Geometry& geometry = dataset.geometry;
    for (int axis = 0; axis < static_cast<int>(spatial); ++axis) {
        Real3 direction = geometry.direction[axis];
        if (!matrix.empty())
            for (int world = 0; world < static_cast<int>(spatial); ++world)
                direction[world] = matrix[(axis * dimensions) + world];
        geometry.setStep(axis, direction);
        // A row of the matrix scales the spacing, as it does in ITK, unless it is a unit vector but for
        // rounding.
        if (std::abs(geometry.spacing[axis] - 1) < 1e-3) geometry.spacing[axis] = 1;
        if (!spacing.empty()) geometry.setSpacing(axis, spacing[axis] * geometry.spacing[axis]);
        if (!origin.empty()) geometry.origin[axis] = origin[axis];
    }
    // Few files name a unit, and none a space. ITK, which writes most of them, means millimetres and LPS.
    geometry.spacingAssumed = spacing.empty();
    const std::optional<LengthUnit> unit = lengthUnit(fields.find({"DistanceUnits"}).value_or(""));
    if (!spacing.empty()) geometry.unit = unit ? unit->symbol : "mm";
    geometry.oriented = spatial == 3 && !matrix.empty();
    if (dataset.layout.frames > 1 && spacing.size() > 3)
        for (std::int64_t frame = 0; frame < dataset.layout.frames; ++frame)
            dataset.frameTimes.push_back((origin.size() > 3 ? origin[3] : 0) +
                                         (static_cast<double>(frame) * spacing[3]));
}

/// Warns if the compressed data is longer than stated. ITK and VTK stop at the stated size and fill the rest
/// with zeros, so they would show other values.
void warnOfUnderstatedSize(Dataset& dataset, const HeaderFields& fields, const Payload& payload) {
    const std::int64_t stated =
        toNumber<std::int64_t>(fields.find({"CompressedDataSize"}).value_or("")).value_or(0);
    if (payload.compression == Compression::None || payload.dataFiles.size() > 1 || stated <= 0) return;
    const std::int64_t present = payload.dataFiles.empty()
                                     ? payload.file->size() - payload.offset
                                     : openDataFile(*payload.file, payload.dataFiles.front())->size();
    if (present > stated)
        dataset.warnings.push_back(
            {WarningKind::Irregular,
             fmt::format(
                 "CompressedDataSize is {}, but there are {} bytes. The data was read to its own end. "
                 "Programs that trust that field may lose the last slices.",
                 stated, present)});
}

std::vector<Dataset> openMetaImage(const SharedFile& file, const OpenOptions& /*options*/) {
    Dataset dataset;
    HeaderFields fields;
    LineReader lines(*file);
    while (const auto line = lines.next()) {
        const std::size_t equals = line->find('=');
        if (equals == std::string::npos || line->starts_with('#')) continue;
        const std::string key(trimmed(line->substr(0, equals)));
        const std::string value(trimmed(line->substr(equals + 1)));
        fields.add(key, value);
        dataset.metadata.push_back({key, value, !isStorageField(key)});
        if (HeaderFields::normalised(key) == "elementdatafile") break;
    }

    const Payload payload = metaImagePayload(file, fields, lines);
    const auto sizes = fields.integers("DimSize", parseInteger(fields.require("NDims"), "\"NDims\""));
    constexpr std::array roles{AxisRole::X, AxisRole::Y, AxisRole::Z, AxisRole::Frame, AxisRole::Layer};
    if (sizes.size() > roles.size())
        throw BadData(fmt::format("it has {} dimensions, and the limit is {}.", sizes.size(), roles.size()));

    StoredArray array{.axes = {{AxisRole::Channel, fields.integer("ElementNumberOfChannels", 1)}},
                      .type = metaImageType(fields.require("ElementType")),
                      .bigEndian = payload.spelling == Spelling::Binary &&
                                   isSet(fields, {"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}, false)};
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        array.axes.push_back({roles.at(axis), sizes[axis]});

    dataset.layout = array.layout();
    dataset.source = array.source(payload);
    dataset.kind = valueKindNamed(fields.find({valueKindKey}).value_or(""));
    dataset.valueUnit = fields.find({metaImageValueUnitKey}).value_or("");
    dataset.isColour = dataset.layout.image.channels >= 3 && array.type == ScalarType::UInt8 &&
                       dataset.kind == ValueKind::Quantity;
    applyMetaImageGeometry(dataset, fields, sizes.size());
    warnOfUnderstatedSize(dataset, fields, payload);
    return {dataset};
}

}  // namespace

bool isStorageField(std::string_view key) {
    constexpr std::array starts{"element", "binarydata", "compresseddata"};
    constexpr std::array names{"objecttype",
                               "objectsubtype",
                               "ndims",
                               "dimsize",
                               "headersize",
                               "transformtype",
                               "transformmatrix",
                               "rotation",
                               "orientation",
                               "offset",
                               "origin",
                               "position",
                               "centerofrotation",
                               "anatomicalorientation",
                               "distanceunits",
                               "valuekind",
                               "valueunit"};
    const std::string plain = HeaderFields::normalised(key);
    return std::ranges::count(names, plain) > 0 ||
           std::ranges::any_of(starts, [&](const char* start) { return plain.starts_with(start); });
}

Format metaImageFormat() {
    return {.name = "MetaImage",
            .extensions = {"mha", "mhd"},
            .recognises = recognisesMetaImage,
            .open = openMetaImage,
            .writer = Writer{.extensions = {"mha", "mhd"},
                             .holdsType = [](ScalarType type) { return type != ScalarType::Float16; },
                             .write = writeMetaImage,
                             .statesEvenSpacing = true,
                             .dataFile = metaImageDataFile}};
}

}  // namespace texelscope
