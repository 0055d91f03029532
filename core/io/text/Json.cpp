#include "core/io/text/Json.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"
#include "core/data/Layout.h"

#include <cmath>
#include <fmt/format.h>

namespace texelscope {

nlohmann::json parsedJson(std::string_view text, std::int64_t mostBytes) {
    if (std::ssize(text) > mostBytes)
        throw BadData(fmt::format("its JSON is longer than the limit of {}.", formatBytes(mostBytes)));
    // Copying a value recurses. The parser's own callback could count too, but takes quadratic time.
    int depth = 0;
    bool inString = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        if (letter == '\\') ++index;
        if (letter == '"') inString = !inString;
        if (!inString && (letter == ']' || letter == '}')) --depth;
        if (!inString && (letter == '[' || letter == '{') && ++depth > maxNesting)
            throw BadData(fmt::format("its JSON nests deeper than the limit of {} levels.", maxNesting));
    }
    return nlohmann::json::parse(text, nullptr, false);
}

Json toJson(const Number& number) {
    const double approximate = toDouble(number);
    if (std::isnan(approximate)) return "nan";
    if (std::isinf(approximate)) return approximate > 0 ? "inf" : "-inf";
    return std::visit([](auto value) { return Json(value); }, number);
}

}  // namespace texelscope
