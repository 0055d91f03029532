#include "core/cpu/filters/HostOperations.h"

#include "core/cpu/Lanes.h"
#include "core/cpu/filters/Rows.h"

#include "core/base/Errors.h"
#include "core/base/Timeline.h"
#include "core/cpu/CpuParts.h"
#include "core/cpu/blocks/HostBlocks.h"
#include <tbb/parallel_for.h>

// A thread reads the brick that a tile of the result needs, with its border, and computes from that alone.

namespace texelscope {
namespace {

/// `compute(inputs, results)` may read and write up to a vector's length past the end of each row.
template <class Kind, class Coding, class Compute>
void computeByBricks(const Kind& operation, const Coding& coding, const OperationArgs& job,
                     const Compute& compute) {
    using Value = typename Coding::Value;
    constexpr int spare = LanesOf<Value>::count;
    const Region usual = Region::whole(job.region.size().z > 1 ? Index3{256, 16, 32} : Index3{256, 64, 1});
    const Index3 start = usual.intersected(Region::whole(job.region.size())).size();
    const std::vector<Region> tiles = splitIntoTiles(job.region, tileWithin(1 << 17, start, operation));
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, tiles.size()), [&](const auto& range) {
        std::vector<Value> inputs;
        std::vector<Value> results;
        for (const Region& tile : std::span(tiles).subspan(range.begin(), range.size())) {
            const Region box = operation.inputsOf(tile);
            // A march along z takes its planes two at a time.
            inputs.resize(box.texels() + (box.size().x * box.size().y) + spare);
            results.resize(tile.texels() + spare);
            const Brick<Value> in{inputs.data(), box.begin.as<int>(), box.size().as<int>(),
                                  coding.fill(operation.border.fill)};
            const Brick<Value> out{results.data(), tile.begin.as<int>(), tile.size().as<int>()};
            for (int channel = 0; channel < job.out->shape().channels; ++channel) {
                job.task.throwIfCancelled();
                readBrick(*job.in().storage, channel, operation.border, coding, in);
                compute(in, out);
                for (const Region& row : splitIntoSlabs(tile, tile.size().x))
                    writeRun(ScalarRun::ofChannel(*job.out, channel, row.begin, row.size().x), coding,
                             &out(row.begin.as<int>()));
            }
        }
    });
}

/// Computes a row in memory order, so what a vector writes past the end of a row is overwritten by the next.
template <bool InLanes, class Kind, class Value>
WIDEST_VECTORS void computeRow(const Kind operation, const Brick<Value> in, const Brick<Value> out,
                               Int3 texel) {
    for (; texel.x < out.begin.x + out.size.x; texel.x += InLanes ? LanesOf<Value>::count : 1) {
        if constexpr (InLanes)
            storeLanes(&out(texel), operation([&](const Int3& at) { return loadLanes(&in(at)); }, texel));
        else
            out(texel) = operation(in, texel);
    }
}

template <bool InLanes, class Kind, class Coding>
void computeByTexels(const Kind& operation, const Coding& coding, const OperationArgs& job) {
    computeByBricks(operation, coding, job, [&](const auto& in, const auto& out) {
        Window{{}, {1, out.size.y, out.size.z}}.forEach([&](const Int3& row) {
            job.task.throwIfCancelled();
            computeRow<InLanes>(operation, in, out, out.begin + row);
        });
    });
}

template <int Side>
WIDEST_VECTORS void marchMedians(const Brick<std::uint32_t> in, const Brick<std::uint32_t> out) {
    using Keys = Lanes<std::uint32_t>;
    constexpr int lanes = LanesOf<std::uint32_t>::count;
    const Int3 end = out.begin + out.size;
    for (int y = out.begin.y; y < end.y; ++y)
        for (int x = out.begin.x; x < end.x; x += lanes) {
            Int3 corner{x - (Side / 2), y - (Side / 2), in.begin.z - 1};
            const auto nextPlane = [&] {
                ++corner.z;
                return [first = &in(corner), pitch = in.size.x](int across, int down) {
                    return loadLanes(&first[(down * pitch) + across]);
                };
            };
            MedianColumn<Keys, Side> column(nextPlane);
            for (int z = out.begin.z; z < end.z;)
                for (const Keys& medians : column.advance(nextPlane)) {
                    if (z < end.z && x + lanes <= end.x)
                        storeLanes(&out({x, y, z}), medians);
                    else if (z < end.z)
                        std::memcpy(&out({x, y, z}), &medians, (end.x - x) * sizeof(std::uint32_t));
                    ++z;
                }
        }
}

void findLargestChannels(const OperationArgs& job) {
    const std::int64_t channels = job.in().storage->shape().channels;
    const std::vector<Region> slabs = splitIntoSlabs(job.region, (1 << 16) / channels);
    tbb::parallel_for(std::size_t{0}, slabs.size(), [&](std::size_t index) {
        job.task.throwIfCancelled();
        const std::int64_t width = slabs[index].size().x;
        std::vector<double> values(width * channels);
        for (const Region& row : splitIntoSlabs(slabs[index], width)) {
            readRun(ScalarRun::ofTexels(*job.in().storage, row.begin, width), job.values<double>(),
                    values.data());
            for (std::int64_t texel = 0; texel < width; ++texel)
                values[texel] = LargestChannel::among(static_cast<int>(channels), [&](int channel) {
                    return values[(texel * channels) + channel];
                });
            writeRun(ScalarRun::ofTexels(*job.out, row.begin, width), job.values<double>(), values.data());
        }
    });
}

