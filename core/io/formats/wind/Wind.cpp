#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/io/LossWarnings.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/store/Output.h"
#include "core/io/text/NumberText.h"
#include "core/io/text/TextHeader.h"

#include <fmt/compile.h>
#include <tbb/parallel_for.h>

#include <ranges>

// Four integers, nx ny nz nt, and then u v w for every point: x fastest, then y, z and t.

namespace texelscope {
namespace {

constexpr std::int64_t windHeadBytes = 1 << 16;
constexpr std::string_view windSeparators = " \t\v\f,;\"";

struct WindHeader {
    Layout layout() const { return {{{sizes[0], sizes[1], sizes[2]}, 3, ScalarType::Float32}, sizes[3]}; }
    std::string asker() const { return fmt::format("its header, \"{}\", asks for", fmt::join(sizes, " ")); }

    std::vector<std::int64_t> sizes;
    std::vector<std::string> titles;
    NumberRun numbers;
    /// Whether the next lines have as many numbers as the header's, as in a table.
    bool looksLikeRows = false;
};

/// Whether the lines in `rest` have as many columns as `first`, with some delimiter.
bool startsRows(std::string_view first, std::string_view rest) {
    std::vector<std::string_view> lines{first};
    while (lines.size() < 8 && !rest.empty())
        if (const std::string_view line = trimmed(takeLine(rest)); !line.empty()) lines.push_back(line);
    return lines.size() > 1 &&
           std::ranges::any_of(std::array{";", "\t", ",", " "}, [&](std::string_view delimiter) {
               const auto columnsOf = [&](std::string_view line) {
                   return (delimiter == " " ? splitWords(line) : splitAt(line, delimiter)).size();
               };
               return columnsOf(first) > 2 &&
                      std::ranges::count(lines, columnsOf(first), columnsOf) == std::ssize(lines);
           });
}

std::optional<WindHeader> readWindHeader(const SharedFile& file) {
    constexpr std::size_t mostTitles = 8;
    const std::string head = file->text(0, windHeadBytes);
    std::string_view text = withoutByteOrderMark(head);
    WindHeader header;
    for (std::size_t plain = 0; !text.empty() && plain <= mostTitles; ++header.numbers.line) {
        const std::string_view line = trimmed(takeLine(text));
        const std::vector<std::string_view> words = splitWords(line, windSeparators);
        const auto isNumber = [](std::string_view word) { return writtenNumber<double>(word).has_value(); };
        if (header.sizes.empty() && !std::ranges::all_of(words | std::views::take(4), isNumber)) {
            header.titles.emplace_back(trimmed(line, "# \t"));
            plain += line.starts_with('#') ? 0 : 1;
            continue;
        }
        for (const std::string_view word : words) {
            const std::optional<std::int64_t> size = toNumber<std::int64_t>(word);
            if (size.value_or(0) < 1) return std::nullopt;
            header.sizes.push_back(*size);
            if (header.sizes.size() < 4) continue;
            const std::int64_t end = std::to_address(word.end()) - head.data();
            header.numbers = {file, end + (head[end] == '"' ? 1 : 0), header.numbers.line};
            header.looksLikeRows = startsRows(line, text);
            return header;
        }
    }
    return std::nullopt;
}

bool recognisesWind(const SharedFile& file, std::string_view head) {
    if (head.find('\0') != std::string_view::npos) return false;
    const std::optional<WindHeader> header = readWindHeader(file);
    if (!header || !header->looksLikeRows || hasExtension(file->path(), "wind")) return header.has_value();
    // Only the count of its numbers tells a wind file from a table whose first row is whole numbers.
    return !failureOf([&] { readNumbers(header->numbers, header->layout().checkedBytes() / 4, {}, {}, {}); });
}

std::vector<Dataset> openWind(const SharedFile& file, const OpenOptions& /*options*/) {
    const WindHeader header = readWindHeader(file).value();
    Dataset field{
        .layout = header.layout(), .geometry = {.yUp = true, .zUp = true}, .channelNames = {"u", "v", "w"}};
    const std::int64_t bytes = field.layout.checkedBytes();
    const auto decode = [header, bytes](WritableBytes out, const Task& task) {
        readNumbers(header.numbers, bytes / 4, header.asker(), out, task);
    };
    // A number takes at least two characters, so this parse fails, and names the line without allocating
    // memory for all the numbers.
    if (file->size() < bytes / 2) decode({}, {});
    for (const std::string& title : header.titles) field.metadata.push_back({"title", title, true});
    StoredArray array = StoredArray::of(field.layout.image);
    array.axes.push_back({AxisRole::Frame, field.layout.frames});
    field.source = array.source(bytesDecodedOnce(bytes, decode));
    return {field};
}

/// Formats whole rows along x as text. `firstRow` is the index of the first of them in the file.
std::string windLines(const Layout& layout, Bytes texels, std::int64_t firstRow) {
    const Index3& size = layout.image.size;
    const std::int64_t channels = layout.image.channels;
    std::vector<std::string> lines(std::ssize(texels) / (4 * channels * size.x));
    tbb::parallel_for(std::int64_t{0}, std::ssize(lines), [&](std::int64_t row) {
        std::string& line = lines[row];
        for (std::int64_t x = 0; x < size.x; ++x)
            for (std::int64_t channel = 0; channel < 3; ++channel)
                fmt::format_to(
                    std::back_inserter(line), FMT_COMPILE("{} "),
                    channel < channels
                        ? loadScalar<float>(texels.data(), (((row * size.x) + x) * channels) + channel)
                        : 0.0F);
        line.back() = '\n';
        for (const std::int64_t rows : {size.y, size.y * size.z})
            if ((firstRow + row + 1) % rows == 0) line += '\n';
    });
    return fmt::format("{}", fmt::join(lines, ""));
}

Warnings writeWind(const Dataset& dataset, Output& output) {
    const Layout& layout = dataset.layout;
    const Index3& size = layout.image.size;
    output.write(fmt::format("{} {} {} {}\n\n", size.x, size.y, size.z, layout.frames));
    std::int64_t rows = 0;
    output.forEachSlab(dataset, layout.subresources(), [&](Bytes texels) {
        output.write(windLines(layout, texels, rows));
        rows += std::ssize(texels) / (size.x * layout.image.texelBytes());
    });
    Warnings warnings = lossWarnings(dataset, "the wind format", {.channelNames = true});
    if (dataset.geometry.spacing != Geometry().spacing)
        warnings.push_back({WarningKind::Lost, "The wind format cannot hold the spacing."});
    if (layout.image.channels == 2)
        warnings.push_back({WarningKind::Converted, "There is no third component, so w was written as 0."});
    return warnings;
}

std::string windObjection(const Layout& layout) {
    if (layout.image.channels != 2 && layout.image.channels != 3)
        return fmt::format("the wind format holds vectors of three components, and this has {}.",
                           layout.image.channels);
    return layout.layers * layout.faces > 1 ? "the wind format holds no layers. Choose one with --layer."
                                            : "";
}

}  // namespace

Format windFormat() {
    return {.name = "Wind",
            .extensions = {"wind"},
            .recognises = recognisesWind,
            .open = openWind,
            .writer = Writer{.extensions = {"wind"},
                             .holdsType = [](ScalarType type) { return type == ScalarType::Float32; },
                             .objection = windObjection,
                             .write = writeWind}};
}

}  // namespace texelscope
