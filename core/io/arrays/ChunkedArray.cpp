#include "core/io/arrays/ChunkedArray.h"

#include <tbb/parallel_for.h>

#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <numeric>

#include "core/base/HostBudget.h"
#include "core/data/sources/Conversion.h"
#include "core/data/sources/ReadCache.h"
#include "core/io/arrays/StoredArray.h"

namespace texelscope {
namespace {

/// One axis of a copy. Strides count bytes.
struct CopyAxis {
    std::int64_t length, from, to;
};

template <std::size_t Run>
void copyRuns(const CopyAxis axis, const std::byte* from, std::byte* to, std::size_t run) {
    for (std::int64_t index = 0; index < axis.length; ++index)
        std::memcpy(to + (index * axis.to), from + (index * axis.from), Run > 0 ? Run : run);
}

void copyBox(std::span<const CopyAxis> axes, const std::byte* from, std::byte* to, std::size_t run) {
    const CopyAxis axis = axes.empty() ? CopyAxis{1, 0, 0} : axes.front();
    if (axes.size() > 1) {
        for (std::int64_t index = 0; index < axis.length; ++index)
            copyBox(axes.subspan(1), from + (index * axis.from), to + (index * axis.to), run);
        return;
    }
    constexpr std::array bySize{copyRuns<0>, copyRuns<1>, copyRuns<2>, copyRuns<0>, copyRuns<4>};
    bySize.at(run < bySize.size() ? run : 0)(axis, from, to, run);
}

/// The place in a grid that is `index` steps from its start, with the last axis fastest.
Shape placeIn(const Shape& grid, std::int64_t index) {
    Shape place(grid.size());
    for (std::size_t axis = grid.size(); axis-- > 0; index /= grid[axis]) place[axis] = index % grid[axis];
    return place;
}

class ChunkedSource final : public Source {
public:
    ChunkedSource(ChunkedArray array, std::string_view letters, std::int64_t channels)
        : m_array(std::move(array)), m_letters(letters), m_channels(channels), m_strides(letters.size()),
          m_chunkBytes(checkedProduct(productOf(m_array.chunk), bytesOf(m_array.type))) {
        if (std::ranges::any_of(m_array.chunk, [](std::int64_t length) { return length < 1; }) ||
            m_chunkBytes > maxChunkBytes)
            throw BadData("its chunks are empty, or larger than the limit of 4 GiB.");
        std::int64_t stride = bytesOf(m_array.type);
        for (std::size_t place = m_strides.size(); place-- > 0;) {
            const std::size_t axis = m_array.order.empty() ? place : m_array.order[place];
            m_strides[axis] = std::exchange(stride, stride * m_array.chunk[axis]);
        }
    }

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        if (m_array.requireUnchanged) m_array.requireUnchanged();
        const std::exception_ptr failure = failureOf([&] { readChunks(subresource, region, out); });
        // A file that is being rewritten also looks damaged, and the change is the better reason.
        if (m_array.requireUnchanged) m_array.requireUnchanged();
        if (failure) std::rethrow_exception(failure);
    }

    Index3 chunkSize() const override {
        Index3 box{1, 1, 1};
        for (int axis = 0; axis < 3; ++axis)
            if (const std::size_t place = m_letters.find("xyz"[axis]); place != std::string::npos)
                box[axis] = m_array.chunk[place];
        return box;
    }

private:
    static constexpr std::int64_t maxChunkBytes = std::int64_t{4} << 30;

    /// What is wanted along one axis of the array, and the bytes between its steps in the output.
    struct Span {
        std::int64_t begin, end, stride;
    };

