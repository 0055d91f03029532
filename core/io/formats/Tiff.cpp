#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/data/Text.h"
#include "core/io/Json.h"
#include "core/io/StoredArray.h"
#include "core/io/TextHeader.h"
#include "core/io/formats/Formats.h"
#include "core/io/tiff/OmeTiff.h"

namespace texelscope {
namespace {

/// What the first page says about the whole file.
struct TiffHead {
    explicit TiffHead(const TiffHandle& tiff)
        : description(tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "")),
          resolution{tiff.field<float>(TIFFTAG_XRESOLUTION), tiff.field<float>(TIFFTAG_YRESOLUTION), 0},
          resolutionUnit(tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH)),
          orientation(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, 1)) {
        for (const auto& [tag, name] : {std::pair(TIFFTAG_SOFTWARE, "Software"),
                                        {TIFFTAG_DATETIME, "DateTime"},
                                        {TIFFTAG_MAKE, "Make"},
                                        {TIFFTAG_MODEL, "Model"},
                                        {TIFFTAG_ARTIST, "Artist"},
                                        {TIFFTAG_COPYRIGHT, "Copyright"}})
            if (const char* const text = tiff.field<const char*>(tag)) metadata.push_back({name, text, true});
        if (const TIFFCodec* const codec =
                TIFFFindCODEC(tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)))
            metadata.push_back({"Compression", codec->name});
    }

    std::string description;
    /// Texels for each unit.
    Real3 resolution;
    std::uint16_t resolutionUnit;
    std::uint16_t orientation;
    std::vector<MetadataEntry> metadata;
};

/// Beyond 4 GB, ImageJ writes one directory, and the other planes straight after its texels.
void appendPlanesInPlace(std::vector<TiffPage>& pages, std::int64_t planes) {
    const TiffPage first = pages.front();
    if (pages.size() == 1 && planes > 1 && first.run > 0) {
        const std::int64_t bytes =
            productOf({first.format.width, first.format.height, first.format.samples, first.format.bits / 8});
        first.file->require(first.run, checkedProduct(bytes, planes), "the texels");
        for (std::int64_t plane = 1; plane < planes; ++plane) pages.emplace_back(first).run += plane * bytes;
    }
    if (std::ssize(pages) < planes)
        throw BadData(
            fmt::format("the file is truncated: it holds {} of its {} planes. Copy or export it again.",
                        pages.size(), planes));
    pages.resize(planes);
}

Dataset imageJStack(const TiffHead& head, std::vector<TiffPage> pages, const OpenOptions& options) {
    HeaderFields fields;
    std::vector<MetadataEntry> metadata;
    for (const std::string_view line : splitWords(head.description, "\r\n"))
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
    if (!dataset.isColour) dataset.stains.resize(dataset.layout.image.channels);
    if (const ValueRange window{number("min", 0), number("max", 0)};
        window.width() > 0 && dataset.layout.image.channels == 1)
        dataset.window = window;
    // A straight line is how ImageJ stores signed 16-bit values.
    if (fields.find({"cf"}) == "0" && number("c1", 0) != 0)
        dataset.rescale = {number("c1", 1), number("c0", 0)};
    for (std::int64_t frame = 0;
         frame < dataset.layout.frames && dataset.layout.frames > 1 && number("finterval", 0) > 0; ++frame) {
        dataset.frameTimes.push_back(static_cast<double>(frame) * number("finterval", 0));
        dataset.timeUnit = fields.find({"tunit"}).value_or("s");
    }

    Geometry& geometry = dataset.geometry;
    const std::string unit = fields.find({"unit"}).value_or("");
    if (unit.starts_with("pixel") || (unit.empty() && !fields.find({"spacing"}))) return dataset;
    geometry.unit = unitSymbol(unit);
    geometry.setSpacing(0, 1 / head.resolution.x);
    geometry.setSpacing(1, lengthRatio(fields.find({"yunit"}).value_or(unit), unit) / head.resolution.y);
    geometry.setSpacing(2, lengthRatio(fields.find({"zunit"}).value_or(unit), unit) *
                               std::abs(number("spacing", geometry.spacing.x)));
    for (int axis = 0; axis < 3; ++axis)
        geometry.origin[axis] -= number(fmt::format("{}origin", "xyz"[axis]), 0) * geometry.spacing[axis];
    if (!fields.find({"spacing"}) && dataset.layout.image.size.z > 1)
        dataset.warnings.emplace_back("The file does not give the distance between its slices. That of its "
                                      "texels is assumed; the Info panel or --spacing corrects it.");
    return dataset;
}

