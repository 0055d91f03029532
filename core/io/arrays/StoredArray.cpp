#include "core/io/arrays/StoredArray.h"

#include "core/io/store/Inflating.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace texelscope {
namespace {

/// Channel, x, y and z: the order of an image in memory.
using Quad = std::array<std::int64_t, 4>;

/// A box of scalars on its way from a file to memory. Strides and offsets count bytes.
struct Transfer {
    Quad lengths{};
    Quad fileStrides{};
    Quad memoryStrides{};
    std::int64_t fileOffset = 0;
    std::byte* memory = nullptr;
    int scalarBytes = 1;

    std::int64_t reach(const Quad& strides) const {
        std::int64_t bytes = scalarBytes;
        for (std::size_t axis = 0; axis < 4; ++axis) bytes += (lengths[axis] - 1) * strides[axis];
        return bytes;
    }

    bool isOneRun() const {
        std::int64_t stride = scalarBytes;
        for (std::size_t axis = 0; axis < 4; stride *= lengths[axis++])
            if (lengths[axis] > 1 && (fileStrides[axis] != stride || memoryStrides[axis] != stride))
                return false;
        return true;
    }

    std::size_t slowestInFile() const {
        const auto stride = [&](std::size_t axis) { return lengths[axis] > 1 ? fileStrides[axis] : 0; };
        return std::ranges::max(std::array<std::size_t, 4>{0, 1, 2, 3}, {}, stride);
    }
};

template <class Visitor>
void visitWord(int bytes, const Visitor& visitor) {
    if (bytes == 1)
        visitor(std::uint8_t{});
    else if (bytes == 2)
        visitor(std::uint16_t{});
    else if (bytes == 4)
        visitor(std::uint32_t{});
    else
        visitor(std::uint64_t{});
}

template <class Word>
void gather(const Transfer& box, const std::byte* span) {
    // The axis with the most scalars goes innermost, so that thin boxes do not pay for four loops a scalar.
    std::array<std::size_t, 4> order{0, 1, 2, 3};
    std::ranges::sort(order, std::greater(), [&](std::size_t axis) { return box.lengths[axis]; });
    const std::size_t inner = order[0];
    const std::int64_t count = box.lengths[inner];
    const std::int64_t fromStride = box.fileStrides[inner];
    const std::int64_t toStride = box.memoryStrides[inner];
    for (std::int64_t k = 0; k < box.lengths[order[3]]; ++k)
        for (std::int64_t j = 0; j < box.lengths[order[2]]; ++j)
            for (std::int64_t i = 0; i < box.lengths[order[1]]; ++i) {
                const auto offset = [&](const Quad& strides) {
                    return (i * strides[order[1]]) + (j * strides[order[2]]) + (k * strides[order[3]]);
                };
                const std::byte* const from = span + offset(box.fileStrides);
                std::byte* const to = box.memory + offset(box.memoryStrides);
                for (std::int64_t n = 0; n < count; ++n)
                    std::memcpy(to + (n * toStride), from + (n * fromStride), sizeof(Word));
            }
}

/// Copies a box from a file to memory. Halves the box until each part is one run, or is so compact in the
/// file that reading its gaps too is cheap.
void transfer(const ByteStore& bytes, const Transfer& box) {
    constexpr std::int64_t longestRun = 2 << 20;
    constexpr std::int64_t longestSpan = 128 << 10;
    const std::int64_t reach = box.reach(box.fileStrides);
    if (reach <= longestRun && box.isOneRun()) {
        bytes.read(box.fileOffset, {box.memory, static_cast<std::size_t>(reach)});
    } else if (reach <= longestSpan) {
        const auto span = std::make_unique_for_overwrite<std::array<std::byte, longestSpan>>();
        bytes.read(box.fileOffset, std::span(*span).first(reach));
        visitWord(box.scalarBytes, [&]<class Word>(Word) { gather<Word>(box, span->data()); });
    } else {
        const std::size_t axis = box.slowestInFile();
        Transfer front = box;
        Transfer back = box;
        front.lengths[axis] /= 2;
        back.lengths[axis] -= front.lengths[axis];
        back.fileOffset += front.lengths[axis] * box.fileStrides[axis];
        back.memory += front.lengths[axis] * box.memoryStrides[axis];
        tbb::parallel_invoke([&] { transfer(bytes, front); }, [&] { transfer(bytes, back); });
    }
}

}  // namespace

void reverseBytes(WritableBytes scalars, int scalarBytes) {
    visitWord(scalarBytes, [&]<class Word>(Word) {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, scalars.size() / sizeof(Word), 1 << 16),
                          [data = scalars.data()](const auto& range) {
                              for (std::size_t index = range.begin(); index < range.end(); ++index)
                                  std::reverse(data + (index * sizeof(Word)),
                                               data + ((index + 1) * sizeof(Word)));
                          });
    });
}

namespace {

class StoredArraySource final : public Source {
public:
    StoredArraySource(StoredArray array, SharedBytes bytes)
        : m_array(std::move(array)), m_image(m_array.layout().image), m_bytes(std::move(bytes)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        prepare({});
        transfer(*m_bytes, plan(subresource, region, out.data()));
        if (swapsBytes()) reverseBytes(out, bytesOf(m_array.type));
    }

    void prepare(const Task& task) const override { m_bytes->decoded(task); }

