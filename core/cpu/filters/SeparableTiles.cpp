#include "core/cpu/filters/CombineRows.h"
#include "core/cpu/filters/HostOperations.h"
#include "core/cpu/filters/Rows.h"

#include <tbb/parallel_for.h>

// Each thread takes a tile of x and y and marches it along z. A plane is filtered along y and then
// x into a ring, which stays in the cache until the filter along z has used it. Taking y first means
// that the rows around a tile are only read, never filtered twice. Channels stay interleaved.

namespace texelscope {
namespace {

template <class Coding>
struct SeparablePlan {
    Window window;
    Border border;
    Vector3<const WeightFor<typename Coding::Value>*> weights;
    Coding coding;
    std::optional<double> sharpening;
};

template <class Coding>
class SeparableTile {
public:
    using Value = typename Coding::Value;

    SeparableTile(const SeparablePlan<Coding>& plan, const OperationArgs& job, const Region& tile)
        : m_plan(plan), m_job(job), m_shape(job.in().storage->shape()), m_tile(tile),
          m_inputs(plan.window.inputsOf(tile)), m_reach(reachOf(m_inputs, m_shape.size, plan.border.mode)),
          m_paddedBegin(std::min(m_inputs.begin.x, m_reach.begin.x)),
          m_padded(scalars(std::max(m_inputs.end.x, m_reach.end.x) - m_paddedBegin)),
          m_fillRow(m_padded.size(), plan.coding.fill(plan.border.fill)),
          m_planeInSlot(plan.border.mode == Address::Wrap
                            ? m_reach.size().z
                            : std::min<std::int64_t>(m_reach.size().z, plan.window.size.z),
                        beyondBorder),
          m_ring(m_planeInSlot.size() * tile.size().y * scalars(tile.size().x)) {}

    void run() {
        const std::int64_t width = scalars(m_tile.size().x);
        std::vector<const Value*> planes(m_plan.window.size.z);
        std::vector<const Value*> rows(planes.size());
        std::vector<Value> spare(width);
        for (std::int64_t z = m_tile.begin.z; z < m_tile.end.z; ++z) {
            for (std::int64_t tap = 0; tap < std::ssize(planes); ++tap)
                planes[tap] = filteredPlane(texelAlong(2, z + tap - m_plan.window.before.z));
            for (std::int64_t row = 0; row < m_tile.size().y; ++row) {
                std::ranges::transform(planes, rows.begin(), [&](const Value* plane) {
                    return plane != nullptr ? plane + (row * width) : m_fillRow.data();
                });
                const auto out = ScalarRun::ofTexels(*m_job.out, {m_tile.begin.x, m_tile.begin.y + row, z},
                                                     m_tile.size().x);
                combineRows(rows, m_plan.weights.z, width,
                            sumsFloats ? reinterpret_cast<Value*>(out.first) : spare.data());
                if constexpr (sumsFloats) {
                    if (m_plan.sharpening)
                        sharpenRow({m_tile.begin.x, m_tile.begin.y + row, z}, spare,
                                   reinterpret_cast<Value*>(out.first));
                } else {
                    writeRun(out, m_plan.coding, spare.data());
                }
            }
        }
    }

private:
    static constexpr bool sumsFloats = std::is_floating_point_v<Value>;

    void sharpenRow(const Index3& first, std::span<Value> values, Value* blurred) const {
        readRun(ScalarRun::ofTexels(*m_job.in().storage, first, m_tile.size().x), m_plan.coding,
                values.data());
        const auto amount = static_cast<Value>(*m_plan.sharpening);
        for (std::size_t index = 0; index < values.size(); ++index)
            blurred[index] = sharpened(values[index], blurred[index], amount);
    }

    std::int64_t scalars(std::int64_t texels) const { return texels * m_shape.channels; }
    int texelAlong(int axis, std::int64_t index) const {
        return addressed(static_cast<int>(index), static_cast<int>(m_shape.size[axis]), m_plan.border.mode);
    }
    Value* paddedAt(std::int64_t x) { return &m_padded[scalars(x - m_paddedBegin)]; }

    /// The tile's part of a plane after the filters along y and x. Null beyond the border.
    const Value* filteredPlane(int z) {
        if (z == beyondBorder) return nullptr;
        const std::size_t slot = z % m_planeInSlot.size();
        Value* const plane = &m_ring[slot * (m_ring.size() / m_planeInSlot.size())];
        if (std::exchange(m_planeInSlot[slot], z) != z) {
            m_job.task.throwIfCancelled();
            filterPlane(z, plane);
        }
        return plane;
    }

