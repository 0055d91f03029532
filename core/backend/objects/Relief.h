#pragma once

#include "core/backend/objects/BitMask.h"
#include "core/backend/objects/Forest.h"
#include <limits>

namespace texelscope {

/// The texels of a mask by their ranks, each with a height.
template <class Real>
struct Relief {
    /// A level below every height.
    static constexpr Real bottom = -std::numeric_limits<Real>::infinity();

    /// Visits the texel itself in place of a neighbour outside the mask, which is quicker than a branch.
    template <class Visitor>
    ON_EXECUTOR void forEachNeighbour(std::uint32_t texel, const Visitor& visit) const {
        const Place place = places[texel];
        // Ranks follow each other along x.
        visit(texel - (mask.has(place - 1) ? 1 : 0));
        for (int index = 0; index < neighbours.count; ++index) {
            const Place other = place + neighbours.offsets[index];
            visit(texel + ((mask.rankOf(other) - texel) * (mask.has(other) ? 1 : 0)));
        }
        visit(texel + (mask.has(place + 1) ? 1 : 0));
    }

    RankedMask mask;
    Neighbours neighbours;
    const Place* places = nullptr;
    Real* heights = nullptr;
};

/// The relief of an image's values times a sign. NaN gets the lowest finite height.
template <class Real, class Executor>
Owned<Relief<Real>> reliefOf(Executor& executor, const Owned<BitMask>& bits, int connectivity,
                             const ChannelOperand& image, Real sign) {
    const Owned<RankedMask> counted = ranked(executor, bits);
    const RankedMask mask = counted.view;
    Owned<Relief<Real>> relief{{mask, mask.neighbours(connectivity)}, counted.arrays};
    const Place* const places = relief.keep(placesOf(executor, mask));
    Real* const heights = relief.keep(executor.template allocate<Real>(mask.count));
    const auto valueAt = executor.template valuesOf<Real>(image);
    executor.forEach("reading heights", mask.count, [=] ON_EXECUTOR(std::uint32_t texel) {
        constexpr Real lowest = std::numeric_limits<Real>::lowest();
        const Real height = sign * valueAt(mask.texelAt(places[texel]));
        heights[texel] = height > lowest ? height : lowest;
    });
    relief.view.places = places;
    relief.view.heights = heights;
    return relief;
}

// Reconstruction by dilation gives each texel the highest level at which a marker can reach it without
// crossing a lower texel. Climbing to the highest neighbour cuts the relief into basins, one for each peak.
// As in Borůvka's algorithm, each group of basins then joins the group beyond its highest saddle, until no
// saddle is higher than the group's marker. That takes a logarithmic number of rounds, however the ridges
// wind.

template <class Real>
struct Reconstruction {
    /// Marks the elements of `basins` that hold a basin's number, and no longer a texel's.
    static constexpr std::uint32_t numbered = 1U << 31U;

    ON_EXECUTOR std::uint32_t basinOf(std::uint32_t texel) const { return basins[texel] & ~numbered; }
    ON_EXECUTOR std::uint32_t groupOf(std::uint32_t texel) const { return groups.parents[basinOf(texel)]; }
    ON_EXECUTOR Real at(std::uint32_t texel) const {
        return std::min({relief.heights[texel], ceilings[basinOf(texel)], markers[groupOf(texel)]});
    }

