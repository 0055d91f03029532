#include "core/base/Text.h"

#include "core/base/Errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace texelscope {

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
    const std::size_t first = text.find_first_not_of(unwanted);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(unwanted) - first + 1);
}

std::string lowercased(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return lower;
}

std::vector<std::string_view> splitAt(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    while (true) {
        const std::size_t end = text.find_first_of(separators);
        pieces.push_back(trimmed(text.substr(0, end)));
        if (end == std::string_view::npos) return pieces;
        text.remove_prefix(end + 1);
    }
}

std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words = splitAt(text, separators);
    std::erase(words, std::string_view());
    return words;
}

double parseReal(std::string_view text, std::string_view what) {
    if (const auto value = toNumber<double>(trimmed(text))) return *value;
    const bool hasComma = text.find(',') != std::string_view::npos;
    throw BadData(fmt::format("{} should be a number, but is \"{}\".{}", what, text,
                              hasComma ? " Write a decimal point, not a decimal comma." : ""));
}

double parseFinite(std::string_view text, std::string_view what) {
    const double value = parseReal(text, what);
    if (!std::isfinite(value)) throw BadData(fmt::format("{} should be finite, but is \"{}\".", what, text));
    return value;
}

std::int64_t parseInteger(std::string_view text, std::string_view what) {
    if (const auto value = toNumber<std::int64_t>(trimmed(text))) return *value;
    throw BadData(fmt::format("{} should be a whole number, but is \"{}\".", what, text));
}

Real3 parsePerAxis(std::string_view text, std::string_view what, double z) {
    std::vector<double> values;
    for (const std::string_view piece : splitAt(text, "xX")) values.push_back(parseFinite(piece, what));
    if (values.size() > 3)
        throw BadData(
            fmt::format("{} takes one number or up to three, as in 2x2x1, but is \"{}\".", what, text));
    if (values.size() == 1) return {values[0], values[0], values[0]};
    return {values[0], values[1], values.size() == 3 ? values[2] : z};
}

std::string listOfNames(const std::vector<std::string>& names) {
    constexpr std::size_t most = 12;
    if (names.size() < 2) return names.empty() ? "" : names.front();
    const std::size_t before = std::min(names.size() - 1, most);
    return fmt::format("{} and {}", fmt::join(std::span(names).first(before), ", "),
                       before + 1 == names.size() ? names.back()
                                                  : fmt::format("{} more", names.size() - before));
}

std::string formatBytes(std::int64_t bytes) {
    if (bytes < 1024) return fmt::format("{} B", bytes);
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; value >= 1024; ++unit) value /= 1024;
    return fmt::format("{:.{}f} {}", value, value < 100 ? 1 : 0, units.at(unit));
}

std::string formatSize(const Index3& size) {
    return size.z == 1 ? fmt::format("{} × {}", size.x, size.y)
                       : fmt::format("{} × {} × {}", size.x, size.y, size.z);
}

std::size_t charactersIn(std::string_view utf8) {
    return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xc0U) != 0x80; });
}

}  // namespace texelscope
