#include "core/engine/analysis/Description.h"

#include "core/base/Text.h"
#include "core/data/geometry/Cube.h"

#include <fmt/format.h>

#include "core/io/textures/TexelFormat.h"
#include <cmath>

namespace texelscope {
namespace {

std::string joined(const Real3& values, int count, std::string_view separator) {
    return fmt::format(
        "{:.6g}",
        fmt::join(std::span<const double>(std::array{values.x, values.y, values.z}).first(count), separator));
}

void addGeometry(std::vector<Fact>& facts, const Dataset& dataset) {
    const Geometry& geometry = dataset.geometry;
    const Index3& size = dataset.layout.image.size;
    const int axes = size.z > 1 ? 3 : 2;
    const std::string unit = geometry.unit.empty() ? "" : " " + geometry.unit;
    if (!geometry.oriented && std::ranges::any_of(dataset.coordinates, [](const SharedCoordinates& listed) {
            return listed != nullptr;
        })) {
        for (const SharedCoordinates& listed : dataset.coordinates)
            if (listed)
                facts.push_back({listed->name, std::string(trimmed(
                                                   fmt::format("{:.7g} to {:.7g} {}", listed->values.front(),
                                                               listed->values.back(), listed->unit)))});
        return;
    }
    const char* const caveat = geometry.sliceStepAssumed ? " (z assumed)" : "";
    facts.push_back({"Spacing", joined(geometry.spacing, axes, " × ") + unit +
                                    (geometry.spacingAssumed ? " (assumed)" : caveat)});
    if (!geometry.spacingAssumed) {
        Real3 extent = size.as<double>();
        for (int axis = 0; axis < 3; ++axis) extent[axis] *= geometry.spacing[axis];
        facts.push_back({"Extent", joined(extent, axes, " × ") + unit});
    }
    if (geometry.oriented || geometry.origin != Real3{})
        facts.push_back({"Origin", joined(geometry.origin, 3, ", ") + unit});
    if (geometry.oriented)
        facts.push_back(
            {"Orientation",
             fmt::format("x → {}, y → {}, z → {}", anatomicalLetter(geometry.direction.x),
                         anatomicalLetter(geometry.direction.y), anatomicalLetter(geometry.direction.z))});
    if (geometry.isSheared()) facts.push_back({"Shear", "The axes are not at right angles"});
}

}  // namespace

std::vector<Fact> factsAbout(const Dataset& dataset, std::string_view format) {
    const Layout& layout = dataset.layout;
    std::vector<Fact> facts{{"Format", std::string(format)},
                            {"Size", formatSize(layout.image.size)},
                            {"Type", std::string(nameOf(layout.image.type))}};
    if (!dataset.encoding.name.empty()) facts.push_back({"Texel format", dataset.encoding.name});
    constexpr std::size_t mostNames = 8;
    if (layout.image.channels > 1) {
        const std::string names = dataset.channelNames.size() > mostNames
                                      ? ""
                                      : fmt::format(" ({})", fmt::join(dataset.channelNames, ", "));
        facts.push_back({"Channels", std::to_string(layout.image.channels) + names});
    }
    for (const auto& [label, count] : {std::pair("Frames", layout.frames),
                                       {"Layers", layout.layers},
                                       {"Faces", layout.faces},
                                       {"Levels", layout.levels}})
        if (count > 1) facts.push_back({label, std::to_string(count)});
    if (!dataset.frameTimes.empty())
        facts.push_back({"Time", timeOf(dataset, 0) +
                                     (layout.frames > 1 ? " to " + timeOf(dataset, layout.frames - 1) : "")});
    if (!dataset.axes.empty())
        facts.push_back({"Axes", dataset.axes + (dataset.axesAssumed ? " (not named by the file)" : "")});
    if (!dataset.valueUnit.empty()) facts.push_back({"Unit of values", dataset.valueUnit});
    if (!dataset.rescale.isIdentity())
        facts.push_back({"Rescale", fmt::format("stored × {} {} {}", dataset.rescale.slope,
                                                dataset.rescale.intercept < 0 ? "−" : "+",
                                                std::abs(dataset.rescale.intercept))});
    if (dataset.fill) facts.push_back({"Fill value", toText(*dataset.fill)});
    addGeometry(facts, dataset);
    if (!dataset.encoding.name.empty()) facts.push_back({"On a GPU", formatBytes(gpuBytesOf(dataset))});
    if (!blockFormatOf(dataset.encoding)) facts.push_back({"Data", formatBytes(layout.checkedBytes())});
    return facts;
}

std::vector<Fact> factsAbout(const Comparison& comparison, const Dataset& dataset) {
    const auto& [subresource, texel, channel] = comparison.largestAt;
    std::vector<Fact> facts{
        {"Differing", fmt::format("{} of {} texels", comparison.differing, comparison.texels)},
        {"Largest error", toRoundedText(comparison.largest, 9)}};
    if (comparison.largest > 0) {
        std::string place = dataset.layout.image.size.z > 1
                                ? fmt::format("({}, {}, {})", texel.x, texel.y, texel.z)
                                : fmt::format("({}, {})", texel.x, texel.y);
        if (dataset.layout.image.channels > 1) place += ", channel " + dataset.channelNames.at(channel);
        if (const std::string image = placeOf(subresource, dataset); !image.empty()) place += ", " + image;
        facts.push_back({"At", place});
    }
    if (!comparison.unpaired.empty())
        facts.push_back({"Without a partner", listOfNames(comparison.unpaired)});
    if (comparison.groups.empty()) return facts;
    const std::string group = comparison.groups.size() > 1 ? " of " + comparison.groups.front().name : "";
    facts.insert(facts.end(),
                 {{"Mean error", toRoundedText(comparison.meanAbsolute, 6)},
                  {"RMSE", toRoundedText(comparison.rootMeanSquare, 6)},
                  {"PSNR" + group, fmt::format("{} dB, for a peak of {}", toRoundedText(comparison.psnr, 5),
                                               toRoundedText(comparison.peak, 6))},
                  {"SSIM" + group, comparison.ssim ? toRoundedText(*comparison.ssim, 6)
                                                   : "none: it needs 7 texels along each axis"}});
    if (comparison.flip)
        facts.push_back({(comparison.flipRange == FlipRange::Hdr ? "HDR-FLIP" : "FLIP") + group,
                         toRoundedText(*comparison.flip, 6)});
    if (comparison.dice) facts.push_back({"Dice", toRoundedText(*comparison.dice, 6)});
    return facts;
}

std::string placeOf(const Subresource& subresource, const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    std::vector<std::string> parts;
    if (layout.frames > 1)
        parts.push_back(dataset.timeUnit == frameNumberUnit ? frameNameOf(dataset, subresource.frame)
                                                            : fmt::format("frame {}", subresource.frame));
    if (layout.layers > 1) parts.push_back(fmt::format("layer {}", subresource.layer));
    if (layout.faces > 1) parts.push_back(fmt::format("face {}", faceNames.at(subresource.face)));
    if (layout.levels > 1) parts.push_back(fmt::format("mip {}", subresource.level));
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string timeOf(const Dataset& dataset, std::int64_t frame) {
    return frame < std::ssize(dataset.frameTimes)
               ? timeText(dataset.frameTimes[frame], dataset.timeUnit, dataset.calendar)
               : "";
}

std::string frameNameOf(const Dataset& dataset, std::int64_t frame) {
    const std::string time = timeOf(dataset, frame);
    return time.empty() ? fmt::format("frame {}", frame) : time;
}

std::string summaryOf(const Layout& layout) {
    std::string summary = fmt::format("{} {}", formatSize(layout.image.size), nameOf(layout.image.type));
    if (layout.faces > 1) summary += " cube";
    for (const auto& [noun, count] : {std::pair("channels", layout.image.channels),
                                      {layout.pyramid.empty() ? "mips" : "levels", layout.levels},
                                      {"frames", layout.frames},
                                      {"layers", layout.layers}})
        if (count > 1) summary += fmt::format(", {} {}", count, noun);
    return summary;
}

char anatomicalLetter(const Real3& direction) {
    const int axis = dominantAxis(direction);
    return (direction[axis] > 0 ? "LPS" : "RAI")[axis];
}

}  // namespace texelscope
