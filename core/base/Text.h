#pragma once

#include "core/base/Vector3.h"

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

inline constexpr std::string_view whitespace = " \t\r\n\v\f";

std::string_view trimmed(std::string_view text, std::string_view unwanted = whitespace);
std::string lowercased(std::string_view text);

/// Splits `text` at each separator, and trims the parts. Empty parts are kept.
std::vector<std::string_view> splitAt(std::string_view text, std::string_view separators);

/// Splits `text` into the words between runs of separators.
std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators = whitespace);

/// Reads all of `text` as a number, whatever the locale.
template <class T>
std::optional<T> toNumber(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    T value{};
    const char* const end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

/// `parseReal`, `parseFinite` and `parseInteger` throw BadData that names `what` was being read.
double parseReal(std::string_view text, std::string_view what);
double parseFinite(std::string_view text, std::string_view what);
std::int64_t parseInteger(std::string_view text, std::string_view what);

/// Parses a number for each axis. `2` applies to every axis, `2x3` takes `z` for the last, and `2x3x4` gives
/// all three.
Real3 parsePerAxis(std::string_view text, std::string_view what, double z);

/// Joins names as in "a, b and c". A long list gives its first few names and a count of the rest.
std::string listOfNames(const std::vector<std::string>& names);
/// Formats a number of bytes, as in "4.4 MiB".
std::string formatBytes(std::int64_t bytes);

/// Formats a size, as in "115 × 157 × 129". A depth of 1 is left out.
std::string formatSize(const Index3& size);

std::size_t charactersIn(std::string_view utf8);

}  // namespace texelscope
