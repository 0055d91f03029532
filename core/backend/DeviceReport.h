#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace texelscope {

enum class PropertyUnit : std::uint8_t { None, Bytes, Megahertz, Bits, GigabytesPerSecond };

struct DeviceProperty {
    using Value = std::variant<bool, std::int64_t, std::string, std::vector<std::int64_t>>;

    std::string group;
    /// The entry's name in JSON.
    std::string key;
    std::string label;
    Value value;
    PropertyUnit unit = PropertyUnit::None;

    /// The value with its unit, for people.
    std::string text() const;
};

struct DeviceDescription {
    int index = 0;
    std::string name;
    /// Why the device cannot be used. Empty if it can.
    std::string obstacle;
    std::vector<DeviceProperty> properties;
};

struct DeviceReport {
    /// CUDA versions, such as "13.0". Absent without a driver, or in a build without CUDA.
    std::optional<std::string> driver;
    std::optional<std::string> runtime;
    std::vector<DeviceDescription> devices;
    /// Why no device can be used. Empty if one can.
    std::string reason;
};

}  // namespace texelscope
