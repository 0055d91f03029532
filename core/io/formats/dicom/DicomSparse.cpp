#include "core/io/formats/dicom/DicomSparse.h"

#include <fmt/format.h>

#include <cmath>
#include <ranges>
#include <set>

#include "core/base/HostBudget.h"
#include "core/io/formats/dicom/DicomFile.h"
#include "core/io/formats/dicom/DicomStacks.h"

namespace texelscope {
namespace {

const DicomSlice& nearestPlane(const DicomStack& planes, const DicomSlice& slice) {
    const auto depth = [&](const DicomSlice& each) { return each.depthFrom(planes.front()); };
    const auto above = std::ranges::lower_bound(planes, depth(slice), {}, depth);
    if (above == planes.begin()) return *above;
    return above == planes.end() || depth(slice) - depth(above[-1]) < depth(*above) - depth(slice) ? above[-1]
                                                                                                   : *above;
}

DicomStack distinctPlanes(const DicomStack& slices) {
    DicomStack planes;
    for (const DicomStack& place : byPosition(slices)) planes.push_back(place.front());
    return planes;
}

bool liesOnScan(const DicomStack& planes, const DicomStack& scan) {
    const DicomSlice& first = planes.front();
    const bool isItsScan = first.segment->scan.empty()
                               ? first.frameOfReference == scan.front().frameOfReference
                               : first.segment->scan == scan.front().series;
    return isItsScan && first.position && haveOneGrid(first, scan.front()) &&
           std::ranges::all_of(planes, [&](const DicomSlice& plane) {
               const Real3 off = *plane.position - *nearestPlane(scan, plane).position;
               return std::sqrt(off.dot(off)) <= 5 * first.tolerance();
           });
}

/// Adds the planes that were left out between `planes`, at a step of which every gap is a multiple.
DicomStack withEmptyPlanes(const DicomStack& planes) {
    constexpr double mostPlanes = 1 << 14;
    const DicomSlice& first = planes.front();
    if (planes.size() < 2 || first.tile) return planes;
    std::vector<double> gaps;
    for (std::size_t index = 1; index < planes.size(); ++index)
        gaps.push_back(planes[index].depthFrom(first) - planes[index - 1].depthFrom(first));
    const auto divides = [&](double step) {
        return step > 0 && planes.back().depthFrom(first) - first.depthFrom(first) < mostPlanes * step &&
               std::ranges::all_of(
                   gaps,
                   [&](double gap) {
                       return gap > step / 2 && std::abs(std::remainder(gap / step, 1)) < 0.05;
                   });
    };
    // Slices may be thinner than their step, so a gap that comes more than once counts for more than a
    // thickness.
    const double least = std::ranges::min(gaps);
    const bool repeats = std::ranges::count_if(gaps, [&](double gap) { return gap < 1.05 * least; }) > 1;
    const std::array steps{first.position ? first.spacing.z : 1, repeats ? least : 0, first.thickness, least};
    const auto* const step = std::ranges::find_if(steps, divides);
    if (step == steps.end()) return planes;
    DicomStack all{first};
    for (std::size_t index = 0; index < gaps.size(); ++index) {
        const DicomSlice& from = planes[index];
        const double count = std::round(gaps[index] / *step);
        for (int turn = 1; turn < count; ++turn) {
            DicomSlice& empty = all.emplace_back(from);
            if (from.position)
                empty.position =
                    *from.position + ((*planes[index + 1].position - *from.position) * (turn / count));
            else
                empty.rank = from.depthFrom(first) + turn;
        }
        all.push_back(planes[index + 1]);
    }
    return all;
}

DicomVolume onPlanes(const DicomStack& slices, const DicomStack& planes) {
    std::set<double> times;
    for (const DicomSlice& slice : slices) times.insert(slice.order.timePoint);
    DicomVolume volume{planes};
    for (const DicomSlice& slice : slices)
        volume.add(std::distance(times.begin(), times.find(slice.order.timePoint)),
                   &nearestPlane(planes, slice) - planes.data(), slice);
    for (DicomSlice& plane : volume.planes) plane.window = slices.front().window;
    return volume;
}

/// Whether a segmentation's segments overlap. Unless the file says, this reads the frames that share a place.
bool segmentsOverlap(const DicomVolume& volume) {
    const DicomSlice& first = volume.places.begin()->second.front();
    if (first.segment->overlaps) return *first.segment->overlaps;
    std::optional<DicomFile> file;
    for (const DicomStack& place : volume.places | std::views::values) {
        if (place.size() < 2) continue;
        if (!file) file.emplace(first.path);
        requireHostMemory(2 * first.pixels.shape.bytes(), "each of its frames must be decoded whole");
        std::vector<std::byte> marked(first.pixels.shape.bytes());
        std::vector<std::byte> own(marked.size());
        std::byte shared{};
        for (const DicomSlice& slice : place) {
            file->readFrame(slice.frame, slice.pixels, own);
            for (std::size_t texel = 0; texel < own.size(); ++texel) {
                shared |= marked[texel] & own[texel];
                marked[texel] |= own[texel];
            }
        }
        if (shared != std::byte{}) return true;
    }
    return false;
}

}  // namespace

std::vector<DicomVolume> volumesOfSegmentation(const DicomStack& slices,
                                               const std::vector<DicomStack>& scans) {
    const DicomStack own = distinctPlanes(slices);
    const auto scan =
        std::ranges::find_if(scans, [&](const DicomStack& each) { return liesOnScan(own, each); });
    const DicomStack planes = scan != scans.end() ? *scan : withEmptyPlanes(own);
    std::map<int, DicomStack> segments;
    for (const DicomSlice& slice : slices) segments[slice.segment->number].push_back(slice);
    std::vector volumes{onPlanes(slices, planes)};
    if (segments.size() == 1 ||
        (slices.front().segment->type == DicomSegment::Type::Binary && !segmentsOverlap(volumes.front())))
        return volumes;
    volumes.clear();
    for (auto& [number, frames] : segments) {
        for (DicomSlice& frame : frames)
            frame.seriesName += frame.segment->label.empty() ? fmt::format(": segment {}", number)
                                                             : ": " + frame.segment->label;
        volumes.push_back(onPlanes(frames, planes));
    }
    return volumes;
}

DicomVolume volumeOfTiles(const DicomStack& tiles) {
    const DicomSlice& first = tiles.front();
    DicomVolume volume = onPlanes(tiles, distinctPlanes(tiles));
    const Index3& tile = first.pixels.shape.size;
    const std::int64_t each = divideRoundingUp(first.size.x, tile.x) * divideRoundingUp(first.size.y, tile.y);
    if (first.tile->isOfFullGrid && std::ssize(volume.places) / std::ssize(volume.planes) < each)
        throw BadData("it lacks some of its picture's tiles. If the picture is split over several files, "
                      "open their folder.");
    return volume;
}

}  // namespace texelscope
