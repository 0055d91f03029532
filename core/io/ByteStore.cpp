#include "core/io/ByteStore.h"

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

    void read(std::int64_t offset, WritableBytes out) const override {
        std::memcpy(out.data(), decoded({}).data() + offset, out.size());
    }

    HostBuffer decoded(const Task& task) const override {
        const std::scoped_lock lock(m_mutex);
        if (!m_bytes) {
            HostBuffer bytes(m_size);
            // While a parallel decoder waits, its thread must not pick up a read that wants this lock.
            tbb::this_task_arena::isolate([&] { m_decoder(bytes.bytes(), task); });
            m_bytes = std::move(bytes);
            m_decoder = nullptr;
        }
        return m_bytes;
    }

private:
    std::int64_t m_size;
    mutable std::mutex m_mutex;
    mutable Decoder m_decoder;
    mutable HostBuffer m_bytes;
};

}  // namespace

SharedBytes bytesInPlace(SharedFile file, std::int64_t offset, std::int64_t size) {
    file->require(offset, size, "the texels");
    return std::make_shared<BytesInPlace>(std::move(file), offset);
}

SharedBytes bytesDecodedOnce(std::int64_t size, Decoder decoder) {
    return std::make_shared<BytesDecodedOnce>(size, std::move(decoder));
}

}  // namespace texelscope
