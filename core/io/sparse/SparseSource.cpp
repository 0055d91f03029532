#include "core/io/sparse/SparseSource.h"

#include "core/data/VisitScalar.h"

#include <tbb/parallel_for.h>

#include <cmath>

namespace texelscope {
namespace {

/// Gives one value to a part of the texels of a region.
void fillPart(const Region& part, const VoxelBytes& value, const Region& region, WritableBytes out) {
    const std::int64_t voxelBytes = std::ssize(out) / region.texels();
    const auto rowAt = [&](std::int64_t y, std::int64_t z) {
        return &out[region.offsetOf({part.begin.x, y, z}) * voxelBytes];
    };
    std::byte* const first = rowAt(part.begin.y, part.begin.z);
    for (std::int64_t x = 0; x < part.size().x; ++x)
        std::memcpy(first + (x * voxelBytes), value.data(), voxelBytes);
    for (std::int64_t z = part.begin.z; z < part.end.z; ++z)
        for (std::int64_t y = part.begin.y; y < part.end.y; ++y)
            std::memmove(rowAt(y, z), first, part.size().x * voxelBytes);
}

/// Calls `visit` with each voxel of a leaf that lies in a region, and with its index among the leaf's values.
template <class Visit>
void forVoxelsOfLeaf(const Index3& origin, const Region& region, const Visit& visit) {
    const Region part = region.intersected(Region::whole({leafSide, leafSide, leafSide}).shifted(origin));
    for (std::int64_t z = part.begin.z; z < part.end.z; ++z)
        for (std::int64_t y = part.begin.y; y < part.end.y; ++y)
            for (std::int64_t x = part.begin.x; x < part.end.x; ++x)
                visit(Index3{x, y, z},
                      ((((x - origin.x) * leafSide) + (y - origin.y)) * leafSide) + (z - origin.z));
}

/// Calls `visit` with each block of `factor` texels that overlaps a region.
template <class Visit>
void forBlocksOf(const Region& region, const Index3& factor, const Visit& visit) {
    const Region blocks = region.rounded(factor);
    for (std::int64_t z = blocks.begin.z; z < blocks.end.z; z += factor.z)
        for (std::int64_t y = blocks.begin.y; y < blocks.end.y; y += factor.y)
            for (std::int64_t x = blocks.begin.x; x < blocks.end.x; x += factor.x)
                visit(Index3{x, y, z} / factor,
                      static_cast<double>(
                          region.intersected(Region::whole(factor).shifted({x, y, z})).texels()));
}

}  // namespace

const SparseIndex& SparseSource::index(const Task& task) const {
    const std::scoped_lock lock(m_mutex);
    if (!m_index) m_index.emplace(m_grid.readTree([&] { task.throwIfCancelled(); }));
    return *m_index;
}

void SparseSource::read(const Subresource& /*subresource*/, const Region& region, WritableBytes out) const {
    constexpr std::size_t leavesPerTask = 256;
    const Region box = region.shifted(m_box.begin);
    const SparseTree found = index({}).within(box);
    fillPart(box, m_grid.facts.background, box, out);
    for (const SparseTree::Tile& tile : found.tiles)
        fillPart(box.intersected(tile.box), tile.value, box, out);
    const std::int64_t voxelBytes = m_grid.facts.voxelBytes();
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, found.leaves.size(), leavesPerTask), [&](const auto& range) {
            const auto leaves = std::span(found.leaves).subspan(range.begin(), range.size());
            m_grid.readLeaves(leaves, [&](std::size_t leaf, Bytes values) {
                forVoxelsOfLeaf(leaves[leaf].origin, box, [&](const Index3& voxel, std::int64_t index) {
                    std::memcpy(&out[box.offsetOf(voxel) * voxelBytes], &values[index * voxelBytes],
                                voxelBytes);
                });
            });
        });
}

