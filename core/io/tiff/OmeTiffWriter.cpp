#include <fmt/format.h>

#include <cstring>
#include <pugixml.hpp>
#include <sstream>

#include "core/data/Pieces.h"
#include "core/io/LeftOut.h"
#include "core/io/tiff/OmeTiff.h"

namespace texelscope {
namespace {

/// Colour goes in one page, and other channels each in their own.
std::int64_t samplesPerPage(const Dataset& dataset) {
    const std::int64_t channels = dataset.layout.image.channels;
    return dataset.isColour && (channels == 3 || channels == 4) ? channels : 1;
}

bool isOmeTime(std::string_view unit) {
    return std::ranges::count(std::array{"ms", "s", "min", "h", "d"}, unit) > 0;
}

void describePixels(pugi::xml_node pixels, const Dataset& dataset) {
    const auto set = [](pugi::xml_node node, const std::string& name, const auto& value) {
        node.append_attribute(name.c_str()) = fmt::format("{}", value).c_str();
    };
    const ImageShape& shape = dataset.layout.image;
    const Geometry& geometry = dataset.geometry;
    const std::optional<LengthUnit> length = lengthUnit(geometry.unit);
    const std::string_view unit = length ? length->symbol : "reference frame";
    set(pixels, "ID", "Pixels:0");
    set(pixels, "DimensionOrder", "XYCZT");
    set(pixels, "Type",
        isFloat(shape.type) ? std::array{"float", "double"}.at(bytesOf(shape.type) / 8) : nameOf(shape.type));
    set(pixels, "SizeC", shape.channels);
    set(pixels, "SizeT", dataset.layout.frames);
    if (const std::optional<double> step = timeStepOf(dataset); step && isOmeTime(dataset.timeUnit)) {
        set(pixels, "TimeIncrement", *step);
        set(pixels, "TimeIncrementUnit", dataset.timeUnit);
    }
    const std::int64_t samples = samplesPerPage(dataset);
    for (std::int64_t index = 0; index < shape.channels / samples; ++index) {
        const pugi::xml_node channel = pixels.append_child("Channel");
        set(channel, "ID", fmt::format("Channel:0:{}", index));
        set(channel, "SamplesPerPixel", samples);
        if (samples == 1) set(channel, "Name", dataset.channelNames.at(index));
        if (index < std::ssize(dataset.stains) && dataset.stains[index].colour)
            set(channel, "Color", static_cast<std::int32_t>((*dataset.stains[index].colour << 8U) | 0xffU));
    }
    pixels.append_child("TiffData");
    const pugi::xml_node corner = pixels.append_child("Plane");
    for (const char* index : {"TheZ", "TheC", "TheT"}) set(corner, index, 0);
    if (!pixels.attribute("TimeIncrement").empty()) {
        set(corner, "DeltaT", dataset.frameTimes.front());
        set(corner, "DeltaTUnit", dataset.timeUnit);
    }
    for (int axis = 0; axis < 3; ++axis) {
        const char letter = "XYZ"[axis];
        set(pixels, fmt::format("Size{}", letter), shape.size[axis]);
        if (geometry.spacingAssumed) continue;
        set(pixels, fmt::format("PhysicalSize{}", letter), geometry.spacing[axis]);
        set(pixels, fmt::format("PhysicalSize{}Unit", letter), unit);
        set(corner, fmt::format("Position{}", letter), geometry.origin[axis]);
        set(corner, fmt::format("Position{}Unit", letter), unit);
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
    for (const auto& [tag, value] : std::initializer_list<std::pair<std::uint32_t, std::int64_t>>{
             {TIFFTAG_IMAGEWIDTH, shape.size.x},
             {TIFFTAG_IMAGELENGTH, shape.size.y},
             {TIFFTAG_SAMPLESPERPIXEL, samples},
             {TIFFTAG_BITSPERSAMPLE, 8 * bytesOf(shape.type)},
             {TIFFTAG_SAMPLEFORMAT, isFloat(shape.type) ? SAMPLEFORMAT_IEEEFP : integers},
             {TIFFTAG_PHOTOMETRIC, samples > 1 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
             {TIFFTAG_ROWSPERSTRIP, rows}})
        TIFFSetField(tiff, tag, static_cast<std::uint32_t>(value));
    if (const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA; samples == 4)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
}

/// Some rows of a plane, for one of its pages.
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
    return leftOut(dataset, "OME-TIFF",
                   {.origin = !dataset.geometry.spacingAssumed,
                    .unit = lengthUnit(dataset.geometry.unit).has_value(),
                    .timeUnit = isOmeTime(dataset.timeUnit),
                    .channelNames = true});
}

}  // namespace texelscope
