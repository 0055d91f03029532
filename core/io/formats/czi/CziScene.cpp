#include "core/io/formats/czi/CziScene.h"

#include "core/base/HostBudget.h"
#include "core/data/VisitScalar.h"
#include "core/io/formats/czi/CziDecoding.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <set>
#include <tbb/task_group.h>

namespace texelscope {
namespace {

/// How many of the file's pixels one of a subblock's spans. Its longer side tells that more exactly.
double zoomOf(const CziSubblock& subblock) {
    const CziSubblock::Extent side =
        std::ranges::max(subblock.along('X'), subblock.along('Y'), {}, &CziSubblock::Extent::size);
    return static_cast<double>(side.size) / static_cast<double>(side.stored);
}

std::map<char, std::int64_t> layerOf(const CziSubblock& subblock) {
    std::map<char, std::int64_t> places;
    for (const char letter : std::string_view("BVIRH"))
        if (const std::int64_t start = subblock.along(letter).start; start != 0) places[letter] = start;
    return places;
}

void requireSound(const CziSubblock& subblock) {
    constexpr std::int64_t mostRatio = 100'000;
    requireKnownCompression(subblock);
    for (const char letter : std::string_view("XYCZT"))
        if (const CziSubblock::Extent extent = subblock.along(letter); extent.size < 1 || extent.stored < 1)
            throw BadData("it is damaged: a subblock has no size.");
    if (Layout{storedShapeOf(subblock)}.checkedBytes() / (subblock.compression == 0 ? 1 : mostRatio) >
        subblock.file->size())
        throw Damaged("it is truncated or damaged: a subblock is larger than the file.");
}

/// The narrowest type that holds the values of two others.
ScalarType widerOf(ScalarType one, ScalarType other) {
    if (isFloat(one) != isFloat(other) && bytesOf(isFloat(one) ? other : one) > 2) return ScalarType::Float64;
    return bytesOf(one) > bytesOf(other) ? one : other;
}

HostBuffer widened(const HostBuffer& scalars, ScalarType from, ScalarType to) {
    if (from == to) return scalars;
    const std::int64_t count = std::ssize(scalars.bytes()) / bytesOf(from);
    const HostBuffer result(count * bytesOf(to));
    for (std::int64_t index = 0; index < count; ++index) {
        const double value = visitScalar(from, [&]<class T>() {
            return static_cast<double>(loadScalar<T>(scalars.bytes().data(), index));
        });
        visitScalar(to, [&]<class T>() {
            storeScalar<T>(result.bytes().data(), index, static_cast<Arithmetic<T>>(value));
        });
    }
    return result;
}

template <std::size_t Run>
void scatterRuns(const std::byte* from, std::byte* to, std::int64_t count, std::size_t run,
                 std::int64_t stride) {
    for (std::int64_t index = 0; index < count; ++index)
        std::memcpy(to + (index * stride), from + (index * run), Run > 0 ? Run : run);
}

}  // namespace

CziScene::CziScene(std::vector<CziSubblock> subblocks) : m_subblocks(std::move(subblocks)) {
    std::ranges::for_each(m_subblocks, requireSound);
    std::ranges::stable_sort(m_subblocks, {},
                             [](const CziSubblock& subblock) { return subblock.along('M').start; });
    m_scale = zoomOf(std::ranges::min(m_subblocks, {}, zoomOf));
    measure();
    std::map<std::int64_t, Level> levels;
    for (std::size_t index = 0; index < m_subblocks.size(); ++index)
        addTiles(index, levels[factorOf(m_subblocks[index])]);
    const auto channelPlanesOf = [](const Level& level) {
        std::set<std::pair<Plane, std::int64_t>> all;
        for (const auto& [plane, tiles] : level)
            for (const Tile& tile : tiles) all.emplace(plane, tile.channel);
        return all;
    };
    const auto whole = channelPlanesOf(levels.at(1));
    for (auto& [factor, level] : levels) {
        // A level that lacks some planes would show them as black.
        if (channelPlanesOf(level) != whole) continue;
        const Index3& size = m_layout.image.size;
        m_layout.pyramid.push_back(
            {std::max<std::int64_t>(size.x / factor, 1), std::max<std::int64_t>(size.y / factor, 1), size.z});
        m_levels.push_back(std::move(level));
    }
    m_layout.levels = std::ssize(m_levels);
    if (m_layout.levels == 1) m_layout.pyramid.clear();
}

std::int64_t CziScene::factorOf(const CziSubblock& subblock) const {
    // Each level of a pyramid is two or three times as coarse as the one before, and its sizes are rounded.
    const double zoom = std::clamp(zoomOf(subblock) / m_scale, 1.0, 0x1p30);
    const auto nearestPowerOf = [&](double base) {
        return std::pow(base, std::round(std::log(zoom) / std::log(base)));
    };
    return std::llround(std::ranges::min(nearestPowerOf(2), nearestPowerOf(3), {},
                                         [&](double power) { return std::abs(std::log(power / zoom)); }));
}

void CziScene::measure() {
    Region frames;
    for (const CziSubblock& subblock : m_subblocks) {
        if (factorOf(subblock) > 1) continue;
        const auto [x, y, z, t, c] = std::array{subblock.along('X'), subblock.along('Y'), subblock.along('Z'),
                                                subblock.along('T'), subblock.along('C')};
        const auto scaled = [&](std::int64_t start) {
            return std::llround(static_cast<double>(start) / m_scale);
        };
        m_bounds = m_bounds.united(Region::whole({x.stored, y.stored, z.stored})
                                       .shifted({scaled(x.start), scaled(y.start), z.start}));
        frames = frames.united(Region::whole({t.stored, 1, 1}).shifted({t.start, 0, 0}));
        m_layers[layerOf(subblock)];
        for (std::int64_t channel = c.start; channel < c.start + std::min(c.stored, maxChannels + 1);
             ++channel)
            if (m_channels.try_emplace(channel, Channel{subblock.pixels}).first->second.pixels !=
                subblock.pixels)
                throw BadData("the pixels of one of its channels are of several types.");
        m_chunkSize =
            subblock.compression == 0 ? Index3{x.stored, 1, 1} : Index3{x.stored, y.stored, z.stored};
    }
    m_firstFrame = frames.begin.x;
    m_layout = {.image = {m_bounds.size(), 0, m_channels.begin()->second.pixels.type},
                .frames = frames.size().x,
                .layers = 0};
    for (auto& [places, index] : m_layers) index = m_layout.layers++;
    for (auto& [index, channel] : m_channels) {
        channel.first = std::exchange(m_layout.image.channels,
                                      m_layout.image.channels + std::ssize(channel.pixels.samples));
        m_layout.image.type = widerOf(m_layout.image.type, channel.pixels.type);
    }
    m_layout.checkedBytes();
}

void CziScene::addTiles(std::size_t index, Level& level) const {
    const CziSubblock& subblock = m_subblocks[index];
    const auto layer = m_layers.find(layerOf(subblock));
    const auto factor = static_cast<double>(factorOf(subblock));
    const auto placed = [&](char letter, std::int64_t first) {
        return std::llround((std::round(static_cast<double>(subblock.along(letter).start) / m_scale) -
                             static_cast<double>(first)) /
                            factor);
    };
    const Index3 size = storedShapeOf(subblock).size;
    if (size.z > subblock.file->size())
        throw BadData("it is damaged: a subblock has more planes than the file has bytes.");
    const Region box = Region::whole({size.x, size.y, 1})
                           .shifted({placed('X', m_bounds.begin.x), placed('Y', m_bounds.begin.y), 0});
    for (std::int64_t plane = 0; plane < size.z && layer != m_layers.end(); ++plane) {
        std::map<char, std::int64_t> at;
        for (std::int64_t rest = plane; const auto& [letter, extent] : subblock.dimensions)
            if ((letter == 'C' || letter == 'Z' || letter == 'T') && !at.contains(letter))
                at[letter] = extent.start + (std::exchange(rest, rest / extent.stored) % extent.stored);
        if (const auto channel = m_channels.find(at['C']);
            channel != m_channels.end() && channel->second.pixels == subblock.pixels)
            level[{layer->second, at['T'] - m_firstFrame, at['Z'] - m_bounds.begin.z}].push_back(
                {index, plane, channel->second.first, box});
    }
}

std::vector<std::string> CziScene::layerNames() const {
    std::vector<std::string> names;
    for (const auto& [places, index] : m_layers) {
        std::string& name = names.emplace_back();
        for (const auto& [letter, place] : places)
            name += fmt::format("{}{}={}", name.empty() ? "" : " ", letter, place);
    }
    return names;
}

HostBuffer CziScene::rowsOf(const Tile& tile, const Region& rows) const {
    const CziSubblock& subblock = m_subblocks[tile.subblock];
    const ImageShape shape = storedShapeOf(subblock);
    const std::int64_t firstRow = (tile.plane * shape.size.y) + rows.begin.y - tile.box.begin.y;
    const std::int64_t rowBytes = shape.size.x * shape.texelBytes();
    requireHostMemory(subblock.compression == 0 ? rows.size().y * rowBytes : shape.bytes(),
                      "each of its tiles must be decoded whole");
    const HostBuffer texels(rows.size().y * rowBytes);
    const ReadCache::Key key{static_cast<std::int64_t>(tile.subblock)};
    if (subblock.compression == 0) {
        readSubblockRows(subblock, firstRow, texels.bytes());
    } else if (ReadCache::Cell cell = m_cache.find(key); !cell && rows.texels() == shape.size.product()) {
        decodeSubblock(subblock, texels.bytes());
    } else {
        if (!cell) {
            cell = ReadCache::makeCell(shape.bytes());
            decodeSubblock(subblock, {cell.get(), static_cast<std::size_t>(shape.bytes())});
            m_cache.keep(key, cell, shape.bytes());
        }
        std::memcpy(texels.bytes().data(), cell.get() + (firstRow * rowBytes), texels.bytes().size());
    }
    return widened(texels, shape.type, m_layout.image.type);
}

void CziScene::readPlane(std::span<const Tile> tiles, const Region& region, WritableBytes out) const {
    std::vector<Tile> wanted;
    std::ranges::copy_if(tiles, std::back_inserter(wanted),
                         [&](const Tile& tile) { return !region.intersected(tile.box).empty(); });
    const std::int64_t scalarBytes = bytesOf(m_layout.image.type);
    const std::int64_t stride = m_layout.image.texelBytes();
    // Tiles overlap, so each batch is decoded in parallel and then painted in order.
    const auto batch = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    for (std::size_t first = 0; first < wanted.size(); first += batch) {
        std::vector<HostBuffer> decoded(std::min(batch, wanted.size() - first));
        tbb::parallel_for(std::size_t{0}, decoded.size(), [&](std::size_t index) {
            decoded[index] = rowsOf(wanted[first + index], region.intersected(wanted[first + index].box));
        });
        // A failure in another plane ends the loop above early, and is thrown by the caller's.
        if (tbb::is_current_task_group_canceling()) return;
        for (std::size_t index = 0; index < decoded.size(); ++index) {
            const Tile& tile = wanted[first + index];
            const Region part = region.intersected(tile.box);
            const std::int64_t run = scalarBytes * std::ssize(m_subblocks[tile.subblock].pixels.samples);
            constexpr std::array bySize{scatterRuns<0>, scatterRuns<1>, scatterRuns<2>};
            for (std::int64_t y = part.begin.y; y < part.end.y; ++y) {
                const std::byte* const from =
                    &decoded[index].bytes()[(((y - part.begin.y) * tile.box.size().x) + part.begin.x -
                                             tile.box.begin.x) *
                                            run];
                std::byte* const to =
                    &out[(region.offsetOf({part.begin.x, y, 0}) * stride) + (tile.channel * scalarBytes)];
                if (run == stride)
                    std::memcpy(to, from, part.size().x * run);
                else
                    bySize.at(run < std::ssize(bySize) ? run : 0)(from, to, part.size().x, run, stride);
            }
        }
    }
}

void CziScene::read(const Subresource& subresource, const Region& region, WritableBytes out) const {
    const Level& level = m_levels.at(subresource.level);
    const Region flat{{region.begin.x, region.begin.y, 0}, {region.end.x, region.end.y, 1}};
    const std::int64_t planeBytes = flat.texels() * m_layout.image.texelBytes();
    tbb::parallel_for(region.begin.z, region.end.z, [&](std::int64_t z) {
        const WritableBytes own = out.subspan((z - region.begin.z) * planeBytes, planeBytes);
        std::ranges::fill(own, std::byte{});
        if (const auto plane = level.find({subresource.layer, subresource.frame, z}); plane != level.end())
            readPlane(plane->second, flat, own);
    });
}

}  // namespace texelscope
