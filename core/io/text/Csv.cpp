#include "core/io/text/Csv.h"

#include "core/base/Text.h"
#include "core/io/store/Output.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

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
    writeCsv(table.size(), [&](std::size_t row) { return table[row]; }, path, {});
}

void writeCsv(std::size_t rows, const std::function<std::vector<CsvCell>(std::size_t)>& rowAt,
              const std::filesystem::path& path, const Task& task) {
    constexpr std::size_t batch = 4096;
    namingFile(path.string(), [&] {
        Output output(path);
        for (std::size_t first = 0; first < rows; first += batch) {
            task.report(first, rows);
            std::vector<std::string> lines(std::min(batch, rows - first));
            tbb::parallel_for(std::size_t{0}, lines.size(), [&](std::size_t line) {
                const std::vector<CsvCell> row = rowAt(first + line);
                std::vector<std::string> fields(row.size());
                std::ranges::transform(row, fields.begin(), fieldOf);
                lines[line] = fmt::format("{}\r\n", fmt::join(fields, ","));
            });
            for (const std::string& line : lines) output.write(line);
        }
        output.commit();
    });
}

}  // namespace texelscope
