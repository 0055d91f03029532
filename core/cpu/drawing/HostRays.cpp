#include "core/cpu/drawing/HostRays.h"

#include "core/cpu/Lanes.h"
#include "core/data/VisitScalar.h"
#include "core/kernels/RayMarch.h"

#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

/// One channel's scalars.
struct ScalarGrid {
    ScalarGrid(const Operand& image, int channel)
        : first(image.storage->hostBytes() +
                (std::ptrdiff_t{channel} * bytesOf(image.storage->shape().type))),
          size(image.storage->shape().size), slope(static_cast<float>(image.rescale.slope)),
          intercept(static_cast<float>(image.rescale.intercept)) {
        const std::int64_t channels = image.storage->shape().channels;
        strides = {channels, channels * size.x, channels * size.x * size.y};
        for (int axis = 0; axis < 3; ++axis) next[axis] = size[axis] > 1 ? strides[axis] : 0;
    }

    const std::byte* first;
    Index3 size;
    float slope;
    float intercept;
    Index3 strides;
    /// To the neighbour along each axis, where there is one.
    Index3 next;
};

using Positions = std::array<Samples, 3>;

template <class T>
WIDEST_VECTORS void interpolateEight(const ScalarGrid& grid, const Positions& at, Samples& out) {
    using Floats = Lanes<float>;
    std::array<Lanes<int>, 3> cells{};
    std::array<Floats, 3> weights{};
    for (int axis = 0; axis < 3; ++axis) {
        const auto last = static_cast<int>(grid.size[axis] - 1);
        Floats place = loadLanes(at[axis].data()) - 0.5F;
        place = place > 0 ? place : 0;
        place = place < static_cast<float>(last) ? place : static_cast<float>(last);
        const Lanes<int> cell = __builtin_convertvector(place, Lanes<int>);
        cells[axis] = cell < last ? cell : std::max(last - 1, 0);
        weights[axis] = place - __builtin_convertvector(cells[axis], Floats);
    }
    std::array<std::int64_t, strideSamples> corners{};
    for (int lane = 0; lane < strideSamples; ++lane)
        corners[lane] = grid.strides.dot({cells[0][lane], cells[1][lane], cells[2][lane]});
    const auto load = [&](std::int64_t offset) {
        using Loaded = std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4, int, float>;
        const auto of = [&](int lane) {
            return static_cast<Loaded>(loadScalar<T>(grid.first, corners[lane] + offset));
        };
        const Lanes<Loaded> loaded{of(0), of(1), of(2), of(3), of(4), of(5), of(6), of(7)};
        return __builtin_convertvector(loaded, Floats);
    };
    // As in a texture unit, a NaN with no weight does not spread.
    const auto blend = [&](int axis, const Floats& one, const Floats& other) {
        const Floats mixed = one + ((other - one) * weights[axis]);
        if constexpr (std::is_integral_v<T>) return mixed;
        const Floats atEnd = weights[axis] == 0 ? one : other;
        return ((weights[axis] == 0) | (weights[axis] == 1)) != 0 ? atEnd : mixed;
    };
    const auto row = [&](std::int64_t offset) { return blend(0, load(offset), load(offset + grid.next.x)); };
    const auto plane = [&](std::int64_t offset) { return blend(1, row(offset), row(offset + grid.next.y)); };
    storeLanes(out.data(), (blend(2, plane(0), plane(grid.next.z)) * grid.slope) + grid.intercept);
}

/// Only the interpolation knows the scalars' type, so the marches are compiled once.
class HostVolume {
public:
    HostVolume(const Operand& image, int channel, const Storage& macrocells)
        : m_grid(image, channel), m_macrocells(macrocells.hostBytes()),
          m_macrocellCounts(macrocells.shape().size),
          m_interpolate(
              visitScalar(image.storage->shape().type, []<class T>() { return &interpolateEight<T>; })) {}

    template <int Count, class PositionOf>
    Samples sample(const PositionOf& positionOf) const {
        Positions at;
        for (int lane = 0; lane < strideSamples; ++lane) {
            const Float3 position = positionOf(Count == strideSamples ? lane : std::min(lane, Count - 1));
            for (int axis = 0; axis < 3; ++axis) at[axis][lane] = position[axis];
        }
        Samples values;
        m_interpolate(m_grid, at, values);
        return values;
    }

    Extremes extremesAt(const Float3& position) const {
        // What is a little below zero rounds up to the first macrocell.
        Index3 macrocell = (position * (1.0F / macrocellSide)).as<std::int64_t>();
        for (int axis = 0; axis < 3; ++axis)
            macrocell[axis] = std::min(macrocell[axis], m_macrocellCounts[axis] - 1);
        return loadScalar<Extremes>(m_macrocells, Region::whole(m_macrocellCounts).offsetOf(macrocell));
    }

private:
    ScalarGrid m_grid;
    const std::byte* m_macrocells;
    Index3 m_macrocellCounts;
    void (*m_interpolate)(const ScalarGrid&, const Positions&, Samples&);
};

