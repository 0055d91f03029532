#include "core/base/Text.h"
#include "core/data/Primaries.h"
#include "core/data/VisitScalar.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/pictures/PackedRows.h"

#include <fmt/core.h>

#include <algorithm>

namespace texelscope {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

[[noreturn]] void failInRadianceRun() {
    throw BadData("a run does not fit its row, so the data is damaged. Copy or export the file again.");
}

/// Reads a row in the newer coding, which run-length codes each of the four bytes separately.
void readRadiancePlanes(ByteCursor& data, std::span<Rgbe> row) {
    for (std::size_t byte = 0; byte < 4; ++byte) {
        for (std::size_t x = 0; x < row.size();) {
            const std::size_t code = data.next();
            const bool repeats = code > 128;
            const std::size_t count = repeats ? code - 128 : code;
            if (count > row.size() - x) failInRadianceRun();
            const Bytes values = data.take(repeats ? 1 : count);
            for (std::size_t index = 0; index < count; ++index)
                row[x++][byte] = std::to_integer<std::uint8_t>(values[repeats ? 0 : index]);
        }
    }
}

/// Reads a row in the older coding, where the colour 1, 1, 1 repeats the texel before it. Each further such
/// texel is a higher byte of the count.
void readRadianceTexels(ByteCursor& data, std::span<Rgbe> row) {
    for (std::size_t x = 0, shift = 0; x < row.size();) {
        const auto texel = loadScalar<Rgbe>(data.take(4).data(), 0);
        if (x == 0 || texel != Rgbe{1, 1, 1, texel[3]}) {
            row[x++] = texel;
            shift = 0;
            continue;
        }
        const std::size_t count = std::size_t{texel[3]} << shift;
        if (shift > 24 || count > row.size() - x) failInRadianceRun();
        std::ranges::fill(row.subspan(x, count), row[x - 1]);
        x += count;
        shift += 8;
    }
}

void decodeRadiance(ByteCursor data, const Index3& size, WritableBytes out, const Task& task) {
    std::array<float, 256> scales{};
    for (int exponent = 1; exponent < 256; ++exponent) scales.at(exponent) = std::ldexp(1.0F, exponent - 136);
    std::vector<Rgbe> row(size.x);
    for (std::int64_t y = 0, next = 0; y < size.y; ++y) {
        task.checkpoint(y, size.y);
        const auto first = loadScalar<Rgbe>(data.peek(4).data(), 0);
        if (size.x >= 8 && size.x < 0x8000 && first[0] == 2 && first[1] == 2 && first[2] < 128) {
            if ((256 * first[2]) + first[3] != size.x) failInRadianceRun();
            data.take(4);
            readRadiancePlanes(data, row);
        } else {
            readRadianceTexels(data, row);
        }
        for (const Rgbe& texel : row)
            for (std::size_t channel = 0; channel < 3; ++channel)
                storeScalar(out.data(), next++, static_cast<float>(texel[channel]) * scales[texel[3]]);
    }
}

/// The direction for a word such as -Y. Radiance's y points up the screen.
Real3 radianceDirection(std::string_view word) {
    if (word == "+X" || word == "-X") return {word == "+X" ? 1.0 : -1.0, 0, 0};
    if (word == "+Y" || word == "-Y") return {0, word == "-Y" ? 1.0 : -1.0, 0};
    return {};
}

void applyRadianceLine(Dataset& dataset, std::string_view line) {
    const auto sides = splitAt(line, "=");
    if (sides.size() != 2) return;
    dataset.metadata.push_back({std::string(sides[0]), std::string(sides[1])});
    if (sides[0] == "FORMAT" && sides[1] == "32-bit_rle_xyze") {
        dataset.encoding.primaries = xyzPrimaries;
    } else if (sides[0] == "FORMAT" && sides[1] != "32-bit_rle_rgbe") {
        throw BadData(fmt::format("its format, {}, is neither RGBE nor XYZE.", sides[1]));
    } else if (const auto words = splitWords(sides[1]);
               sides[0] == "PRIMARIES" && words.size() == 8 && dataset.encoding.primaries != xyzPrimaries) {
        Primaries primaries{};
        std::ranges::transform(words, primaries.begin(),
                               [](std::string_view word) { return toNumber<float>(word).value_or(0); });
        dataset.encoding.primaries = unlessRec709(primaries);
    }
}

std::vector<Dataset> openHdr(const SharedFile& file, const OpenOptions& /*options*/) {
    const std::string head = file->text(0, 1 << 16);
    std::size_t start = 0;
    const auto nextLine = [&] {
        const std::size_t end = head.find('\n', start);
        if (end == std::string::npos) throw Damaged("the file is truncated: it ends within its header.");
        const std::size_t begin = std::exchange(start, end + 1);
        return trimmed(std::string_view(head).substr(begin, end - begin));
    };
    Dataset dataset{.isColour = true, .encoding = {.decoded = true, .linearLight = true}};
    for (std::string_view line = nextLine(); !line.empty(); line = nextLine())
        applyRadianceLine(dataset, line);

    const auto words = splitWords(nextLine());
    if (words.size() != 4 || radianceDirection(words[0]).cross(radianceDirection(words[2])) == Real3{})
        throw BadData("its header does not end in a size such as -Y 480 +X 640. It may be damaged.");
    dataset.geometry.direction.x = radianceDirection(words[2]);
    dataset.geometry.direction.y = radianceDirection(words[0]);
    const Index3 size{parseInteger(words[3], "the width"), parseInteger(words[1], "the height"), 1};
    dataset.layout = {{size, 3, ScalarType::Float32}};
    const std::int64_t bytes = dataset.layout.checkedBytes();
    const auto offset = static_cast<std::int64_t>(start);
    // The older coding can fill a row from one texel.
    file->require(offset, 4 * size.y, "the compressed texels");
    dataset.source = StoredArray::of(dataset.layout.image)
                         .source(bytesDecodedOnce(bytes, [=](WritableBytes out, const Task& task) {
                             decodeRadiance({*file, offset}, size, out, task);
                         }));
    return {dataset};
}

}  // namespace

Format hdrFormat() {
    return {.name = "Radiance HDR",
            .extensions = {"hdr", "rgbe", "pic"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    return head.starts_with("#?RADIANCE") || head.starts_with("#?RGBE");
                },
            .open = openHdr};
}

}  // namespace texelscope
