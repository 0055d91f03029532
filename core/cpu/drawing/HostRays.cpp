#include "core/cpu/drawing/HostRays.h"

#include "core/backend/RayCastJob.h"
#include "core/cpu/Lanes.h"
#include "core/data/VisitScalar.h"
#include "core/kernels/drawing/RayLayers.h"

#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

/// One channel's scalars.
struct ScalarGrid {
    ScalarGrid(const Operand& image, int channel)
        : first(image.storage->hostBytes() +
                (std::ptrdiff_t{channel} * bytesOf(image.storage->shape().type))),
          size(image.storage->shape().size), slope(static_cast<float>(image.rescale.slope)),
          intercept(static_cast<float>(image.rescale.intercept)), rescale(image.rescale) {
        const std::int64_t channels = image.storage->shape().channels;
        strides = {channels, channels * size.x, channels * size.x * size.y};
        for (int axis = 0; axis < 3; ++axis) next[axis] = size[axis] > 1 ? strides[axis] : 0;
    }

    const std::byte* first;
    Index3 size;
    float slope;
    float intercept;
    Rescale rescale;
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

/// Reads the values of a small box of texels, x first. They are the floats that a slice has.
template <class T>
void readBox(const ScalarGrid& grid, const Int3& corner, const Int3& size, float* out) {
    const auto offsetOf = [&](int axis, int index) {
        return std::clamp<std::int64_t>(corner[axis] + index, 0, grid.size[axis] - 1) * grid.strides[axis];
    };
    const bool isPlain = grid.rescale.isIdentity();
    for (int z = 0; z < size.z; ++z)
        for (int y = 0; y < size.y; ++y) {
            const std::int64_t row = offsetOf(2, z) + offsetOf(1, y);
            for (int x = 0; x < size.x; ++x) {
                const T stored = loadScalar<T>(grid.first, row + offsetOf(0, x));
                *out++ = isPlain ? static_cast<float>(stored)
                                 : static_cast<float>(grid.rescale(static_cast<double>(stored)));
            }
        }
}

/// One of the two grids by which rays skip space.
template <class Cell>
class CellGrid {
public:
    explicit CellGrid(const Storage* cells)
        : m_first(cells != nullptr ? cells->hostBytes() : nullptr),
          m_all(cells != nullptr ? cells->shape().region() : Region()) {}

    Cell at(const Float3& position) const {
        // What is a little below zero rounds up to the first cell. The unsigned limit keeps any other in
        // range.
        Index3 cell = position.as<std::int64_t>();
        for (int axis = 0; axis < 3; ++axis)
            cell[axis] = static_cast<std::int64_t>(std::min<std::uint64_t>(cell[axis], m_all.end[axis] - 1));
        return loadScalar<Cell>(m_first, cell.x + (m_all.end.x * (cell.y + (m_all.end.y * cell.z))));
    }

private:
    const std::byte* m_first;
    Region m_all;
};

/// Only two functions know the scalars' type, so the marches are compiled once.
class HostVolume {
public:
    HostVolume(const RayCastJob::Input& input, int channel, const RayGrid& placed)
        : grid(placed), m_scalars(input.image, channel), m_macrocells(input.macrocells),
          m_edges(input.edges) {
        visitScalar(input.image.storage->shape().type, [this]<class T>() {
            m_interpolate = &interpolateEight<T>;
            m_readBox = &readBox<T>;
        });
    }

    Float3 stored(const Float3& position) const {
        return grid.uneven.isEven() ? position : inUneven(position);
    }

    template <int Count, class PositionOf>
    Samples sample(const PositionOf& positionOf) const {
        Positions at;
        for (int lane = 0; lane < strideSamples; ++lane) {
            const Float3 position = positionOf(Count == strideSamples ? lane : std::min(lane, Count - 1));
            for (int axis = 0; axis < 3; ++axis) at[axis][lane] = position[axis];
        }
        if (!grid.uneven.isEven()) makeStored(at);
        Samples values;
        m_interpolate(m_scalars, at, values);
        return values;
    }

    template <int Width, int Height, int Depth>
    auto box(const Int3& corner) const {
        std::array<float, std::size_t{Width} * Height * Depth> values;
        m_readBox(m_scalars, corner, {Width, Height, Depth}, values.data());
        return values;
    }

    Extremes extremesAt(const Float3& position) const {
        if (grid.outrunsMacrocells) return {-Span::endless, Span::endless};
        return m_macrocells.at(stored(position) * (1.0F / macrocellSide));
    }

    bool hasEdge(const Float3& block) const { return m_edges.at(block) != 0; }

    RayGrid grid;

private:
    [[gnu::noinline]] Float3 inUneven(const Float3& position) const { return storedInside(grid, position); }

