#include "core/backend/meshes/MarchingCubes.h"
#include "core/backend/objects/Dispatch.h"
#include "core/base/Timeline.h"
#include "core/cpu/CpuParts.h"
#include "core/cpu/Lanes.h"
#include "core/cpu/filters/Rows.h"
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

template <class Step>
WIDEST_VECTORS void runSteps(const Step& step, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t index = begin; index < end; ++index) step(index);
}

/// Finds the scalars of one channel.
struct HostChannel {
    HostChannel(const Storage& image, int channel)
        : first(image.hostBytes() + (std::ptrdiff_t{channel} * bytesOf(image.shape().type))),
          type(image.shape().type),
          strides(Index3{1, image.shape().size.x, image.shape().size.x * image.shape().size.y} *
                  image.shape().texelBytes()) {}

    std::byte* at(const Int3& texel) const { return first + texel.as<std::int64_t>().dot(strides); }

    std::byte* first;
    ScalarType type;
    Index3 strides;
};

template <class Real>
struct HostValues {
    Real operator()(const Int3& texel) const {
        return static_cast<Real>(rescale(visitScalar(channel.type, [&]<class T>() {
            return static_cast<double>(loadScalar<T>(channel.at(texel), 0));
        })));
    }

    HostChannel channel;
    Rescale rescale;
};

struct HostIntegers {
    std::uint64_t operator()(const Int3& texel) const {
        return visitScalar(channel.type, [&]<class T>() -> std::uint64_t {
            if constexpr (std::is_integral_v<T>)
                return static_cast<std::uint64_t>(
                    static_cast<std::int64_t>(loadScalar<T>(channel.at(texel), 0)));
            else
                return 0;
        });
    }

    HostChannel channel;
};

struct HostWriter {
    void operator()(std::uint64_t bits, const Int3& texel) const {
        std::byte* const scalar = channel.at(texel);
        if (bytes == 4)
            storeScalar(scalar, 0, static_cast<std::uint32_t>(bits));
        else if (bytes == 1)
            storeScalar(scalar, 0, static_cast<std::uint8_t>(bits));
        else if (bytes == 8)
            storeScalar(scalar, 0, bits);
        else if (channel.type == ScalarType::Float16)
            storeScalar(scalar, 0, Half(sameBits<float>(static_cast<std::uint32_t>(bits))));
        else
            storeScalar(scalar, 0, static_cast<std::uint16_t>(bits));
    }

    HostChannel channel;
    int bytes = bytesOf(channel.type);
};

