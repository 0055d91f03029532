#include <fmt/format.h>

#include "core/base/Text.h"
#include "core/io/formats/tiff/Dialects.h"
#include "core/io/text/TextHeader.h"

namespace texelscope {

Dataset imageJStack(const std::string& description, const Real3& resolution, std::vector<TiffPage> pages,
                    const OpenOptions& options) {
    HeaderFields fields;
    std::vector<MetadataEntry> metadata;
    for (const std::string_view line : splitWords(description, "\r\n"))
        if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
            fields.add(line.substr(0, equals), line.substr(equals + 1));
            metadata.push_back(
                {fmt::format("ImageJ/{}", line.substr(0, equals)), std::string(line.substr(equals + 1))});
        }
    const auto number = [&](std::string_view key, double otherwise) {
        return toNumber<double>(fields.find({key}).value_or("")).value_or(otherwise);
    };
    Shape shape{fields.integer("frames", 1), fields.integer("slices", 1), fields.integer("channels", 1)};
    const std::int64_t images = std::max<std::int64_t>(fields.integer("images", std::ssize(pages)), 1);
    if (pages.front().format.samples == shape[2] && shape[0] * shape[1] == images) shape[2] = 1;
    // Other programs keep the description when they add or drop planes.
    const bool fits = std::ranges::min(shape) > 0 && productOf(shape) == images;
    appendPlanesInPlace(pages, images);

    Dataset dataset = datasetOfStack({pages, fits ? shape : Shape{1, images, 1}, "tzc"}, fits, true, options);
    dataset.metadata = std::move(metadata);
    if (!dataset.isColour) dataset.channelDisplays.resize(dataset.layout.image.channels);
    if (const ValueRange window{number("min", 0), number("max", 0)};
        window.width() > 0 && dataset.layout.image.channels == 1)
        dataset.window = window;
    // A straight line is how ImageJ stores signed 16-bit values.
    if (fields.find({"cf"}) == "0" && number("c1", 0) != 0)
        dataset.rescale = {number("c1", 1), number("c0", 0)};
    if (const std::string unit = fields.find({"vunit"}).value_or("");
        unit != "Gray Value" && fields.find({"cf"}).value_or("0") == "0")
        dataset.valueUnit = unit;
    for (std::int64_t frame = 0;
         frame < dataset.layout.frames && dataset.layout.frames > 1 && number("finterval", 0) > 0; ++frame) {
        dataset.frameTimes.push_back(static_cast<double>(frame) * number("finterval", 0));
        dataset.timeUnit = fields.find({"tunit"}).value_or("s");
    }

    Geometry& geometry = dataset.geometry;
    const std::string unit = fields.find({"unit"}).value_or("");
    if (unit.starts_with("pixel") || (unit.empty() && !fields.find({"spacing"}))) return dataset;
    geometry.unit = unitSymbol(unit);
    geometry.setSpacing(0, 1 / resolution.x);
    geometry.setSpacing(1, lengthRatio(fields.find({"yunit"}).value_or(unit), unit) / resolution.y);
    // ImageJ leaves out a step of 1.
    geometry.setSpacing(2, lengthRatio(fields.find({"zunit"}).value_or(unit), unit) *
                               std::abs(number("spacing", 1)));
    for (int axis = 0; axis < 3; ++axis)
        geometry.origin[axis] -= number(fmt::format("{}origin", "xyz"[axis]), 0) * geometry.spacing[axis];
    return dataset;
}

}  // namespace texelscope
