#include "core/io/text/Csv.h"

#include "core/base/Text.h"
#include "core/io/store/Output.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

bool looksLikeFormula(std::string_view text) {
    // Some spreadsheets take the full-width signs as well.
    constexpr std::array<std::string_view, 8> signs{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    return std::ranges::any_of(signs, [&](std::string_view sign) { return trimmed(text).starts_with(sign); });
}

std::string fieldOf(const CsvCell& cell) {
    if (const auto* const number = std::get_if<Number>(&cell)) return toText(*number);
    const auto* const text = std::get_if<std::string>(&cell);
    if (text == nullptr) return {};
    std::string field = looksLikeFormula(*text) ? "\"'" : "\"";
    for (const char letter : *text) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

}  // namespace

void writeCsv(const CsvTable& table, const std::filesystem::path& path) {
    namingFile(path.string(), [&] {
        Output output(path);
        for (const std::vector<CsvCell>& row : table) {
            std::vector<std::string> fields(row.size());
            std::ranges::transform(row, fields.begin(), fieldOf);
            output.write(fmt::format("{}\r\n", fmt::join(fields, ",")));
        }
        output.commit();
    });
}

}  // namespace texelscope
