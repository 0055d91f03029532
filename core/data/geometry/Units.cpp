#include "core/data/geometry/Units.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/base/Text.h"
#include "core/data/geometry/Coordinates.h"

namespace texelscope {
namespace {

/// A multiple of a product of powers of metres, seconds and units that are known only by their spelling.
struct UnitProduct {
    void multiply(std::string_view unit, int power) {
        if (const std::optional<LengthUnit> length = lengthUnit(unit)) {
            add("m", length->millimetres / 1000, power);
        } else if (const std::optional<TimeUnit> time = timeUnitOf(unit)) {
            add("s", time->seconds, power);
        } else if (std::ranges::count(std::array{"kt", "kts", "knot", "knots"}, lowercased(unit)) > 0) {
            add("m", 1852, power);
            add("s", 3600, -power);
        } else {
            add(std::string(unit), 1, power);
        }
    }

    void add(const std::string& base, double multiple, int power) {
        factor *= std::pow(multiple, power);
        powers[base] += power;
    }

    double factor = 1;
    std::map<std::string, std::int64_t> powers;
};

UnitProduct unitProductOf(std::string_view spelling) {
    std::string plain;
    for (const char letter : spelling) {
        if (letter == '*' && plain.ends_with('*'))
            plain.pop_back();
        else if (letter != '^')
            plain += letter == '/' ? std::string(" per ") : std::string(1, letter);
    }
    UnitProduct product;
    int sign = 1;
    for (const std::string_view word : splitWords(plain, " *._")) {
        const std::size_t end = word.find_last_not_of("-0123456789") + 1;
        const std::optional<std::int8_t> power = toNumber<std::int8_t>(word.substr(end));
        if (word != "per")
            product.multiply(power && end > 0 ? word.substr(0, end) : word,
                             sign * (end > 0 ? power.value_or(1) : 1));
        sign = word == "per" ? -1 : 1;
    }
    return product;
}

}  // namespace

std::optional<TimeUnit> timeUnitOf(std::string_view spelling) {
    constexpr std::array<std::pair<TimeUnit, std::string_view>, 9> units{
        {{{"fs", "femtosecond", 1e-15}, ""},
         {{"ps", "picosecond", 1e-12}, ""},
         {{"ns", "nanosecond", 1e-9}, "nsec"},
         {{"µs", "microsecond", 1e-6}, "us μs usec"},
         {{"ms", "millisecond", 1e-3}, "msec"},
         {{"s", "second", 1}, "sec secs"},
         {{"min", "minute", 60}, "mins"},
         {{"h", "hour", 3600}, "hr hrs"},
         {{"d", "day", 86400}, ""}}};
    const std::string plain = lowercased(trimmed(spelling));
    for (const auto& [unit, others] : units)
        if (spelling == unit.symbol || plain == unit.name || plain == std::string(unit.name) + 's' ||
            std::ranges::count(splitWords(others), plain) > 0)
            return unit;
    return std::nullopt;
}

std::optional<double> unitRatio(std::string_view from, std::string_view to) {
    const UnitProduct one = unitProductOf(from);
    const UnitProduct other = unitProductOf(to);
    return one.powers == other.powers ? std::optional(one.factor / other.factor) : std::nullopt;
}

}  // namespace texelscope
