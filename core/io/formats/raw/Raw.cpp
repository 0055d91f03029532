#include "core/io/formats/raw/Raw.h"

#include "core/base/Text.h"
#include "core/io/arrays/StoredArray.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <regex>

namespace texelscope {
namespace {

std::vector<ScalarType> likelyTypes(const std::string& name) {
    // "uint8" comes before "int8" in the table, so the longer name wins.
    for (const ScalarTraits& traits : scalarTypes)
        if (name.find(traits.name) != std::string::npos) return {traits.type};
    return {ScalarType::UInt8, ScalarType::UInt16, ScalarType::Float32, ScalarType::Float64};
}

}  // namespace

Dataset openRaw(const SharedFile& file, const RawLayout& raw) {
    StoredArray array = StoredArray::of(raw.image);
    array.bigEndian = raw.bigEndian;
    const std::int64_t size = array.checkedBytes();
    const std::int64_t present = std::max<std::int64_t>(file->size() - raw.offset, 0);
    if (size > present)
        throw Damaged(fmt::format("{} texels of {} take {} bytes, but only {} are there. Correct the size or "
                                  "the type, unless the file is truncated.",
                                  formatSize(raw.image.size), nameOf(raw.image.type), size, present));

    Dataset dataset{.layout = array.layout(),
                    .isColour = raw.image.channels >= 3 && raw.image.type == ScalarType::UInt8};
    dataset.source = array.source(bytesInPlace(file, raw.offset, size));
    dataset.metadata = {{"offset", std::to_string(raw.offset)},
                        {"byte order", raw.bigEndian ? "big-endian" : "little-endian"}};
    if (size < present)
        dataset.warnings.push_back(
            {WarningKind::Skipped,
             fmt::format("The last {} bytes of the file are not used. Check the size, type and offset.",
                         present - size)});
    return dataset;
}

ImageShape parseRawShape(std::string_view text) {
    const auto halves = splitAt(text, ":");
    const auto lengths = splitAt(halves.back(), "xX");
    if (halves.size() != 2 || lengths.size() > 4)
        throw Error(fmt::format(
            "\"{}\" does not describe raw data. Write TYPE:XxYxZ or TYPE:XxYxZxC, as in uint16:512x512x300.",
            text));
    const auto length = [&](std::size_t index) {
        return index < lengths.size() ? parseInteger(lengths[index], "a raw size") : 1;
    };
    return {{length(0), length(1), length(2)}, length(3), parseScalarType(halves.front())};
}

bool hasRawExtension(const std::filesystem::path& path) {
    return std::ranges::any_of(std::array{"raw", "bin", "dat", "vol", "img"},
                               [&](const char* extension) { return hasExtension(path, extension); });
}

ImageShape guessRawShape(const std::string& name, std::int64_t fileSize) {
    const std::string lower = lowercased(name);
    const std::vector<ScalarType> types = likelyTypes(lower);

    std::smatch match;
    if (std::regex_search(lower, match, std::regex(R"(([1-9]\d{0,5})x([1-9]\d{0,5})(?:x([1-9]\d{0,5}))?)"))) {
        const auto length = [&](int group) { return toNumber<std::int64_t>(match.str(group)).value_or(1); };
        const Index3 size{length(1), length(2), length(3)};
        for (const ScalarType type : types)
            if (fileSize % bytesOf(type) == 0 && fileSize / bytesOf(type) == size.product())
                return {size, 1, type};
        return {size, 1, types.front()};
    }
    const auto root = [&](ScalarType type, int degree) {
        return std::max<std::int64_t>(
            static_cast<std::int64_t>(std::pow(static_cast<double>(fileSize) / bytesOf(type), 1.0 / degree) +
                                      1e-6),
            1);
    };
    for (const int degree : {3, 2})
        for (const ScalarType type : types) {
            const std::int64_t side = root(type, degree);
            const ImageShape shape{{side, side, degree == 3 ? side : 1}, 1, type};
            if (shape.bytes() == fileSize) return shape;
        }
    return {{root(types.front(), 2), root(types.front(), 2), 1}, 1, types.front()};
}

}  // namespace texelscope
