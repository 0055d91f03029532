#include "core/data/TypedText.h"

#include "core/base/Text.h"
#include "core/data/sources/Selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

/// Splits a text into one word for each axis. Brackets are allowed, since positions are often pasted from the
/// status bar or from Python.
std::vector<std::string_view> perAxis(std::string_view text, std::string_view form) {
    std::vector<std::string_view> pieces = splitAt(trimmed(text, " ()[]"), ",");
    if (pieces.size() > 3)
        throw Error(
            fmt::format("\"{}\" has more than three parts. Write {}, with decimal points.", text, form));
    return pieces;
}

}  // namespace

std::int64_t parseCount(std::string_view text, std::string_view what) {
    const std::int64_t count = parseInteger(text, what);
    if (count < 0) throw Error(fmt::format("{} cannot be negative, but is {}.", what, count));
    return count;
}

std::int64_t parseByteSize(std::string_view text) {
    constexpr std::string_view prefixes = "kmgt";
    const std::string lower = lowercased(text);
    std::string_view number = trimmed(lower, " ib");
    const std::size_t prefix = number.empty() ? std::string_view::npos : prefixes.find(number.back());
    if (prefix != std::string_view::npos) number.remove_suffix(1);
    const double bytes = std::ldexp(toNumber<double>(trimmed(number)).value_or(0),
                                    prefix == std::string_view::npos ? 0 : 10 * static_cast<int>(prefix + 1));
    if (std::isnan(bytes) || bytes < 1 || bytes > 1e18)
        throw Error(fmt::format("\"{}\" is not a size. Write one such as 512M or 1.5G.", text));
    return static_cast<std::int64_t>(bytes);
}

Real3 parsePosition(std::string_view text, double missing) {
    Real3 position{missing, missing, missing};
    for (int axis = 0; const std::string_view piece : perAxis(text, "X,Y,Z"))
        position[axis++] = parseFinite(piece, "a coordinate");
    return position;
}

Index3 parseIndices(std::string_view text) {
    Index3 indices;
    for (int axis = 0; const std::string_view piece : perAxis(text, "X,Y,Z"))
        indices[axis++] = std::min(parseInteger(piece, "an index"), Selection::toTheEnd - 1);
    return indices;
}

Index3 parseTiles(std::string_view text) {
    const auto counts = splitAt(text, "xX");
    if (counts.size() != 2) throw Error(fmt::format("\"{}\" should be COLUMNSxROWS, as in 32x1.", text));
    return {parseCount(counts[0], "the number of columns"), parseCount(counts[1], "the number of rows"), 1};
}

std::array<double, 4> parseColour(std::string_view text) {
    const auto pieces = splitAt(trimmed(text, " ()[]"), ",");
    std::array<double, 4> colour{};
    if (pieces.size() > colour.size()) throw Error(fmt::format("\"{}\" has more than four numbers.", text));
    for (std::size_t channel = 0; channel < colour.size(); ++channel)
        colour.at(channel) = parseReal(pieces[std::min(channel, pieces.size() - 1)], "each channel");
    return colour;
}

Real3 parseSpacing(std::string_view text) {
    const Real3 spacing = parsePerAxis(text, "the spacing", 1);
    if (std::min({spacing.x, spacing.y, spacing.z}) <= 0)
        throw Error(fmt::format("the spacing should be above 0, but is \"{}\".", text));
    return spacing;
}

ValueRange parseRange(std::string_view text) {
    const auto ends = splitAt(text, ":");
    if (ends.size() != 2) throw Error(fmt::format("\"{}\" should be LOW:HIGH.", text));
    const ValueRange range{parseFinite(ends[0], "the low end"), parseFinite(ends[1], "the high end")};
    if (range.width() <= 0)
        throw Error(fmt::format("the low end of \"{}\" should be below the high end.", text));
    return range;
}

Region parseRegion(std::string_view text) {
    Region region{{}, {Selection::toTheEnd, Selection::toTheEnd, Selection::toTheEnd}};
    for (int axis = 0; const std::string_view piece : perAxis(text, "X0:X1,Y0:Y1,Z0:Z1")) {
        const auto ends = splitAt(piece, ":");
        if (ends.size() != 2) throw Error(fmt::format("\"{}\" should be a range such as 10:20.", piece));
        if (!ends[0].empty()) region.begin[axis] = parseCount(ends[0], "the start of a range");
        if (!ends[1].empty()) region.end[axis] = parseCount(ends[1], "the end of a range");
        ++axis;
    }
    return region;
}

std::string regionText(const Region& region) {
    std::vector<std::string> spans(3);
    for (int axis = 0; axis < 3; ++axis)
        spans[axis] =
            fmt::format("{}:{}", region.begin[axis],
                        region.end[axis] == Selection::toTheEnd ? "" : std::to_string(region.end[axis]));
    return fmt::format("{}", fmt::join(spans, ","));
}

}  // namespace texelscope
