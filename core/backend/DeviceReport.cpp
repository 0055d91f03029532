#include "core/backend/DeviceReport.h"

#include "core/base/Text.h"

#include <fmt/format.h>

#include <array>

namespace texelscope {

std::string DeviceProperty::text() const {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "Yes" : "No";
    if (const auto* words = std::get_if<std::string>(&value)) return *words;
    if (const auto* sizes = std::get_if<std::vector<std::int64_t>>(&value))
        return fmt::format("{}", fmt::join(*sizes, " × "));
    const std::int64_t number = std::get<std::int64_t>(value);
    constexpr std::array suffixes{"", "", " MHz", " bits", " GB/s"};
    return unit == PropertyUnit::Bytes
               ? formatBytes(number)
               : fmt::format("{}{}", number, suffixes.at(static_cast<std::size_t>(unit)));
}

}  // namespace texelscope
