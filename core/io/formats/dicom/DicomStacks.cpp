#include "core/io/formats/dicom/DicomStacks.h"

#include <cmath>
#include <ranges>
#include <set>

namespace texelscope {
namespace {

/// Whether two slices could be of one stack, whatever their image types.
bool belongTogether(const DicomSlice& one, const DicomSlice& other) {
    const auto segmentType = [](const DicomSlice& slice) {
        return slice.segment ? std::optional(slice.segment->type) : std::nullopt;
    };
    const ImageShape& shape = one.pixels.shape;
    // Grey slices of several depths are widened to one.
    const bool alike = one.kind == other.kind && segmentType(one) == segmentType(other) &&
                       (shape.channels == 1 || shape.type == other.pixels.shape.type);
    // Cine loops, segmentations, and other files of many frames with no positions are each a separate stack.
    const auto standsAlone = [](const DicomSlice& slice) {
        return slice.isFilm || slice.segment || (slice.framesInFile > 1 && !slice.position && !slice.tile);
    };
    return alike && haveOneGrid(one, other) && shape.channels == other.pixels.shape.channels &&
           one.pixels.isInverted == other.pixels.isInverted &&
           (one.path == other.path || (!standsAlone(one) && !standsAlone(other)));
}

bool shareAPosition(const DicomStack& one, const DicomStack& other) {
    const DicomSlice& first = one.front();
    std::set<double> depths;
    for (const DicomSlice& slice : one) depths.insert(slice.depthFrom(first));
    return std::ranges::any_of(other, [&](const DicomSlice& slice) {
        const auto nearest = depths.lower_bound(slice.depthFrom(first) - first.tolerance());
        return nearest != depths.end() && *nearest <= slice.depthFrom(first) + first.tolerance();
    });
}

/// Joins stacks that continue each other under another image type. Stacks whose types begin most alike go
/// first.
void joinImageTypes(std::vector<DicomStack>& stacks) {
    std::multimap<std::ptrdiff_t, std::pair<std::size_t, std::size_t>, std::greater<>> pairs;
    std::vector<std::size_t> homes;
    for (const DicomStack& stack : stacks) {
        const std::string& type = stack.front().imageType;
        for (const std::size_t earlier : homes)
            if (const DicomSlice& other = stacks[earlier].front();
                other.position && belongTogether(other, stack.front()))
                pairs.emplace(std::ranges::mismatch(type, other.imageType).in1 - type.begin(),
                              std::pair(earlier, homes.size()));
        homes.push_back(homes.size());
    }
    for (const auto& [one, other] : pairs | std::views::values) {
        const auto [kept, emptied] = std::minmax({homes[one], homes[other]});
        if (kept == emptied || shareAPosition(stacks[kept], stacks[emptied])) continue;
        std::ranges::move(std::exchange(stacks[emptied], {}), std::back_inserter(stacks[kept]));
        std::ranges::replace(homes, emptied, kept);
    }
    std::erase_if(stacks, [](const DicomStack& stack) { return stack.empty(); });
}

/// Removes and returns the largest set of slices whose corners lie on one line through the first slice. The
/// slices are sorted by depth. That line is the normal, unless the gantry was tilted.
DicomStack takeLongestLine(DicomStack& slices) {
    const DicomSlice first = slices.front();
    const auto rise = [&](const DicomSlice& slice) {
        return slice.depthFrom(first) - first.depthFrom(first);
    };
    const auto isAbove = [&](const DicomSlice& slice) { return rise(slice) > first.tolerance(); };
    std::vector<Real3> lines{first.normal() / first.normal().dot(first.normal())};
    if (isAbove(slices.back()))
        for (const DicomSlice* through : {&slices.back(), &*std::ranges::find_if(slices, isAbove)})
            lines.push_back((*through->position - *first.position) / rise(*through));
    const double reach =
        std::max(std::min(first.spacing.x, first.spacing.y) / 2, first.spacing.x > 0 ? 0.02 : 0.5);
    const auto offLine = [&](const Real3& line) {
        return [&, line](const DicomSlice& slice) {
            const Real3 off = *slice.position - *first.position - (line * rise(slice));
            return off.dot(off) > reach * reach;
        };
    };
    const Real3 best = std::ranges::min(
        lines, {}, [&](const Real3& line) { return std::ranges::count_if(slices, offLine(line)); });
    const auto taken = std::ranges::stable_partition(slices, offLine(best));
    DicomStack line(std::move_iterator(taken.begin()), std::move_iterator(taken.end()));
    slices.erase(taken.begin(), taken.end());
    return line;
}

void sortByDepth(DicomStack& slices) {
    const DicomSlice first = slices.front();
    std::ranges::stable_sort(slices, {}, [&](const DicomSlice& slice) { return slice.depthFrom(first); });
}

/// The time point and the acquisition that a slice says it belongs to.
using ClaimedTime = std::tuple<std::vector<double>, double, double>;

ClaimedTime claimedTimeOf(const DicomSlice& slice) {
    return {slice.order.dimensions, slice.order.timePoint, slice.order.acquisition};
}

/// Makes a stack of the first slice at each position, another of the second, and so on. With `asClaimed`,
/// slices are first separated by the time that they claim.
std::vector<DicomStack> byTime(const std::vector<DicomStack>& places, bool asClaimed) {
    std::map<std::pair<ClaimedTime, std::size_t>, DicomStack> times;
    for (const DicomStack& place : places)
        for (std::map<ClaimedTime, std::size_t> turns; const DicomSlice& slice : place) {
            const ClaimedTime claimed = asClaimed ? claimedTimeOf(slice) : ClaimedTime();
            times[{claimed, turns[claimed]++}].push_back(slice);
        }
    std::vector<DicomStack> stacks;
    std::ranges::move(times | std::views::values, std::back_inserter(stacks));
    return stacks;
}

bool isEvenStack(const DicomStack& stack) {
    std::vector<double> depths;
    std::ranges::transform(stack, std::back_inserter(depths),
                           [&](const DicomSlice& slice) { return slice.depthFrom(stack.front()); });
    return areEvenlySpaced(depths);
}

/// Whether the stacks are even scans of one stretch that are offset from each other.
bool areRepeatedScans(const std::vector<DicomStack>& stacks) {
    const DicomSlice& first = stacks.front().front();
    return stacks.size() > 1 && std::ranges::all_of(stacks, [&](const DicomStack& stack) {
               return stack.size() > 2 && isEvenStack(stack) &&
                      stack.front().depthFrom(first) < stacks.front().back().depthFrom(first) &&
                      stack.back().depthFrom(first) > first.depthFrom(first);
           });
}

std::vector<DicomStack> timesOf(const std::vector<DicomStack>& places) {
    std::vector<DicomStack> turns = byTime(places, false);
    const bool isRegular = turns.back().size() == places.size();
    if (isRegular && isEvenStack(turns.front())) return turns;
    // Where slices are missing, their order at a position no longer tells their time, so the time that they
    // claim is used. That is no use with a scanner that starts a new acquisition every few slices.
    const std::vector<DicomStack> claimed = byTime(places, true);
    const bool isSound =
        claimed.size() == turns.size() || std::ranges::count(claimed, places.size(), &DicomStack::size) > 0;
    return areRepeatedScans(claimed) || (!isRegular && isSound) ? claimed : turns;
}

void addFrame(DicomVolume& volume, const DicomStack& stack) {
    const std::int64_t frame = volume.places.empty() ? 0 : volume.frames;
    if (frame == 0) volume.planes = stack;
    for (std::int64_t plane = 0; const DicomSlice& slice : stack) volume.add(frame, plane++, slice);
}

}  // namespace

bool haveOneGrid(const DicomSlice& one, const DicomSlice& other) {
    const auto agree = [&](int axis) {
        // Over the whole picture, the spacings must agree to a quarter of a texel.
        const double drift =
            std::abs(one.spacing[axis] - other.spacing[axis]) * static_cast<double>(one.size[axis]);
        const auto turn = [&] { return one.directions->at(axis) - other.directions->at(axis); };
        return drift <= one.spacing[axis] / 4 && (!one.directions || turn().dot(turn()) < 2e-4);
    };
    return one.size == other.size && one.position.has_value() == other.position.has_value() &&
           one.directions.has_value() == other.directions.has_value() &&
           one.tile.has_value() == other.tile.has_value() &&
           (!one.tile || one.pixels.shape.size == other.pixels.shape.size) && agree(0) && agree(1);
}

std::vector<DicomStack> stacksOfSeries(const DicomStack& slices) {
    std::vector<DicomStack> groups;
    for (const DicomSlice& slice : slices) {
        const auto group = std::ranges::find_if(groups.rbegin(), groups.rend(), [&](const DicomStack& each) {
            return each.front().imageType == slice.imageType && belongTogether(each.front(), slice);
        });
        (group != groups.rend() ? *group : groups.emplace_back()).push_back(slice);
    }
    joinImageTypes(groups);
    std::vector<DicomStack> stacks;
    for (DicomStack& group : groups) {
        if (!group.front().position) {
            stacks.push_back(std::move(group));
            continue;
        }
        sortByDepth(group);
        while (!group.empty()) stacks.push_back(takeLongestLine(group));
    }
    return stacks;
}

std::vector<DicomStack> byPosition(DicomStack slices) {
    const DicomSlice first = slices.front();
    sortByDepth(slices);
    std::vector<DicomStack> places;
    std::set<std::tuple<std::string, int, DicomOrder>> seen;
    for (DicomSlice& slice : slices) {
        if (places.empty() ||
            slice.depthFrom(first) - places.back().front().depthFrom(first) > first.tolerance()) {
            places.emplace_back();
            seen.clear();
        }
        if (slice.instance.empty() || seen.emplace(slice.instance, slice.frame, slice.order).second)
            places.back().push_back(std::move(slice));
    }
    for (DicomStack& place : places)
        std::ranges::stable_sort(place, {},
                                 [](const DicomSlice& slice) { return std::tie(slice.order, slice.frame); });
    return places;
}

std::vector<DicomVolume> volumesOfStack(DicomStack slices) {
    std::vector<DicomVolume> volumes(1);
    if (const DicomSlice& first = slices.front(); !first.position && !first.rank && !first.isFilm) {
        std::ranges::stable_sort(slices, {}, [](const DicomSlice& slice) {
            return std::tie(slice.order.instance, slice.order.dimensions, slice.frame);
        });
        addFrame(volumes.front(), slices);
        return volumes;
    }
    const std::vector<DicomStack> places = byPosition(std::move(slices));
    for (const DicomStack& stack : timesOf(places))
        addFrame(stack.size() == places.size() ? volumes.front() : volumes.emplace_back(), stack);
    if (volumes.front().places.empty()) volumes.erase(volumes.begin());
    return volumes;
}

}  // namespace texelscope
