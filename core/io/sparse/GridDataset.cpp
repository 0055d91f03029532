#include "core/io/sparse/GridDataset.h"

#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/io/sparse/SparseSource.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

std::vector<MetadataEntry> metadataOfGrid(const GridFacts& facts) {
    constexpr std::array classNames{"unknown", "level set", "fog volume", "staggered"};
    const Region& box = facts.activeBox;
    std::vector<MetadataEntry> metadata{
        {"class", classNames.at(static_cast<std::size_t>(facts.gridClass))},
        {"background", fmt::format("{:.9g}", fmt::join(backgroundOf(facts), ", "))},
        {"value type", facts.typeName},
        {"active box", box.empty() ? "none"
                                   : fmt::format("{}:{},{}:{},{}:{}", box.begin.x, box.end.x, box.begin.y,
                                                 box.end.y, box.begin.z, box.end.z)}};
    for (const auto& [key, value] : facts.metadata)
        if (std::ranges::count(metadata, key, &MetadataEntry::key) == 0) metadata.push_back({key, value});
    return metadata;
}

Dataset datasetOfGrid(const SparseGrid& grid) {
    const GridFacts& facts = grid.facts;
    Dataset dataset{.name = facts.name,
                    .kind = facts.isMask ? ValueKind::Mask : ValueKind::Quantity,
                    .metadata = metadataOfGrid(facts)};
    dataset.layout.image = {.channels = facts.channels, .type = facts.type};
    for (int axis = 0; axis < 3; ++axis) dataset.geometry.setStep(axis, facts.indexToWorld.axes[axis]);
    dataset.geometry.yUp = dataset.geometry.standsOnY = true;
    dataset.isColour = facts.channels == 4 && facts.type == ScalarType::UInt8;
    if (facts.channels == 3) dataset.channelNames = {"x", "y", "z"};
    if (const double band = std::abs(backgroundOf(facts).front());
        facts.gridClass == GridFacts::Class::LevelSet && facts.channels == 1 && isFloat(facts.type)) {
        dataset.isSignedDistance = true;
        if (std::isnormal(band) && band < 1e30) dataset.window = {-band, band};
    }
    if (facts.isFrustum)
        dataset.warnings.push_back({WarningKind::Approximate,
                                    "The grid fills a camera's frustum. It is shown as a box, so its "
                                    "positions are only right at its centre."});
    if (facts.gridClass == GridFacts::Class::Staggered && facts.channels == 3)
        dataset.warnings.push_back({WarningKind::Approximate,
                                    "The grid is staggered: each component belongs to a face of its "
                                    "voxel. They are shown at the voxel's centre."});
    dataset.fileHeader = std::make_shared<const GridHeader>(dataset, grid, Region());
    return withGridBox(dataset, facts.activeBox.empty() ? Region::texel({}) : facts.activeBox);
}

}  // namespace

std::vector<double> backgroundOf(const GridFacts& facts) {
    std::vector<double> values(facts.channels);
    for (std::int64_t channel = 0; channel < facts.channels; ++channel)
        values[channel] = visitScalar(facts.type, [&]<class T>() {
            return static_cast<double>(loadScalar<T>(facts.background.data(), channel));
        });
    return values;
}

const GridHeader* gridHeaderOf(const Dataset& dataset) {
    return dynamic_cast<const GridHeader*>(dataset.fileHeader.get());
}

Dataset withGridBox(Dataset dataset, const Region& box) {
    const SparseGrid grid = gridHeaderOf(dataset)->grid;
    dataset.layout.image.size = box.size();
    dataset.layout.checkedBytes();
    dataset.geometry.origin = grid.facts.indexToWorld(box.begin.as<double>());
    dataset.geometry.originAssumed = false;
    dataset.source = std::make_shared<SparseSource>(grid, box);
    dataset.fileHeader = std::make_shared<const GridHeader>(dataset, grid, box);
    return dataset;
}

std::vector<Dataset> datasetsOfGrids(const std::vector<SparseGrid>& grids) {
    std::vector<Dataset> datasets;
    std::vector<std::string> others;
    for (const SparseGrid& grid : grids) {
        if (grid.facts.channels > 0)
            datasets.push_back(datasetOfGrid(grid));
        else
            others.push_back(fmt::format("\"{}\" ({})", grid.facts.name, grid.facts.typeName));
    }
    if (grids.empty()) throw BadData("it holds no grids.");
    if (datasets.empty())
        throw BadData(fmt::format("it holds only {}. Grids of points are not read.", listOfNames(others)));
    // A file's main grid is a scalar one, although a velocity has three times as many values.
    const bool hasScalars = std::ranges::any_of(
        datasets, [](const Dataset& dataset) { return dataset.layout.image.channels == 1; });
    for (Dataset& dataset : datasets) {
        dataset.isAuxiliary = hasScalars && dataset.layout.image.channels > 1;
        if (!others.empty())
            dataset.warnings.push_back(
                {WarningKind::Skipped,
                 fmt::format("Skipped the grids that hold no numbers: {}.", listOfNames(others))});
    }
    return datasets;
}

std::vector<Region> commonBoxesOf(std::span<const GridFacts> frames) {
    constexpr double tolerance = 0.01;
    const auto isFilled = [](const GridFacts& frame) { return !frame.activeBox.empty(); };
    const auto filled = std::ranges::find_if(frames, isFilled);
    const Transform worldToCommon =
        (filled != frames.end() ? *filled : frames.front()).indexToWorld.inverted();
    std::vector<Index3> shifts;
    Region all;
    for (const GridFacts& frame : frames) {
        const Transform toCommon = worldToCommon * frame.indexToWorld;
        const Real3 shift{std::round(toCommon.origin.x), std::round(toCommon.origin.y),
                          std::round(toCommon.origin.z)};
        const auto linesUpAt = [&](const Index3& voxel) {
            return lengthOf(toCommon(voxel.as<double>()) - voxel.as<double>() - shift) < tolerance;
        };
        const bool linesUp = lengthOf(shift) < maxAxisLength && linesUpAt(frame.activeBox.begin) &&
                             linesUpAt(frame.activeBox.end);
        if (!linesUp && isFilled(frame))
            throw BadData(fmt::format("the voxels of \"{}\" change their size or their alignment at file {}, "
                                      "so the files cannot be frames.",
                                      frame.name, shifts.size() + 1));
        all = all.united(
            frame.activeBox.shifted(shifts.emplace_back(linesUp ? shift.as<std::int64_t>() : Index3())));
    }
    std::vector<Region> boxes(frames.size());
    std::ranges::transform(shifts, boxes.begin(), [&](const Index3& shift) {
        return (all.empty() ? Region::texel({}) : all).shifted(Index3() - shift);
    });
    return boxes;
}

ByteReader byteReaderOf(const SharedFile& file) {
    return {file->size(), [file](std::int64_t offset, WritableBytes out) {
                file->require(offset, std::ssize(out), "a grid");
                file->read(offset, out);
            }};
}

}  // namespace texelscope
