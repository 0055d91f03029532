#include "core/io/dicom/DicomSeries.h"

#include <fmt/ranges.h>
#include <tbb/enumerable_thread_specific.h>

#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "core/data/Conversion.h"
#include "core/data/Text.h"
#include "core/io/arrays/ChunkedArray.h"

namespace texelscope {
namespace {

using Stack = std::vector<DicomSlice>;

/// Positions that are closer than this, in millimetres, are the same.
constexpr double samePlace = 0.005;

Real3 normalOf(const DicomSlice& slice) {
    return slice.directions ? slice.directions->front().cross(slice.directions->back()) : Real3{0, 0, 1};
}

double depthOf(const DicomSlice& slice, const DicomSlice& first) {
    return slice.position.value_or(Real3{}).dot(normalOf(first));
}

bool belongTogether(const DicomSlice& one, const DicomSlice& other) {
    const auto isParallel = [&](int axis) {
        return one.directions->at(axis).dot(other.directions->at(axis)) > 0.9999;
    };
    const bool alike = one.series == other.series && one.kind == other.kind && one.pixels == other.pixels &&
                       one.position.has_value() == other.position.has_value() &&
                       one.directions.has_value() == other.directions.has_value();
    // Files of many frames with no positions are each a thing of their own.
    const bool standsAlone = (one.framesInFile > 1 && !one.position) || one.isFilm || other.isFilm;
    return alike && (!one.directions || (isParallel(0) && isParallel(1))) &&
           (!standsAlone || one.path == other.path);
}

/// The same positions at one time after another.
using Frames = std::vector<Stack>;

/// The slices at each position, in order along the normal, and within each in the order of time.
std::vector<Stack> byPosition(Stack slices) {
    const DicomSlice first = slices.front();
    std::ranges::stable_sort(slices, {}, [&](const DicomSlice& slice) { return depthOf(slice, first); });
    std::vector<Stack> places;
    for (const DicomSlice& slice : slices) {
        if (places.empty() || depthOf(slice, first) - depthOf(places.back().front(), first) > samePlace)
            places.emplace_back();
        const auto isCopy = [&](const DicomSlice& other) {
            return std::tie(other.instance, other.frame, other.number, other.timePoint) ==
                   std::tie(slice.instance, slice.frame, slice.number, slice.timePoint);
        };
        if (slice.instance.empty() || std::ranges::none_of(places.back(), isCopy))
            places.back().push_back(slice);
    }
    for (Stack& place : places)
        std::ranges::stable_sort(place, {}, [](const DicomSlice& slice) {
            return std::tuple(slice.timePoint.first, slice.time, slice.timePoint.second, slice.number,
                              slice.frame);
        });
    return places;
}

/// The frames that have every position come first, as one series. Each incomplete frame follows by itself.
std::vector<Frames> framesOf(Stack slices) {
    if (!slices.front().position && !slices.front().isFilm) {
        std::ranges::stable_sort(
            slices, {}, [](const DicomSlice& slice) { return std::pair(slice.number, slice.frame); });
        return {{slices}};
    }
    const std::vector<Stack> places = byPosition(std::move(slices));
    const bool isRegular = std::ranges::all_of(
        places, [&](const Stack& place) { return place.size() == places.front().size(); });
    // Where slices are missing, their turn at a position no longer tells their time, so their own word is
    // taken.
    std::map<std::pair<std::pair<double, double>, std::size_t>, Stack> byTime;
    for (const Stack& place : places)
        for (std::map<std::pair<double, double>, std::size_t> turns; const DicomSlice& slice : place) {
            const std::pair<double, double> point = isRegular ? std::pair(0.0, 0.0) : slice.timePoint;
            byTime[{point, turns[point]++}].push_back(slice);
        }
    std::vector<Frames> series(1);
    for (const auto& [time, stack] : byTime)
        (stack.size() == places.size() ? series.front() : series.emplace_back()).push_back(stack);
    if (series.front().empty()) series.erase(series.begin());
    return series;
}

void warnOfGaps(Dataset& dataset, const std::vector<double>& depths, double step) {
    std::vector<std::string> gaps;
    for (std::size_t index = 1; index < depths.size(); ++index)
        if (const double gap = depths[index] - depths[index - 1];
            std::abs(gap - step) > std::max(0.02 * step, 0.011))
            gaps.push_back(fmt::format("{:.4g} mm between slices {} and {}", gap, index - 1, index));
    if (gaps.empty()) return;
    constexpr std::size_t most = 3;
    dataset.warnings.push_back(
        fmt::format("Slices are missing or unevenly spaced: the usual step is {:.4g} mm, but there is a gap "
                    "of {}{}. They are shown at even steps.",
                    step, fmt::join(std::span(gaps).first(std::min(gaps.size(), most)), ", "),
                    gaps.size() > most ? fmt::format(", and {} more", gaps.size() - most) : ""));
    dataset.coordinates[2] =
        std::make_shared<AxisCoordinates>(AxisCoordinates{"slice position", "mm", depths});
}

void placeStack(Dataset& dataset, const Stack& stack) {
    const DicomSlice& first = stack.front();
    Geometry& geometry = dataset.geometry;
    geometry.oriented = first.directions.has_value();
    geometry.origin = first.position.value_or(Real3{});
    for (int axis = 0; axis < 3; ++axis) {
        if (first.directions) geometry.setStep(axis, axis < 2 ? first.directions->at(axis) : normalOf(first));
        geometry.spacing[axis] = 1;
        geometry.setSpacing(axis, std::abs(first.spacing[axis]));
    }
    geometry.spacingAssumed = first.spacing.x == 0;
    if (!geometry.spacingAssumed) geometry.unit = "mm";
    if (!first.position || stack.size() < 2) return;

    std::vector<double> depths;
    std::vector<double> steps;
    for (const DicomSlice& slice : stack) {
        if (!depths.empty()) steps.push_back(depthOf(slice, first) - depths.back());
        depths.push_back(depthOf(slice, first));
    }
    std::ranges::sort(steps);
    const double usual = steps[(steps.size() - 1) / 2];
    warnOfGaps(dataset, depths, usual);
    // With a tilted gantry, the line through the slices' corners is not their normal.
    const double count =
        dataset.coordinates[2] ? (depths.back() - depths.front()) / usual : static_cast<double>(steps.size());
    geometry.setStep(2, (*stack.back().position - *first.position) * (1 / count));
}

/// Reads frames of files, and keeps the file of many that each thread read last.
class SliceReader {
public:
    SliceReader(Stack slices, std::int64_t depth, ScalarType type)
        : m_slices(std::move(slices)), m_depth(depth), m_type(type) {}

