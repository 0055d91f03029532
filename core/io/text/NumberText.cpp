#include "core/io/text/NumberText.h"

#include "core/base/Text.h"
#include "core/io/text/Cell.h"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <cstring>

namespace texelscope {
namespace {

constexpr bool isBlank(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

constexpr bool isSeparator(char letter) {
    return isBlank(letter) || letter == ',' || letter == ';';
}

/// Takes a word that is not a plain number off a text, if it certainly stands for one. Otherwise returns
/// nothing, and leaves the text as it was.
std::optional<float> takeUnusualNumber(std::string_view& text) {
    const std::size_t close = text.starts_with('"') ? text.find('"', 1) : std::string_view::npos;
    const std::string_view word(text.begin(),
                                std::find_if(text.begin() + (close + 1), text.end(), isSeparator));
    std::optional<float> number = writtenNumber<float>(word);
    const std::optional<CellNumber> cell = number ? std::nullopt : CellNumber::of(trimmed(word, "\" "));
    // A lone sign or point is more likely the start of a number that was cut off than a mark.
    if (cell && word.size() > 1 && (!cell->isAmbiguous || cell->sign == '.'))
        number = static_cast<float>(cell->value);
    if (number) text.remove_prefix(word.size());
    return number;
}

/// A part of the text that begins and ends between two numbers.
struct TextPiece {
    /// Parses the numbers. Stops at a word that is not a number, or at the next word after `most` numbers.
    void parse(std::size_t most = std::string::npos) {
        numbers.clear();
        numbers.reserve(text.size() / 6);
        const char* const end = std::to_address(text.end());
        const char* at = text.data();
        for (; (at = std::find_if_not(at, end, isSeparator)) != end && numbers.size() < most;) {
            float number = 0;
            auto [stop, error] = std::from_chars(at, end, number);
            if (error != std::errc() || (stop != end && !isSeparator(*stop))) {
                std::string_view rest(at, end);
                const std::optional<float> unusual = takeUnusualNumber(rest);
                if (!unusual) break;
                stop = std::to_address(rest.begin());
                number = *unusual;
            }
            numbers.push_back(number);
            lastNumber = at - text.data();
            at = stop;
        }
        parsed = at - text.data();
        lines = linesEndedIn(text);
    }

    std::int64_t linesBefore(std::size_t offset) const {
        return linesEndedIn(std::string_view(text).substr(0, offset));
    }
    std::string_view wordAt(std::size_t offset) const {
        return splitWords(std::string_view(text).substr(offset, 24), " \t\r\n;").front();
    }

    std::string text;
    std::vector<float> numbers;
    std::size_t lastNumber = 0;
    std::size_t parsed = 0;
    std::int64_t lines = 0;
};

/// The position of a word such as 1,5 in a text that has no decimal point.
std::optional<std::size_t> decimalCommaIn(std::string_view text) {
    if (text.find('.') != std::string_view::npos) return std::nullopt;
    for (std::size_t at = text.find(','); at != std::string_view::npos; at = text.find(',', at + 1)) {
        const std::size_t begin = text.find_last_of(" \t\r\n;", at) + 1;
        const std::string_view word = text.substr(begin, text.find_first_of(" \t\r\n;", at) - begin);
        if (word.ends_with(',') || std::ranges::count(word, ',') > 1) return std::nullopt;
        if (!word.starts_with(',')) return begin;
    }
    return std::nullopt;
}

/// The position of a text's first word with a comma, if that word is a number such as 1,250.5.
std::optional<std::size_t> thousandsCommaIn(std::string_view text) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) return std::nullopt;
    const std::size_t begin = text.find_last_of(" \t\r\n;", comma) + 1;
    const std::optional<CellNumber> number =
        CellNumber::of(text.substr(begin, text.find_first_of(" \t\r\n;", comma) - begin));
    return number && number->sign == '.' ? std::optional(begin) : std::nullopt;
}

/// Takes the parsed parts of a text in order, and finds what is wrong with them.
class NumberTally {
public:
    NumberTally(std::int64_t line, std::int64_t count, std::string_view asker, WritableBytes out)
        : m_line(line), m_lastLine(line), m_count(count), m_asker(asker), m_out(out) {}