    [[gnu::noinline]] void makeStored(Positions& at) const {
        for (int axis = 0; axis < 3; ++axis)
            for (float& place : at[axis]) place = grid.uneven.stored(axis, place);
    }

    ScalarGrid m_scalars;
    CellGrid<Extremes> m_macrocells;
    CellGrid<std::uint8_t> m_edges;
    void (*m_interpolate)(const ScalarGrid&, const Positions&, Samples&) = nullptr;
    void (*m_readBox)(const ScalarGrid&, const Int3&, const Int3&, float*) = nullptr;
};

using HostLayers = RayLayers<HostVolume>;

template <RenderMode Mode>
WIDEST_VECTORS Rgba pixelOfOne(const Rays& rays, const HostLayers& layers, int column, int row) {
    return castAlone<Mode>(rays, layers.volumes[0], layers.looks[0], column, row);
}

WIDEST_VECTORS Rgba depthsOfOne(const Rays& rays, const HostLayers& layers, int column, int row) {
    return depthsAlone(rays, layers.volumes[0], layers.looks[0], column, row);
}

WIDEST_VECTORS Rgba pixelOfLayers(const Rays& rays, const HostLayers& layers, int column, int row) {
    return LayerMarch<false, HostVolume, HostVolume>(rays, layers.volumes[0], layers, column, row).pixel();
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

/// Runs `work` in parallel on each row of some cells, and lets more urgent jobs cut in after each million
/// texels or so.
void forEachRow(const Index3& cells, std::int64_t texelsOfCell, const Task& task,
                const std::function<void(std::int64_t)>& work) {
    const std::int64_t rows = cells.y * cells.z;
    const std::int64_t batch = std::max<std::int64_t>(
        (1 << 20) / (cells.x * texelsOfCell), 4 * std::int64_t{tbb::this_task_arena::max_concurrency()});
    for (std::int64_t first = 0; first < rows; first += batch) {
        task.yield();
        tbb::parallel_for(first, std::min(first + batch, rows), work);
    }
}

}  // namespace

void findExtremesOnHost(const Operand& image, int channel, Storage& macrocells, const Task& task) {
    constexpr float endless = std::numeric_limits<float>::infinity();
    const ScalarGrid grid(image, channel);
    const Region all = macrocells.shape().region();
    const auto fold = visitScalar(image.storage->shape().type, []<class T>() { return &foldRows<T>; });
    forEachRow(all.end, 512, task, [&](std::int64_t index) {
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

void findEdgesOnHost(const Operand& image, int channel, const Storage& macrocells, Storage& edges,
                     const Task& task) {
    const HostVolume volume({image, &macrocells}, channel, {});
    const bool holdsIntegers = !isFloat(image.storage->shape().type);
    const Region all = edges.shape().region();
    const Int3 counts = all.end.as<int>();
    forEachRow(all.end, 64, task, [&](std::int64_t index) {
        std::byte* const row = edges.hostBytes() + (index * counts.x);
        for (Int3 block = Index3{0, index % counts.y, index / counts.y}.as<int>(); block.x < counts.x;
             ++block.x)
            row[block.x] = differWithin(volume, block, holdsIntegers) ? std::byte{1} : std::byte{0};
    });
}

void castOnHost(const RayCastJob& rayJob, const Region& pixels, std::span<float> out) {
    const RayScene& scene = *rayJob.scene;
    std::vector<HostVolume> volumes;
    volumes.reserve(scene.layers.size());
    for (std::size_t index = 0; index < scene.layers.size(); ++index)
        volumes.emplace_back(rayJob.inputs.at(index), scene.layers[index].channel, scene.grids.at(index));
    const HostLayers layers{volumes.data(), scene.layers.data(), static_cast<int>(volumes.size()),
                            scene.volumeCount()};
    auto* pixelAt = scene.isDepthsAlone() ? &depthsOfOne : &pixelOfLayers;
    if (scene.isAlone()) visitMarch(scene.rays.mode, [&]<RenderMode Mode>() { pixelAt = &pixelOfOne<Mode>; });
    const std::vector<Region> tiles = splitIntoTiles(pixels, {8, 8, 1});
    tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
        const Region& tile = tiles[index];
        for (std::int64_t y = tile.begin.y; y < tile.end.y; ++y)
            for (std::int64_t x = tile.begin.x; x < tile.end.x; ++x)
                storeScalar(std::as_writable_bytes(out).data(), pixels.offsetOf({x, y, 0}),
                            pixelAt(scene.rays, layers, static_cast<int>(x), static_cast<int>(y)));
    });
}

}  // namespace texelscope
