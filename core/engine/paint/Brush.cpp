#include "core/engine/paint/Brush.h"
#include "core/engine/DeviceContext.h"
#include <ranges>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

/// A position that lies on the border between two texels, but for rounding, belongs to the higher one.
constexpr double tieBreak = 1e-6;

/// The texels between the least and the greatest of some positions, as far as an image goes.
Region texelsAround(std::span<const Real3> positions, const Index3& size) {
    Region box{size, {}};
    for (const Real3& position : positions)
        for (int axis = 0; axis < 3; ++axis) {
            const auto texel = static_cast<std::int64_t>(
                std::clamp(std::floor(position[axis] + tieBreak), -1.0, static_cast<double>(size[axis])));
            box.begin[axis] = std::min(box.begin[axis], texel);
            box.end[axis] = std::max(box.end[axis], texel + 1);
        }
    return box.intersected(Region::whole(size));
}

/// The volume that a brush sweeps in one move, in the even positions of the labels.
class SweptBrush {
public:
    SweptBrush(const PaintJob& job, const BrushMove& move)
        : m_job(&job), m_move(move), m_size(job.labels.shape().size), m_toEven(job.toWorld.inverted()),
          m_from(m_toEven(move.from)), m_to(m_toEven(move.to)) {
        if (!move.normal) return;
        m_move.normal = normalised(*move.normal);
        m_evenNormal = normalised(job.toWorld.gradientBefore(*m_move.normal));
        if (m_evenNormal[dominantAxis(m_evenNormal)] < 0) m_evenNormal = m_evenNormal * -1;
    }

    Region bounds() const {
        Real3 reach;
        for (int axis = 0; axis < 3; ++axis)
            reach[axis] =
                m_move.radius * lengthOf(flattened(m_toEven.gradientBefore(Transform().axes[axis])));
        // A slanted slice also cuts texels whose centres lie beside it.
        if (m_move.normal && m_evenNormal[dominantAxis(m_evenNormal)] < 1 - tieBreak)
            reach = reach + Real3{1, 1, 1};
        std::array corners{m_from - reach, m_from + reach, m_to - reach, m_to + reach};
        for (Real3& corner : corners) corner = m_job->grid.stored(corner, m_size);
        return texelsAround(corners, m_size);
    }

    bool covers(const Index3& texel) const {
        const Real3 low = m_job->grid.even(texel.as<double>(), m_size);
        const Real3 high = m_job->grid.even(texel.as<double>() + Real3{1, 1, 1}, m_size);
        const Real3 centre = (low + high) / 2;
        if (m_move.normal) {
            const auto [x, y, z] = m_evenNormal * (high - low);
            const double half = (std::abs(x) + std::abs(y) + std::abs(z)) / 2;
            const double above = m_evenNormal.dot(centre - m_from) - tieBreak;
            if (above <= -half || above > half) return false;
        }
        return excessAt(centre) <= 0 || isCrossed(low, high);
    }

    /// Whether the brush is a ball that covers every texel which its centre crosses. It then meets a row in
    /// one run.
    bool isConvex() const {
        const auto& [x, y, z] = m_job->toWorld.axes;
        return !m_move.normal && m_job->grid == UnevenGrid() &&
               m_move.radius >= lengthOf(x) + lengthOf(y) + lengthOf(z);
    }

    /// The runs of a convex brush, whose ends are found by bisection.
    RunRows convexRunsIn(const Region& region) const {
        RunRows rows;
        const auto columns = std::views::iota(region.begin.x, region.end.x);
        for (Index3 start = region.begin; start.z < region.end.z; ++start.z)
            for (start.y = region.begin.y; start.y < region.end.y; ++start.y) {
                const auto excess = [&](std::int64_t x) {
                    return excessAt(Index3{x, start.y, start.z}.as<double>() + Real3{0.5, 0.5, 0.5});
                };
                const auto nearest =
                    std::ranges::partition_point(columns.begin(), columns.end() - 1,
                                                 [&](std::int64_t x) { return excess(x + 1) < excess(x); });
                if (excess(*nearest) > 0) continue;
                const auto begin = std::ranges::partition_point(
                    columns.begin(), nearest, [&](std::int64_t x) { return excess(x) > 0; });
                const auto end = std::ranges::partition_point(nearest, columns.end(),
                                                              [&](std::int64_t x) { return excess(x) <= 0; });
                rows.push_back(
                    {rowIndexOf(m_size, m_job->labels.subresource.frame, {0, start.y, start.z}),
                     {{static_cast<std::int32_t>(*begin), static_cast<std::int32_t>(*end), m_job->label}}});
            }
        return rows;
    }

private:
    /// The squared distance of an even position from the brush's path, minus the squared radius.
    double excessAt(const Real3& position) const {
        const Real3 path = m_move.to - m_move.from;
        const Real3 offset = flattened(m_job->toWorld(position) - m_move.from);
        const double along = path == Real3() ? 0 : std::clamp(offset.dot(path) / path.dot(path), 0.0, 1.0);
        const Real3 away = offset - (path * along);
        return away.dot(away) - (m_move.radius * m_move.radius);
    }

    /// A vector without its part along the normal of a flat brush.
    Real3 flattened(const Real3& vector) const {
        return m_move.normal ? vector - (*m_move.normal * vector.dot(*m_move.normal)) : vector;
    }

