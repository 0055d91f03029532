#include "core/cpu/Lanes.h"
#include "core/cpu/filters/HostOperations.h"
#include "core/cpu/filters/Rows.h"
#include <tbb/parallel_for.h>

namespace texelscope {

// A thread marches a strip of both pictures along y, through rings of rows that stay in its cache. The
// compiler turns each loop over a row into vectors.

namespace {

constexpr int flipStrip = 128;
constexpr int flipRing = (2 * FlipError::reach) + 1;
/// A row with its margins, rounded up to whole vectors.
constexpr int flipPitch = flipStrip + 24;

using FlipRow = std::array<float, flipStrip>;
using ColourRows = std::array<std::array<float, flipPitch>, 3>;
using PlaneRows = std::array<FlipRow, FlipError::Planes>;
/// The three parts of an Appearance's colour, its edge and its point.
using AppearanceRows = std::array<FlipRow, 5>;

template <bool IsHdr, bool IsSrgb>
WIDEST_VECTORS PlaneRows filterAcross(const FlipError flip, const std::array<const float*, 3> stored,
                                      float gain) {
    ColourRows colours;  // NOLINT(cppcoreguidelines-pro-type-member-init): the loop sets all of it.
    for (int x = 0; x < flipPitch; ++x) {
        const auto light = [&](int channel) {
            return FlipError::lightOf<IsHdr, IsSrgb>(stored[channel][x], gain);
        };
        const Float3 opponent = FlipError::opponentOf({light(0), light(1), light(2)});
        colours[0][x] = opponent.x;
        colours[1][x] = opponent.y;
        colours[2][x] = opponent.z;
    }
    PlaneRows planes;  // NOLINT(cppcoreguidelines-pro-type-member-init): likewise.
    for (int x = 0; x < flipStrip; ++x) {
        const std::array results = flip.across(
            [&](int component, int offset) { return colours[component][x + FlipError::reach + offset]; });
        for (int plane = 0; plane < FlipError::Planes; ++plane) planes[plane][x] = results[plane];
    }
    return planes;
}

/// `rows` are those of a ring, from the top down.
WIDEST_VECTORS void filterDown(const FlipError flip, const std::array<const PlaneRows*, flipRing> rows,
                               AppearanceRows& __restrict seen) {
    for (int x = 0; x < flipStrip; ++x) {
        const FlipError::Appearance own =
            flip.down([&](int plane, int offset) { return (*rows[FlipError::reach + offset])[plane][x]; });
        seen[0][x] = own.colour.x;
        seen[1][x] = own.colour.y;
        seen[2][x] = own.colour.z;
        seen[3][x] = own.edge;
        seen[4][x] = own.point;
    }
}

WIDEST_VECTORS void raiseErrors(const std::array<AppearanceRows, 2>& seen, FlipRow& __restrict errors) {
    for (int x = 0; x < flipStrip; ++x) {
        const auto of = [x](const AppearanceRows& rows) {
            return FlipError::Appearance{{rows[0][x], rows[1][x], rows[2][x]}, rows[3][x], rows[4][x]};
        };
        const float error = FlipError::errorBetween(of(seen[0]), of(seen[1]));
        errors[x] = error > errors[x] ? error : errors[x];
    }
}

/// The buffers of one thread.
class FlipStrip {
public:
    void compute(const FlipError& flip, const OperationArgs& job, const Region& tile) {
        const int rows = static_cast<int>(tile.size().y) + (2 * FlipError::reach);
        const Int3 corner = tile.begin.as<int>() - Int3{FlipError::reach, FlipError::reach, 0};
        for (int side = 0; side < 2; ++side)
            for (int colour = 0; colour < 3; ++colour) {
                const auto& [storage, rescale] = job.inputs.at(side);
                std::vector<float>& values = m_stored.at(side).at(colour);
                values.resize(std::size_t{flipPitch} * rows);
                readBrick(*storage, flip.sides.at(side).channels[colour], {Address::Clamp},
                          ValueCoding<float>(storage->shape().type, rescale, ScalarType::Float32),
                          Brick<float>{values.data(), corner, {flipPitch, rows, 1}});
            }
        m_errors.assign(tile.size().y, {});
        for (int exposure = 0; exposure < flip.exposures; ++exposure) {
            job.task.throwIfCancelled();
            for (int row = 0; row < rows; ++row) advance(flip, exposure, row);
        }
        for (std::size_t row = 0; const Region& texels : splitIntoSlabs(tile, tile.size().x))
            writeRun(ScalarRun::ofChannel(*job.out, 0, texels.begin, texels.size().x), job.values<float>(),
                     m_errors[row++].data());
    }

private:
    void advance(const FlipError& flip, int exposure, int row) {
        const int finished = row - (2 * FlipError::reach);
        const std::size_t first = std::size_t{flipPitch} * row;
        for (int side = 0; side < 2; ++side) {
            const auto ofLdr =
                flip.sides.at(side).isSrgb ? filterAcross<false, true> : filterAcross<false, false>;
            const auto& [red, green, blue] = m_stored.at(side);
            std::vector<PlaneRows>& ring = m_rings.at(side);
            ring[row % flipRing] = (flip.isHdr ? filterAcross<true, false> : ofLdr)(
                flip, {&red[first], &green[first], &blue[first]}, flip.gainOf(flip.sides.at(side), exposure));
            if (finished < 0) continue;
            std::array<const PlaneRows*, flipRing> rows{};
            for (int index = 0; index < flipRing; ++index)
                rows.at(index) = &ring[(finished + index) % flipRing];
            filterDown(flip, rows, m_seen.at(side));
        }
        if (finished >= 0) raiseErrors(m_seen, m_errors[finished]);
    }

    std::array<std::array<std::vector<float>, 3>, 2> m_stored;
    std::array<std::vector<PlaneRows>, 2> m_rings{std::vector<PlaneRows>(flipRing),
                                                  std::vector<PlaneRows>(flipRing)};
    std::array<AppearanceRows, 2> m_seen{};
    std::vector<FlipRow> m_errors;
};

}  // namespace

void applyOnHost(const FlipError& flip, const OperationArgs& job) {
    const std::vector<Region> tiles = splitIntoTiles(job.region, {flipStrip, 192, 1});
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, tiles.size()), [&](const auto& range) {
        FlipStrip strip;
        for (const Region& tile : std::span(tiles).subspan(range.begin(), range.size()))
            strip.compute(flip, job, tile);
    });
}

}  // namespace texelscope
