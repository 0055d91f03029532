#include "core/cuda/memory/Transfers.h"

#include "core/cuda/Launch.cuh"

#include <cstring>

namespace texelscope::cuda {
namespace {

/// The bytes of some channels, in every texel of a buffer.
struct Interleaved {
    std::byte* first;
    unsigned int texelBytes;
};

/// `width` and `count` are in units.
template <class Unit>
__global__ void repackKernel(Interleaved from, Interleaved to, unsigned int width, unsigned int count) {
    const unsigned int index = linearThread();
    if (index >= count) return;
    const auto unitIn = [&](const Interleaved& texels) {
        return reinterpret_cast<Unit*>(&texels.first[std::size_t{index / width} * texels.texelBytes]) +
               (index % width);
    };
    *unitIn(to) = *unitIn(from);
}

enum class Towards : std::uint8_t { Array, Host };

void repack(const BufferView& interleaved, const BufferView& oneArray, const ImageShape& shape,
            const DeviceStorage::Part& part, Towards towards, const Stream& stream) {
    const int scalar = bytesOf(shape.type);
    const Interleaved host{&interleaved.as()[std::size_t{1} * part.firstChannel * scalar],
                           static_cast<unsigned int>(shape.texelBytes())};
    const Interleaved array{oneArray.as().data(), static_cast<unsigned int>(part.texel().texelBytes())};
    const int unit = scalar < 4 ? 1 : 4;
    const std::int64_t count = interleaved.size() / shape.channels * part.channels / unit;
    const bool in = towards == Towards::Array;
    launch({"rearranging channels", 2 * count * unit},
           unit == 4 ? repackKernel<std::uint32_t> : repackKernel<std::byte>, LaunchShape::linear(count),
           stream, in ? host : array, in ? array : host, part.channels * scalar / unit, count);
}

}  // namespace

Transfers::Transfers(const Stream& stream, std::int64_t pieceBytes)
    : m_stream(&stream), m_pieceBytes(pieceBytes),
      m_slots{Slot{{stream, "Transfers"}, Event(stream.device())},
              Slot{{stream, "Transfers"}, Event(stream.device())}},
      m_interleaved(stream, "Transfers"), m_oneArray(stream, "Transfers") {}

std::vector<Region> Transfers::piecesOf(const Region& region, const ImageShape& shape) const {
    return splitIntoSlabs(region, m_pieceBytes / shape.texelBytes());
}

Transfers::Slot& Transfers::takeSlot(std::int64_t bytes) {
    Slot& slot = m_slots.at(m_turn++ % m_slots.size());
    slot.free.synchronise();
    slot.buffer.resize(bytes);
    return slot;
}

void Transfers::upload(const DeviceStorage& image, const Region& region, const RegionReader& read) {
    for (const Region& piece : piecesOf(region, image.shape())) {
        Slot& slot = takeSlot(piece.texels() * image.shape().texelBytes());
        read(piece, slot.buffer.view().as());
        copyIn(slot.buffer.view(), image, piece);
        slot.free.record(*m_stream);
    }
}

void Transfers::download(const DeviceStorage& image, const Region& region, WritableBytes out) {
    const Slot* inFlight = nullptr;
    const auto land = [&] {
        if (inFlight == nullptr) return;
        inFlight->free.synchronise();
        const auto bytes = inFlight->buffer.view().as();
        std::memcpy(out.data(), bytes.data(), bytes.size());
        out = out.subspan(bytes.size());
    };
    for (const Region& piece : piecesOf(region, image.shape())) {
        Slot& slot = takeSlot(piece.texels() * image.shape().texelBytes());
        copyOut(image, piece, slot.buffer.view());
        slot.free.record(*m_stream);
        land();
        inFlight = &slot;
    }
    land();
    m_stream->recorder().collect();
}

void Transfers::copyIn(const BufferView& texels, const DeviceStorage& image, const Region& piece) {
    const Activity upload{ActivityKind::Upload, "uploading", texels.size()};
    if (image.matchesHostLayout()) {
        m_stream->recorder().record(
            upload, [&] { image.parts().front().copyFrom(texels, image.place(), piece, *m_stream); });
        return;
    }
    m_interleaved.resize(texels.size());
    m_stream->recorder().record(upload, [&] { copyAsync(texels, m_interleaved.view(), *m_stream); });
    for (const DeviceStorage::Part& part : image.parts()) {
        const BufferView packed = m_oneArray.resize(piece.texels() * part.texel().texelBytes());
        repack(m_interleaved.view(), packed, image.shape(), part, Towards::Array, *m_stream);
        part.copyFrom(packed, image.place(), piece, *m_stream);
    }
}

void Transfers::copyOut(const DeviceStorage& image, const Region& piece, const BufferView& texels) {
    const Activity download{ActivityKind::Download, "downloading", texels.size()};
    if (image.matchesHostLayout()) {
        m_stream->recorder().record(
            download, [&] { image.parts().front().copyTo(texels, image.place(), piece, *m_stream); });
        return;
    }
    m_interleaved.resize(texels.size());
    for (const DeviceStorage::Part& part : image.parts()) {
        const BufferView packed = m_oneArray.resize(piece.texels() * part.texel().texelBytes());
        part.copyTo(packed, image.place(), piece, *m_stream);
        repack(m_interleaved.view(), packed, image.shape(), part, Towards::Host, *m_stream);
    }
    m_stream->recorder().record(download, [&] { copyAsync(m_interleaved.view(), texels, *m_stream); });
}

}  // namespace texelscope::cuda
