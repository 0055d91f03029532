#include "core/io/text/TextHeader.h"

#include "core/base/Text.h"

#include <fmt/core.h>

namespace texelscope {

std::string_view withoutByteOrderMark(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

LineReader::LineReader(const File& file) : m_file(file) {
    const std::string start = file.text(0, 4096);
    m_offset = std::ssize(start) - std::ssize(withoutByteOrderMark(start));
    const std::size_t end = start.find_first_of("\r\n");
    const std::size_t next = start.find_first_not_of('\r', end);
    if (next != std::string::npos && start[next] != '\n') m_lineEnd = '\r';
}

std::optional<std::string> LineReader::next() {
    constexpr std::int64_t maxHeaderBytes = 16 << 20;
    constexpr std::int64_t maxHeaderLines = 100'000;
    if (m_offset >= m_file.size()) return std::nullopt;
    if (++m_lines > maxHeaderLines)
        throw BadData(fmt::format("its header does not end within {} lines.", maxHeaderLines));
    std::string line;
    while (!line.ends_with(m_lineEnd) && m_offset < m_file.size()) {
        if (m_offset > maxHeaderBytes)
            throw BadData(fmt::format("its header does not end within {}.", formatBytes(maxHeaderBytes)));
        std::string piece = m_file.text(m_offset, 512);
        if (const std::size_t end = piece.find(m_lineEnd); end != std::string::npos) piece.resize(end + 1);
        m_offset += std::ssize(piece);
        line += piece;
    }
    return std::string(trimmed(line));
}

std::vector<std::filesystem::path> LineReader::remainingAsPaths() {
    std::vector<std::filesystem::path> paths;
    while (const auto line = next())
        if (!line->empty()) paths.emplace_back(*line);
    if (paths.empty()) throw BadData("its list of data files is empty.");
    return paths;
}

std::string HeaderFields::normalised(std::string_view key) {
    std::string plain = lowercased(key);
    std::erase_if(plain, [](char letter) { return letter == ' ' || letter == '\t' || letter == '_'; });
    return plain;
}

void HeaderFields::add(std::string_view key, std::string_view value) {
    m_values[normalised(key)] = trimmed(value);
}

std::optional<std::string> HeaderFields::find(Keys keys) const {
    for (const std::string_view key : keys)
        if (const auto found = m_values.find(normalised(key)); found != m_values.end()) return found->second;
    return std::nullopt;
}

std::string HeaderFields::require(std::string_view key) const {
    if (auto value = find({key})) return *std::move(value);
    throw BadData(fmt::format("its header has no \"{}\" field. The file may be truncated.", key));
}

std::int64_t HeaderFields::integer(std::string_view key, std::int64_t fallback) const {
    const auto value = find({key});
    return value ? parseInteger(*value, fmt::format("\"{}\"", key)) : fallback;
}

std::vector<std::int64_t> HeaderFields::integers(std::string_view key, std::int64_t count) const {
    const std::string text = require(key);
    std::vector<std::int64_t> values;
    for (const std::string_view word : splitWords(text))
        values.push_back(parseInteger(word, fmt::format("each of \"{}\"", key)));
    if (std::ssize(values) != count || count < 1)
        throw BadData(fmt::format("\"{}\" has {} numbers for {} dimensions.", key, values.size(), count));
    return values;
}

std::vector<double> HeaderFields::reals(Keys keys, std::size_t count) const {
    const auto text = find(keys);
    if (!text) return {};
    std::vector<double> values;
    for (const std::string_view word : splitWords(*text))
        values.push_back(parseReal(word, fmt::format("each of \"{}\"", *keys.begin())));
    if (values.size() < count)
        throw BadData(
            fmt::format("\"{}\" has {} numbers, and needs {}.", *keys.begin(), values.size(), count));
    return values;
}

}  // namespace texelscope