/// tifffile notes an array's shape, and perhaps its axes. The last of them are the page's own.
void applyNotedShape(PageStack& stack, const std::string& description, bool& named) {
    nlohmann::json note;
    failureOf([&] { note = parsedJson(description); });
    if (!note.is_object() || !note.contains("shape")) return;
    Shape shape;
    std::int64_t pages = 1;
    for (const nlohmann::json& length : note["shape"]) {
        if (pages >= std::ssize(stack.pages) || !length.is_number_unsigned()) break;
        pages = checkedProduct(pages, shape.emplace_back(length));
    }
    if (pages != std::ssize(stack.pages) || shape.size() > 3) return;
    const std::string axes = note.contains("axes") && note["axes"].is_string()
                                 ? lowercased(note["axes"].get<std::string>()).substr(0, shape.size())
                                 : "";
    named =
        !axes.empty() && axes.size() == shape.size() && axes.find_first_not_of("tzc") == std::string::npos;
    stack.letters = named ? axes : std::string("btz").substr(3 - shape.size());
    stack.shape = shape;
}

/// Pages that are alike make a stack.
std::vector<Dataset> plainStacks(const TiffHead& head, const std::vector<TiffPage>& pages,
                                 const OpenOptions& options) {
    std::vector<PageStack> stacks;
    for (const TiffPage& page : pages) {
        if (page.isReduced && !stacks.empty()) continue;
        const auto stack = std::ranges::find(stacks, page.format,
                                             [](const PageStack& each) { return each.pages.front().format; });
        (stack != stacks.end() ? *stack : stacks.emplace_back()).pages.push_back(page);
    }
    std::vector<Dataset> datasets;
    for (PageStack& stack : stacks) {
        stack.shape = {std::ssize(stack.pages)};
        stack.letters = 'z';
        bool named = stack.pages.size() == 1;
        if (datasets.empty()) applyNotedShape(stack, head.description, named);
        Dataset& dataset = datasets.emplace_back(datasetOfStack(stack, named, false, options));
        if (stacks.size() > 1) dataset.name = fmt::format("series {}", datasets.size() - 1);
        if (!head.description.empty()) dataset.metadata = {{"ImageDescription", head.description}};
        // Dots for each inch are a wish for the printer, and no measurement.
        if (head.resolutionUnit != RESUNIT_CENTIMETER || !(head.resolution.x > 0) || datasets.size() > 1)
            continue;
        for (int axis = 0; axis < 3; ++axis)
            dataset.geometry.setSpacing(axis, 10 / head.resolution[axis % 2]);
        dataset.geometry.unit = "mm";
    }
    return datasets;
}

std::vector<Dataset> openTiff(const SharedFile& file, const OpenOptions& options) {
    const TiffHandle tiff(file);
    const TiffHead head(tiff);
    const std::vector<TiffPage> pages = pagesOf(tiff);
    std::vector<Dataset> datasets;
    if (head.description.starts_with("ImageJ=")) datasets = {imageJStack(head, pages, options)};
    if (trimmed(head.description).ends_with("OME>")) datasets = omeImages(head.description, pages, options);
    if (datasets.empty()) datasets = plainStacks(head, pages, options);
    for (Dataset& dataset : datasets) {
        dataset.metadata.insert(dataset.metadata.begin(), head.metadata.begin(), head.metadata.end());
        dataset.geometry.turnAsPhotograph(head.orientation);
    }
    return datasets;
}

}  // namespace

Format tiffFormat() {
    return {.name = "TIFF",
            .extensions = {"tif", "tiff", "btf"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    using namespace std::string_view_literals;
                    return std::ranges::count(std::array{"II*\0"sv, "II+\0"sv, "MM\0*"sv, "MM\0+"sv},
                                              head.substr(0, 4)) > 0;
                },
            .open = openTiff,
            .writer = Writer{
                .extensions = {"ome.tif", "tif", "tiff"},
                .holdsType =
                    [](ScalarType type) { return isFloat(type) ? bytesOf(type) > 2 : bytesOf(type) < 8; },
                .objection =
                    [](const Layout& layout) {
                        return std::string(
                            layout.layers * layout.faces > 1
                                ? "OME-TIFF has no layers or faces. Pick one with --layer or --face."
                                : "");
                    },
                .writeAt = writeOmeTiff,
                .statesEvenSpacing = true,
                .colours = Writer::Colours::RgbOnly},
            .mayBeSparse = true};
}

}  // namespace texelscope
