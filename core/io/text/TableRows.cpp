#include "core/io/text/TableRows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/Errors.h"
#include "core/io/text/Cell.h"
#include "core/io/text/NumberText.h"

namespace texelscope {
namespace {

/// The decimal signs that some numbers have shown beyond doubt.
struct DecimalSigns {
    bool point = false;
    bool comma = false;
};

struct CellInLine {
    std::string said() const { return fmt::format("line {} has \"{}\"", line, text.substr(0, 32)); }

    std::string_view text;
    std::int64_t line = 0;
};

/// Takes a column's cells one by one, and settles at the end what they mean together.
class ColumnReader {
public:
    using Content = TableColumn::Content;

    void add(const CellInLine& cell) {
        if (const std::optional<CellNumber> number = CellNumber::of(cell.text)) {
            addNumber(*number, cell);
            return;
        }
        const std::optional<CellTime> time = CellTime::of(cell.text);
        const Content kind = time && time->hasDate ? Content::Dates : Content::TimesOfDay;
        m_values.push_back(time ? time->seconds : std::nan(""));
        note(time ? kind : Content::Words, cell);
    }

    const DecimalSigns& signs() const { return m_signs; }

    void requireCoordinates(bool mayBeTimes) const {
        for (const Content content : {Content::Nothing, Content::Words, Content::Dates, Content::TimesOfDay})
            if (const CellInLine& cell = firstOf(content);
                cell.line > 0 && (!mayBeTimes || content == Content::Nothing || content == Content::Words))
                throw BadData(
                    fmt::format("{}, where {} should be.", cell.said(),
                                mayBeTimes ? "a number or a time such as 2024-12-31 18:30" : "a coordinate"));
    }

    TableColumn finish(const DecimalSigns& ofTable, char delimiter) {
        Content content = Content::Nothing;
        for (const Content other : {Content::Dates, Content::TimesOfDay, Content::Words}) {
            if (firstOf(other).line == 0) continue;
            if (firstOf(Content::Numbers).line > 0)
                throw BadData(firstOf(other).said() + ", where a number should be.");
            content = content == Content::Nothing ? other : Content::Words;
        }
        for (const char sign : {'.', ','})
            if (const Doubt& doubt = doubtOf(sign);
                !doubt.rows.empty() && separatesThousands(sign, ofTable, delimiter))
                for (const std::size_t row : doubt.rows) m_values[row] = std::round(m_values[row] * 1000);
        return {firstOf(Content::Numbers).line > 0 ? Content::Numbers : content, std::move(m_values)};
    }

private:
    /// The cells in which one sign may be decimal or may separate thousands.
    struct Doubt {
        std::vector<std::size_t> rows;
        CellInLine first;
        bool hasTrailingZero = false;
    };

    Doubt& doubtOf(char sign) { return m_doubts.at(sign == '.' ? 0 : 1); }
    const CellInLine& firstOf(Content content) const {
        return m_firsts.at(static_cast<std::size_t>(content));
    }
    void note(Content content, const CellInLine& cell) {
        if (firstOf(content).line == 0) m_firsts.at(static_cast<std::size_t>(content)) = cell;
    }

    void addNumber(const CellNumber& number, const CellInLine& cell) {
        if (!std::isfinite(number.value)) note(Content::Nothing, cell);
        if (!std::isnan(number.value)) note(Content::Numbers, cell);
        if (number.isAmbiguous) {
            Doubt& doubt = doubtOf(number.sign);
            if (doubt.rows.empty()) doubt.first = cell;
            doubt.rows.push_back(m_values.size());
            doubt.hasTrailingZero = doubt.hasTrailingZero || cell.text.ends_with('0');
        } else if (number.sign != 0) {
            (number.sign == '.' ? m_signs.point : m_signs.comma) = true;
        } else if (std::isnormal(number.value)) {
            m_hasWholeNumber = true;
        }
        m_values.push_back(number.value);
    }

    /// Whether an ambiguous sign separates thousands. The column's other numbers decide, or else the table's,
    /// or else its delimiter.
    bool separatesThousands(char sign, const DecimalSigns& ofTable, char delimiter) {
        const DecimalSigns& known = m_signs.point || m_signs.comma ? m_signs : ofTable;
        if (known.point != known.comma) return known.point != (sign == '.');
        const Doubt& doubt = doubtOf(sign);
        // No one format writes both 950 and 1,250 with decimals: it would be 950,000 or 1,25.
        const bool looksGrouped = m_hasWholeNumber && doubt.hasTrailingZero;
        const bool isDecimal = sign == '.' ? doubtOf(',').rows.empty() && (delimiter != ';' || !looksGrouped)
                                           : doubtOf('.').rows.empty() && delimiter == ';' && !looksGrouped;
        if (!known.point && isDecimal) return false;
        if (!known.point && sign == ',' && delimiter != ';' && looksGrouped) return true;
        throw BadData(
            fmt::format("{}, whose {} may be a decimal one or may separate thousands. Save the table with "
                        "decimal points, and without separators of thousands.",
                        doubt.first.said(), sign == '.' ? "point" : "comma"));
    }

    std::vector<double> m_values;
    /// The first cell of each content. A number that is not finite counts as nothing.
    std::array<CellInLine, 5> m_firsts;
    DecimalSigns m_signs;
    std::array<Doubt, 2> m_doubts;
    bool m_hasWholeNumber = false;
};

}  // namespace

TableRows::TableRows(const TableStart& start) {
    std::vector<ColumnReader> readers(start.names.size());
    // DOS ends a text with a control character.
    std::string_view text = start.rows.substr(0, start.rows.size() - (start.rows.ends_with('\x1a') ? 1 : 0));
    for (std::int64_t next = start.line; !text.empty();) {
        const std::string_view before = text;
        const std::vector<std::string_view> cells = takeRow(text, start.delimiter);
        const std::int64_t line =
            std::exchange(next, next + linesEndedIn(before.substr(0, before.size() - text.size())));
        if (std::ranges::all_of(cells, &std::string_view::empty) ||
            (!before.starts_with('"') && startsRemark(cells.front())))
            continue;
        if (cells.size() != readers.size())
            throw BadData(fmt::format("line {} has {} columns, and the first row has {}.{}", line,
                                      cells.size(), readers.size(),
                                      start.delimiter == ',' && cells.size() > readers.size()
                                          ? " A cell with a comma in it needs quotes."
                                          : ""));
        lines.push_back(line);
        for (std::size_t column = 0; column < cells.size(); ++column)
            readers[column].add({cells[column], line});
    }
    if (lines.empty()) throw BadData("it has no rows but those that start with #, which are remarks.");
    for (std::size_t axis = 0; axis < start.axes.size(); ++axis)
        if (const std::optional<std::size_t> column = start.axes.at(axis))
            readers[*column].requireCoordinates(axis == 3);
    DecimalSigns signs;
    for (const ColumnReader& reader : readers)
        signs = {signs.point || reader.signs().point, signs.comma || reader.signs().comma};
    columns.reserve(readers.size());
    for (ColumnReader& reader : readers) columns.push_back(reader.finish(signs, start.delimiter));
}

}  // namespace texelscope
