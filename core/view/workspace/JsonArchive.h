#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace texelscope {

/// A place in a JSON document that a value is either read from or written to, so that one description of a
/// structure serves both ways. Reading leaves a value alone if its key is missing, and throws BadData, with
/// the way to the place, for one of the wrong kind.
class JsonArchive {
public:
    static JsonArchive reading(nlohmann::json& root) { return {&root, true, {}}; }
    static JsonArchive writing(nlohmann::json& root) { return {&root, false, {}}; }

    bool reads() const { return m_reads; }
    bool isMissing() const { return m_value == nullptr; }
    /// What has been written here.
    nlohmann::json& written() const { return *m_value; }
    JsonArchive operator[](const std::string& key) const;
    [[noreturn]] void refuse(std::string_view expected) const;

    void flag(bool& value) const;
    /// Text that is not UTF-8, as a file's name may be, is a list of its bytes.
    void text(std::string& value) const;
    /// As "#rrggbb".
    void colour(std::uint32_t& value) const;
    /// Any number, or "nan", "inf" or "-inf".
    void anyNumber(double& value) const;

    /// A number that is read is brought into the range.
    template <class T>
    void number(T& value, std::type_identity_t<T> low, std::type_identity_t<T> high) const {
        std::conditional_t<std::is_integral_v<T>, std::int64_t, double> wide = value;
        exchange(wide);
        if (m_reads) value = static_cast<T>(std::clamp<decltype(wide)>(wide, low, high));
    }

    template <class Enum>
    void choice(Enum& value, std::span<const std::string_view> names) const {
        value = static_cast<Enum>(exchangeChoice(static_cast<std::size_t>(value), names));
    }

    /// Reads or writes an optional value, with JSON's null for none.
    template <class T, class Describe>
    void optional(std::optional<T>& value, const Describe& describe) const {
        if (m_reads && !isMissing()) value = isNull() ? std::nullopt : std::optional<T>(std::in_place);
        if (value) describe(*this, *value);
    }

    template <class T, class Describe>
    void list(std::vector<T>& values, const Describe& describe) const {
        values.resize(exchangeLength(values.size()));
        each(values.size(), [&](const JsonArchive& place, int index) { describe(place, values[index]); });
    }

    /// A list of a fixed length.
    void each(std::size_t length, const std::function<void(const JsonArchive&, int)>& describe) const;

private:
    JsonArchive(nlohmann::json* value, bool reads, std::string trail)
        : m_value(value), m_reads(reads), m_trail(std::move(trail)) {}

    bool isNull() const;
    void exchange(std::int64_t& value) const;
    void exchange(double& value) const;
    std::size_t exchangeChoice(std::size_t index, std::span<const std::string_view> names) const;
    std::size_t exchangeLength(std::size_t length) const;

    nlohmann::json* m_value;
    bool m_reads;
    std::string m_trail;
};

}  // namespace texelscope