    void add(TextPiece& piece) {
        if (const auto comma = m_commaFault.empty() ? decimalCommaIn(piece.text) : std::nullopt)
            m_commaFault = fmt::format(
                "line {} has \"{}\", so it seems to be written with decimal commas. Write decimal points.",
                m_line + piece.linesBefore(*comma), piece.wordAt(*comma));
        if (const auto comma = m_commaFault.empty() ? thousandsCommaIn(piece.text) : std::nullopt)
            m_commaFault = fmt::format("line {} has \"{}\", whose comma would separate two numbers. Write "
                                       "them without separators of thousands.",
                                       m_line + piece.linesBefore(*comma), piece.wordAt(*comma));
        if (m_read + std::ssize(piece.numbers) > m_count) {
            piece.parse(m_count - m_read);
            fail(fmt::format("line {} goes on after the {} numbers that {}.",
                             m_line + piece.linesBefore(piece.parsed), m_count, m_asker));
        }
        if (piece.parsed < piece.text.size())
            throw BadData(fmt::format("line {} has \"{}\", where {} should be.",
                                      m_line + piece.linesBefore(piece.parsed), piece.wordAt(piece.parsed),
                                      m_read + std::ssize(piece.numbers) < m_count ? "a number"
                                                                                   : "the end of the file"));
        if (!m_out.empty())
            std::ranges::copy(std::as_bytes(std::span(piece.numbers)), m_out.begin() + (4 * m_read));
        m_read += std::ssize(piece.numbers);
        m_line += piece.lines;
        if (!piece.numbers.empty())
            m_lastLine = m_line - linesEndedIn(std::string_view(piece.text).substr(piece.lastNumber));
    }

    void finish() const {
        if (m_read < m_count)
            fail(fmt::format("it ends in line {}, after {} of the {} numbers that {}. It may be truncated.",
                             m_lastLine, m_read, m_count, m_asker));
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw BadData(m_commaFault.empty() ? cause : m_commaFault);
    }

    std::int64_t m_line;
    std::int64_t m_lastLine;
    std::int64_t m_count;
    std::string_view m_asker;
    WritableBytes m_out;
    std::int64_t m_read = 0;
    std::string m_commaFault;
};

}  // namespace

template <class T>
std::optional<T> writtenNumber(std::string_view word) {
    if (const std::optional<T> number = toNumber<T>(word)) return number;
    std::string spelled(word);
    std::ranges::replace_if(spelled, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
    if (const std::optional<T> number = toNumber<T>(spelled)) return number;
    const std::optional<long double> wide = toNumber<long double>(spelled);
    return wide ? std::optional(static_cast<T>(*wide)) : std::nullopt;
}

template std::optional<float> writtenNumber(std::string_view);
template std::optional<double> writtenNumber(std::string_view);

std::int64_t linesEndedIn(std::string_view text) {
    std::int64_t lines = std::ranges::count(text, '\n');
    for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1))
        lines += text.substr(at).starts_with("\r\n") ? 0 : 1;
    return lines;
}

std::string_view takeLine(std::string_view& text) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    return line;
}

void readNumbers(const NumberRun& run, std::int64_t count, std::string_view asker, WritableBytes out,
                 const Task& task) {
    using Piece = std::shared_ptr<TextPiece>;
    constexpr std::int64_t pieceBytes = 1 << 20;
    std::int64_t offset = run.offset;
    NumberTally tally(run.line, count, asker, out);
    const auto next = [&](tbb::flow_control& flow) {
        if (offset == run.file->size()) flow.stop();
        task.report(offset, run.file->size());
        const auto piece = std::make_shared<TextPiece>(TextPiece{run.file->text(offset, pieceBytes)});
        std::string& text = piece->text;
        // The text is never cut inside a number or its quotes, nor between a carriage return and its line
        // feed.
        const bool hasQuotes =
            text.find('"') != std::string::npos && text.find_first_of("\r\n") < text.size() - 1;
        const std::size_t cut = text.find_last_of(hasQuotes ? "\n" : " \t\n,;");
        const std::size_t loneReturn =
            text.size() > 1 ? text.find_last_of('\r', text.size() - 2) : std::string::npos;
        if (offset + std::ssize(text) < run.file->size() && std::min(cut, loneReturn) != std::string::npos)
            text.resize((cut != std::string::npos ? cut : loneReturn) + 1);
        offset += std::ssize(text);
        return piece;
    };
    tbb::parallel_pipeline(std::size_t{3} * tbb::this_task_arena::max_concurrency(),
                           tbb::make_filter<void, Piece>(tbb::filter_mode::serial_in_order, next) &
                               tbb::make_filter<Piece, Piece>(tbb::filter_mode::parallel,
                                                              [](Piece piece) {
                                                                  piece->parse();
                                                                  return piece;
                                                              }) &
                               tbb::make_filter<Piece, void>(tbb::filter_mode::serial_in_order,
                                                             [&](const Piece& piece) { tally.add(*piece); }));
    tally.finish();
}

}  // namespace texelscope
