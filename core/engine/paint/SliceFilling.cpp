#include "core/engine/paint/SliceFilling.h"
#include "core/data/VisitScalar.h"
#include "core/engine/DeviceContext.h"
#include "core/engine/graph/Graph.h"
#include "core/engine/paint/PaintedSource.h"
#include <set>

namespace texelscope {
namespace {

/// The planes across an axis that some runs reach into.
std::set<std::int64_t> planesOf(const RunRows& rows, const Index3& size, int axis) {
    std::vector<bool> isReached(size[axis]);
    for (const RunRow& row : rows)
        for (const LabelRun& run : row.runs) {
            const std::int64_t first = startOf(run, row, size)[axis];
            std::fill_n(isReached.begin() + first, axis == 0 ? run.end - run.begin : 1, true);
        }
    std::set<std::int64_t> planes;
    for (std::int64_t plane = 0; plane < size[axis]; ++plane)
        if (isReached[plane]) planes.insert(plane);
    return planes;
}

std::int64_t planesSkipped(const std::set<std::int64_t>& planes) {
    return *planes.rbegin() - *planes.begin() + 1 - std::ssize(planes);
}

/// A label's shape in one slice, as the distance to its outline, which is positive inside.
class SliceShape {
public:
    /// `box` is one plane thick, and has a margin around the shape, even where that is beyond the image.
    SliceShape(DeviceContext& context, const PaintJob& job, const RunRows& label, const Region& box, int axis,
               const Task& task)
        : m_across(axis == 0 ? 1 : 0), m_down(axis == 2 ? 1 : 2),
          m_box{{box.begin[m_across], box.begin[m_down], 0}, {box.end[m_across], box.end[m_down], 1}},
          m_spacing{lengthOf(job.toWorld.axes[m_across]), lengthOf(job.toWorld.axes[m_down]), 1} {
        const Index3 size = job.labels.shape().size;
        std::vector<bool> isInside(m_box.texels());
        double count = 0;
        for (const RunRow& row : label)
            for (const LabelRun& run : row.runs) {
                const Index3 first = startOf(run, row, size);
                const Region part = box.intersected({first, {run.end, first.y + 1, first.z + 1}});
                for (Index3 texel = part.begin; !part.empty() && texel.x < part.end.x; ++texel.x) {
                    ++count;
                    isInside[m_box.offsetOf({texel[m_across], texel[m_down], 0})] = true;
                    m_centre = m_centre + texel.as<double>();
                }
            }
        m_centre = m_centre / count;
        const HostBuffer inner = distancesWithin(context, job, isInside, true, task);
        const HostBuffer outer = distancesWithin(context, job, isInside, false, task);
        m_distances.resize(m_box.texels());
        for (std::int64_t index = 0; index < m_box.texels(); ++index)
            m_distances[index] =
                loadScalar<float>(inner.data(), index) - loadScalar<float>(outer.data(), index);
    }

    const Real3& centre() const { return m_centre; }

    /// The distance at an index of the labels, whose place along the slice's normal does not matter.
    double at(const Real3& index) const {
        const Index3 nearest{
            std::clamp<std::int64_t>(std::llround(index[m_across]), m_box.begin.x, m_box.end.x - 1),
            std::clamp<std::int64_t>(std::llround(index[m_down]), m_box.begin.y, m_box.end.y - 1), 0};
        // Beyond the box, the way to its edge is added.
        const Real3 beyond =
            Real3{std::round(index[m_across]), std::round(index[m_down]), 0} - nearest.as<double>();
        return m_distances[m_box.offsetOf(nearest)] - lengthOf(beyond * m_spacing);
    }

private:
    /// The distance from each texel on one side of the outline to the nearest on the other.
    HostBuffer distancesWithin(DeviceContext& context, const PaintJob& job, const std::vector<bool>& isInside,
                               bool side, const Task& task) const {
        const Region all = Region::whole(m_box.size());
        Dataset blank{.name = job.labels.described().name,
                      .kind = ValueKind::Mask,
                      .channelNames = {""},
                      .source = blankSource()};
        blank.layout.image.size = all.size();
        blank.geometry.spacing = m_spacing;
        blank.geometry.spacingAssumed = false;
        const Painting shape =
            Painting(all.size()).with(runsWhere(all.size(), 0, all, 1, [&](const Index3& texel) {
                return isInside[all.offsetOf(texel)] == side;
            }));
        const auto mask =
            std::make_shared<const Dataset>(painted(std::make_shared<const Dataset>(blank), shape));
        const HostBuffer distances =
            context.provider().region({applyStep(Step::parse("distance"), sourceNode(mask))}, all, task);
        context.forget([&](const ImageRequest& held) { return held.node->uses(*mask); });
        return distances;
    }

    int m_across;
    int m_down;
    Region m_box;
    Real3 m_spacing;
    Real3 m_centre;
    std::vector<float> m_distances;
};

Region planeOfBox(Region box, int axis, std::int64_t plane) {
    std::tie(box.begin[axis], box.end[axis]) = std::pair(plane, plane + 1);
    return box;
}

}  // namespace

RunRows filledBetweenSlices(DeviceContext& context, const PaintJob& job, int usualAxis, const Task& task) {
    const ImageShape shape = job.labels.shape();
    const auto only = [&](std::int64_t wanted) -> Relabelling {
        return [=, painted = job.label](std::int64_t label) {
            return label == wanted ? std::optional(painted) : std::nullopt;
        };
    };
    const RunRows label = runsOf(context, job.labels, shape.region(), only(job.label), task);
    if (label.empty()) return {};
    const std::array planes{planesOf(label, shape.size, 0), planesOf(label, shape.size, 1),
                            planesOf(label, shape.size, 2)};
    int axis = usualAxis;
    if (planesSkipped(planes.at(axis)) == 0)
        axis = static_cast<int>(std::ranges::max_element(planes, {}, planesSkipped) - planes.begin());

    const Region bounds = boundsOf(label, shape.size);
    const Region withMargin{bounds.begin - Index3{1, 1, 1}, bounds.end + Index3{1, 1, 1}};
    const auto depthOf = [&](std::int64_t plane) {
        return job.grid.even(Real3{1, 1, 1} * (static_cast<double>(plane) + 0.5), shape.size)[axis];
    };
    Painting filled(shape.size);
    for (std::int64_t low = bounds.begin[axis]; const std::int64_t high : planes.at(axis)) {
        const std::int64_t first = std::exchange(low, high);
        if (high - first < 2) continue;
        task.checkpoint(first - bounds.begin[axis], bounds.size()[axis]);
        const SliceShape one(context, job, label, planeOfBox(withMargin, axis, first), axis, task.quietly());
        const SliceShape other(context, job, label, planeOfBox(withMargin, axis, high), axis, task.quietly());
        const Real3 shift = other.centre() - one.centre();
        Region gap = bounds;
        std::tie(gap.begin[axis], gap.end[axis]) = std::pair(first + 1, high);
        filled = filled.with(partsWhere(
            runsOf(context, job.labels, gap, only(0), task.quietly()), shape.size, [&](const Index3& texel) {
                const double weight =
                    (depthOf(texel[axis]) - depthOf(first)) / (depthOf(high) - depthOf(first));
                const Real3 index = texel.as<double>() - (shift * weight);
                return std::lerp(one.at(index), other.at(index + shift), weight) > 0;
            }));
    }
    RunRows rows;
    filled.forEachRow(0, Painting::mostRows, [&](const RunRow& row) { rows.push_back(row); });
    return rows;
}

}  // namespace texelscope
