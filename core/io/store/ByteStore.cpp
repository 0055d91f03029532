#include "core/io/store/ByteStore.h"

#include "core/base/HostBudget.h"
#include "core/data/sources/ReadCache.h"

#include <tbb/task_arena.h>

#include <cstring>
#include <mutex>

namespace texelscope {
namespace {

class BytesInPlace final : public ByteStore {
public:
    BytesInPlace(SharedFile file, std::int64_t offset) : m_file(std::move(file)), m_offset(offset) {}

    void read(std::int64_t offset, WritableBytes out) const override { m_file->read(m_offset + offset, out); }

private:
    SharedFile m_file;
    std::int64_t m_offset;
};

class BytesDecodedOnce final : public ByteStore {
public:
    BytesDecodedOnce(std::int64_t size, Decoder decoder) : m_size(size), m_decoder(std::move(decoder)) {}
    explicit BytesDecodedOnce(HostBuffer decoded)
        : m_size(std::ssize(decoded.bytes())), m_bytes(std::move(decoded)) {}

    void read(std::int64_t offset, WritableBytes out) const override {
        std::memcpy(out.data(), decoded({}).data() + offset, out.size());
    }

    HostBuffer decoded(const Task& task) const override {
        const std::scoped_lock lock(m_mutex);
        if (!m_bytes) {
            requireHostMemory(m_size, "it cannot be read in parts, as uncompressed or chunked files can, and "
                                      "must be decoded whole");
            HostBuffer bytes(m_size);
            // While a parallel decoder waits, its thread must not pick up a read that wants this lock.
            tbb::this_task_arena::isolate([&] { m_decoder(bytes.bytes(), task); });
            m_bytes = std::move(bytes);
            m_decoder = nullptr;
        }
        return m_bytes;
    }

    std::int64_t chunkBytes() const override { return 1; }

private:
    std::int64_t m_size;
    mutable std::mutex m_mutex;
    mutable Decoder m_decoder;
    mutable HostBuffer m_bytes;
};

class BytesInBlocks final : public ByteStore {
public:
    BytesInBlocks(std::int64_t size, std::int64_t blockBytes,
                  std::function<void(std::int64_t, WritableBytes)> decoder,
                  std::function<void(const Task&)> prepare)
        : m_size(size), m_blockBytes(blockBytes), m_decoder(std::move(decoder)),
          m_prepare(std::move(prepare)) {}

    void read(std::int64_t offset, WritableBytes out) const override {
        while (!out.empty()) {
            const std::int64_t count = std::min(m_blockBytes - (offset % m_blockBytes), std::ssize(out));
            std::memcpy(out.data(), blockAt(offset / m_blockBytes).get() + (offset % m_blockBytes), count);
            out = out.subspan(count);
            offset += count;
        }
    }

    HostBuffer decoded(const Task& task) const override {
        requireHostMemory(m_blockBytes, "each of its parts must be decoded whole");
        const std::scoped_lock lock(m_preparing);
        if (m_prepare) m_prepare(task);
        m_prepare = nullptr;
        return {};
    }

    std::int64_t chunkBytes() const override { return m_blockBytes; }

private:
    ReadCache::Cell blockAt(std::int64_t index) const {
        // Threads that want the same block wait for one of them, and no more are decoded at once than can be
        // kept.
        const std::int64_t locks =
            std::clamp<std::int64_t>(ReadCache::capacity() / m_blockBytes / 2, 1, std::ssize(m_decoding));
        const std::scoped_lock lock(m_decoding.at(index % locks));
        ReadCache::Cell block = m_cache.find({index});
        if (block) return block;
        const std::int64_t bytes = std::min(m_blockBytes, m_size - (index * m_blockBytes));
        block = ReadCache::makeCell(bytes);
        m_decoder(index, {block.get(), static_cast<std::size_t>(bytes)});
        m_cache.keep({index}, block, bytes);
        return block;
    }

    std::int64_t m_size;
    std::int64_t m_blockBytes;
    std::function<void(std::int64_t, WritableBytes)> m_decoder;
    mutable std::function<void(const Task&)> m_prepare;
    mutable std::mutex m_preparing;
    mutable std::array<std::mutex, 31> m_decoding;
    ReadCache m_cache;
};

}  // namespace

SharedBytes bytesInBlocks(std::int64_t size, std::int64_t blockBytes,
                          std::function<void(std::int64_t, WritableBytes)> decoder,
                          std::function<void(const Task&)> prepare) {
    return std::make_shared<BytesInBlocks>(size, blockBytes, std::move(decoder), std::move(prepare));
}

SharedBytes bytesInMemory(HostBuffer bytes) {
    return std::make_shared<BytesDecodedOnce>(std::move(bytes));
}

SharedBytes bytesInPlace(SharedFile file, std::int64_t offset, std::int64_t size) {
    file->require(offset, size, "the texels");
    return std::make_shared<BytesInPlace>(std::move(file), offset);
}

SharedBytes bytesDecodedOnce(std::int64_t size, Decoder decoder) {
    return std::make_shared<BytesDecodedOnce>(size, std::move(decoder));
}

}  // namespace texelscope
