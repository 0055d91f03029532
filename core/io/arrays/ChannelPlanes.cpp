#include "core/io/arrays/ChannelPlanes.h"

#include "core/data/VisitScalar.h"
#include "core/io/store/Destination.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

namespace texelscope {
namespace {

/// A file without a name, so that nothing is left of it however the process ends.
class ScratchFile {
public:
    explicit ScratchFile(const std::filesystem::path& folder) {
        std::string name = folder / ".texelscope-XXXXXX";
        m_descriptor = mkostemp(name.data(), O_CLOEXEC);
        if (m_descriptor < 0) failToWrite();
        unlink(name.c_str());
    }
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile() { close(m_descriptor); }

    void write(std::int64_t offset, Bytes bytes) const { transfer(pwrite, offset, bytes); }
    void read(std::int64_t offset, WritableBytes out) const { transfer(pread, offset, out); }

private:
    template <class Call, class Span>
    void transfer(Call* call, std::int64_t offset, Span bytes) const {
        while (!bytes.empty()) {
            const ssize_t moved = call(m_descriptor, bytes.data(), bytes.size(), offset);
            if (moved <= 0) failToWrite();
            bytes = bytes.subspan(moved);
            offset += moved;
        }
    }

    int m_descriptor = -1;
};

/// Splits interleaved texels into planes, in runs that stay in the CPU's cache while each channel is
/// extracted.
template <std::size_t ScalarBytes>
void separateChannels(Bytes texels, std::size_t channels, WritableBytes planes) {
    constexpr std::size_t run = 64;
    const std::size_t count = texels.size() / ScalarBytes / channels;
    const std::byte* const from = texels.data();
    std::byte* const to = planes.data();
    for (std::size_t first = 0; first < count; first += run) {
        const std::size_t end = std::min(first + run, count);
        for (std::size_t channel = 0; channel < channels; ++channel)
            for (std::size_t texel = first; texel < end; ++texel)
                std::memcpy(to + (((channel * count) + texel) * ScalarBytes),
                            from + (((texel * channels) + channel) * ScalarBytes), ScalarBytes);
    }
}

/// Hands `put` each run of one channel, with the offset where that belongs.
void forEachChannelRun(const Dataset& dataset, const Output& output,
                       const std::function<void(std::int64_t, Bytes)>& put) {
    const ImageShape& shape = dataset.layout.image;
    const std::int64_t planeBytes = dataset.layout.frames * shape.bytes() / shape.channels;
    std::vector<std::byte> planes;
    std::int64_t doneOfEach = 0;
    output.forEachSlab(dataset, dataset.layout.subresources(), [&](Bytes slab) {
        planes.resize(slab.size());
        visitScalar(shape.type,
                    [&]<class T>() { separateChannels<sizeof(T)>(slab, shape.channels, planes); });
        const std::int64_t runBytes = std::ssize(slab) / shape.channels;
        const std::int64_t firstPlane = doneOfEach / planeBytes * shape.channels;
        for (std::int64_t channel = 0; channel < shape.channels; ++channel)
            put(((firstPlane + channel) * planeBytes) + (doneOfEach % planeBytes),
                Bytes(planes).subspan(channel * runBytes, runBytes));
        doneOfEach += runBytes;
    });
}

}  // namespace

void writeChannelPlanes(const Dataset& dataset, Output& output, bool isCompressed) {
    if (!isCompressed) {
        forEachChannelRun(dataset, output, [&output, start = output.size()](std::int64_t offset, Bytes run) {
            output.seek(start + offset);
            output.write(run);
        });
        return;
    }
    const ScratchFile scratch(absolute(output.path()).parent_path());
    forEachChannelRun(dataset, output, std::bind_front(&ScratchFile::write, &scratch));
    const std::int64_t bytes = dataset.layout.checkedBytes();
    std::vector<std::byte> piece(std::min<std::int64_t>(bytes, 4 << 20));
    for (std::int64_t offset = 0; offset < bytes; offset += std::ssize(piece)) {
        output.task().checkpoint(offset, bytes);
        piece.resize(std::min(std::ssize(piece), bytes - offset));
        scratch.read(offset, piece);
        output.write(piece);
    }
}

}  // namespace texelscope
