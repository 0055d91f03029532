#include "core/io/formats/zarr/BinnedSource.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/data/VisitScalar.h"

namespace texelscope {
namespace {

class BinnedSource final : public Source {
public:
    BinnedSource(Dataset finer, const Index3& block) : m_finer(std::move(finer)), m_block(block) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        // The finer level is up to eight times as large.
        for (const Region& tile : splitIntoTiles(region, m_finer.source->chunkSize())) {
            const HostBuffer binned(tile.texels() * m_finer.layout.image.texelBytes());
            readTile(subresource, tile, binned.bytes());
            copyOverlap(tile, binned.bytes(), region, out);
        }
    }

private:
    void readTile(const Subresource& subresource, const Region& region, WritableBytes out) const {
        const ImageShape& shape = m_finer.layout.image;
        const Region wide{region.begin * m_block, region.end * m_block};
        const HostBuffer texels(wide.texels() * shape.texelBytes());
        m_finer.source->read(subresource, wide, texels.bytes());
        if (m_finer.kind == ValueKind::Quantity)
            storeMeans(texels, wide, region, out);
        else
            storeModes(texels, wide, region, out);
    }

    /// Stores the most common value of each block. Among equally common values, the first wins.
    void storeModes(const HostBuffer& texels, const Region& wide, const Region& region,
                    WritableBytes out) const {
        const ImageShape& shape = m_finer.layout.image;
        const std::int64_t scalar = bytesOf(shape.type);
        const Index3 size = region.size();
        tbb::parallel_for(std::int64_t{0}, size.y * size.z, [&](std::int64_t row) {
            std::vector<std::uint64_t> block(m_block.product());
            for (std::int64_t index = 0; index < size.x * shape.channels; ++index) {
                const Index3 corner =
                    wide.begin + (Index3{index / shape.channels, row % size.y, row / size.y} * m_block);
                for (std::int64_t part = 0; part < std::ssize(block); ++part)
                    std::memcpy(&block[part],
                                texels.data() + (((wide.offsetOf(corner + placeOf(part)) * shape.channels) +
                                                  (index % shape.channels)) *
                                                 scalar),
                                scalar);
                const std::uint64_t mode = *std::ranges::max_element(
                    block, {}, [&](std::uint64_t bits) { return std::ranges::count(block, bits); });
                std::memcpy(&out[((row * size.x * shape.channels) + index) * scalar], &mode, scalar);
            }
        });
    }

    Index3 placeOf(std::int64_t part) const {
        return {part % m_block.x, part / m_block.x % m_block.y, part / m_block.x / m_block.y};
    }

    void storeMeans(const HostBuffer& texels, const Region& wide, const Region& region,
                    WritableBytes out) const {
        const ImageShape& shape = m_finer.layout.image;
        const Index3 size = region.size();
        visitScalar(shape.type, [&]<class T>() {
            tbb::parallel_for(std::int64_t{0}, size.y * size.z, [&](std::int64_t row) {
                std::vector<double> sums(size.x * shape.channels);
                for (std::int64_t part = 0; part < m_block.product(); ++part) {
                    const std::int64_t first = wide.offsetOf(
                        wide.begin + (Index3{0, row % size.y, row / size.y} * m_block) + placeOf(part));
                    for (std::int64_t x = 0; x < size.x; ++x)
                        for (std::int64_t channel = 0; channel < shape.channels; ++channel)
                            sums[(x * shape.channels) + channel] += static_cast<double>(loadScalar<T>(
                                texels.data(), ((first + (x * m_block.x)) * shape.channels) + channel));
                }
                for (std::int64_t index = row * std::ssize(sums); const double sum : sums)
                    storeScalar<T>(out.data(), index++, meanAs<T>(sum));
            });
        });
    }

    template <class T>
    Arithmetic<T> meanAs(double sum) const {
        const double mean = sum / static_cast<double>(m_block.product());
        if constexpr (std::is_integral_v<T>)
            return std::rint(mean) >= static_cast<double>(std::numeric_limits<T>::max())
                       ? std::numeric_limits<T>::max()
                       : static_cast<T>(std::rint(mean));
        else
            return static_cast<Arithmetic<T>>(mean);
    }

    Dataset m_finer;
    Index3 m_block;
};

}  // namespace

std::shared_ptr<const Source> binnedSource(Dataset finer, const Index3& block) {
    return std::make_shared<BinnedSource>(std::move(finer), block);
}

}  // namespace texelscope