template <class T>
void SparseSource::readSlabMeans(const Region& slab, const Index3& factor, WritableBytes out) const {
    const std::int64_t channels = m_grid.facts.channels;
    const std::byte* const background = m_grid.facts.background.data();
    const Region whole = Region::whole(slab.size());
    const Region blocks = Region::whole(whole.rounded(factor).end / factor);
    // Each block has a sum for each channel, and then the number of voxels in those sums.
    std::vector<double> sums(blocks.texels() * (channels + 1));
    const auto add = [&](const Index3& block, const std::byte* voxel, double count) {
        double* const sum = &sums[blocks.offsetOf(block) * (channels + 1)];
        for (std::int64_t channel = 0; channel < channels; ++channel)
            sum[channel] += count * static_cast<double>(loadScalar<T>(voxel, channel));
        sum[channels] += count;
    };
    const SparseTree found = index({}).within(slab);
    for (const SparseTree::Tile& tile : found.tiles)
        forBlocksOf(slab.intersected(tile.box).within(slab), factor,
                    [&](const Index3& block, double count) { add(block, tile.value.data(), count); });
    m_grid.readLeaves(found.leaves, [&](std::size_t leaf, Bytes values) {
        forVoxelsOfLeaf(found.leaves[leaf].origin, slab, [&](const Index3& voxel, std::int64_t index) {
            add(((voxel - slab.begin).as<int>() / factor.as<int>()).as<std::int64_t>(),
                &values[index * channels * sizeof(T)], 1);
        });
    });
    forBlocksOf(whole, factor, [&](const Index3& block, double count) {
        const std::int64_t at = blocks.offsetOf(block);
        if (const double rest = count - sums[(at * (channels + 1)) + channels]; rest > 0)
            add(block, background, rest);
        for (std::int64_t channel = 0; channel < channels; ++channel) {
            const double mean = sums[(at * (channels + 1)) + channel] / count;
            storeScalar<T>(out.data(), (at * channels) + channel,
                           static_cast<Arithmetic<T>>(std::is_integral_v<T> ? std::floor(mean + 0.5) : mean));
        }
    });
}

void SparseSource::readUnordered(const Region& region, const TakeTexels& take) const {
    const Region box = region.shifted(m_box.begin);
    const SparseTree found = index({}).within(box);
    const std::int64_t voxelBytes = m_grid.facts.voxelBytes();
    std::int64_t rest = box.texels();
    for (const SparseTree::Tile& tile : found.tiles) {
        const std::int64_t count = box.intersected(tile.box).texels();
        take(std::span(tile.value).first(voxelBytes), count);
        rest -= count;
    }
    m_grid.readLeaves(found.leaves, [&](std::size_t leaf, Bytes values) {
        const Region whole = Region::whole(chunkSize()).shifted(found.leaves[leaf].origin);
        rest -= box.intersected(whole).texels();
        if (box.contains(whole))
            take(values, 1);
        else
            forVoxelsOfLeaf(whole.begin, box, [&](const Index3&, std::int64_t index) {
                take(values.subspan(index * voxelBytes, voxelBytes), 1);
            });
    });
    if (rest > 0) take(std::span(m_grid.facts.background).first(voxelBytes), rest);
}

void SparseSource::readBlockMeans(const Index3& factor, WritableBytes out, const Task& task) const {
    // A slab is thick enough that few leaves are read for two.
    const std::int64_t planes = divideRoundingUp(4 * leafSide, factor.z);
    const std::vector<Region> slabs = splitAlong(m_box, 2, planes * factor.z);
    const std::int64_t slabBytes = std::ssize(out) / divideRoundingUp(m_box.size().z, factor.z) * planes;
    prepare(task);
    std::atomic<std::size_t> done = 0;
    tbb::parallel_for(std::size_t{0}, slabs.size(), [&](std::size_t slab) {
        visitScalar(m_grid.facts.type,
                    [&]<class T>() { readSlabMeans<T>(slabs[slab], factor, out.subspan(slab * slabBytes)); });
        task.report(++done, slabs.size());
    });
}

}  // namespace texelscope