    Relief<Real> relief;
    std::uint32_t* basins = nullptr;
    Forest groups;
    /// The highest marker of each group.
    Real* markers = nullptr;
    /// The lowest saddle over which each basin has joined a group.
    Real* ceilings = nullptr;
};

/// Gives each texel the number of its basin, and returns how many there are.
template <class Real, class Executor>
std::uint32_t findBasins(Executor& executor, const Relief<Real>& relief, std::uint32_t* basins) {
    constexpr std::uint32_t numbered = Reconstruction<Real>::numbered;
    const std::uint32_t count = relief.mask.count;
    executor.forEach("climbing", count, [=] ON_EXECUTOR(std::uint32_t texel) {
        std::uint32_t highest = texel;
        Real top = relief.heights[texel];
        relief.forEachNeighbour(texel, [&](std::uint32_t other) {
            const Real height = relief.heights[other];
            // Bitwise tests take no branch.
            const int isHigher = int{height > top} | (int{height == top} & int{other < highest});
            highest += (other - highest) * isHigher;
            top = std::max(top, height);
        });
        basins[texel] = highest;
    });
    // A GPU climbs from all texels at once, so none would find a path that another has shortened.
    if (Executor::lanes == 1) flatten(executor, {basins, count});
    const Scratch<std::uint32_t> counter = executor.template zeros<std::uint32_t>(1);
    std::uint32_t* const peaks = counter.get();
    executor.forEach("numbering peaks", count, [=] ON_EXECUTOR(std::uint32_t texel) {
        if (basins[texel] == texel) basins[texel] = shared(*peaks).add(1) | numbered;
    });
    executor.forEach("numbering basins", count, [=] ON_EXECUTOR(std::uint32_t texel) {
        std::uint32_t number = texel;
        while (number < numbered) number = shared(basins[number]).load();
        for (std::uint32_t own = texel, next = 0; (next = shared(basins[own]).load()) < numbered; own = next)
            shared(basins[own]).store(number);
    });
    return executor.fetched(peaks);
}

/// Joins each group to the one beyond its highest saddle, if that is above its marker. Returns whether any
/// was.
template <class Real, class Executor>
bool joinGroups(Executor& executor, const Reconstruction<Real>& found, Real* saddles, std::uint32_t* beyond) {
    const Forest groups = found.groups;
    const Scratch<std::uint32_t> flag = executor.template zeros<std::uint32_t>(1);
    std::uint32_t* const hasSaddles = flag.get();
    executor.forEach("clearing saddles", groups.count, [=] ON_EXECUTOR(std::uint32_t group) {
        saddles[group] = found.markers[group];
        beyond[group] = group;
    });
    executor.forEach("finding saddles", found.relief.mask.count, [=] ON_EXECUTOR(std::uint32_t texel) {
        const std::uint32_t group = found.groupOf(texel);
        const Real height = found.relief.heights[texel];
        const Real known = shared(saddles[group]).load();
        if (height <= known) return;
        Real best = known;
        found.relief.forEachNeighbour(texel, [&](std::uint32_t other) {
            const Real beside = found.relief.heights[other];
            best = std::max(best, found.groupOf(other) != group ? beside : known);
        });
        if (best == known) return;
        shared(saddles[group]).raise(std::min(best, height));
        shared(*hasSaddles).raise(1);
    });
    if (executor.fetched(hasSaddles) == 0) return false;
    executor.forEach("crossing saddles", found.relief.mask.count, [=] ON_EXECUTOR(std::uint32_t texel) {
        const std::uint32_t group = found.groupOf(texel);
        const Real saddle = saddles[group];
        if (saddle == found.markers[group] || found.relief.heights[texel] < saddle ||
            shared(beyond[group]).load() != group)
            return;
        found.relief.forEachNeighbour(texel, [&](std::uint32_t other) {
            if (found.relief.heights[other] >= saddle && found.groupOf(other) != group)
                shared(beyond[group]).store(found.groupOf(other));
        });
    });
    executor.forEach("lowering basins", groups.count, [=] ON_EXECUTOR(std::uint32_t basin) {
        if (const std::uint32_t group = groups.parents[basin]; beyond[group] != group)
            found.ceilings[basin] = std::min(found.ceilings[basin], saddles[group]);
    });
    executor.forEach("joining basins", groups.count, [=] ON_EXECUTOR(std::uint32_t group) {
        if (beyond[group] != group) groups.unite(group, beyond[group]);
    });
    flatten(executor, groups);
    executor.forEach("raising markers", groups.count, [=] ON_EXECUTOR(std::uint32_t basin) {
        if (const std::uint32_t group = groups.parents[basin]; group != basin)
            shared(found.markers[group]).raise(found.markers[basin]);
    });
    return true;
}

/// `markerOf(texel)` must not be above the texel's height. Every texel has a marker of at least `floor`.
template <class Real, class Executor, class MarkerOf>
Owned<Reconstruction<Real>> reconstructed(Executor& executor, const Relief<Real>& relief, Real floor,
                                          const MarkerOf& markerOf) {
    Owned<Reconstruction<Real>> result{{relief}};
    Reconstruction<Real> found = result.view;
    found.basins = result.keep(executor.template allocate<std::uint32_t>(relief.mask.count));
    const std::uint32_t count = findBasins(executor, relief, found.basins);
    found.groups = {result.keep(executor.template allocate<std::uint32_t>(count)), count};
    found.markers = result.keep(executor.template allocate<Real>(count));
    found.ceilings = result.keep(executor.template allocate<Real>(count));
    executor.forEach("starting groups", count, [=] ON_EXECUTOR(std::uint32_t basin) {
        found.groups.parents[basin] = basin;
        found.markers[basin] = floor;
        found.ceilings[basin] = INFINITY;
    });
    executor.forEach("placing markers", relief.mask.count, [=] ON_EXECUTOR(std::uint32_t texel) {
        shared(found.markers[found.basinOf(texel)]).raise(markerOf(texel));
    });
    const Scratch<Real> saddles = executor.template allocate<Real>(count);
    const Scratch<std::uint32_t> beyond = executor.template allocate<std::uint32_t>(count);
    while (joinGroups(executor, found, saddles.get(), beyond.get())) {
    }
    result.view = found;
    return result;
}

}  // namespace texelscope