template <RenderMode Mode, bool IsUneven>
WIDEST_VECTORS void castTile(const Scene& scene, std::span<const HostVolume> volumes, const Region& tile,
                             const Region& pixels, std::span<float> out) {
    for (std::int64_t y = tile.begin.y; y < tile.end.y; ++y)
        for (std::int64_t x = tile.begin.x; x < tile.end.x; ++x)
            storeScalar(std::as_writable_bytes(out).data(), pixels.offsetOf({x, y, 0}),
                        castRay<Mode, IsUneven>(scene.rays, volumes.data(), scene.layers.data(),
                                                static_cast<int>(volumes.size()), static_cast<int>(x),
                                                static_cast<int>(y)));
}

/// The texels that a macrocell's extremes cover.
Region texelsOfMacrocells(const Region& macrocells, const Index3& size) {
    constexpr Index3 margin{macrocellMargin, macrocellMargin, macrocellMargin};
    return reachOf({(macrocells.begin * macrocellSide) - margin, (macrocells.end * macrocellSide) + margin},
                   size, Address::Clamp);
}

/// Folds rows of texels into the least and the greatest value at each x.
template <class T>
WIDEST_VECTORS void foldRows(const ScalarGrid& grid, const Region& rows, float* __restrict low,
                             float* __restrict high) {
    const auto fold = [&](std::int64_t first, auto step) {
        for (std::int64_t x = 0; x < rows.end.x; ++x) {
            const auto value = static_cast<float>(loadScalar<T>(grid.first, first + (x * step)));
            low[x] = value < low[x] ? value : low[x];
            high[x] = value > high[x] ? value : high[x];
        }
    };
    for (std::int64_t z = rows.begin.z; z < rows.end.z; ++z)
        for (std::int64_t y = rows.begin.y; y < rows.end.y; ++y) {
            if (grid.strides.x == 1)
                fold(grid.strides.dot({0, y, z}), std::integral_constant<int, 1>());
            else
                fold(grid.strides.dot({0, y, z}), grid.strides.x);
        }
}

}  // namespace

void findExtremesOnHost(const Operand& image, int channel, Storage& macrocells, const Task& task) {
    constexpr float endless = std::numeric_limits<float>::infinity();
    const ScalarGrid grid(image, channel);
    const Region all = macrocells.shape().region();
    const auto fold = visitScalar(image.storage->shape().type, []<class T>() { return &foldRows<T>; });
    tbb::parallel_for(std::int64_t{0}, all.end.y * all.end.z, [&](std::int64_t index) {
        task.throwIfCancelled();
        Index3 macrocell{0, index % all.end.y, index / all.end.y};
        std::vector<float> low(grid.size.x, endless);
        std::vector<float> high(grid.size.x, -endless);
        fold(grid, texelsOfMacrocells({macrocell, macrocell + Index3{all.end.x, 1, 1}}, grid.size),
             low.data(), high.data());
        for (; macrocell.x < all.end.x; ++macrocell.x) {
            const Region texels = texelsOfMacrocells(Region::texel(macrocell), grid.size);
            const auto part = [&](const std::vector<float>& row) {
                return std::span(row).subspan(texels.begin.x, texels.size().x);
            };
            Extremes found{(std::ranges::min(part(low)) * grid.slope) + grid.intercept,
                           (std::ranges::max(part(high)) * grid.slope) + grid.intercept};
            if (grid.slope < 0) std::swap(found.low, found.high);
            storeScalar(macrocells.hostBytes(), all.offsetOf(macrocell), found);
        }
    });
}

void castOnHost(const RayCastJob& rayJob, const Region& pixels, std::span<float> out) {
    const Scene& scene = *rayJob.scene;
    std::vector<HostVolume> volumes;
    volumes.reserve(scene.layers.size());
    for (const RayLayer& layer : scene.layers)
        volumes.emplace_back(rayJob.image, layer.channel, *rayJob.macrocells.at(volumes.size()));
    const std::vector<Region> tiles = splitIntoTiles(pixels, {8, 8, 1});
    visitMarch(scene.rays.mode, [&]<RenderMode Mode>() {
        tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
            if (scene.rays.uneven.isEven())
                castTile<Mode, false>(scene, volumes, tiles[index], pixels, out);
            else
                castTile<Mode, true>(scene, volumes, tiles[index], pixels, out);
        });
    });
}

}  // namespace texelscope
