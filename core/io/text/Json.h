#pragma once

#include "core/data/Number.h"

#include <nlohmann/json.hpp>

#include <string_view>

namespace texelscope {

/// JSON that is written, with its keys in the order in which they were given.
using Json = nlohmann::ordered_json;

/// Converts a number to JSON exactly, with NaN and the infinities as "nan", "inf" and "-inf".
Json toJson(const Number& number);

inline constexpr std::int64_t maxJsonBytes = 4 << 20;

/// Parses JSON. Throws BadData for text that is too long or nests too deeply. Text that is not JSON gives a
/// discarded value.
nlohmann::json parsedJson(std::string_view text, std::int64_t mostBytes = maxJsonBytes);

}  // namespace texelscope