    void readChunks(const Subresource& subresource, const Region& region, WritableBytes out) const {
        std::vector<Span> spans;
        Shape grid;
        for (std::size_t axis = 0; axis < m_letters.size(); ++axis) {
            const Span& span =
                spans.emplace_back(spanOf(static_cast<AxisRole>(m_letters[axis]), subresource, region));
            grid.push_back(((span.end - 1) / m_array.chunk[axis]) - (span.begin / m_array.chunk[axis]) + 1);
        }
        requireHostMemory(m_chunkBytes, "each of its chunks must be decoded whole");
        const auto placeAt = [&](std::int64_t index) {
            Shape place = placeIn(grid, index);
            for (std::size_t axis = 0; axis < place.size(); ++axis)
                place[axis] += spans[axis].begin / m_array.chunk[axis];
            return place;
        };
        // Large chunks are decoded by fewer threads, so that together they take no more than the cache does.
        const std::int64_t count = productOf(grid);
        const std::int64_t atOnce = std::max<std::int64_t>(ReadCache::capacity() / m_chunkBytes, 1);
        if (m_array.download) {
            std::vector<Shape> missing;
            for (std::int64_t index = 0; index < count; ++index) {
                if (const ReadCache::Cell kept = m_cache.find(placeAt(index)))
                    readOverlap(kept, {}, placeAt(index), spans, out.data());
                else
                    missing.push_back(placeAt(index));
            }
            m_array.download(missing, atOnce,
                             [&](const Shape& place, const ChunkedArray::ReadChunk& readChunk) {
                                 readOverlap(nullptr, readChunk, place, spans, out.data());
                             });
        } else {
            const ChunkedArray::ReadChunk readChunk = m_array.open();
            const std::int64_t round = atOnce < tbb::this_task_arena::max_concurrency() ? atOnce : count;
            for (std::int64_t first = 0; first < count; first += round)
                tbb::parallel_for(first, std::min(first + round, count), [&](std::int64_t index) {
                    const Shape place = placeAt(index);
                    readOverlap(m_cache.find(place), readChunk, place, spans, out.data());
                });
        }
        if (m_array.bigEndian) reverseBytes(out, bytesOf(m_array.type));
    }

    Span spanOf(AxisRole role, const Subresource& image, const Region& region) const {
        const std::int64_t texel = m_channels * bytesOf(m_array.type);
        switch (role) {
        case AxisRole::Channel: return {0, m_channels, bytesOf(m_array.type)};
        case AxisRole::X: return {region.begin.x, region.end.x, texel};
        case AxisRole::Y: return {region.begin.y, region.end.y, texel * region.size().x};
        case AxisRole::Z: return {region.begin.z, region.end.z, texel * region.size().x * region.size().y};
        case AxisRole::Frame: return {image.frame, image.frame + 1, 0};
        case AxisRole::Layer: break;
        }
        return {image.layer, image.layer + 1, 0};
    }

    /// Copies the wanted part of a chunk, which is read first if `chunk` is null.
    void readOverlap(ReadCache::Cell chunk, const ChunkedArray::ReadChunk& readChunk, const Shape& place,
                     const std::vector<Span>& spans, std::byte* out) const {
        std::vector<CopyAxis> axes;
        std::int64_t skipped = 0;
        bool isUsedUp = true;
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            const std::int64_t corner = place[axis] * m_array.chunk[axis];
            const std::int64_t far = std::min(corner + m_array.chunk[axis], m_array.shape[axis]);
            const std::int64_t begin = std::max(corner, spans[axis].begin);
            const std::int64_t end = std::min(far, spans[axis].end);
            skipped += (begin - corner) * m_strides[axis];
            out += (begin - spans[axis].begin) * spans[axis].stride;
            // The next read usually wants the rest of a chunk. One that was downloaded is also worth keeping
            // for a step backwards.
            isUsedUp = isUsedUp && end == far && (begin == corner || !m_array.download);
            if (end - begin > 1) axes.push_back({end - begin, m_strides[axis], spans[axis].stride});
        }
        std::ranges::sort(axes, std::greater(), &CopyAxis::from);
        std::int64_t run = bytesOf(m_array.type);
        for (; !axes.empty() && axes.back().from == run && axes.back().to == run; axes.pop_back())
            run *= axes.back().length;

        if (!chunk && run == m_chunkBytes) {
            readChunk(place, {out, static_cast<std::size_t>(run)});
            return;
        }
        if (!chunk) {
            chunk = ReadCache::makeCell(m_chunkBytes);
            readChunk(place, {chunk.get(), static_cast<std::size_t>(m_chunkBytes)});
        }
        copyBox(axes, chunk.get() + skipped, out, run);
        if (isUsedUp)
            m_cache.drop(place);
        else
            m_cache.keep(place, std::move(chunk), m_chunkBytes);
    }

    ChunkedArray m_array;
    std::string m_letters;
    std::int64_t m_channels;
    /// The array's strides within a chunk.
    Shape m_strides;
    std::int64_t m_chunkBytes;
    ReadCache m_cache;
};

class PyramidSource final : public Source {
public:
    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        levels.at(subresource.level)->read({subresource.frame, subresource.layer}, region, out);
    }

    Index3 chunkSize() const override { return levels.front()->chunkSize(); }

    std::vector<std::shared_ptr<const Source>> levels;
};

}  // namespace

