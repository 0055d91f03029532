#pragma once

#include "core/io/sparse/SparseGrid.h"

#include <istream>

namespace texelscope {

/// A file as the stream that OpenVDB reads. Reading past the end throws what the file's reader throws.
class VdbStream : private std::streambuf, public std::istream {
public:
    VdbStream(ByteReader file, std::int64_t offset)
        : std::istream(this), m_file(std::move(file)), m_start(offset) {
        exceptions(badbit | failbit);
    }

    std::int64_t position() const { return m_start + (gptr() - eback()); }

    void moveTo(std::int64_t offset) {
        if (offset < 0 || offset > m_file.size)
            throw std::runtime_error("it is truncated or damaged: an offset lies outside it");
        if (offset >= m_start && offset <= m_start + (egptr() - eback())) {
            setg(eback(), eback() + (offset - m_start), egptr());
            return;
        }
        m_start = offset;
        setg(nullptr, nullptr, nullptr);
    }

    template <class Plain>
    Plain next() {
        Plain value{};
        read(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    template <class Plain>
    Plain at(std::int64_t offset) {
        const std::int64_t before = position();
        moveTo(offset);
        const auto value = next<Plain>();
        moveTo(before);
        return value;
    }

    /// Where the next field ends, which starts with its length. OpenVDB would allocate any length unchecked.
    std::int64_t endOfCounted() {
        const std::int64_t end = position() + 4 + at<std::uint32_t>(position());
        if (end > m_file.size)
            throw std::runtime_error("it is truncated or damaged: a name or a value runs past its end");
        return end;
    }

private:
    std::streambuf::int_type underflow() override {
        m_start = position();
        const std::int64_t count = std::clamp<std::int64_t>(m_file.size - m_start, 1, std::ssize(m_buffer));
        setg(nullptr, nullptr, nullptr);
        m_file.read(m_start, std::as_writable_bytes(std::span(m_buffer).first(count)));
        setg(m_buffer.data(), m_buffer.data(), m_buffer.data() + count);
        return std::char_traits<char>::to_int_type(m_buffer.front());
    }

    std::streampos seekoff(std::streamoff offset, std::ios::seekdir from,
                           std::ios::openmode /*mode*/) override {
        const std::int64_t bounded = std::clamp<std::int64_t>(offset, -m_file.size - 1, m_file.size + 1);
        moveTo(from == std::ios::cur ? position() + bounded : bounded);
        return position();
    }

    std::streampos seekpos(std::streampos offset, std::ios::openmode mode) override {
        return seekoff(offset, std::ios::beg, mode);
    }

    ByteReader m_file;
    /// The offset in the file of the buffer's first byte.
    std::int64_t m_start;
    std::vector<char> m_buffer = std::vector<char>(16 << 10);
};

}  // namespace texelscope
