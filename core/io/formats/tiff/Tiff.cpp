#include <fmt/format.h>

#include "core/base/Text.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/tiff/Dialects.h"
#include "core/io/formats/tiff/OmeTiff.h"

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
    /// The resolution, in texels per unit.
    Real3 resolution;
    std::uint16_t resolutionUnit;
    std::uint16_t orientation;
    std::vector<MetadataEntry> metadata;
};

/// The arrays that tifffile describes, and then a stack for each other set of pages that are alike. The flag
/// is whether the file names the axes.
std::vector<std::pair<PageStack, bool>> stacksAmong(std::vector<TiffPage> pages) {
    const auto isThumbnail = std::mem_fn(&TiffPage::isReduced);
    if (std::ranges::all_of(pages, isThumbnail)) pages.front().isReduced = false;
    std::erase_if(pages, isThumbnail);
    std::vector<std::pair<PageStack, bool>> stacks;
    std::vector<std::size_t> plain;
    for (std::span<const TiffPage> rest = pages; !rest.empty();) {
        const TiffPage& page = rest.front();
        // A program that appends slices one by one leaves a note on each.
        if (auto noted = notedStack(rest); noted && (noted->first.pages.size() > 1 || pages.size() == 1)) {
            const std::vector<TiffPage>& own = stacks.emplace_back(std::move(*noted)).first.pages;
            rest = rest.subspan(own.back().directory == page.directory ? 1 : own.size());
            continue;
        }
        auto alike = std::ranges::find(
            plain, page.format, [&](std::size_t index) { return stacks[index].first.pages.front().format; });
        if (alike == plain.end()) {
            alike = plain.insert(alike, stacks.size());
            stacks.emplace_back();
        }
        auto& [stack, named] = stacks[*alike];
        stack.pages.push_back(page);
        stack.shape = {std::ssize(stack.pages)};
        stack.letters = 'z';
        named = stack.pages.size() == 1;
        rest = rest.subspan(1);
    }
    return stacks;
}

std::vector<Dataset> plainStacks(const TiffHead& head, const RawDirectory& directory,
                                 const std::vector<TiffPage>& pages, const OpenOptions& options) {
    std::vector<std::pair<PageStack, bool>> stacks = stacksAmong(pages);
    std::vector<Dataset> datasets;
    for (auto& [stack, named] : stacks) {
        stack.unwritten = noDataOf(directory).value_or(0);
        Dataset& dataset = datasets.emplace_back(datasetOfStack(stack, named, false, options));
        if (stacks.size() > 1) dataset.name = fmt::format("series {}", datasets.size() - 1);
        if (!head.description.empty()) dataset.metadata = {{"ImageDescription", head.description}};
    }
    Dataset& first = datasets.front();
    applyGeoTiff(first, directory, pages);
    // Dots per inch are a setting for printing, and not a measurement.
    if (head.resolutionUnit == RESUNIT_CENTIMETER && head.resolution.x > 0 && first.geometry.spacingAssumed) {
        for (int axis = 0; axis < 3; ++axis) first.geometry.setSpacing(axis, 10 / head.resolution[axis % 2]);
        first.geometry.unit = "mm";
        markSliceStepAssumed(first);
    }
    return datasets;
}

std::vector<Dataset> openTiff(const SharedFile& file, const OpenOptions& options) {
    const RawDirectory directory(file);
    if (std::optional<Dataset> stack = zeissLsmStack(directory, options)) return {std::move(*stack)};
    const TiffHandle tiff(file);
    const TiffHead head(tiff);
    const std::vector<TiffPage> pages = pagesOf(tiff, isGeoTiff(directory));
    std::vector<Dataset> datasets;
    if (head.description.starts_with("ImageJ="))
        datasets = {imageJStack(head.description, head.resolution, pages, options)};
    else if (trimmed(head.description).ends_with("OME>"))
        datasets = omeImages(head.description, pages, options);
    else if (std::optional<Dataset> stack = metaMorphStack(directory, pages, options))
        datasets = {std::move(*stack)};
    if (datasets.empty()) datasets = plainStacks(head, directory, pages, options);
    for (Dataset& dataset : datasets) {
        dataset.metadata.insert(dataset.metadata.begin(), head.metadata.begin(), head.metadata.end());
        dataset.geometry.turnAsPhotograph(head.orientation);
    }
    return datasets;
}

}  // namespace

Format tiffFormat() {
    return {.name = "TIFF",
            .extensions = {"tif", "tiff", "btf", "stk", "lsm"},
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
