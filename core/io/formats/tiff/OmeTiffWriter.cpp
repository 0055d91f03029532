#include <fmt/format.h>

#include <cstring>
#include <pugixml.hpp>
#include <sstream>

#include "core/data/geometry/Units.h"
#include "core/data/sources/Pieces.h"
#include "core/io/LossWarnings.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/tiff/OmeTiff.h"

namespace texelscope {
namespace {

/// The number of samples in each page. Colour goes in one page, and other channels each in their own.
std::int64_t samplesPerPage(const Dataset& dataset) {
    const std::int64_t channels = dataset.layout.image.channels;
    return dataset.isColour && channels <= 4 ? channels : 1;
}

/// The value of TIFF's Orientation tag that matches a geometry's directions, if there is one.
std::optional<int> tiffOrientationOf(const Geometry& geometry) {
    for (int orientation = 1; orientation <= 8 && !geometry.oriented; ++orientation) {
        Geometry turned;
        turned.turnAsPhotograph(orientation);
        if (turned.direction == geometry.direction && (orientation == 1 || !geometry.yUp)) return orientation;
    }
    return std::nullopt;
}

template <class Value>
void setOme(pugi::xml_node node, const std::string& name, const Value& value) {
    node.append_attribute(name.c_str()) = fmt::format("{}", value).c_str();
}

/// Records each frame's time on its first plane. Returns the first of those planes.
pugi::xml_node describeFrames(pugi::xml_node pixels, const Dataset& dataset) {
    const std::optional<TimeUnit> unit = timeUnitOf(dataset.timeUnit);
    const std::size_t times = unit ? dataset.frameTimes.size() : 0;
    for (std::size_t frame = 0; frame < std::max<std::size_t>(times, 1); ++frame) {
        const pugi::xml_node plane = pixels.append_child("Plane");
        setOme(plane, "TheZ", 0);
        setOme(plane, "TheC", 0);
        setOme(plane, "TheT", frame);
        if (!unit || times == 0) continue;
        setOme(plane, "DeltaT", dataset.frameTimes[frame]);
        setOme(plane, "DeltaTUnit", unit->symbol);
    }
    if (const std::optional<double> step = timeStepOf(dataset); step && unit && isEven(dataset.frameTimes)) {
        setOme(pixels, "TimeIncrement", *step);
        setOme(pixels, "TimeIncrementUnit", unit->symbol);
    }
    return pixels.child("Plane");
}

/// Annotates an image with the unit and kind of its values, for which OME has no attribute.
void annotateValues(pugi::xml_node image, const Dataset& dataset) {
    if (dataset.valueUnit.empty() && dataset.kind == ValueKind::Quantity) return;
    setOme(image.append_child("AnnotationRef"), "ID", "Annotation:0");
    pugi::xml_node annotation =
        image.parent().append_child("StructuredAnnotations").append_child("MapAnnotation");
    setOme(annotation, "ID", "Annotation:0");
    setOme(annotation, "Namespace", omeValuesNamespace);
    pugi::xml_node values = annotation.append_child("Value");
    for (const auto& [key, value] : {std::pair("value_unit", dataset.valueUnit),
                                     {"value_kind", std::string(wordOfKind(dataset.kind))}}) {
        if (value.empty()) continue;
        const pugi::xml_node entry = values.append_child("M");
        setOme(entry, "K", key);
        entry.text() = value.c_str();
    }
}

void describePixels(pugi::xml_node pixels, const Dataset& dataset) {
    const ImageShape& shape = dataset.layout.image;
    const Geometry& geometry = dataset.geometry;
    const std::optional<LengthUnit> length = lengthUnit(geometry.unit);
    const std::string_view unit = length ? length->symbol : "reference frame";
    setOme(pixels, "ID", "Pixels:0");
    setOme(pixels, "DimensionOrder", "XYCZT");
    setOme(pixels, "Type",
           isFloat(shape.type) ? std::array{"float", "double"}.at(bytesOf(shape.type) / 8)
                               : nameOf(shape.type));
    setOme(pixels, "SizeC", shape.channels);
    setOme(pixels, "SizeT", dataset.layout.frames);
    const std::int64_t samples = samplesPerPage(dataset);
    for (std::int64_t index = 0; index < shape.channels / samples; ++index) {
        const pugi::xml_node channel = pixels.append_child("Channel");
        setOme(channel, "ID", fmt::format("Channel:0:{}", index));
        setOme(channel, "SamplesPerPixel", samples);
        if (samples == 1) setOme(channel, "Name", dataset.channelNames.at(index));
        if (index < std::ssize(dataset.channelDisplays) && dataset.channelDisplays[index].colour)
            setOme(channel, "Color",
                   static_cast<std::int32_t>((*dataset.channelDisplays[index].colour << 8U) | 0xffU));
    }
    pixels.append_child("TiffData");
    const pugi::xml_node corner = describeFrames(pixels, dataset);
    for (int axis = 0; axis < 3; ++axis) {
        const char letter = "XYZ"[axis];
        setOme(pixels, fmt::format("Size{}", letter), shape.size[axis]);
        if (geometry.spacingAssumed || (axis == 2 && geometry.sliceStepAssumed)) continue;
        setOme(pixels, fmt::format("PhysicalSize{}", letter), geometry.spacing[axis]);
        setOme(pixels, fmt::format("PhysicalSize{}Unit", letter), unit);
        setOme(corner, fmt::format("Position{}", letter), geometry.origin[axis]);
        setOme(corner, fmt::format("Position{}Unit", letter), unit);
    }
}

std::string omeXmlOf(const Dataset& dataset) {
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("OME");
    root.append_attribute("xmlns") = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
    root.append_attribute("Creator") = "Texelscope";
    pugi::xml_node image = root.append_child("Image");
    image.append_attribute("ID") = "Image:0";
    image.append_attribute("Name") = dataset.name.c_str();
    describePixels(image.append_child("Pixels"), dataset);
    annotateValues(image, dataset);
    std::ostringstream text;
    document.save(text, "", pugi::format_raw | pugi::format_skip_control_chars);
    return text.str();
}

void beginTiffPage(const TiffHandle& tiff, const Dataset& dataset) {
    const ImageShape& shape = dataset.layout.image;
    const auto samples = static_cast<int>(samplesPerPage(dataset));
    const std::int64_t rowBytes = shape.size.x * samples * bytesOf(shape.type);
    const std::int64_t rows = std::clamp<std::int64_t>((1 << 20) / rowBytes, 1, shape.size.y);
    const int integers =
        traitsOf(shape.type).kind == ScalarKind::Signed ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    const int grey = dataset.invertedGrey ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
    for (const auto& [tag, value] : std::initializer_list<std::pair<std::uint32_t, std::int64_t>>{
             {TIFFTAG_IMAGEWIDTH, shape.size.x},
             {TIFFTAG_IMAGELENGTH, shape.size.y},
             {TIFFTAG_SAMPLESPERPIXEL, samples},
             {TIFFTAG_BITSPERSAMPLE, 8 * bytesOf(shape.type)},
             {TIFFTAG_SAMPLEFORMAT, isFloat(shape.type) ? SAMPLEFORMAT_IEEEFP : integers},
             {TIFFTAG_PHOTOMETRIC, samples > 2 ? PHOTOMETRIC_RGB : grey},
             {TIFFTAG_ORIENTATION, tiffOrientationOf(dataset.geometry).value_or(1)},
             {TIFFTAG_COMPRESSION,
              dataset.kind == ValueKind::Quantity ? COMPRESSION_NONE : COMPRESSION_ADOBE_DEFLATE},
             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
             {TIFFTAG_ROWSPERSTRIP, rows}})
        TIFFSetField(tiff, tag, static_cast<std::uint32_t>(value));
    std::uint16_t extra = dataset.encoding.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    if (dataset.channelNames.back() == "Z") extra = EXTRASAMPLE_UNSPECIFIED;
    if (samples % 2 == 0) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &extra);
}

/// Writes some rows of a plane, for one of its pages.
void writeTiffRows(const TiffHandle& tiff, const Dataset& dataset, const Region& rows, Bytes texels,
                   std::int64_t page) {
    const ImageShape& shape = dataset.layout.image;
    const std::int64_t sampleBytes = samplesPerPage(dataset) * bytesOf(shape.type);
    std::vector<std::byte> row(shape.size.x * sampleBytes);
    const std::int64_t run = sampleBytes == shape.texelBytes() ? std::ssize(row) : sampleBytes;
    if (rows.begin.y == 0) beginTiffPage(tiff, dataset);
    for (std::int64_t y = rows.begin.y; y < rows.end.y; ++y) {
        const std::byte* from =
            &texels[((y - rows.begin.y) * shape.size.x * shape.texelBytes()) + (page * sampleBytes)];
        for (std::int64_t at = 0; at < std::ssize(row); at += run)
            std::memcpy(&row[at], from + (at / sampleBytes * shape.texelBytes()), run);
        tiff.require(TIFFWriteScanline(tiff, row.data(), y) > 0);
    }
    if (rows.end.y == shape.size.y) tiff.require(TIFFWriteDirectory(tiff) != 0);
}

}  // namespace

