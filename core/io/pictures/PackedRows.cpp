#include "core/io/pictures/PackedRows.h"

#include "core/data/VisitScalar.h"
#include "core/io/arrays/StoredArray.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>

namespace texelscope {
namespace {

bool isWholeByte(std::uint32_t mask) {
    return std::popcount(mask) == 8 && std::countr_zero(mask) % 8 == 0;
}

void copyMaskedBytes(std::size_t texelBytes, const std::vector<std::uint32_t>& masks, Bytes row,
                     WritableBytes out) {
    const std::size_t channels = masks.size();
    for (std::size_t channel = 0; channel < channels; ++channel)
        for (std::size_t from = std::countr_zero(masks[channel]) / 8, to = channel; to < out.size();
             from += texelBytes, to += channels)
            out[to] = row[from];
}

template <class Scalar>
void scaleMaskedBits(std::size_t texelBytes, const std::vector<std::uint32_t>& masks, Bytes row,
                     WritableBytes out) {
    const std::int64_t count = std::ssize(out) / std::int64_t{sizeof(Scalar)};
    for (std::int64_t channel = 0; const std::uint32_t mask : masks) {
        const double scale = std::numeric_limits<Scalar>::max() / std::max<double>(mask, 1);
        std::size_t from = 0;
        for (std::int64_t to = channel++; to < count; from += texelBytes, to += std::ssize(masks)) {
            std::uint32_t texel = 0;
            for (std::size_t byte = 0; byte < texelBytes; ++byte)
                texel |= std::to_integer<std::uint32_t>(row[from + byte]) << (8 * byte);
            // Doubling and halving rounds to the nearest.
            const auto doubled = static_cast<std::uint32_t>(2 * scale * (texel & mask));
            storeScalar(out.data(), to, static_cast<Scalar>((doubled + 1) / 2));
        }
    }
}

std::size_t paletteIndexAt(Bytes row, std::size_t x, std::size_t bits) {
    if (bits == 16) return loadScalar<std::uint16_t>(row.data(), static_cast<std::int64_t>(x));
    return (std::to_integer<std::size_t>(row[x * bits / 8]) >> (8 - bits - (x * bits % 8))) &
           ((1U << bits) - 1);
}

}  // namespace

RowUnpacker maskUnpacker(int bits, const std::vector<std::uint32_t>& masks) {
    for (const std::uint32_t mask : masks)
        if (const int end = 32 - std::countl_zero(mask);
            mask != 0 && (end > bits || end != std::countr_zero(mask) + std::popcount(mask)))
            throw BadData(fmt::format("its channel mask, {:#x}, is no field of a {}-bit texel.", mask, bits));
    const bool isWide =
        std::ranges::any_of(masks, [](std::uint32_t mask) { return std::popcount(mask) > 8; });
    auto* unpack = isWide ? scaleMaskedBits<std::uint16_t> : scaleMaskedBits<std::uint8_t>;
    if (std::ranges::all_of(masks, isWholeByte)) unpack = copyMaskedBytes;
    return {bits, std::ssize(masks), isWide ? ScalarType::UInt16 : ScalarType::UInt8,
            std::bind_front(unpack, static_cast<std::size_t>(bits / 8), masks)};
}

RowUnpacker paletteUnpacker(int bits, std::string_view palette, const RowUnpacker& entries,
                            std::int64_t firstIndex) {
    const std::size_t count = palette.size() / (entries.bits / 8);
    const std::size_t texelBytes = entries.channels * bytesOf(entries.type);
    std::vector<std::byte> colours(count * texelBytes);
    entries.unpack(std::as_bytes(std::span(palette)), colours);
    return {bits, entries.channels, entries.type, [=](Bytes row, WritableBytes out) {
                for (std::size_t x = 0, to = 0; to < out.size(); ++x) {
                    const std::size_t index = paletteIndexAt(row, x, bits) - firstIndex;
                    if (index >= count)
                        throw BadData(fmt::format("a texel names colour {}, which its palette lacks.",
                                                  index + firstIndex));
                    for (std::size_t byte = 0; byte < texelBytes; ++byte)
                        out[to++] = colours[(index * texelBytes) + byte];
                }
            }};
}

Dataset unpackedPicture(const Index3& size, const RowUnpacker& unpacker, const PackedRows& rows) {
    const ImageShape shape{size, unpacker.channels, unpacker.type};
    Dataset dataset{.layout = {shape}, .isColour = true};
    dataset.source = StoredArray::of(shape).source(
        bytesDecodedOnce(dataset.layout.checkedBytes(), [=](WritableBytes out, const Task& task) {
            rows.bytes->decoded(task);
            const std::int64_t packedBytes = unpacker.rowBytes(size.x);
            const std::int64_t rowBytes = size.x * shape.texelBytes();
            const std::int64_t slabRows = 1 + ((256 << 10) / rows.pitch);
            tbb::parallel_for(std::int64_t{0}, size.y, slabRows, [&](std::int64_t first) {
                task.throwIfCancelled();
                const std::int64_t end = std::min(first + slabRows, size.y);
                std::vector<std::byte> slab(((end - first - 1) * rows.pitch) + packedBytes);
                rows.bytes->read(first * rows.pitch, slab);
                for (std::int64_t y = first; y < end; ++y)
                    unpacker.unpack(std::span(slab).subspan((y - first) * rows.pitch, packedBytes),
                                    out.subspan((rows.bottomUp ? size.y - 1 - y : y) * rowBytes, rowBytes));
            });
        }));
    return dataset;
}

}  // namespace texelscope