[[noreturn]] void refuseUserKernel() {
    throw Error("A kernel of your own needs an NVIDIA GPU with its driver, and the CPU is in use. "
                "\"texelscope devices\" says why.");
}

void computeOfField(const FieldFunction& function, const OperationArgs& job) {
    const auto components = static_cast<int>(job.in().storage->shape().channels);
    const std::int64_t results = job.out->shape().channels;
    const GridView grid = function.grid ? function.grid->view() : GridView();
    const std::vector<Region> tiles = splitIntoTiles(job.region, {128, 16, 16});
    tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
        job.task.throwIfCancelled();
        const Region box = function.inputsOf(tiles[index]);
        std::vector<double> values(box.texels() * components);
        for (const Region& row : splitIntoSlabs(box, box.size().x))
            readRun(ScalarRun::ofTexels(*job.in().storage, row.begin, row.size().x), job.values<double>(),
                    &values[box.offsetOf(row.begin) * components]);
        const auto vectorAt = [&](const Int3& texel) {
            const double* const first = &values[box.offsetOf(texel.as<std::int64_t>()) * components];
            return Real3{first[0], first[1], components > 2 ? first[2] : 0};
        };
        std::vector<double> out(tiles[index].size().x * results);
        for (const Region& row : splitIntoSlabs(tiles[index], tiles[index].size().x)) {
            auto next = out.begin();
            for (Int3 texel = row.begin.as<int>(); texel.x < row.end.x; ++texel.x) {
                const Real3 result = fieldFunctionAt(function.quantity, components, grid, vectorAt, texel);
                for (int channel = 0; channel < results; ++channel) *next++ = result[channel];
            }
            writeRun(ScalarRun::ofTexels(*job.out, row.begin, row.size().x), job.values<double>(),
                     out.data());
        }
    });
}

struct HostDispatch {
    void operator()(const FieldFunction& function) const { computeOfField(function, job); }
    void operator()(const Convolution& convolution) const { applyOnHost(convolution, job); }
    void operator()(const MinMaxFilter& extreme) const { applyOnHost(extreme, job); }
    void operator()(const Derivative& derivative) const {
        if (derivative.suitsFloats(job.in().storage->shape().type))
            differentiateInFloats(derivative, job);
        else
            computeByTexels<false>(derivative, job.values<double>(), job);
    }
    void operator()(const Bilateral& bilateral) const {
        job.visitValues([&]<class Real>(const ValueCoding<Real>& coding) {
            computeByTexels<std::is_same_v<Real, float>>(bilateral, coding, job);
        });
    }
    void operator()(const BlockMean& mean) const { computeByTexels<false>(mean, job.stored(), job); }
    template <TexelOperation Kind>
    void operator()(const Kind& operation) const {
        if constexpr (requires { warpOnHost(operation, nullptr, job); })
            warpOnHost(operation, boundsOf(operation), job);
        else
            job.visitCodingOf<Kind>(
                [&](const auto& coding) { computeByTexels<false>(operation, coding, job); });
    }
    void operator()(const BallFilter& ball) const { applyOnHost(ball, job); }
    void operator()(const IntegerClamp& clamp) const {
        computeByTexels<false>(clamp, KeyCoding<std::uint64_t>(job.out->shape().type, {}, false), job);
    }
    void operator()(const UserKernel& /*kernel*/) const { refuseUserKernel(); }

    template <class Kind>
    void operator()(const Kind& /*operation*/) const
        requires std::is_same_v<Kind, ObjectOperation> || std::is_same_v<Kind, LibraryBlockCoding>
    {
        throw std::logic_error("Another part of the back end applies this operation.");
    }
    void operator()(const BlockCoding& coding) const { applyOnHost(coding, job); }

    void operator()(const Median& median) const {
        job.visitKeys(false, [&]<class Key>(const KeyCoding<Key>& coding) {
            if constexpr (sizeof(Key) == 4) {
                if (const int side = median.sideOfNetwork(); side > 0) {
                    computeByBricks(median, coding, job, side == 3 ? marchMedians<3> : marchMedians<5>);
                    return;
                }
            }
            computeByTexels<true>(median, coding, job);
        });
    }

    void operator()(const ColourTable& table) const { applyOnHost(table, job); }
    void operator()(const FlipError& flip) const { applyOnHost(flip, job); }
    void operator()(const Program& program) const { applyOnHost(program, job); }
    void operator()(const Projection& projection) const { applyOnHost(projection, job); }
    void operator()(const LargestChannel& /*largest*/) const { findLargestChannels(job); }

    const OperationArgs& job;
};

class HostFilters final : public FilterBackend {
public:
    double apply(const Operation& operation, const OperationArgs& job) override {
        std::int64_t texelBytes = job.out->shape().texelBytes();
        for (const Operand& input : job.inputs) texelBytes += input.storage->shape().texelBytes();
        return Timeline::timeOnHost({.name = "filtering", .bytes = job.region.texels() * texelBytes},
                                    [&] { std::visit(HostDispatch{job}, operation); });
    }
    void compile(const std::shared_ptr<const KernelSource>& /*source*/) override { refuseUserKernel(); }
};

}  // namespace

std::unique_ptr<FilterBackend> makeHostFilters() {
    return std::make_unique<HostFilters>();
}

}  // namespace texelscope
