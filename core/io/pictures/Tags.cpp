#include "core/io/pictures/Tags.h"

#include "core/base/Text.h"

#include <libexif/exif-data.h>

#include <algorithm>

namespace texelscope {
namespace {

void applyExifEntry(Dataset& dataset, const ExifEntry& entry, ExifByteOrder order) {
    if (entry.format != EXIF_FORMAT_SHORT || entry.size < 2) return;
    const int number = exif_get_short(entry.data, order);
    if (entry.tag == EXIF_TAG_ORIENTATION) dataset.geometry.turnAsPhotograph(number);
    if (entry.tag == EXIF_TAG_COLOR_SPACE && number == 1) markAsSrgb(dataset);
}

}  // namespace

void applyExif(Dataset& dataset, std::string_view block) {
    const std::string whole = std::string("Exif\0\0", block.starts_with("Exif") ? 0 : 6).append(block);
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(exif_data_new(), exif_data_unref);
    // With this option libexif would invent missing tags.
    exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(exif.get(), reinterpret_cast<const unsigned char*>(whole.data()), whole.size());
    dataset.encoding.fields.push_back({"Exif", "Exif", whole});
    for (const ExifIfd directory : {EXIF_IFD_0, EXIF_IFD_EXIF}) {
        for (ExifEntry* entry : std::span(exif->ifd[directory]->entries, exif->ifd[directory]->count)) {
            std::array<char, 256> value{};
            exif_entry_get_value(entry, value.data(), value.size());
            if (const char* name = exif_tag_get_name_in_ifd(entry->tag, directory))
                dataset.metadata.push_back({name, std::string(trimmed(value.data()))});
            applyExifEntry(dataset, *entry, exif_data_get_byte_order(exif.get()));
        }
    }
}

void addIccProfile(Dataset& dataset, std::string_view profile) {
    dataset.metadata.push_back({"ICC profile", formatBytes(std::ssize(profile)) + " (not applied)"});
    dataset.encoding.fields.push_back({"ICC profile", std::string(iccProfileType), std::string(profile)});
}

const HeaderField* fieldOfType(const Dataset& dataset, std::string_view type) {
    const auto found = std::ranges::find(dataset.encoding.fields, type, &HeaderField::type);
    return found == dataset.encoding.fields.end() ? nullptr : &*found;
}

void markAsSrgb(Dataset& dataset) {
    const ImageShape& image = dataset.layout.image;
    dataset.encoding.srgb = image.type == ScalarType::UInt8 && image.channels != 2;
}

void setTexelAspect(Geometry& geometry, double aspect) {
    if (aspect > 0 && aspect != 1) geometry.setSpacing(0, aspect);
}

void setTexelDensities(Geometry& geometry, double across, double down) {
    if (across > 0 && std::abs((down / across) - 1) > 0.01) setTexelAspect(geometry, down / across);
}

bool isOnlyTexelAspect(const Geometry& geometry) {
    return geometry.spacing.y == 1 && geometry.spacing.z == 1 && geometry.unit.empty();
}

}  // namespace texelscope
