#include "core/io/text/Cell.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "core/base/Text.h"
#include "core/io/text/NumberText.h"

namespace texelscope {
namespace {

constexpr std::string_view cellDigits = "0123456789";

bool isAllDigits(std::string_view text) {
    return !text.empty() && text.find_first_not_of(cellDigits) == std::string_view::npos;
}

/// Whether a whole number's digits are in threes, or as in India, in twos before the last three.
bool isGrouped(std::string_view whole, char separator) {
    const std::vector<std::string_view> groups =
        splitAt(whole.substr(whole.find_first_of("+-") == 0 ? 1 : 0), {&separator, 1});
    return groups.size() > 1 && std::ranges::all_of(groups, isAllDigits) && groups.front().size() <= 3 &&
           !groups.front().starts_with('0') && groups.back().size() == 3 &&
           std::all_of(groups.begin() + 1, groups.end(),
                       [](std::string_view group) { return group.size() == 2 || group.size() == 3; });
}

/// A cell's text with a hyphen for a minus sign, and a space for every separator that is neither a point nor
/// a comma.
std::string inPlainLetters(std::string_view cell) {
    constexpr std::array<std::pair<std::string_view, char>, 6> replacements{
        {{"\u2212", '-'}, {"\u00a0", ' '}, {"\u202f", ' '}, {"\u2009", ' '}, {"\u2019", ' '}, {"'", ' '}}};
    std::string plain(cell);
    for (const auto& [from, to] : replacements)
        for (std::size_t at = plain.find(from); at != std::string::npos; at = plain.find(from, at))
            plain.replace(at, from.size(), 1, to);
    return std::string(trimmed(plain));
}

/// Parses a number with the given decimal sign, whose thousands may be separated. Returns nothing for any
/// other text.
std::optional<double> numberWithSign(std::string text, char sign) {
    const std::size_t end = std::min(text.find(sign), text.size());
    const std::size_t first = text.find_first_of(" .,");
    if (first < end) {
        const char separator = text[first];
        if (!isGrouped(std::string_view(text).substr(0, end), separator)) return std::nullopt;
        const auto stop = text.begin() + static_cast<std::ptrdiff_t>(end);
        text.erase(std::remove(text.begin(), stop, separator), stop);
    }
    std::ranges::replace(text, sign, '.');
    return writtenNumber<double>(text);
}

/// Takes a number of exactly `count` digits off a text. If `after` is given, one of its characters must come
/// first.
std::optional<int> takeDigits(std::string_view& text, std::size_t count, std::string_view after = {}) {
    const std::size_t begin = after.empty() ? 0 : 1;
    if (text.size() < begin + count || (begin > 0 && after.find(text.front()) == std::string_view::npos) ||
        !isAllDigits(text.substr(begin, count)))
        return std::nullopt;
    const std::optional<int> number = toNumber<int>(text.substr(begin, count));
    text.remove_prefix(begin + count);
    return number;
}

/// The seconds since midnight in UTC of a text such as 09:30, 9:30:05.25Z or 09:30+01:00.
std::optional<double> secondsOfClock(std::string_view text) {
    const std::optional<int> hour = takeDigits(text, text.find(':') == 1 ? 1 : 2);
    const std::optional<int> minute = takeDigits(text, 2, ":");
    if (!hour || !minute || *hour > 24 || *minute > 59) return std::nullopt;
    std::optional<double> second = 0;
    if (text.starts_with(':')) {
        const std::size_t end = std::min(text.find_first_not_of(".0123456789", 1), text.size());
        second = toNumber<double>(text.substr(1, end - 1));
        text.remove_prefix(end);
    }
    text = trimmed(text);
    const int sense = text.starts_with('-') ? -1 : 1;
    int ahead = 0;
    if (const std::optional<int> hours = takeDigits(text, 2, "+-"))
        ahead = sense * ((60 * *hours) + takeDigits(text, 2, text.starts_with(':') ? ":" : "").value_or(0));
    if (!second || *second >= 61 || !(text.empty() || text == "Z" || text == "UTC")) return std::nullopt;
    return (60.0 * ((60 * *hour) + *minute - ahead)) + *second;
}

}  // namespace

bool marksNoValue(std::string_view cell) {
    // The spreadsheets' errors are in English, German, French, Spanish, Italian, Portuguese and Dutch.
    static const std::vector<std::string_view> words =
        splitWords("na n/a n.a. <na> null none nil missing - -- \u2013 \u2014 ? . #n/a #na #nv #n/d #n/b "
                   "#name? #nom? #nome? #naam? "
                   "#¿nombre? 1.#qnan -1.#qnan 1.#ind -1.#ind");
    const bool isError = cell.size() > 3 && cell.size() <= 16 && cell.starts_with('#') &&
                         cell.ends_with('!') &&
                         cell.find_first_of(" abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
    return cell.empty() || isError || std::ranges::count(words, lowercased(cell)) > 0;
}

std::optional<CellNumber> CellNumber::of(std::string_view cell) {
    if (const std::optional<double> usual = toNumber<double>(cell)) {
        const std::size_t point = cell.find('.');
        if (point == std::string_view::npos) return CellNumber{*usual};
        return CellNumber{*usual, '.', point + 4 == cell.size() && isGrouped(cell, '.')};
    }
    if (marksNoValue(cell)) return CellNumber{std::nan("")};
    const std::string plain = inPlainLetters(cell);
    const std::optional<double> withPoint = numberWithSign(plain, '.');
    const std::optional<double> withComma = numberWithSign(plain, ',');
    if (!withPoint && !withComma) return std::nullopt;
    if (!withComma) return CellNumber{*withPoint, '.'};
    if (!withPoint) return CellNumber{*withComma, ','};
    if (plain.find(',') != std::string::npos) return CellNumber{*withComma, ',', true};
    return plain.find('.') != std::string::npos ? CellNumber{*withPoint, '.', true} : CellNumber{*withPoint};
}

std::optional<CellTime> CellTime::of(std::string_view cell) {
    using namespace std::chrono;
    if (const std::optional<double> clock = secondsOfClock(cell)) return CellTime{*clock};
    const std::optional<int> years = takeDigits(cell, 4);
    const std::optional<int> months = takeDigits(cell, 2, "-/");
    if (!years || !months) return std::nullopt;
    const year_month_day date =
        year(*years) / *months / (cell.empty() ? 1 : takeDigits(cell, 2, "-/").value_or(0));
    std::optional<double> clock = 0;
    if (!cell.empty()) clock = cell.find_first_of("T ") == 0 ? secondsOfClock(cell.substr(1)) : std::nullopt;
    if (!date.ok() || !clock) return std::nullopt;
    return CellTime{duration<double>(sys_days(date).time_since_epoch()).count() + *clock, true};
}

}  // namespace texelscope
