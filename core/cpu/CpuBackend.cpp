#include "core/cpu/CpuBackend.h"

#include "core/base/Timeline.h"
#include "core/cpu/drawing/HostPaths.h"
#include "core/cpu/drawing/HostRays.h"
#include "core/cpu/filters/HostOperations.h"
#include "core/data/VisitScalar.h"
#include "core/data/sources/Source.h"

#include <tbb/combinable.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

namespace texelscope {
namespace {

class HostStorage final : public Storage {
public:
    HostStorage(const ImageShape& shape, HostBuffer texels, Booking booking = {})
        : Storage(shape), m_booking(std::move(booking)), m_texels(std::move(texels)) {}

    HostBuffer hostTexels() const override { return m_texels; }
    std::byte* hostBytes() const override { return m_texels.data(); }

private:
    Booking m_booking;
    HostBuffer m_texels;
};

/// One channel of an image whose scalars are T, widened as a texture unit would.
template <class T>
class HostTexels {
public:
    using Fetched = std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4,
                                       std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>,
                                       Arithmetic<T>>;

    HostTexels(const Storage& image, int channel)
        : m_first(image.hostTexels().data() + (channel * sizeof(T))), m_whole(image.shape().region()),
          m_channels(image.shape().channels) {}

    Fetched operator()(const Int3& texel) const { return at(m_whole.offsetOf(texel.as<std::int64_t>())); }

    template <class Visitor>
    void forEach(const Area& area, Visitor&& visit) const {
        const Region& region = area.box;
        for (std::int64_t z = region.begin.z; z < region.end.z; ++z)
            for (std::int64_t y = region.begin.y; y < region.end.y; ++y) {
                const std::int64_t row = m_whole.offsetOf({0, y, z});
                std::int64_t begin = region.begin.x;
                std::int64_t end = region.end.x;
                while (begin < end && !area.contains({begin, y, z})) ++begin;
                while (begin < end && !area.contains({end - 1, y, z})) --end;
                for (std::int64_t x = begin; x < end; ++x) visit(at(row + x));
            }
    }

private:
    Fetched at(std::int64_t texel) const { return loadScalar<T>(m_first, texel * m_channels); }