Warnings writeOmeTiff(const Dataset& dataset, const std::filesystem::path& path, const Task& task) {
    const ImageShape& shape = dataset.layout.image;
    const std::int64_t planes = shape.size.z * dataset.layout.frames;
    const std::int64_t pages = shape.channels / samplesPerPage(dataset);
    const TiffHandle tiff(path, dataset.layout.checkedBytes() + (planes * pages * 512) > 4'000'000'000);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, omeXmlOf(dataset).c_str());

    const std::vector<Piece> slabs = slabsOf(dataset, dataset.layout.subresources());
    const auto write = [&](const Piece& slab, const HostBuffer& texels, std::int64_t firstPage,
                           std::int64_t endPage) {
        task.report(&slab - slabs.data(), std::ssize(slabs));
        for (const Region& rows : splitAlong(slab.region, 2, 1))
            for (std::int64_t page = firstPage; page < endPage; ++page)
                writeTiffRows(tiff, dataset, rows,
                              texels.bytes().subspan(slab.region.offsetOf(rows.begin) * shape.texelBytes()),
                              page);
        return true;
    };
    const std::int64_t slabsOfPlane = divideRoundingUp(shape.size.y, slabs.front().region.size().y);
    if (pages == 1 || slabsOfPlane == 1)
        readPieces(dataset, slabs, task, [&](const Piece& slab, const HostBuffer& texels) {
            return write(slab, texels, 0, pages);
        });
    else  // A plane that does not fit in memory is read once for each channel.
        for (std::int64_t index = 0; index < planes * pages; ++index)
            readPieces(dataset, std::span(slabs).subspan(index / pages * slabsOfPlane, slabsOfPlane), task,
                       [&](const Piece& slab, const HostBuffer& texels) {
                           return write(slab, texels, index % pages, (index % pages) + 1);
                       });
    const Geometry& geometry = dataset.geometry;
    const bool keepsTimes = timeUnitOf(dataset.timeUnit).has_value();
    return lossWarnings(
        dataset, "OME-TIFF",
        {.direction = tiffOrientationOf(geometry).has_value(),
         .origin = !geometry.spacingAssumed && (!geometry.sliceStepAssumed || geometry.origin.z == 0),
         .unit = lengthUnit(geometry.unit).has_value(),
         .unevenTimes = keepsTimes,
         .timeUnit = keepsTimes,
         .channelNames = true,
         .valueUnit = true,
         .singleTime = keepsTimes,
         .premultiplied = true});
}

}  // namespace texelscope
