#include "core/data/geometry/Coordinates.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "core/base/Text.h"
#include "core/data/Number.h"

namespace texelscope {
namespace {

constexpr std::int64_t secondsPerDay = 86400;

struct Date {
    std::int64_t year, month, day;
};

/// Adds days to a date, in a calendar whose years are all alike.
Date afterDaysIn(const std::array<int, 12>& months, Date date, std::int64_t days) {
    std::int64_t year = 0;
    for (int month = 0; month < 12; ++month) {
        year += months.at(month);
        if (month + 1 < date.month) days += months.at(month);
    }
    days += date.day - 1;
    const std::int64_t rest = ((days % year) + year) % year;
    date = {date.year + ((days - rest) / year), 1, rest + 1};
    while (date.day > months.at(date.month - 1)) date.day -= months.at(date.month++ - 1);
    return date;
}

std::optional<Date> afterDays(const Date& date, std::int64_t days, const std::string& calendar) {
    std::array months{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (calendar == "all_leap" || calendar == "366_day") months[1] = 29;
    if (calendar == "360_day") months.fill(30);
    if (months[1] != 28 || calendar == "noleap" || calendar == "365_day")
        return afterDaysIn(months, date, days);
    const bool mixed = calendar.empty() || calendar == "standard" || calendar == "gregorian";
    if (!mixed && calendar != "proleptic_gregorian") return std::nullopt;

    namespace time = std::chrono;
    const time::sys_days reform = time::year(1582) / 10 / 15;
    time::sys_days start =
        time::year(static_cast<int>(date.year)) / static_cast<int>(date.month) / static_cast<int>(date.day);
    // Before the reform the usual calendar is the Julian one, which climate data often counts from.
    const std::int64_t year = date.year - (date.month < 3 ? 1 : 0);
    if (mixed && start < reform) start += time::days((year / 100) - (year / 400) - 2);
    if (mixed && start + time::days(days) < reform) return std::nullopt;
    const time::year_month_day end(start + time::days(days));
    return Date{static_cast<int>(end.year()), static_cast<unsigned>(end.month()),
                static_cast<unsigned>(end.day())};
}

std::optional<std::string> dateText(double time, const std::string& unit, const std::string& calendar) {
    const auto words = splitWords(unit, " -:");
    if (words.size() < 5 || words[1] != "since") return std::nullopt;
    constexpr std::array<std::pair<std::string_view, double>, 7> steps{{{"day", secondsPerDay},
                                                                        {"h", 3600},
                                                                        {"min", 60},
                                                                        {"s", 1},
                                                                        {"milli", 1e-3},
                                                                        {"micro", 1e-6},
                                                                        {"nano", 1e-9}}};
    const auto* const step =
        std::ranges::find_if(steps, [&](const auto& known) { return words[0].starts_with(known.first); });
    std::array<double, 6> start{};
    const auto fields = splitWords(std::string_view(unit).substr(unit.find("since") + 5), " -:tzuc+");
    for (std::size_t index = 0; index < std::min(fields.size(), start.size()); ++index)
        start.at(index) = toNumber<double>(fields[index]).value_or(NAN);
    const auto [year, month, day, hour, minute, second] = start;
    const double seconds = step == steps.end()
                               ? NAN
                               : std::round((time * step->second) + (3600 * hour) + (60 * minute) + second);
    const bool valid =
        std::abs(seconds) < 3e11 && year < 10000 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
    if (!valid) return std::nullopt;

    const auto days = static_cast<std::int64_t>(std::floor(seconds / secondsPerDay));
    const std::int64_t rest = static_cast<std::int64_t>(seconds) - (days * secondsPerDay);
    const std::optional<Date> date =
        afterDays({std::llround(year), std::llround(month), std::llround(day)}, days, calendar);
    if (!date) return std::nullopt;
    return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}{}", date->year, date->month, date->day, rest / 3600,
                       rest / 60 % 60, rest % 60 == 0 ? "" : fmt::format(":{:02}", rest % 60));
}

}  // namespace

std::optional<LengthUnit> lengthUnit(std::string_view spelling) {
    constexpr std::array<std::pair<LengthUnit, std::string_view>, 13> units{
        {{{"km", "kilometer", 1e6}, "kilometre"},
         {{"m", "meter", 1e3}, "metre meters metres"},
         {{"mi", "mile", 1609344}, "miles"},
         {{"yd", "yard", 914.4}, "yards"},
         {{"ft", "foot", 304.8}, "feet"},
         {{"dm", "decimeter", 100}, "decimetre"},
         {{"in", "inch", 25.4}, "inches"},
         {{"cm", "centimeter", 10}, "centimetre"},
         {{"mm", "millimeter", 1}, "millimetre"},
         {{"µm", "micrometer", 1e-3}, "micrometre micron um μm \\u00b5m"},
         {{"nm", "nanometer", 1e-6}, "nanometre"},
         {{"Å", "angstrom", 1e-7}, "\\u00c5"},
         {{"pm", "picometer", 1e-9}, "picometre"}}};
    std::string plain = lowercased(trimmed(spelling));
    if (plain.size() > 6 && plain.ends_with('s')) plain.pop_back();
    for (const auto& [unit, others] : units)
        if (spelling == unit.symbol || plain == unit.name ||
            std::ranges::count(splitWords(others), plain) > 0)
            return unit;
    return std::nullopt;
}

double lengthRatio(std::string_view from, std::string_view to) {
    const std::optional<LengthUnit> one = lengthUnit(from);
    const std::optional<LengthUnit> other = lengthUnit(to);
    return one && other ? one->millimetres / other->millimetres : 1;
}

std::string unitSymbol(std::string_view spelling) {
    const std::optional<LengthUnit> unit = lengthUnit(spelling);
    return std::string(unit ? unit->symbol : spelling);
}

std::string timeText(double time, std::string_view unit, std::string_view calendar) {
    if (unit == frameNumberUnit) return fmt::format("frame {}", time);
    return dateText(time, lowercased(unit), lowercased(calendar))
        .value_or(std::string(trimmed(fmt::format("{} {}", toRoundedText(time, 7), unit))));
}

}  // namespace texelscope