    void read(const Shape& place, WritableBytes out) const {
        const DicomSlice& slice = m_slices[(place[0] * m_depth) + place[1]];
        const ImageShape& stored = slice.pixels.shape;
        if (m_type == stored.type) {
            readStored(slice, out);
            return;
        }
        ChunkedArray own{{stored.size.product() * stored.channels},
                         {stored.size.product() * stored.channels},
                         stored.type};
        own.open = [&] { return [&](const Shape&, WritableBytes texels) { readStored(slice, texels); }; };
        Dataset row = own.dataset("x");
        row.rescale = slice.rescale;
        converted(row, m_type).source->read({}, row.layout.image.region(), out);
    }

private:
    void readStored(const DicomSlice& slice, WritableBytes out) const {
        slice.stamp.requireOf(slice.path);
        std::unique_ptr<DicomFile>& file = m_files.local();
        try {
            if (!file || file->path() != slice.path) file = std::make_unique<DicomFile>(slice.path);
            if (file->pixels() != slice.pixels)
                throw BadData("it has changed since it was opened. Open it again.");
            file->readFrame(slice.frame, out);
        } catch (const BadData& error) {
            if (m_slices.front().path == m_slices.back().path) throw;
            throw FileError(slice.path.string(), error.what());
        }
    }

    Stack m_slices;
    std::int64_t m_depth;
    ScalarType m_type;
    mutable tbb::enumerable_thread_specific<std::unique_ptr<DicomFile>> m_files;
};

Dataset datasetOfFrames(const Frames& frames) {
    Stack all;
    for (const Stack& stack : frames) all.insert(all.end(), stack.begin(), stack.end());
    const DicomSlice first = all.front();
    const ImageShape& shape = first.pixels.shape;
    const bool oneRescale =
        std::ranges::all_of(all, [&](const DicomSlice& slice) { return slice.rescale == first.rescale; });
    const ScalarType widened = bytesOf(shape.type) <= 2 ? ScalarType::Float32 : ScalarType::Float64;
    ChunkedArray array{
        {std::ssize(frames), std::ssize(frames.front()), shape.size.y, shape.size.x, shape.channels},
        {1, 1, shape.size.y, shape.size.x, shape.channels},
        oneRescale ? shape.type : widened};
    array.open = [reader = std::make_shared<const SliceReader>(std::move(all), array.shape[1], array.type)] {
        return std::bind_front(&SliceReader::read, reader);
    };

    Dataset dataset = array.dataset("tzyxc");
    dataset.name = first.seriesName;
    if (oneRescale) dataset.rescale = first.rescale;
    dataset.isColour = shape.channels == 3;
    dataset.invertedGrey = first.pixels.photometric == "MONOCHROME1";
    if (!dataset.isColour) dataset.window = frames.front()[frames.front().size() / 2].window;
    if (first.seriesName.starts_with("CT") && !dataset.isColour) dataset.valueUnit = "HU";
    dataset.metadata = DicomFile(first.path).metadata();
    placeStack(dataset, frames.front());
    if (frames.size() > 1 && first.time && frames.back().front().time > first.time) {
        for (const Stack& stack : frames)
            dataset.frameTimes.push_back(stack.front().time.value_or(*first.time) - *first.time);
        dataset.timeUnit = "s";
    }
    if (first.kind.find("MOSAIC") != std::string::npos)
        dataset.warnings.emplace_back("Each picture is a mosaic of slices. The Info panel or --tiles stacks "
                                      "them, without their positions.");
    return dataset;
}

}  // namespace

std::vector<Dataset> datasetsOfSlices(const std::vector<DicomSlice>& slices) {
    std::vector<Stack> groups;
    for (const DicomSlice& slice : slices) {
        const auto group = std::ranges::find_if(groups.rbegin(), groups.rend(), [&](const Stack& each) {
            return belongTogether(each.front(), slice);
        });
        (group != groups.rend() ? *group : groups.emplace_back()).push_back(slice);
    }
    std::vector<Dataset> datasets;
    for (const Stack& group : groups) {
        const DicomSlice& first = group.front();
        const bool hasOtherEchoes = std::ranges::any_of(groups, [&](const Stack& other) {
            return other.front().series == first.series && other.front().echoTime != first.echoTime;
        });
        const std::vector<Frames> series = framesOf(group);
        for (const Frames& frames : series) {
            Dataset& dataset = datasets.emplace_back(datasetOfFrames(frames));
            if (hasOtherEchoes) dataset.name += fmt::format(", TE {} ms", first.echoTime);
            if (series.size() > 1)
                dataset.warnings.push_back(fmt::format(
                    "The series does not have the same slices at every time, so it is listed in {} parts.",
                    series.size()));
        }
    }
    return datasets;
}

}  // namespace texelscope
