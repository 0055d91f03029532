#include "core/cpu/Lanes.h"
#include "core/cpu/filters/CombineRows.h"
#include "core/cpu/filters/HostOperations.h"
#include "core/cpu/filters/Rows.h"
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

// Operations with small windows take all channels side by side, so that reading, computing and writing all go
// through vectors.

/// Reads a row that may reach beyond the image, with all its channels.
template <class Coding>
void readBorderedRow(const Storage& image, const Border& border, const Coding& coding, const Int3& first,
                     int width, typename Coding::Value* values) {
    const Int3 size = image.shape().size.as<int>();
    const std::int64_t channels = image.shape().channels;
    Index3 from{0, addressed(first.y, size.y, border.mode), addressed(first.z, size.z, border.mode)};
    for (int x = first.x, count = 0; x < first.x + width; x += count, values += count * channels) {
        from.x = addressed(x, size.x, border.mode);
        count = x == from.x && x >= 0 ? std::min(first.x + width, size.x) - x : 1;
        if (std::min({from.x, from.y, from.z}) == beyondBorder)
            std::fill_n(values, count * channels, coding.fill(border.fill));
        else
            readRun(ScalarRun::ofTexels(image, from, count), coding, values);
    }
}

/// Has each thread read the brick of a tile, and compute its rows. `rowsBy(strides)` gives a function of a
/// row's first input, its first texel and its results, which may be read and written up to a vector past
/// their end.
template <class Coding, class RowsBy>
void computeWindowRows(const Window& window, const Border& border, const Coding& coding,
                       const OperationArgs& job, const RowsBy& rowsBy) {
    using Value = typename Coding::Value;
    const auto channels = static_cast<int>(job.out->shape().channels);
    const Index3 usual{std::max(1024 / channels, 16), job.region.size().z > 1 ? 16 : 64, 16};
    const Index3 start = Region::whole(usual).intersected(Region::whole(job.region.size())).size();
    const std::vector<Region> tiles =
        splitIntoTiles(job.region, tileWithin((1 << 18) / channels, start, window));
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, tiles.size()), [&](const auto& range) {
        std::vector<Value> inputs;
        std::vector<Value> results;
        for (const Region& tile : std::span(tiles).subspan(range.begin(), range.size())) {
            const Region box = window.inputsOf(tile);
            const Int3 size = box.size().as<int>();
            const Index3 strides = Index3{1, size.x, std::int64_t{size.x} * size.y} * channels;
            inputs.resize((box.texels() * channels) + LanesOf<Value>::count);
            results.resize((tile.size().x * channels) + LanesOf<Value>::count);
            Window{{}, {1, size.y, size.z}}.forEach([&](const Int3& row) {
                readBorderedRow(*job.in().storage, border, coding, box.begin.as<int>() + row, size.x,
                                &inputs[row.as<std::int64_t>().dot(strides)]);
            });
            auto computeRow = rowsBy(strides);
            Window{{}, {1, static_cast<int>(tile.size().y), static_cast<int>(tile.size().z)}}.forEach(
                [&](const Int3& row) {
                    job.task.throwIfCancelled();
                    const Index3 texel = tile.begin + row.as<std::int64_t>();
                    computeRow(&inputs[(texel - box.begin).dot(strides)], texel.as<int>(),
                               std::span(results).first(tile.size().x * channels));
                    writeRun(ScalarRun::ofTexels(*job.out, texel, tile.size().x), coding, results.data());
                });
        }
    });
}

template <Derivative::Kind Kind, bool IsDeep>
WIDEST_VECTORS void differentiateRow(const Derivative& derivative, const Index3 strides, const float* first,
                                     const Int3 texel, std::span<float> results) {
    constexpr int lanes = LanesOf<float>::count;
    const bool isPadded = derivative.isPadded();
    for (std::size_t x = 0; x < results.size(); x += lanes) {
        const auto plane = [&](int z) {
            return Derivative::termsOf<Lanes<float>>(Kind, [&](int across, int down) {
                return loadLanes(first + x + Index3{across, down, z}.dot(strides));
            });
        };
        const std::array planes{plane(IsDeep ? -1 : 0), plane(0), plane(IsDeep ? 1 : 0)};
        for (int lane = 0; lane < lanes; ++lane) {
            const auto termsOf = [&](int z) {
                const auto& [centre, sums] = planes[z];
                return PlaneTerms<float>{centre[lane], {sums.x[lane], sums.y[lane], sums.z[lane]}};
            };
            Float3 padding;
            if (Kind == Derivative::Kind::Sobel && isPadded)
                padding =
                    derivative.paddingAt<float>(texel + Int3{static_cast<int>((x + lane) / strides.x), 0, 0});
            *(results.data() + x + lane) =
                IsDeep ? Derivative::resultOf(Kind, termsOf(0), termsOf(1), termsOf(2), padding)
                       : Derivative::resultInPlane(Kind, termsOf(1), padding);
        }
    }
}

}  // namespace

void differentiateInFloats(const Derivative& derivative, const OperationArgs& job) {
    using enum Derivative::Kind;
    const bool isDeep = derivative.window.size.z > 1;
    auto differentiate = isDeep ? differentiateRow<Laplace, true> : differentiateRow<Laplace, false>;
    if (derivative.kind == Sobel)
        differentiate = isDeep ? differentiateRow<Sobel, true> : differentiateRow<Sobel, false>;
    const auto [coding, border] = job.withoutIntercept(derivative.border);
    computeWindowRows(derivative.window, border, coding, job, [&](const Index3& strides) {
        return std::bind_front(differentiate, derivative, strides);
    });
}

void applyOnHost(const BallFilter& ball, const OperationArgs& job) {
    const std::vector<Int3> offsets = ball.offsets();
    job.visitKeys(ball.largest, [&]<class Key>(const KeyCoding<Key>& coding) {
        computeWindowRows(ball.window, ball.border, coding, job, [&](const Index3& strides) {
            return [&, strides, rows = std::vector<const Key*>(offsets.size())](
                       const Key* first, const Int3&, std::span<Key> results) mutable {
                std::ranges::transform(offsets, rows.begin(), [&](const Int3& offset) {
                    return first + offset.as<std::int64_t>().dot(strides);
                });
                combineRows(rows, nullptr,
                            divideRoundingUp<std::int64_t>(std::ssize(results), LanesOf<Key>::count) *
                                LanesOf<Key>::count,
                            results.data());
            };
        });
    });
}

}  // namespace texelscope