std::int64_t productOf(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, checkedProduct);
}

Shape ChunkedArray::runsOf(const Shape& shape, ScalarType type) {
    Shape chunk(shape.size(), 1);
    std::int64_t scalarsLeft = (1 << 20) / bytesOf(type);
    for (std::size_t axis = shape.size(); axis-- > 0 && scalarsLeft > 1;
         scalarsLeft /= std::max<std::int64_t>(shape[axis], 1))
        chunk[axis] = std::clamp<std::int64_t>(shape[axis], 1, scalarsLeft);
    return chunk;
}

ChunkedArray ChunkedArray::inPlace(const SharedFile& file, std::int64_t offset, const Shape& shape,
                                   ScalarType type, bool bigEndian, std::int64_t recordStride) {
    Shape chunk = runsOf(shape, type);
    Shape strides(shape.size());
    std::int64_t stride = bytesOf(type);
    for (std::size_t axis = shape.size(); axis-- > 0;)
        strides[axis] = std::exchange(stride, checkedProduct(stride, shape[axis]));
    if (recordStride > 0 && stride > 0) {
        stride =
            checkedProduct(shape.front() - 1, recordStride) + std::exchange(strides.front(), recordStride);
        chunk.front() = 1;
    }
    file->require(offset, stride, "the texels");
    const ReadChunk read = [=](const Shape& place, WritableBytes out) {
        std::int64_t start = offset;
        std::int64_t bytes = bytesOf(type);
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            start += place[axis] * chunk[axis] * strides[axis];
            bytes *= std::min(chunk[axis], shape[axis] - (place[axis] * chunk[axis]));
        }
        file->read(start, out.first(bytes));
    };
    return {shape, chunk, type, bigEndian, [read] { return ReadChunk(read); }};
}

Dataset ChunkedArray::dataset(std::string_view letters) const {
    Dataset dataset{.layout = StoredArray{namedAxes(letters, shape), type}.layout()};
    dataset.layout.checkedBytes();
    dataset.source = std::make_shared<ChunkedSource>(*this, letters, dataset.layout.image.channels);
    return dataset;
}

std::vector<double> ChunkedArray::values() const {
    const Dataset row = converted(dataset("x"), ScalarType::Float64);
    requireHostMemory(row.layout.image.bytes(), "its coordinates must be read whole");
    std::vector<double> all(shape.front());
    row.source->read({}, row.layout.image.region(), std::as_writable_bytes(std::span(all)));
    return all;
}

AxisChoice::AxisChoice(const Shape& shape, std::string_view named, std::string_view asked)
    : letters(asked.size() == shape.size() ? asked : named), fromFile(!named.empty() && letters == named) {
    if (letters.empty()) letters = guessAxes(shape);
}

Dataset AxisChoice::of(const ChunkedArray& array) const {
    Dataset dataset = array.dataset(letters);
    dataset.axes = letters;
    dataset.axesAssumed = !fromFile;
    return dataset;
}

void markSliceStepAssumed(Dataset& dataset) {
    if (dataset.geometry.spacingAssumed || dataset.layout.image.size.z == 1) return;
    dataset.geometry.sliceStepAssumed = true;
    dataset.warnings.push_back({WarningKind::AssumedSpacing,
                                "The file does not give the distance between its slices, so that is assumed. "
                                "The Info panel or --spacing corrects it."});
}

Dataset pyramidOf(const std::vector<Dataset>& levels) {
    Dataset whole = levels.front();
    const auto source = std::make_shared<PyramidSource>();
    std::vector<Index3> sizes;
    bool areMips = true;
    for (const Dataset& level : levels) {
        Layout alike = level.layout;
        sizes.push_back(std::exchange(alike.image.size, whole.layout.image.size));
        if (alike != whole.layout || !whole.layout.image.region().contains(Region::whole(sizes.back())))
            throw BadData("its levels are not smaller copies of its first.");
        areMips =
            areMips && sizes.size() < 32 && sizes.back() == whole.layout.imageAt(std::ssize(sizes) - 1).size;
        source->levels.push_back(level.source);
    }
    const Index3& size = whole.layout.image.size;
    whole.layout.levels = std::ssize(levels);
    if (!areMips || std::max({size.x, size.y, size.z}) >> (whole.layout.levels - 1) == 0)
        whole.layout.pyramid = sizes;
    whole.source = source;
    return whole;
}

}  // namespace texelscope
