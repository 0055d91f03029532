#pragma once

#include "core/cuda/memory/DeviceStorage.h"

namespace texelscope::cuda {

/// Moves texels between the host and arrays through two pinned buffers, so that the host fills or
/// empties one while the other is in flight.
class Transfers {
public:
    Transfers(const Stream& stream, std::int64_t pieceBytes);

    void upload(const DeviceStorage& image, const Region& region, const RegionReader& read);
    void download(const DeviceStorage& image, const Region& region, WritableBytes out);

private:
    struct Slot {
        PinnedBuffer buffer;
        Event free;
    };

    std::vector<Region> piecesOf(const Region& region, const ImageShape& shape) const;
    /// The next slot, once the GPU is done with it, sized for a slab.
    Slot& takeSlot(std::int64_t bytes);

    void copyIn(const BufferView& texels, const DeviceStorage& image, const Region& piece);
    void copyOut(const DeviceStorage& image, const Region& piece, const BufferView& texels);

    const Stream* m_stream;
    std::int64_t m_pieceBytes;
    std::array<Slot, 2> m_slots;
    std::size_t m_turn = 0;
    /// Buffers for a slab in the host's layout and in the array's, for images in which the two differ.
    DeviceBuffer m_interleaved;
    DeviceBuffer m_oneArray;
};

}  // namespace texelscope::cuda