    HostBuffer inMemory(const Subresource& subresource) const override {
        const Transfer whole = plan(subresource, m_image.region(), nullptr);
        if (swapsBytes() || !whole.isOneRun()) return {};
        const HostBuffer all = m_bytes->decoded({});
        return all ? all.part(whole.fileOffset, m_image.bytes()) : all;
    }

    Index3 chunkSize() const override {
        const Quad strides = plan({}, m_image.region(), nullptr).fileStrides;
        Index3 box;
        for (int axis = 0; axis < 3; ++axis)
            box[axis] = std::clamp<std::int64_t>(m_bytes->chunkBytes() /
                                                     std::max<std::int64_t>(strides.at(axis + 1), 1),
                                                 1, m_image.size[axis]);
        return box;
    }

    /// Whether the file holds one image, laid out just as in memory.
    bool isOneRun() const {
        return !swapsBytes() && m_array.checkedBytes() == m_image.bytes() &&
               plan({}, m_image.region(), nullptr).isOneRun();
    }

private:
    bool swapsBytes() const { return m_array.bigEndian && bytesOf(m_array.type) > 1; }

    std::int64_t strideOf(AxisRole role) const {
        std::int64_t stride = bytesOf(m_array.type);
        for (const StoredAxis& axis : m_array.axes) {
            if (axis.role == role) return stride;
            stride *= axis.length;
        }
        return 0;
    }

    Transfer plan(const Subresource& subresource, const Region& region, std::byte* memory) const {
        const Index3 size = region.size();
        const std::int64_t texel = m_image.texelBytes();
        const Quad strides{strideOf(AxisRole::Channel), strideOf(AxisRole::X), strideOf(AxisRole::Y),
                           strideOf(AxisRole::Z)};
        return {.lengths = {m_image.channels, size.x, size.y, size.z},
                .fileStrides = strides,
                .memoryStrides = {bytesOf(m_array.type), texel, texel * size.x, texel * size.x * size.y},
                .fileOffset = (subresource.frame * strideOf(AxisRole::Frame)) +
                              (subresource.layer * strideOf(AxisRole::Layer)) +
                              (region.begin.x * strides[1]) + (region.begin.y * strides[2]) +
                              (region.begin.z * strides[3]),
                .memory = memory,
                .scalarBytes = bytesOf(m_array.type)};
    }

    StoredArray m_array;
    ImageShape m_image;
    SharedBytes m_bytes;
};

}  // namespace

StoredArray StoredArray::of(const ImageShape& shape) {
    return {.axes = {{AxisRole::Channel, shape.channels},
                     {AxisRole::X, shape.size.x},
                     {AxisRole::Y, shape.size.y},
                     {AxisRole::Z, shape.size.z}},
            .type = shape.type};
}

Layout StoredArray::layout() const {
    Layout layout{.image = {.type = type}};
    for (const auto& [role, length] : axes) {
        switch (role) {
        case AxisRole::X: layout.image.size.x = length; break;
        case AxisRole::Y: layout.image.size.y = length; break;
        case AxisRole::Z: layout.image.size.z = length; break;
        case AxisRole::Channel: layout.image.channels = length; break;
        case AxisRole::Frame: layout.frames = length; break;
        case AxisRole::Layer: layout.layers = length; break;
        }
    }
    return layout;
}

std::shared_ptr<const Source> StoredArray::source(SharedBytes bytes) const {
    return std::make_shared<StoredArraySource>(*this, std::move(bytes));
}

std::shared_ptr<const Source> StoredArray::source(const Payload& payload) const {
    auto whole = std::make_shared<const StoredArraySource>(*this, openPayload(payload, type, checkedBytes()));
    auto inflater = inflaterOf(payload, type, checkedBytes());
    if (!inflater || !whole->isOneRun()) return whole;
    return inflatingSource(layout().image, std::move(inflater), payload.crc32, std::move(whole));
}

std::string guessAxes(const std::vector<std::int64_t>& shape) {
    const auto longAxes = std::ranges::count_if(shape, [](std::int64_t length) { return length > 4; });
    const bool endsInChannels = longAxes >= 2 && shape.back() >= 2 && shape.back() <= 4;
    const std::string_view all = endsInChannels || shape.size() > 5 ? "btzyxc" : "btzyx";
    if (shape.size() > all.size())
        throw BadData(fmt::format("it has {} axes, and the limit is {}.", shape.size(), all.size()));
    return std::string(all.substr(all.size() - shape.size()));
}

std::vector<StoredAxis> namedAxes(std::string_view letters, const std::vector<std::int64_t>& shape) {
    if (letters.size() != shape.size())
        throw BadData(fmt::format("the axes \"{}\" do not fit its shape ({}). Give {} letters.", letters,
                                  fmt::join(shape, ", "), shape.size()));
    std::vector<StoredAxis> axes;
    for (std::size_t index = shape.size(); index-- > 0;) {
        const char letter = letters[index];
        if (std::string_view("btzyxc").find(letter) == std::string_view::npos ||
            letters.find(letter) != index)
            throw BadData(
                fmt::format("the axes \"{}\" should use each of b, t, z, y, x and c at most once.", letters));
        axes.push_back({static_cast<AxisRole>(letter), shape[index]});
    }
    return axes;
}

}  // namespace texelscope