    const std::byte* m_first;
    Region m_whole;
    std::int64_t m_channels;
};

template <class Work>
void forEachInParallel(const Region& region, const Work& work) {
    const std::vector<Region> pieces = splitIntoSlabs(region, 1 << 17);
    tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t index) { work(pieces[index]); });
}

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(std::shared_ptr<Ledger> ledger) : m_ledger(std::move(ledger)) {}

    BackendIdentity identity() const override { return {.name = "cpu", .processor = processorName()}; }
    MemoryAmounts memory() const override { return hostMemory(); }
    std::int64_t slabTexels() const override { return 1 << 23; }
    std::int64_t slabSamples() const override {
        return std::int64_t{tbb::this_task_arena::max_concurrency()} << 22;
    }

    std::unique_ptr<Storage> allocate(const ImageShape& shape, const std::string& owner) override {
        return std::make_unique<HostStorage>(
            shape, HostBuffer(shape.bytes(), m_ledger->book({owner, MemoryKind::Host, shape.bytes()})));
    }

    std::unique_ptr<Storage> adopt(const ImageShape& shape, const HostBuffer& texels,
                                   const std::string& owner) override {
        return std::make_unique<HostStorage>(shape, texels,
                                             m_ledger->book({owner, MemoryKind::Host, shape.bytes()}));
    }

    void upload(Storage& image, const Region& region, const RegionReader& read) override {
        const ImageShape& shape = image.shape();
        const std::int64_t first = shape.region().offsetOf(region.begin);
        if (shape.region().offsetOf(region.end - Index3{1, 1, 1}) - first < region.texels()) {
            read(region, image.hostTexels().bytes().subspan(first * shape.texelBytes(),
                                                            region.texels() * shape.texelBytes()));
            return;
        }
        const HostBuffer dense(region.texels() * shape.texelBytes());
        read(region, dense.bytes());
        copyOverlap(region, dense.bytes(), shape.region(), image.hostTexels().bytes());
    }

    /// A job that cuts in may load and use the same image meanwhile, so the reader gets memory of its own.
    void uploadAsync(Storage& image, const Region& region, const RegionReader& read) override {
        constexpr std::int64_t pieceBytes = 32 << 20;
        const ImageShape& shape = image.shape();
        const std::int64_t most = std::min(region.texels(), pieceBytes / shape.texelBytes());
        const HostBuffer dense(most * shape.texelBytes());
        for (const Region& piece : splitIntoSlabs(region, most)) {
            const WritableBytes texels = dense.bytes().first(piece.texels() * shape.texelBytes());
            read(piece, texels);
            copyOverlap(piece, texels, shape.region(), image.hostTexels().bytes());
        }
    }

    void download(const Storage& image, const Region& region, WritableBytes out) override {
        copyRegion(image.shape(), image.hostTexels().bytes(), region, out);
    }

    std::vector<Number> gather(const Storage& image, int channel, std::span<const Int3> texels) override {
        const ImageShape& shape = image.shape();
        const std::byte* const first =
            image.hostTexels().data() + (std::ptrdiff_t{channel} * bytesOf(shape.type));
        std::vector<Number> numbers;
        for (const Int3& texel : texels)
            numbers.push_back(
                loadNumber(shape.type,
                           first + (shape.region().offsetOf(texel.as<std::int64_t>()) * shape.texelBytes())));
        return numbers;
    }

    AnyMoments moments(const Storage& image, int channel, const Area& area) override {
        AnyMoments result;
        Timeline::timeOnHost(
            {.name = "computing statistics", .bytes = area.box.texels() * bytesOf(image.shape().type)},
            [&] { result = momentsOf(image, channel, area); });
        return result;
    }

    static AnyMoments momentsOf(const Storage& image, int channel, const Area& area) {
        return visitScalar(image.shape().type, [&]<class T>() -> AnyMoments {
            using Fetched = typename HostTexels<T>::Fetched;
            const HostTexels<T> texels(image, channel);
            const std::vector<Region> pieces = splitIntoSlabs(area.box, 1 << 17);
            const auto addPieces = [&](const tbb::blocked_range<std::size_t>& range,
                                       const Moments<Fetched>& sum) {
                MomentsAccumulator<Fetched> accumulator;
                for (std::size_t index = range.begin(); index < range.end(); ++index)
                    texels.forEach(area.within(pieces[index]),
                                   [&](Fetched value) { accumulator.add(value); });
                return sum + accumulator.result();
            };
            // A fixed order of additions gives the same last digits on every run.
            return tbb::parallel_deterministic_reduce(tbb::blocked_range<std::size_t>(0, pieces.size()),
                                                      Moments<Fetched>(), addPieces, std::plus());
        });
    }

    std::vector<std::int64_t> count(const Storage& image, int channel, const Area& area,
                                    const Binning& binning) override {
        std::vector<std::int64_t> total(binning.slotCount());
        tbb::combinable<std::vector<std::int64_t>> perThread([&] { return total; });
        const auto countAs = [&]<class T>() {
            forEachInParallel(area.box, [&](const Region& piece) {
                HostTexels<T>(image, channel)
                    .forEach(area.within(piece), [counts = perThread.local().data(), binning](auto value) {
                        ++counts[binning.slotOf(static_cast<double>(value))];
                    });
            });
        };
        Timeline::timeOnHost(
            {.name = "computing the histogram", .bytes = area.box.texels() * bytesOf(image.shape().type)},
            [&] { visitScalar(image.shape().type, countAs); });
        perThread.combine_each(
            [&](const auto& counts) { std::ranges::transform(total, counts, total.begin(), std::plus()); });
        return total;
    }

    double apply(const Operation& operation, const OperationArgs& job) override {
        return Timeline::timeOnHost({.name = "filtering",
                                     .bytes = job.region.texels() * (job.in.storage->shape().texelBytes() +
                                                                     job.out->shape().texelBytes())},
                                    [&] { applyOnHost(operation, job); });
    }

    void compile(const std::shared_ptr<const KernelSource>& /*source*/) override { refuseUserKernel(); }

    std::span<const float> draw(const Operand& image, const Slice& slice) override {
        m_pixels.resize(std::size_t{1} * slice.width * slice.height * slice.lanes);
        const SliceSampler sampler(slice, image.storage->shape().size, image.rescale);
        visitScalar(image.storage->shape().type, [&]<class T>() {
            for (int lane = 0; lane < slice.lanes; ++lane) {
                const HostTexels<T> texels(*image.storage, std::max(slice.channels.at(lane), 0));
                using enum SliceKind;
                const auto drawOne =
                    std::array{drawRow<Linear, HostTexels<T>>, drawRow<Cubic, HostTexels<T>>,
                               drawRow<Slab, HostTexels<T>>}[static_cast<int>(sampler.kind())];
                tbb::parallel_for(0, slice.height, [&](int row) {
                    drawOne(sampler, texels, lane, row,
                            &m_pixels[(std::size_t{1} * row * slice.width * slice.lanes) + lane]);
                });
            }
        });
        return m_pixels;
    }

    void findExtremes(const Operand& image, int channel, Storage& bricks, const Task& task) override {
        const ImageShape& shape = image.storage->shape();
        Timeline::timeOnHost(
            {.name = "finding empty space", .bytes = shape.size.product() * bytesOf(shape.type)},
            [&] { findExtremesOnHost(image, channel, bricks, task); });
    }

    std::span<const float> cast(const RayCastJob& rayJob, const Region& pixels) override {
        m_pixels.resize(4 * pixels.texels());
        castOnHost(rayJob, pixels, m_pixels);
        return m_pixels;
    }

    std::span<const PathVertex> trace(const Tracing& tracing) override {
        traceOnHost(tracing, m_particles, m_vertices);
        return m_vertices;
    }

private:
    /// The sampler comes by value, so that the compiler knows that writing pixels cannot change it.
    template <SliceKind Kind, class Texels>
    [[gnu::flatten]] static void drawRow(const SliceSampler sampler, const Texels texels, int lane, int row,
                                         float* out) {
        for (int column = 0; column < sampler.slice.width; ++column, out += sampler.slice.lanes)
            *out = sampler.pixel<Kind>(texels, lane, column, row);
    }

    std::shared_ptr<Ledger> m_ledger;
    std::vector<float> m_pixels;
    std::vector<PathVertex> m_particles;
    std::vector<PathVertex> m_vertices;
};

}  // namespace

std::unique_ptr<Backend> makeCpuBackend(std::shared_ptr<Ledger> ledger) {
    return std::make_unique<CpuBackend>(std::move(ledger));
}

}  // namespace texelscope
