#include "core/cpu/Convolution.h"

#include "core/cpu/WeightedSum.h"
#include "core/data/VisitScalar.h"

#include <tbb/parallel_for.h>

// Each thread takes a tile of x and y and marches it along z. A plane is filtered along y and then
// x into a ring, which stays in the cache until the filter along z has used it. Taking y first means
// that the rows around a tile are only read, never filtered twice. Channels stay interleaved.

namespace texelscope {
namespace {

class TileConvolution {
public:
    TileConvolution(const Operand& in, const Separable& kernel, const Region& tile)
        : m_in(in), m_shape(in.storage->shape()), m_texels(in.storage->hostTexels()), m_kernel(kernel),
          m_radius(kernel.radius()), m_tile(tile), m_reach(kernel.reach(tile, m_shape.size)),
          m_paddedBegin(std::min(tile.begin.x - m_radius.x, m_reach.begin.x)),
          m_padded(scalars(std::max(tile.end.x + m_radius.x, m_reach.end.x) - m_paddedBegin)),
          m_fillRow(scalars(m_reach.size().x), kernel.fill),
          m_planeInSlot(kernel.border == Address::Wrap
                            ? m_reach.size().z
                            : std::min(m_reach.size().z, std::ssize(kernel.weights.z)),
                        beyondBorder),
          m_ring(m_planeInSlot.size() * tile.size().y * scalars(tile.size().x)) {
        if (!storesFloats()) m_converted.resize(m_reach.size().y * m_fillRow.size());
    }

    void run(float* out, const Task& task) {
        const std::int64_t width = scalars(m_tile.size().x);
        std::vector<const float*> planes(m_kernel.weights.z.size());
        std::vector<const float*> rows(planes.size());
        for (std::int64_t z = m_tile.begin.z; z < m_tile.end.z; ++z) {
            for (std::int64_t tap = 0; tap < std::ssize(planes); ++tap)
                planes[tap] = filteredPlane(texelAlong(2, z + tap - m_radius.z), task);
            for (std::int64_t row = 0; row < m_tile.size().y; ++row) {
                std::ranges::transform(planes, rows.begin(), [&](const float* plane) {
                    return plane != nullptr ? plane + (row * width) : m_fillRow.data();
                });
                weightedSum(m_kernel.weights.z, rows.data(), width,
                            out + offsetOf({m_tile.begin.x, m_tile.begin.y + row, z}));
            }
        }
    }

private:
    std::int64_t scalars(std::int64_t texels) const { return texels * m_shape.channels; }
    std::int64_t offsetOf(const Index3& texel) const { return scalars(m_shape.region().offsetOf(texel)); }
    int texelAlong(int axis, std::int64_t index) const {
        return addressed(static_cast<int>(index), static_cast<int>(m_shape.size[axis]), m_kernel.border);
    }
    bool storesFloats() const { return m_shape.type == ScalarType::Float32 && m_in.rescale.isIdentity(); }
    float* paddedAt(std::int64_t x) { return &m_padded[scalars(x - m_paddedBegin)]; }

    /// The tile's part of a plane after the filters along y and x. Null beyond the border.
    const float* filteredPlane(int z, const Task& task) {
        if (z == beyondBorder) return nullptr;
        const std::size_t slot = z % m_planeInSlot.size();
        float* const plane = &m_ring[slot * (m_ring.size() / m_planeInSlot.size())];
        if (std::exchange(m_planeInSlot[slot], z) != z) {
            task.throwIfCancelled();
            filterPlane(z, plane);
        }
        return plane;
    }

    void filterPlane(int z, float* out) {
        if (!storesFloats()) convertPlane(z);
        m_rows.clear();
        for (std::int64_t y = m_tile.begin.y - m_radius.y; y < m_tile.end.y + m_radius.y; ++y)
            m_rows.push_back(inputRow(texelAlong(1, y), z));
        m_shifts.clear();
        for (int shift = -m_radius.x; shift <= m_radius.x; ++shift)
            m_shifts.push_back(paddedAt(m_tile.begin.x + shift));

        const std::int64_t width = scalars(m_tile.size().x);
        for (std::int64_t row = 0; row < m_tile.size().y; ++row) {
            weightedSum(m_kernel.weights.y, &m_rows[row], std::ssize(m_fillRow), paddedAt(m_reach.begin.x));
            pad(m_tile.begin.x - m_radius.x, 0);
            pad(m_shape.size.x, m_tile.end.x + m_radius.x);
            weightedSum(m_kernel.weights.x, m_shifts.data(), width, out + (row * width));
        }
    }

    void pad(std::int64_t begin, std::int64_t end) {
        for (std::int64_t x = begin; x < end; ++x) {
            const int source = texelAlong(0, x);
            const float* const from = source == beyondBorder ? m_fillRow.data() : paddedAt(source);
            *paddedAt(x) = *from;
            if (m_shape.channels > 1) std::copy_n(from, m_shape.channels, paddedAt(x));
        }
    }

    const float* inputRow(int y, int z) const {
        if (y == beyondBorder) return m_fillRow.data();
        if (storesFloats())
            return reinterpret_cast<const float*>(m_texels.data()) + offsetOf({m_reach.begin.x, y, z});
        return &m_converted[(y - m_reach.begin.y) * m_fillRow.size()];
    }

    void convertPlane(int z) {
        visitScalar(m_shape.type, [&]<class T>() {
            const Rescale rescale = m_in.rescale;
            const std::int64_t length = std::ssize(m_fillRow);
            float* out = m_converted.data();
            for (std::int64_t y = m_reach.begin.y; y < m_reach.end.y; ++y, out += length) {
                const std::byte* const row =
                    m_texels.data() + (offsetOf({m_reach.begin.x, y, z}) * sizeof(T));
                for (std::int64_t index = 0; index < length; ++index)
                    out[index] = rescale.toFloat(loadScalar<T>(row, index));
            }
        });
    }

    Operand m_in;
    ImageShape m_shape;
    HostBuffer m_texels;
    const Separable& m_kernel;
    Int3 m_radius;
    Region m_tile;
    Region m_reach;
    /// One row after the filter along y, extended beyond the image's edges.
    std::int64_t m_paddedBegin;
    std::vector<float> m_padded;
    std::vector<float> m_fillRow;
    std::vector<int> m_planeInSlot;
    std::vector<float> m_ring;
    std::vector<float> m_converted;
    std::vector<const float*> m_rows;
    std::vector<const float*> m_shifts;
};

}  // namespace

void convolveOnHost(const Operand& in, const Separable& kernel, const Region& region, Storage& out,
                    const Task& task) {
    constexpr std::int64_t ringScalars = 1 << 16;
    const std::int64_t channels = out.shape().channels;
    const std::int64_t width = std::min(
        region.size().x, std::max<std::int64_t>(2048 / channels, (std::int64_t{8} * kernel.radius().x) + 1));
    const std::int64_t height =
        std::clamp<std::int64_t>(ringScalars / (width * channels * std::ssize(kernel.weights.z)), 8, 32);
    std::vector<Region> tiles;
    for (const Region& band : splitAlong(region, 1, height))
        for (const Region& tile : splitAlong(band, 0, width)) tiles.push_back(tile);

    auto* const values = reinterpret_cast<float*>(out.hostTexels().data());
    tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
        TileConvolution(in, kernel, tiles[index]).run(values, task);
    });
}

}  // namespace texelscope