    /// Whether the brush's centre passes through a box, so that even the finest brush leaves an unbroken
    /// line.
    bool isCrossed(const Real3& low, const Real3& high) const {
        double enters = 0;
        double leaves = 1;
        for (int axis = 0; axis < 3 && enters <= leaves; ++axis) {
            const double start = m_from[axis] + tieBreak;
            const double step = m_to[axis] - m_from[axis];
            if (std::abs(step) < tieBreak) {
                if (start < low[axis] || start >= high[axis]) return false;
                continue;
            }
            const double one = (low[axis] - start) / step;
            const double other = (high[axis] - start) / step;
            enters = std::max(enters, std::min(one, other));
            leaves = std::min(leaves, std::max(one, other));
        }
        return enters < leaves;
    }

    const PaintJob* m_job;
    BrushMove m_move;
    Index3 m_size;
    Transform m_toEven;
    Real3 m_from;
    Real3 m_to;
    Real3 m_evenNormal;
};

/// The parts of some runs at whose texels' centres the limit's image has a value in its range.
RunRows heldTo(const ValueLimit& limit, DeviceContext& context, const PaintJob& job, const RunRows& rows,
               const Task& task) {
    const Index3 size = job.labels.shape().size;
    const ImageShape shape = limit.image.shape();
    const Transform evens = Transform::scaling(shape.size.as<double>()) * limit.fromLabels *
                            Transform::scaling(size.as<double>()).inverted();
    const auto positionOf = [&](const Index3& texel) {
        return limit.grid.stored(evens(job.grid.even(texel.as<double>() + Real3{0.5, 0.5, 0.5}, size)),
                                 shape.size);
    };
    const Region box = boundsOf(rows, size);
    std::array<Real3, 8> corners;
    for (int corner = 0; corner < 8; ++corner)
        corners.at(corner) = positionOf(
            box.begin + ((box.size() - Index3{1, 1, 1}) * Index3{corner % 2, corner / 2 % 2, corner / 4}));
    const Region read = texelsAround(corners, shape.size);
    if (read.empty()) return {};
    const HostBuffer texels = context.provider().region(limit.image, read, task.quietly());
    return partsWhere(rows, size, [&](const Index3& texel) {
        const Region at = texelsAround(std::array{positionOf(texel)}, shape.size);
        if (at.empty() || !read.contains(at)) return false;
        const std::int64_t scalar = (read.offsetOf(at.begin) * shape.channels) + limit.channel;
        const double value = toDouble(limit.image.described().valueOf(
            loadNumber(shape.type, texels.data() + (scalar * bytesOf(shape.type)))));
        return value >= limit.range.low && value <= limit.range.high;
    });
}

/// Makes the runs of a region slab by slab, and holds each slab's to the job's limit.
RunRows limitedRuns(DeviceContext& context, const PaintJob& job, const Region& region,
                    const std::function<RunRows(const Region&)>& runsIn, const Task& task) {
    if (region.empty()) return {};
    constexpr std::int64_t slabTexels = 1 << 20;
    RunRows rows;
    task.forEach(splitIntoSlabs(region, std::max(slabTexels, region.size().x)), [&](const Region& slab) {
        RunRows own = runsIn(slab);
        if (job.limit && !own.empty()) own = heldTo(*job.limit, context, job, own, task);
        std::ranges::move(own, std::back_inserter(rows));
    });
    return rows;
}

}  // namespace

RunRows brushed(DeviceContext& context, const PaintJob& job, const BrushMove& move, const Task& task) {
    const SweptBrush brush(job, move);
    const auto runsIn = [&](const Region& slab) {
        constexpr std::int64_t partTexels = 1 << 14;
        const std::vector<Region> parts = splitIntoSlabs(slab, std::max(partTexels, slab.size().x));
        std::vector<RunRows> found(parts.size());
        tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t part) {
            found[part] =
                brush.isConvex()
                    ? brush.convexRunsIn(parts[part])
                    : runsWhere(job.labels.shape().size, job.labels.subresource.frame, parts[part], job.label,
                                [&](const Index3& texel) { return brush.covers(texel); });
        });
        RunRows rows;
        std::ranges::move(found | std::views::join, std::back_inserter(rows));
        return rows;
    };
    return limitedRuns(context, job, brush.bounds(), runsIn, task);
}

RunRows flooded(DeviceContext& context, const PaintJob& job, const Index3& seed, std::optional<int> axis,
                const Task& task) {
    const ImageShape shape = job.labels.shape();
    const std::int64_t old = labelAt(context, job.labels, seed, task);
    if (old == job.label) return {};
    Region region = shape.region();
    if (axis) std::tie(region.begin[*axis], region.end[*axis]) = std::pair(seed[*axis], seed[*axis] + 1);
    const Relabelling alike = [&](std::int64_t label) {
        return label == old ? std::optional(job.label) : std::nullopt;
    };
    const auto runsIn = [&](const Region& slab) {
        return runsOf(context, job.labels, slab, alike, task.quietly());
    };
    return connectedTo(limitedRuns(context, job, region, runsIn, task), shape.size,
                       job.labels.subresource.frame, seed);
}

}  // namespace texelscope
