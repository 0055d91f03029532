#include "core/data/Text.h"
#include "core/io/LeftOut.h"
#include "core/io/Output.h"
#include "core/io/formats/Nrrd.h"

#include <fmt/format.h>

#include <algorithm>

namespace texelscope {
namespace {

/// One axis's word in each of the header's per-axis fields.
struct AxisWords {
    std::int64_t size;
    std::string kind;
    std::string direction = "none";
    std::string spacing = "nan";
    std::string start = "nan";
    std::string unit = "\"\"";
};

std::string escaped(std::string_view text) {
    std::string line;
    for (const char letter : text) {
        if (letter == '\n')
            line += "\\n";
        else if (letter == '\\')
            line += "\\\\";
        else if (letter != '\r' && letter != '\0')
            line += letter;
    }
    return line;
}

/// A key must not read as a comment or a field.
std::string safeKey(std::string_view key) {
    std::string safe = escaped(trimmed(key));
    for (const std::string_view separator : {": ", ":="})
        for (std::size_t at = safe.find(separator); at != std::string::npos; at = safe.find(separator))
            safe[at] = '_';
    return safe.empty() || safe.starts_with('#') ? "_" + safe : safe;
}

std::string quotedUnit(std::string unit) {
    std::erase_if(unit, [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; });
    return '"' + unit + '"';
}

std::string vectorText(const Real3& vector, int dimensions) {
    return dimensions == 2 ? fmt::format("({},{})", vector.x, vector.y)
                           : fmt::format("({},{},{})", vector.x, vector.y, vector.z);
}

/// A picture is written in two dimensions, unless that would lose its place in space.
int spaceDimensions(const Dataset& dataset) {
    const Geometry& geometry = dataset.geometry;
    const bool flat = dataset.layout.image.size.z == 1 && dataset.layout.layers == 1 && !geometry.oriented &&
                      geometry.origin.z == 0 && geometry.spacing.z == 1 &&
                      geometry.direction.z == Real3{0, 0, 1};
    return flat ? 2 : 3;
}

std::vector<AxisWords> axesToWrite(const Dataset& dataset, int dimensions) {
    const Layout& layout = dataset.layout;
    std::vector<AxisWords> axes;
    if (layout.image.channels > 1) {
        const bool colour = dataset.isColour && (layout.image.channels == 3 || layout.image.channels == 4);
        axes.push_back({layout.image.channels, "vector"});
        if (colour) axes.back().kind = layout.image.channels == 3 ? "RGB-color" : "RGBA-color";
    }
    for (int axis = 0; axis < dimensions; ++axis)
        axes.push_back(
            {layout.image.size[axis], "domain",
             vectorText(dataset.geometry.direction[axis] * dataset.geometry.spacing[axis], dimensions)});
    if (layout.frames > 1 || layout.layers > 1) axes.push_back({layout.frames, "time"});
    if (const auto& times = dataset.frameTimes; times.size() > 1) {
        axes.back().spacing = fmt::format("{}", timeStepOf(dataset).value());
        axes.back().start = fmt::format("{}", times[0]);
        axes.back().unit = quotedUnit(dataset.timeUnit);
    }
    if (layout.layers > 1) axes.push_back({layout.layers, "domain"});
    return axes;
}

}  // namespace

Warnings writeNrrd(const Dataset& dataset, Output& output) {
    const Geometry& geometry = dataset.geometry;
    const int dimensions = spaceDimensions(dataset);
    const std::vector<AxisWords> axes = axesToWrite(dataset, dimensions);

    std::string header = "NRRD0005\n";
    const auto field = [&](std::string_view key, const auto& value) {
        header += fmt::format("{}: {}\n", key, value);
    };
    const auto perAxis = [&](std::string_view key, auto word) {
        header += fmt::format("{}:", key);
        for (const AxisWords& axis : axes) header += fmt::format(" {}", axis.*word);
        header += '\n';
    };
    field("type", splitAt(std::ranges::find(nrrdTypeNames, dataset.layout.image.type,
                                            [](const auto& row) { return row.first; })
                              ->second,
                          ",")
                      .front());
    field("dimension", axes.size());
    perAxis("sizes", &AxisWords::size);
    perAxis("kinds", &AxisWords::kind);
    field("endian", "little");
    field("encoding", "raw");
    if (geometry != Geometry()) {
        if (geometry.oriented)
            field("space", "left-posterior-superior");
        else
            field("space dimension", dimensions);
        perAxis("space directions", &AxisWords::direction);
        field("space origin", vectorText(geometry.origin, dimensions));
        if (const auto& [x, y, z] = dataset.componentAxes; dataset.componentAxes != Dataset().componentAxes)
            field("measurement frame",
                  fmt::format("{} {} {}", vectorText(x, dimensions), vectorText(y, dimensions),
                              dimensions > 2 ? vectorText(z, dimensions) : ""));
        if (!geometry.unit.empty())
            field("space units",
                  fmt::format("{}", fmt::join(std::vector(dimensions, quotedUnit(geometry.unit)), " ")));
    }
    if (dataset.frameTimes.size() > 1) {
        perAxis("spacings", &AxisWords::spacing);
        perAxis("axis mins", &AxisWords::start);
        perAxis("units", &AxisWords::unit);
    }

    Warnings warnings =
        leftOut(dataset, "NRRD",
                {.direction = true, .origin = true, .unit = true, .timeUnit = true, .componentAxes = true});
    for (const auto& [key, value, portable] : dataset.metadata) {
        if (portable)
            header += fmt::format("{}:={}\n", safeKey(key), escaped(value));
        else if (key == "measurement frame" && dataset.layout.image.channels > 3)
            warnings.emplace_back("The measurement frame of the tensors was not written.");
    }
    output.write(header + '\n');
    output.writeTexels(dataset);
    return warnings;
}

}  // namespace texelscope
