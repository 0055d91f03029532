#include "core/io/formats/tiff/RawDirectory.h"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/Errors.h"

namespace texelscope {
namespace {

int bytesOfTiffType(std::uint64_t type) {
    constexpr std::array sizes{1, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 1, 1, 8, 8, 8};
    return type < sizes.size() ? sizes.at(type) : 1;
}

std::uint64_t wordOfTiff(std::string_view bytes, bool bigEndian) {
    std::uint64_t word = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index)
        word = (word << 8U) | static_cast<std::uint8_t>(bytes[bigEndian ? index : bytes.size() - 1 - index]);
    return word;
}

/// Keeps sums and products of a damaged file's numbers from overflowing.
std::int64_t boundedTiffNumber(std::uint64_t word) {
    return static_cast<std::int64_t>(std::min(word, std::uint64_t{1} << 56U));
}

}  // namespace

RawDirectory::RawDirectory(SharedFile file)
    : m_file(std::move(file)), m_bigEndian(m_file->text(0, 1) == "M") {
    if (integerAt(2, 2) == TIFF_VERSION_BIG) m_offsetBytes = 8;
    load(integerAt(m_offsetBytes, m_offsetBytes));
}

void RawDirectory::load(std::int64_t offset) {
    const int countBytes = m_offsetBytes == 8 ? 8 : 2;
    const std::int64_t entryBytes = 4 + (2 * m_offsetBytes);
    const std::int64_t size = std::min<std::int64_t>(integerAt(offset, countBytes), UINT16_MAX) * entryBytes;
    offset += countBytes;
    m_file->require(offset, size + m_offsetBytes, "a page's directory");
    const std::string text = m_file->text(offset, size + m_offsetBytes);
    const auto numberAt = [&](std::int64_t at, int bytes) {
        return boundedTiffNumber(wordOfTiff(std::string_view(text).substr(at, bytes), m_bigEndian));
    };
    m_entries.clear();
    for (std::int64_t at = 0; at < size; at += entryBytes) {
        Entry entry{static_cast<std::uint64_t>(numberAt(at + 2, 2)), numberAt(at + 4, m_offsetBytes)};
        const std::int64_t value = at + 4 + m_offsetBytes;
        entry.offset = entry.count * bytesOfTiffType(entry.type) <= m_offsetBytes
                           ? offset + value
                           : numberAt(value, m_offsetBytes);
        m_entries.emplace(numberAt(at, 2), entry);
    }
    m_next = numberAt(size, m_offsetBytes);
}

std::optional<RawDirectory> RawDirectory::next() const {
    if (m_next == 0) return std::nullopt;
    RawDirectory following = *this;
    following.load(m_next);
    return following;
}

std::optional<RawDirectory::Entry> RawDirectory::find(int tag) const {
    const auto found = m_entries.find(tag);
    return found == m_entries.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::uint64_t> RawDirectory::words(std::int64_t offset, std::int64_t count, int bytes) const {
    m_file->require(offset, count * bytes, "a tag");
    const std::string text = m_file->text(offset, count * bytes);
    std::vector<std::uint64_t> all(count);
    for (std::int64_t index = 0; index < count; ++index)
        all[index] = wordOfTiff(std::string_view(text).substr(index * bytes, bytes), m_bigEndian);
    return all;
}

std::string RawDirectory::text(int tag) const {
    const std::optional<Entry> entry = find(tag);
    if (!entry || entry->type != TIFF_ASCII) return {};
    m_file->require(entry->offset, entry->count, "a tag");
    const std::string text = m_file->text(entry->offset, entry->count);
    return text.substr(0, text.find('\0'));
}

std::vector<double> RawDirectory::doubles(int tag) const {
    std::vector<double> all;
    if (const std::optional<Entry> entry = find(tag); entry && entry->type == TIFF_DOUBLE)
        std::ranges::transform(words(entry->offset, entry->count, 8), std::back_inserter(all),
                               [](std::uint64_t word) { return std::bit_cast<double>(word); });
    return all;
}

std::vector<std::int64_t> RawDirectory::integers(int tag) const {
    std::vector<std::int64_t> all;
    const std::optional<Entry> entry = find(tag);
    if (entry && (entry->type == TIFF_SHORT || entry->type == TIFF_LONG || entry->type == TIFF_LONG8))
        std::ranges::transform(words(entry->offset, entry->count, bytesOfTiffType(entry->type)),
                               std::back_inserter(all), boundedTiffNumber);
    return all;
}

std::int64_t RawDirectory::integer(int tag, std::int64_t otherwise) const {
    const std::vector<std::int64_t> all = integers(tag);
    return all.empty() ? otherwise : all.front();
}

std::int64_t RawDirectory::integerAt(std::int64_t offset, int bytes) const {
    return boundedTiffNumber(words(offset, 1, bytes).front());
}

double RawDirectory::doubleAt(std::int64_t offset) const {
    return std::bit_cast<double>(words(offset, 1, 8).front());
}

}  // namespace texelscope
