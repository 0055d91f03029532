#pragma once

#include <nlohmann/json.hpp>

#include <string_view>

namespace texelscope {

inline constexpr std::int64_t maxJsonBytes = 4 << 20;

/// Parses JSON. Throws BadData for text that is too long or nests too deeply. Text that is not JSON gives a
/// discarded value.
nlohmann::json parsedJson(std::string_view text, std::int64_t mostBytes = maxJsonBytes);

}  // namespace texelscope
