#include "core/cuda/memory/DeviceStorage.h"

#include "core/cuda/memory/StridedCopies.h"
#include "core/data/geometry/Cube.h"

namespace texelscope::cuda {

namespace {

constexpr std::int64_t gatheredBytes = 16 << 20;

ImageShape boxOf(const Region& region, std::int64_t channels, ScalarType type) {
    return {region.size(), channels, type};
}

LentTexels packedIn(const BufferView& packed, const DeviceStorage::Part& part, const Region& region) {
    return LentTexels::dense(packed.as().data(), boxOf(region, part.shape.channels, part.shape.type));
}

LentTexels channelsOfPart(LentTexels texels, const DeviceStorage::Part& part) {
    texels.first += part.firstChannel * texels.channelStride;
    return texels;
}

}  // namespace

std::vector<ImageShape> arrayShapesOf(const ImageShape& shape) {
    std::vector<ImageShape> shapes;
    const int most = Array::maxChannels(shape.type);
    for (std::int64_t left = shape.channels; left > 0; left -= most)
        shapes.push_back({shape.size, std::min<std::int64_t>(left == 3 ? 4 : left, most), shape.type});
    return shapes;
}

std::shared_ptr<const Arrays> makeArrays(const Device& device, const Layout& layout,
                                         const std::string& owner) {
    auto arrays = std::make_shared<Arrays>();
    for (const ImageShape& shape : arrayShapesOf(layout.image)) {
        TextureSpec spec{layout};
        spec.layout.image = shape;
        arrays->emplace_back(device, spec, owner);
    }
    return arrays;
}

void DeviceStorage::Part::copyFrom(const BufferView& packed, const Subresource& place, const Region& region,
                                   const Stream& stream) const {
    if (array != nullptr)
        array->copyFrom(packed, place, region, stream);
    else
        copyStrided(boxOf(region, channels, shape.type), packedIn(packed, *this, region),
                    lent.from(region.begin), stream);
}

void DeviceStorage::Part::copyTo(const BufferView& packed, const Subresource& place, const Region& region,
                                 const Stream& stream) const {
    if (array != nullptr)
        array->copyTo(packed, place, region, stream);
    else
        copyStrided(boxOf(region, channels, shape.type), lent.from(region.begin),
                    packedIn(packed, *this, region), stream);
}

DeviceStorage::Part& DeviceStorage::addPart(const ImageShape& ofArray) {
    const int most = Array::maxChannels(ofArray.type);
    const int first = most * static_cast<int>(m_parts.size());
    return m_parts.emplace_back(
        Part{ofArray, first, std::min(most, static_cast<int>(shape().channels) - first)});
}

DeviceStorage::DeviceStorage(const ImageShape& shape, std::shared_ptr<const Arrays> arrays,
                             const Subresource& place)
    : Storage(shape), m_arrays(std::move(arrays)), m_place(place) {
    for (const Array& array : *m_arrays) {
        Part& part = addPart(array.layout().image);
        part.array = &array;
        part.texture.emplace(array, place.level);
        if (array.layout() == Layout{array.layout().image}) part.surface.emplace(array.get());
    }
}

DeviceStorage::DeviceStorage(const ImageShape& shape, const LentTexels& texels) : Storage(shape) {
    for (const ImageShape& ofArray : arrayShapesOf(shape)) {
        Part& part = addPart(ofArray);
        part.lent = channelsOfPart(texels, part);
        part.linear = {
            part.lent, {shape.size, part.channels, shape.type}, static_cast<int>(ofArray.channels)};
    }
}

DeviceStorage::DeviceStorage(const ImageShape& shape, std::span<const LentTexels> places, Booking memory)
    : Storage(shape), m_linearMemory(std::move(memory)) {
    for (const ImageShape& ofArray : arrayShapesOf(shape)) {
        Part& part = addPart(ofArray);
        part.lent = places[m_parts.size() - 1];
        part.linear = {part.lent, ofArray, static_cast<int>(ofArray.channels)};
    }
}

std::vector<Booking> DeviceStorage::bookings() const {
    if (isLinear()) return {m_linearMemory};
    std::vector<Booking> all(m_arrays->size());
    std::ranges::transform(*m_arrays, all.begin(), &Array::booking);
    return all;
}

void DeviceStorage::copyFrom(const LentTexels& texels, const Region& region, DeviceBuffer& scratch,
                             const Stream& stream, bool widensBfloat16) const {
    const ImageShape whole = boxOf(region, shape().channels, shape().type);
    if (!isLinear() && matchesHostLayout() && !widensBfloat16 && texels.areDense(whole)) {
        stream.recorder().record(
            {ActivityKind::Kernel, "copying from linear memory", 2 * whole.bytes()},
            [&] { m_parts.front().copyFrom({texels.first, whole.bytes()}, m_place, region, stream); });
        return;
    }
    for (const Part& part : m_parts) {
        const LentTexels own = channelsOfPart(texels, part);
        if (isLinear()) {
            copyStrided(boxOf(region, part.channels, whole.type), own, part.lent.from(region.begin), stream,
                        widensBfloat16);
            continue;
        }
        for (const Region& piece : splitIntoSlabs(region, gatheredBytes / part.shape.texelBytes())) {
            const BufferView packed = scratch.resize(piece.texels() * part.shape.texelBytes());
            copyStrided(boxOf(piece, part.channels, whole.type), own.from(piece.begin - region.begin),
                        packedIn(packed, part, piece), stream, widensBfloat16);
            part.copyFrom(packed, m_place, piece, stream);
        }
    }
}

void DeviceStorage::copyTo(const LentTexels& texels, const Region& region, DeviceBuffer& scratch,
                           const Stream& stream) const {
    for (const Part& part : m_parts)
        for (const Region& piece : splitIntoSlabs(region, gatheredBytes / part.shape.texelBytes())) {
            const BufferView packed = scratch.resize(piece.texels() * part.shape.texelBytes());
            part.copyTo(packed, m_place, piece, stream);
            copyStrided(boxOf(piece, part.channels, shape().type), packedIn(packed, part, piece),
                        channelsOfPart(texels, part).from(piece.begin - region.begin), stream);
        }
}

void copyRegion(const DeviceStorage& from, const DeviceStorage& to, const Region& region,
                DeviceBuffer& scratch, const Stream& stream) {
    for (const DeviceStorage::Part& part : from.parts())
        for (const Region& piece : splitIntoSlabs(region, gatheredBytes / part.shape.texelBytes())) {
            const BufferView packed = scratch.resize(piece.texels() * part.shape.texelBytes());
            part.copyTo(packed, from.place(), piece, stream);
            to.partOf(part.firstChannel).copyFrom(packed, to.place(), piece, stream);
        }
}

cudaTextureObject_t DeviceStorage::endlessTexture(int channel, Address mode) const {
    constexpr std::array modes{cudaAddressModeClamp, cudaAddressModeWrap, cudaAddressModeMirror,
                               cudaAddressModeClamp};
    const Part& part = partOf(channel);
    if (isLinear()) return 0;
    return part.endless
        .try_emplace(mode, *part.array, m_place.level, modes.at(static_cast<std::size_t>(mode)))
        .first->second.get();
}

cudaTextureObject_t DeviceStorage::smoothTexture(int channel) const {
    const bool holdsFloats = isFloat(shape().type);
    if (bytesOf(shape().type) > (holdsFloats ? 4 : 2)) return 0;
    const Part& part = partOf(channel);
    if (!part.smooth)
        part.smooth.emplace(
            resourceOf(part.array->get(m_place.level)),
            cudaTextureDesc{.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
                            .filterMode = cudaFilterModeLinear,
                            .readMode = holdsFloats ? cudaReadModeElementType : cudaReadModeNormalizedFloat});
    return part.smooth->get();
}

ChannelTexture DeviceStorage::channel(int index) const {
    const Part& part = partOf(index);
    if (isLinear())
        return {.lane = index - part.firstChannel, .kind = ArrayKind::Linear, .linear = part.linear};
    const auto face = static_cast<int>(m_place.face);
    const Real3 size = shape().size.as<double>();
    const FaceAxes axes =
        part.array->kind() == ArrayKind::Layered
            ? FaceAxes{{}, {1, 0, 0}, {0, 1, 0}}
            : FaceAxes{directionOf({face, 0, 0}), axesOfFace(face).right * 2, axesOfFace(face).down * 2};
    const bool isPlain =
        part.array->kind() == ArrayKind::Volume && part.texel().channels == 1 && bytesOf(shape().type) <= 4;
    return {part.texture.value().get(),
            index - part.firstChannel,
            part.array->kind(),
            isPlain,
            isPlain && bytesOf(shape().type) == 4 && part.surface ? part.surface->get() : 0,
            static_cast<int>(m_place.layer),
            static_cast<float>(m_place.level),
            axes.out.as<float>(),
            (axes.right * (1 / size.x)).as<float>(),
            (axes.down * (1 / size.y)).as<float>()};
}

}  // namespace texelscope::cuda
