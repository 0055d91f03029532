#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/text/NumberText.h"
#include "core/io/text/TextHeader.h"

#include <fmt/core.h>

#include <algorithm>

// Colour tables in the .cube format. Red varies fastest, so it is x. A file may hold a 1D table before its 3D
// one.

namespace texelscope {
namespace {

/// Calls `take(line, number)` for each line that says anything, until that returns false.
template <class Take>
void forEachCubeLine(std::string_view text, const Take& take) {
    text = withoutByteOrderMark(text);
    for (std::int64_t number = 1; !text.empty(); ++number) {
        const std::string_view whole = takeLine(text);
        const std::string_view line = trimmed(whole.substr(0, whole.find('#')));
        if (!line.empty() && !take(line, number)) return;
    }
}

bool isKeywordLine(std::string_view line) {
    return std::isalpha(static_cast<unsigned char>(line.front())) != 0 &&
           !toNumber<double>(splitWords(line).front());
}

void decodeCubeRows(const File& file, WritableBytes out) {
    const auto rows = static_cast<std::int64_t>(out.size() / (3 * sizeof(float)));
    std::int64_t row = 0;
    forEachCubeLine(file.text(0, file.size()), [&](std::string_view line, std::int64_t number) {
        if (isKeywordLine(line)) return true;
        auto words = splitWords(line, " \t,");
        if (words.size() != 3) words = splitWords(line);
        if (words.size() != 3)
            throw BadData(fmt::format("line {} should have 3 numbers, but has {}. The file may be truncated.",
                                      number, words.size()));
        if (row == rows)
            throw BadData(
                fmt::format("line {} is one more than the {} rows that its size asks for.", number, rows));
        for (std::int64_t channel = 0; channel < 3; ++channel) {
            const std::optional<float> value = toNumber<float>(words[channel]);
            storeScalar(out.data(), (3 * row) + channel,
                        value ? *value
                              : static_cast<float>(
                                    parseReal(words[channel], fmt::format("each word of line {}", number))));
        }
        return ++row > 0;
    });
    if (row < rows)
        throw Damaged(fmt::format("the file is truncated: it holds {} rows of {}. Copy or export it again.",
                                  row, rows));
}

/// A store for a range of the file's rows.
class RowRange final : public ByteStore {
public:
    RowRange(SharedBytes all, std::int64_t offset) : m_all(std::move(all)), m_offset(offset) {}

    void read(std::int64_t offset, WritableBytes out) const override { m_all->read(m_offset + offset, out); }
    HostBuffer decoded(const Task& task) const override {
        const HostBuffer all = m_all->decoded(task);
        return all.part(m_offset, std::ssize(all.bytes()) - m_offset);
    }

private:
    SharedBytes m_all;
    std::int64_t m_offset;
};

/// Makes the table's domain its geometry, so that a texel's position in the world is the colour that looks it
/// up. A 1D table has the domains of green and blue along y and z.
void applyDomain(Dataset& table, const HeaderFields& fields, int dimensions) {
    const auto range = fields.reals({fmt::format("LUT_{}D_INPUT_RANGE", dimensions)}, 2);
    const auto lows = fields.reals({"DOMAIN_MIN"}, 3);
    const auto highs = fields.reals({"DOMAIN_MAX"}, 3);
    const ValueRange usual = range.empty() ? ValueRange() : ValueRange{range[0], range[1]};
    for (int axis = 0; axis < 3; ++axis) {
        table.geometry.origin[axis] = lows.empty() ? usual.low : lows[axis];
        table.geometry.setSpacing(axis,
                                  ((highs.empty() ? usual.high : highs[axis]) - table.geometry.origin[axis]) /
                                      static_cast<double>(table.layout.image.size.x - 1));
    }
}

std::vector<Dataset> openCubeLut(const SharedFile& file, const OpenOptions& /*options*/) {
    HeaderFields fields;
    Dataset common{.isColour = true};
    forEachCubeLine(file->text(0, 1 << 16), [&](std::string_view line, std::int64_t) {
        if (!isKeywordLine(line)) return false;
        const std::string_view key = splitWords(line).front();
        fields.add(key, trimmed(line.substr(key.size())));
        common.metadata.push_back({std::string(key), std::string(trimmed(line.substr(key.size()), " \t\"")),
                                   lowercased(key) == "title"});
        return true;
    });

    std::vector<Dataset> tables;
    std::int64_t bytes = 0;
    for (const int dimensions : {1, 3}) {
        const std::int64_t side = fields.integer(fmt::format("LUT_{}D_SIZE", dimensions), 0);
        if (side == 0) continue;
        Dataset& table = tables.emplace_back(common);
        table.name = fmt::format("{}D table", dimensions);
        table.layout = {
            {dimensions == 1 ? Index3{side, 1, 1} : Index3{side, side, side}, 3, ScalarType::Float32}};
        bytes += table.layout.checkedBytes();
        applyDomain(table, fields, dimensions);
    }
    if (tables.empty()) throw BadData("it gives no LUT_1D_SIZE or LUT_3D_SIZE before its numbers.");
    if (tables.size() == 1) tables.front().name.clear();
    file->require(0, bytes / 2, "the rows, at their shortest,");

    const SharedBytes rows =
        bytesDecodedOnce(bytes, [file](WritableBytes out, const Task&) { decodeCubeRows(*file, out); });
    for (std::int64_t offset = 0; Dataset & table : tables) {
        table.source = StoredArray::of(table.layout.image).source(std::make_shared<RowRange>(rows, offset));
        offset += table.layout.image.bytes();
    }
    return tables;
}

bool recognisesCubeLut(const SharedFile& file, std::string_view /*head*/) {
    bool found = false;
    forEachCubeLine(file->text(0, 1 << 16), [&](std::string_view line, std::int64_t) {
        const std::string start = lowercased(line.substr(0, 11));
        found = start == "lut_1d_size" || start == "lut_3d_size";
        return !found && isKeywordLine(line);
    });
    return found;
}

}  // namespace

Format cubeLutFormat() {
    return {.name = "Cube LUT", .extensions = {"cube"}, .recognises = recognisesCubeLut, .open = openCubeLut};
}

}  // namespace texelscope