/// The bits of 32 bytes that are each 0 or 1.
std::uint32_t packedFlags(const std::uint8_t* flags) {
    std::uint32_t word = 0;
    for (std::size_t part = 0; part < 4; ++part) {
        // The product moves the low bit of each byte into the top byte.
        word |= ((loadScalar<std::uint64_t>(reinterpret_cast<const std::byte*>(flags),
                                            static_cast<std::int64_t>(part)) *
                  0x0102'0408'1020'4080U) >>
                 56U)
                << (8 * part);
    }
    return word;
}

class HostExecutor final : public ScratchMemory {
public:
    static constexpr int lanes = 32;
    static constexpr bool isOnHost = true;
    template <class Real>
    using Values = HostValues<Real>;
    using Integers = HostIntegers;

    HostExecutor(Ledger& ledger, Task task) : m_ledger(&ledger), m_task(std::move(task)) {}

    template <class Step>
    void forEach(std::string_view /*doing*/, std::int64_t count, const Step& step) const {
        const auto grain = static_cast<std::size_t>(std::clamp<std::int64_t>(count / 256, 16, 4096));
        tbb::parallel_for(tbb::blocked_range<std::uint32_t>(0, count, grain), [&](const auto& range) {
            m_task.throwIfCancelled();
            runSteps(step, range.begin(), range.end());
        });
    }

    static std::uint32_t scan(std::uint32_t* counts, std::uint32_t length) {
        std::uint32_t total = 0;
        for (std::uint32_t& count : std::span(counts, length)) total += std::exchange(count, total);
        return total;
    }

    void pack(const ChannelOperand& image, std::optional<double> floor, const BitMask& mask) const {
        image.needsDoublesFor(floor) ? packAs<double>(image, floor, mask) : packAs<float>(image, floor, mask);
    }

    template <class Real>
    static Values<Real> valuesOf(const ChannelOperand& image) {
        return {{*image.image.storage, image.channel}, image.image.rescale};
    }
    static Integers integersOf(const ChannelOperand& image) {
        return {{*image.image.storage, image.channel}};
    }
    static HostWriter writerOf(const ChannelTarget& target) { return {{*target.storage, target.channel}}; }

    template <class BitsAt>
    void fill(const ChannelTarget& target, const BitMask& mask, const BitsAt& bitsAt) const {
        const HostWriter write = writerOf(target);
        const std::int64_t texelBytes = target.storage->shape().texelBytes();
        forEachRow(mask, [&](const Int3& first) {
            // The first channel clears them all.
            if (target.channel == 0) std::memset(write.channel.at(first), 0, mask.size.x * texelBytes);
            std::uint32_t word = mask.wordOf(first);
            for (int x = 0; x < mask.size.x; x += 32, ++word)
                forEachBit(mask.words[word], [&](int bit) {
                    const Int3 texel{x + bit, first.y, first.z};
                    write(bitsAt((32 * word) + bit, texel), texel);
                });
        });
    }

private:
    template <class Work>
    void forEachRow(const BitMask& mask, const Work& work) const {
        forEach({}, std::int64_t{mask.size.y} * mask.size.z, [&](std::uint32_t row) {
            work(Int3{0, static_cast<int>(row) % mask.size.y, static_cast<int>(row) / mask.size.y});
        });
    }

    template <class Real>
    void packAs(const ChannelOperand& image, std::optional<double> floor, const BitMask& mask) const {
        constexpr int piece = 1024;
        const ScalarType type = image.shape().type;
        const ValueCoding<Real> coding(type, image.image.rescale, type);
        forEachRow(mask, [&, level = static_cast<Real>(floor.value_or(0))](Int3 first) {
            std::array<Real, piece>
                values;  // NOLINT(cppcoreguidelines-pro-type-member-init): readRun fills it.
            std::array<std::uint8_t, piece + 32> flags;  // NOLINT(cppcoreguidelines-pro-type-member-init)
            for (; first.x < mask.size.x; first.x += piece) {
                const int count = std::min(piece, mask.size.x - first.x);
                readRun(ScalarRun::ofChannel(*image.image.storage, image.channel, first.as<std::int64_t>(),
                                             count),
                        coding, values.data());
                const auto test = [&](const auto& passes) {
                    std::fill_n(std::transform(values.begin(), values.begin() + count, flags.begin(), passes),
                                32, 0);
                };
                floor ? test([level](Real value) { return value > level; })
                      : test([](Real value) { return value != 0; });
                for (int x = 0; x < count; x += 32)
                    mask.words[mask.wordOf(first) + (x / 32)] = packedFlags(&flags[x]);
            }
        });
    }

    std::shared_ptr<void> take(std::int64_t bytes) override {
        const auto buffer =
            std::make_shared<HostBuffer>(bytes, m_ledger->book({"Objects", MemoryKind::Host, bytes}));
        return {buffer, buffer->data()};
    }
    void clear(void* first, std::int64_t bytes) override { std::memset(first, 0, bytes); }
    void copy(const void* from, void* to, std::int64_t bytes) override { std::memcpy(to, from, bytes); }

    Ledger* m_ledger;
    Task m_task;
};

class HostObjects final : public ObjectBackend {
public:
    HostObjects(std::shared_ptr<Ledger> ledger, ReductionBackend& reductions)
        : m_ledger(std::move(ledger)), m_reductions(&reductions) {}

    double apply(const ObjectOperation& operation, const OperationArgs& job) override {
        HostExecutor executor(*m_ledger, job.task);
        return Timeline::timeOnHost({.name = "finding objects",
                                     .bytes = job.in().storage->shape().bytes() + job.out->shape().bytes()},
                                    [&] { applyToObjects(executor, *m_reductions, operation, job); });
    }

    ObjectSums measure(const MeasuredBrick& brick, const Task& task) override {
        HostExecutor executor(*m_ledger, task);
        ObjectSums sums;
        Timeline::timeOnHost({.name = "measuring objects", .bytes = brick.labels.shape().bytes()},
                             [&] { sums = measureBrick(executor, brick); });
        return sums;
    }

    MeshPiece mesh(const MeshSlab& slab, const Task& task) override {
        HostExecutor executor(*m_ledger, task);
        MeshPiece piece;
        Timeline::timeOnHost({.name = "marching cubes", .bytes = slab.planes.shape().bytes()},
                             [&] { piece = marchCubes(executor, slab); });
        return piece;
    }

private:
    std::shared_ptr<Ledger> m_ledger;
    ReductionBackend* m_reductions;
};

}  // namespace

std::unique_ptr<ObjectBackend> makeHostObjects(std::shared_ptr<Ledger> ledger, ReductionBackend& reductions) {
    return std::make_unique<HostObjects>(std::move(ledger), reductions);
}

}  // namespace texelscope
