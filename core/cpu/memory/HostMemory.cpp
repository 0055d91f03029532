#include "core/backend/StridedCopy.h"
#include "core/cpu/CpuParts.h"
#include "core/data/sources/Source.h"

namespace texelscope {
namespace {

class HostStorage final : public Storage {
public:
    HostStorage(const ImageShape& shape, HostBuffer texels, Booking booking)
        : Storage(shape), m_booking(std::move(booking)), m_texels(std::move(texels)) {}

    std::vector<Booking> bookings() const override { return {m_booking}; }
    HostBuffer hostTexels() const override { return m_texels; }
    std::byte* hostBytes() const override { return m_texels.data(); }

private:
    Booking m_booking;
    HostBuffer m_texels;
};

class HostMemory final : public MemoryBackend {
public:
    explicit HostMemory(std::shared_ptr<Ledger> ledger) : m_ledger(std::move(ledger)) {}

    MemoryAmounts amounts() const override { return hostMemory(); }

    std::unique_ptr<Storage> allocate(const ImageShape& shape, const std::string& owner) override {
        const Booking booking = m_ledger->book({owner, MemoryKind::Host, shape.bytes()});
        return std::make_unique<HostStorage>(shape, HostBuffer(shape.bytes(), booking), booking);
    }

    std::unique_ptr<Storage> adopt(const ImageShape& shape, const HostBuffer& texels,
                                   const std::string& owner) override {
        return std::make_unique<HostStorage>(shape, texels,
                                             m_ledger->book({owner, MemoryKind::Host, shape.bytes()}));
    }

    std::unique_ptr<Storage> borrow(const ImageShape& shape, const LentTexels& texels) override {
        if (!texels.areDense(shape)) return nullptr;
        return std::make_unique<HostStorage>(
            shape, HostBuffer::borrowed({texels.first, static_cast<std::size_t>(shape.bytes())}), Booking());
    }
    void copyIn(const LentTexels& from, Storage& image) override {
        copyOnHost(image.shape(), from, LentTexels::dense(image.hostBytes(), image.shape()));
    }
    void copyOut(const Storage& image, const LentTexels& to) override {
        copyOnHost(image.shape(), LentTexels::dense(image.hostBytes(), image.shape()), to);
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

    void copy(const Storage& from, Storage& to) override {
        download(from, from.shape().region(), to.hostTexels().bytes());
    }

    void download(const Storage& image, const Region& region, WritableBytes out) override {
        copyRegion(image.shape(), image.hostTexels().bytes(), region, out);
    }

private:
    std::shared_ptr<Ledger> m_ledger;
};

}  // namespace

std::unique_ptr<MemoryBackend> makeHostMemory(std::shared_ptr<Ledger> ledger) {
    return std::make_unique<HostMemory>(std::move(ledger));
}

}  // namespace texelscope