    void filterPlane(int z, Value* out) {
        gatherRows(z);
        m_shifts.clear();
        for (int shift = 0; shift < m_plan.window.size.x; ++shift)
            m_shifts.push_back(paddedAt(m_inputs.begin.x + shift));

        const std::int64_t width = scalars(m_tile.size().x);
        for (std::int64_t row = 0; row < m_tile.size().y; ++row) {
            combineRows(std::span(m_rows).subspan(row, m_plan.window.size.y), m_plan.weights.y,
                        scalars(m_reach.size().x), paddedAt(m_reach.begin.x));
            pad(m_inputs.begin.x, std::min<std::int64_t>(m_inputs.end.x, 0));
            pad(std::max(m_inputs.begin.x, m_shape.size.x), m_inputs.end.x);
            combineRows(m_shifts, m_plan.weights.x, width, out + (row * width));
        }
    }

    void pad(std::int64_t begin, std::int64_t end) {
        for (std::int64_t x = begin; x < end; ++x) {
            const int source = texelAlong(0, x);
            const Value* const from = source == beyondBorder ? m_fillRow.data() : paddedAt(source);
            *paddedAt(x) = *from;
            if (m_shape.channels > 1) std::copy_n(from, m_shape.channels, paddedAt(x));
        }
    }

    /// Floats are read in place, and anything else is decoded first.
    void gatherRows(int z) {
        const bool inPlace =
            sumsFloats && m_shape.type == m_job.out->shape().type && m_job.in().rescale.isIdentity();
        const std::int64_t length = scalars(m_reach.size().x);
        m_decoded.resize(inPlace ? 0 : m_inputs.size().y * length);
        m_rows.assign(m_inputs.size().y, m_fillRow.data());
        for (std::int64_t row = 0; row < m_inputs.size().y; ++row) {
            const int y = texelAlong(1, m_inputs.begin.y + row);
            if (y == beyondBorder) continue;
            const auto run =
                ScalarRun::ofTexels(*m_job.in().storage, {m_reach.begin.x, y, z}, m_reach.size().x);
            if (!inPlace) readRun(run, m_plan.coding, &m_decoded[row * length]);
            m_rows[row] = inPlace ? reinterpret_cast<const Value*>(run.first) : &m_decoded[row * length];
        }
    }

    const SeparablePlan<Coding>& m_plan;
    const OperationArgs& m_job;
    ImageShape m_shape;
    Region m_tile;
    Region m_inputs;
    Region m_reach;
    /// One row after the filter along y, extended beyond the image's edges.
    std::int64_t m_paddedBegin;
    std::vector<Value> m_padded;
    std::vector<Value> m_fillRow;
    std::vector<int> m_planeInSlot;
    std::vector<Value> m_ring;
    std::vector<Value> m_decoded;
    std::vector<const Value*> m_rows;
    std::vector<const Value*> m_shifts;
};

template <class Coding>
void marchTiles(const SeparablePlan<Coding>& plan, const OperationArgs& job) {
    constexpr std::int64_t ringScalars = 1 << 16;
    const std::int64_t channels = job.out->shape().channels;
    const std::int64_t width = std::min(
        job.region.size().x, std::max<std::int64_t>(2048 / channels, std::int64_t{4} * plan.window.size.x));
    const std::int64_t height =
        std::clamp<std::int64_t>(ringScalars / (width * channels * plan.window.size.z), 8, 16);
    const std::vector<Region> tiles = splitIntoTiles(job.region, {width, height, job.region.size().z});
    tbb::parallel_for(std::size_t{0}, tiles.size(),
                      [&](std::size_t index) { SeparableTile(plan, job, tiles[index]).run(); });
}

}  // namespace

void applyOnHost(const Convolution& convolution, const OperationArgs& job) {
    job.visitValues([&]<class Real>(const ValueCoding<Real>& coding) {
        Vector3<std::vector<Real>> weights;
        for (int axis = 0; axis < 3; ++axis)
            weights[axis].assign(convolution.weights[axis].begin(), convolution.weights[axis].end());
        marchTiles<ValueCoding<Real>>({convolution.window,
                                       convolution.border,
                                       {weights.x.data(), weights.y.data(), weights.z.data()},
                                       coding,
                                       convolution.sharpening},
                                      job);
    });
}

void applyOnHost(const MinMaxFilter& extreme, const OperationArgs& job) {
    job.visitKeys(extreme.largest, [&]<class Coding>(const Coding& coding) {
        marchTiles<Coding>({extreme.window, extreme.border, {}, coding}, job);
    });
}

}  // namespace texelscope
