#include <pugixml.hpp>
#include <set>

#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/data/sources/Conversion.h"
#include "core/io/arrays/MissingData.h"
#include "core/io/formats/tiff/Dialects.h"

namespace texelscope {
namespace {

enum GeoTag : std::uint16_t {
    PixelScaleTag = 33550,
    TiePointTag = 33922,
    TransformationTag = 34264,
    GeoKeysTag = 34735,
    GdalMetadataTag = 42112,
    GdalNoDataTag = 42113
};

/// A source of floats that are NaN wherever a mask is zero.
class MaskedSource final : public Source {
public:
    MaskedSource(Dataset floats, std::shared_ptr<const Source> mask)
        : m_floats(std::move(floats)), m_mask(std::move(mask)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        m_floats.source->read(subresource, region, out);
        std::vector<std::byte> mask(region.texels());
        m_mask->read({.level = subresource.level}, region, mask);
        const ImageShape& shape = m_floats.layout.image;
        for (std::int64_t index = 0; index < region.texels() * shape.channels; ++index) {
            if (mask[index / shape.channels] != std::byte{0}) continue;
            if (shape.type == ScalarType::Float32)
                storeScalar<float>(out.data(), index, NAN);
            else
                storeScalar<double>(out.data(), index, NAN);
        }
    }

    Index3 chunkSize() const override { return m_floats.source->chunkSize(); }

private:
    Dataset m_floats;
    std::shared_ptr<const Source> m_mask;
};

/// A source of doubles, in which each channel has a rescale of its own.
class BandRescaledSource final : public Source {
public:
    BandRescaledSource(std::shared_ptr<const Source> doubles, std::vector<Rescale> rescales)
        : m_doubles(std::move(doubles)), m_rescales(std::move(rescales)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        m_doubles->read(subresource, region, out);
        for (std::int64_t index = 0; index < region.texels() * std::ssize(m_rescales); ++index)
            storeScalar(out.data(), index,
                        m_rescales[index % std::ssize(m_rescales)](loadScalar<double>(out.data(), index)));
    }

