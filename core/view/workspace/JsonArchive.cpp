#include "core/view/workspace/JsonArchive.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"

#include <QColor>
#include <cmath>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace texelscope {

JsonArchive JsonArchive::operator[](const std::string& key) const {
    if (m_reads && !isMissing() && !m_value->is_object()) refuse("an object");
    const bool isThere = !m_reads || (!isMissing() && m_value->contains(key));
    return {isThere ? &(*m_value)[key] : nullptr, m_reads, m_trail.empty() ? key : m_trail + '.' + key};
}

void JsonArchive::refuse(std::string_view expected) const {
    throw BadData(fmt::format("{} should be {}.", m_trail, expected));
}

bool JsonArchive::isNull() const {
    return m_value->is_null();
}

void JsonArchive::flag(bool& value) const {
    if (isMissing()) return;
    if (!m_reads) *m_value = value;
    if (!m_value->is_boolean()) refuse("true or false");
    value = m_value->get<bool>();
}

void JsonArchive::text(std::string& value) const {
    if (isMissing()) return;
    if (!m_reads && QString::fromStdString(value).toStdString() == value) *m_value = value;
    if (m_value->is_string()) {
        value = m_value->get<std::string>();
        return;
    }
    if (m_reads && !m_value->is_array()) refuse("text");
    std::vector<unsigned char> bytes(value.begin(), value.end());
    list(bytes, [](const JsonArchive& place, unsigned char& byte) { place.number(byte, 0, 255); });
    value.assign(bytes.begin(), bytes.end());
}

void JsonArchive::colour(std::uint32_t& value) const {
    std::string name = fmt::format("#{:06x}", value);
    text(name);
    const QColor parsed(QString::fromStdString(name));
    if (!parsed.isValid()) refuse("a colour, such as \"#ff8000\"");
    value = parsed.rgb() & 0xffffffU;
}

void JsonArchive::anyNumber(double& value) const {
    if (isMissing()) return;
    if (!m_reads)
        *m_value = std::isfinite(value) ? nlohmann::json(value) : nlohmann::json(fmt::to_string(value));
    std::optional<double> number;
    if (m_value->is_number()) number = m_value->get<double>();
    if (m_value->is_string()) number = toNumber<double>(m_value->get<std::string>());
    if (!number) refuse("a number");
    value = *number;
}

void JsonArchive::exchange(double& value) const {
    double number = value;
    anyNumber(number);
    if (!std::isnan(number)) value = number;
}

void JsonArchive::exchange(std::int64_t& value) const {
    if (isMissing()) return;
    if (!m_reads) *m_value = value;
    if (!m_value->is_number_integer()) refuse("a whole number");
    value = m_value->get<std::int64_t>();
}

std::size_t JsonArchive::exchangeChoice(std::size_t index, std::span<const std::string_view> names) const {
    std::string name(names[index]);
    text(name);
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) refuse(fmt::format("one of {}", fmt::join(names, ", ")));
    return found - names.begin();
}

std::size_t JsonArchive::exchangeLength(std::size_t length) const {
    if (isMissing()) return length;
    if (!m_reads) *m_value = nlohmann::json::array_t(length);
    if (!m_value->is_array()) refuse("a list");
    return m_value->size();
}

void JsonArchive::each(std::size_t length,
                       const std::function<void(const JsonArchive&, int)>& describe) const {
    if (isMissing()) return;
    if (exchangeLength(length) != length) refuse(fmt::format("a list of {}", length));
    for (std::size_t index = 0; index < length; ++index)
        describe({&(*m_value)[index], m_reads, fmt::format("{}[{}]", m_trail, index)},
                 static_cast<int>(index));
}

}  // namespace texelscope
