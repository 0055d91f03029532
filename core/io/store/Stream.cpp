#include "core/io/store/Stream.h"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <vector>

namespace texelscope {
namespace {

constexpr std::size_t pieceBytes = 4 << 20;
constexpr std::int64_t inputBytes = 256 << 10;
constexpr std::string_view gzipMagic = "\x1f\x8b";

[[noreturn]] void failToDecompress() {
    throw BadData("its compressed data is damaged. Copy or export the file again.");
}

class PlainStream final : public Stream {
public:
    PlainStream(SharedFile file, std::int64_t offset) : m_file(std::move(file)), m_offset(offset) {}

    std::size_t readSome(WritableBytes out) override {
        const auto count = std::clamp<std::int64_t>(m_file->size() - m_offset, 0, std::ssize(out));
        m_file->read(m_offset, out.first(count));
        m_offset += count;
        return count;
    }

private:
    SharedFile m_file;
    std::int64_t m_offset;
};

/// Feeds a decompressor. Files made by pigz, bgzip and pbzip2 hold several members in a row.
class CompressedStream : public Stream {
public:
    CompressedStream(SharedFile file, std::int64_t offset, std::string_view memberMagic)
        : m_file(std::move(file)), m_offset(offset), m_memberMagic(memberMagic) {}

    std::size_t readSome(WritableBytes out) final {
        while (!memberEnded() || startNextMember()) {
            if (m_unused.empty()) {
                m_input = m_file->text(m_offset, inputBytes);
                m_offset += std::ssize(m_input);
                m_unused = m_input;
            }
            const bool starved = m_unused.empty();
            const std::size_t count = decompress(m_unused, out);
            if (count > 0 || starved) return count;
        }
        return 0;
    }

protected:
    const SharedFile& file() const { return m_file; }
    /// The file offset of the first byte that the decompressor has not consumed.
    std::int64_t position() const { return m_offset - std::ssize(m_unused); }

private:
    /// Decompresses into `out`, removes the consumed bytes from `in`, and returns how many bytes were
    /// written.
    virtual std::size_t decompress(std::span<char>& in, WritableBytes out) = 0;
    virtual bool memberEnded() const = 0;
    virtual void restart() = 0;

    bool complete() const final { return memberEnded(); }

    bool startNextMember() {
        if (m_memberMagic.empty() || m_file->text(position(), std::ssize(m_memberMagic)) != m_memberMagic)
            return false;
        restart();
        return true;
    }

    SharedFile m_file;
    std::int64_t m_offset;
    std::string_view m_memberMagic;
    std::string m_input;
    std::span<char> m_unused;
};

class InflateStream final : public CompressedStream {
public:
    InflateStream(SharedFile file, std::int64_t offset, std::uint32_t wrapper)
        : CompressedStream(std::move(file), offset, wrapper == ISAL_GZIP ? gzipMagic : ""),
          m_wrapper(wrapper) {
        restart();
    }

    std::unique_ptr<Stream> fork() const override {
        auto other = std::make_unique<InflateStream>(file(), position(), m_wrapper);
        other->m_state = m_state;  // The state includes the window.
        return other;
    }

private:
    std::size_t decompress(std::span<char>& in, WritableBytes out) override {
        m_state.next_in = reinterpret_cast<std::uint8_t*>(in.data());
        m_state.avail_in = static_cast<std::uint32_t>(in.size());
        m_state.next_out = reinterpret_cast<std::uint8_t*>(out.data());
        m_state.avail_out = static_cast<std::uint32_t>(out.size());
        if (isal_inflate(&m_state) != ISAL_DECOMP_OK) failToDecompress();
        in = in.last(m_state.avail_in);
        return out.size() - m_state.avail_out;
    }
    bool memberEnded() const override { return m_state.block_state == ISAL_BLOCK_FINISH; }
    std::uint32_t checksum() const override { return m_state.crc; }
    void restart() override {
        isal_inflate_init(&m_state);
        m_state.crc_flag = m_wrapper;
    }

    std::uint32_t m_wrapper;
    inflate_state m_state{};
};

class Bzip2Stream final : public CompressedStream {
public:
    Bzip2Stream(SharedFile file, std::int64_t offset) : CompressedStream(std::move(file), offset, "BZh") {
        restart();
    }
    ~Bzip2Stream() override { BZ2_bzDecompressEnd(&m_state); }

private:
    std::size_t decompress(std::span<char>& in, WritableBytes out) override {
        m_state.next_in = in.data();
        m_state.avail_in = static_cast<unsigned>(in.size());
        m_state.next_out = reinterpret_cast<char*>(out.data());
        m_state.avail_out = static_cast<unsigned>(out.size());
        m_status = BZ2_bzDecompress(&m_state);
        if (m_status < 0) failToDecompress();
        in = in.last(m_state.avail_in);
        return out.size() - m_state.avail_out;
    }
    bool memberEnded() const override { return m_status == BZ_STREAM_END; }
    void restart() override {
        BZ2_bzDecompressEnd(&m_state);
        m_status = BZ2_bzDecompressInit(&m_state, 0, 0);
    }

    bz_stream m_state{};
    int m_status = BZ_OK;
};

}  // namespace

Compression compressionOf(const File& file) {
    return file.text(0, 2) == gzipMagic ? Compression::Wrapped : Compression::None;
}

std::unique_ptr<Stream> Stream::open(SharedFile file, std::int64_t offset, Compression compression) {
    switch (compression) {
    case Compression::Wrapped: {
        const std::uint32_t wrapper = file->text(offset, 2) == gzipMagic ? ISAL_GZIP : ISAL_ZLIB;
        return std::make_unique<InflateStream>(std::move(file), offset, wrapper);
    }
    case Compression::Deflate:
        return std::make_unique<InflateStream>(std::move(file), offset, ISAL_GZIP_NO_HDR);
    case Compression::Bzip2: return std::make_unique<Bzip2Stream>(std::move(file), offset);
    case Compression::None: break;
    }
    return std::make_unique<PlainStream>(std::move(file), offset);
}

void Stream::read(WritableBytes out, std::string_view field, const Task& task) {
    for (std::size_t done = 0; done < out.size();) {
        task.checkpoint(done, out.size());
        const std::size_t count = readSome(out.subspan(done, std::min(pieceBytes, out.size() - done)));
        if (count == 0) throw Truncated(field, out.size(), done);
        done += count;
    }
}

std::string Stream::readText(std::int64_t count, std::string_view field) {
    std::string text(count, '\0');
    read(std::as_writable_bytes(std::span(text)), field);
    return text;
}

void Stream::skip(std::int64_t count, std::string_view field) {
    std::vector<std::byte> unwanted(std::min(count, inputBytes));
    for (std::int64_t done = 0; done < count;) {
        const std::size_t skipped = readSome(std::span(unwanted).first(std::min(count - done, inputBytes)));
        if (skipped == 0) throw Truncated(field, count, done);
        done += static_cast<std::int64_t>(skipped);
    }
}

void Stream::verify(std::optional<std::uint32_t> crc32) {
    std::vector<std::byte> surplus(inputBytes);
    while (!complete())
        if (readSome(surplus) == 0 && !complete())
            throw Damaged("the file is truncated: its compressed data has no end. Copy or export it again.");
    if (crc32 && *crc32 != checksum()) failToDecompress();
}

}  // namespace texelscope