    Index3 chunkSize() const override { return m_doubles->chunkSize(); }

private:
    std::shared_ptr<const Source> m_doubles;
    std::vector<Rescale> m_rescales;
};

/// Applies the mask pages to a dataset. Levels that have no mask of their own are dropped.
void applyMaskPages(Dataset& dataset, const std::vector<TiffPage>& pages) {
    std::vector<Dataset> masks;
    while (std::ssize(masks) < dataset.layout.levels) {
        const Index3 size = dataset.layout.imageAt(std::ssize(masks)).size;
        const auto page = std::ranges::find_if(pages, [&](const TiffPage& each) {
            const PageFormat& format = each.format;
            return format.photometric == PHOTOMETRIC_MASK && format.samples == 1 && format.bits <= 8 &&
                   Index3{format.width, format.height, 1} == size && &each != pages.data();
        });
        if (page == pages.end()) break;
        masks.push_back(PageStack{{*page}}.array(true).dataset("yx"));
    }
    if (masks.empty()) return;
    dataset = converted(dataset, needsDoubles(dataset) ? ScalarType::Float64 : ScalarType::Float32);
    dataset.layout.levels = std::ssize(masks);
    if (!dataset.layout.pyramid.empty()) dataset.layout.pyramid.resize(masks.size());
    dataset.source = std::make_shared<MaskedSource>(dataset, pyramidOf(masks).source);
}

std::int64_t geoKeyOf(const RawDirectory& directory, std::int64_t key) {
    const std::vector<std::int64_t> keys = directory.integers(GeoKeysTag);
    for (std::size_t at = 4; at + 3 < keys.size(); at += 4)
        if (keys[at] == key && keys[at + 1] == 0) return keys[at + 3];
    return 0;
}

void placeOnMap(Geometry& geometry, const RawDirectory& directory) {
    enum Key : std::uint16_t { ModelType = 1024, RasterType = 1025, LinearUnit = 3076 };
    constexpr int geographic = 2;
    constexpr int pixelIsPoint = 2;
    const std::vector<double> matrix = directory.doubles(TransformationTag);
    const std::vector<double> scale = directory.doubles(PixelScaleTag);
    const std::vector<double> tie = directory.doubles(TiePointTag);
    std::array<Real3, 2> steps{};
    Real3 corner;
    if (scale.size() >= 2 && tie.size() >= 6) {
        steps = {Real3{scale[0], 0, 0}, Real3{0, -scale[1], 0}};
        corner = Real3{tie[3], tie[4], 0} - (steps[0] * tie[0]) - (steps[1] * tie[1]);
    } else if (matrix.size() == 16) {
        steps = {Real3{matrix[0], matrix[4], 0}, Real3{matrix[1], matrix[5], 0}};
        corner = {matrix[3], matrix[7], 0};
    }
    if (!std::isnormal(steps[0].cross(steps[1]).z)) return;
    geometry = {.yUp = true};
    geometry.setStep(0, steps[0]);
    geometry.setStep(1, steps[1]);
    geometry.origin =
        geoKeyOf(directory, RasterType) == pixelIsPoint ? corner : corner + ((steps[0] + steps[1]) / 2);
    const std::int64_t unit = geoKeyOf(directory, LinearUnit);
    if (geoKeyOf(directory, ModelType) == geographic) geometry.unit = "degrees";
    if (unit == 9001) geometry.unit = "m";
    if (unit == 9002 || unit == 9003) geometry.unit = "ft";
}

/// Applies the scale, offset, unit and name that GDAL gives each band.
void applyGdalBands(Dataset& dataset, const std::string& xml) {
    pugi::xml_document document;
    if (xml.empty() || !document.load_string(xml.c_str())) return;
    const std::int64_t channels = dataset.layout.image.channels;
    std::vector<Rescale> rescales(channels);
    std::vector<std::string> names(channels);
    std::set<std::string> units;
    for (const pugi::xml_node& item : document.first_child().children("Item")) {
        const std::string_view role = item.attribute("role").value();
        const std::int64_t band = item.attribute("sample").as_llong(-1);
        if (role.empty())
            dataset.metadata.push_back(
                {std::string("GDAL/") + item.attribute("name").value(), item.child_value()});
        if (band < 0 || band >= channels) continue;
        if (role == "scale") rescales[band].slope = parseFinite(item.child_value(), "a band's scale");
        if (role == "offset") rescales[band].intercept = parseFinite(item.child_value(), "a band's offset");
        if (role == "description") names[band] = item.child_value();
        if (role == "unittype") units.emplace(item.child_value());
    }
    if (std::ranges::count(names, "") == 0) dataset.channelNames = names;
    if (std::ranges::count(rescales, rescales.front()) < channels) {
        dataset = converted(dataset, ScalarType::Float64);
        dataset.source = std::make_shared<BandRescaledSource>(dataset.source, rescales);
    } else if (rescales.front().slope != 0) {
        dataset.rescale = rescales.front();
    }
    if (units.size() == 1) dataset.valueUnit = *units.begin();
}

}  // namespace

bool isGeoTiff(const RawDirectory& directory) {
    return directory.find(GeoKeysTag) || directory.find(GdalNoDataTag);
}

std::optional<double> noDataOf(const RawDirectory& directory) {
    return toNumber<double>(trimmed(directory.text(GdalNoDataTag)));
}

void applyGeoTiff(Dataset& dataset, const RawDirectory& directory, const std::vector<TiffPage>& pages) {
    const ScalarType stored = dataset.layout.image.type;
    // A palette's colours and greys of a few bits are not the stored numbers that the tag speaks of.
    const PageFormat& format = pages.front().format;
    if (const std::optional<double> noData = noDataOf(directory);
        noData && format.photometric != PHOTOMETRIC_PALETTE)
        MissingData{{format.bits < 8 ? std::floor(*noData * 255 / (std::exp2(format.bits) - 1)) : *noData}}
            .applyTo(dataset);
    applyGdalBands(dataset, directory.text(GdalMetadataTag));
    applyMaskPages(dataset, pages);
    if (dataset.valueType() != stored) {
        dataset.isColour = dataset.isColour && dataset.layout.image.channels > 2;
        if (dataset.isColour && !isFloat(stored) && dataset.rescale.isIdentity())
            dataset.window = rangeOfType(stored);
    }
    placeOnMap(dataset.geometry, directory);
    if (dataset.geometry.yUp) markSliceStepAssumed(dataset);
}

}  // namespace texelscope
