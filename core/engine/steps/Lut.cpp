#include "core/base/Digest.h"
#include "core/data/ChannelGroups.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/steps/Common.h"
#include "core/engine/textures/Compression.h"
#include "core/io/Open.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

/// Appends a table's entries to those of another, and says where they are.
TableGrid appendTable(const Dataset& table, std::vector<Float3>& entries) {
    const ImageShape& shape = table.layout.image;
    if (shape.size.x < 2) throw BadData("a table needs at least 2 entries along each axis.");
    TableGrid grid{static_cast<int>(shape.size.x), static_cast<int>(entries.size())};
    for (int axis = 0; axis < 3; ++axis) {
        grid.low[axis] = static_cast<float>(table.geometry.origin[axis]);
        grid.step[axis] =
            static_cast<float>(table.geometry.spacing[axis] * table.geometry.direction[axis][axis]);
    }
    entries.resize(entries.size() + shape.size.product());
    table.source->read({}, shape.region(), std::as_writable_bytes(std::span(entries).subspan(grid.first)));
    return grid;
}

SharedNode throughTable(ColourTable table, const Step& step, const SharedNode& input) {
    const Dataset& own = input->description();
    const std::vector<int> colour = mainChannelsOf(own).colour;
    if (colour.size() != 3)
        throw Error(fmt::format("a colour table needs red, green and blue, and {} has {}. Make three of one "
                                "with the step channel:index=0x0x0.",
                                own.name, colour.size() == 1 ? "one channel of colour" : "two"));
    table.lookUp.channels = {colour[0], colour[1], colour[2]};
    table.lookUp.white = static_cast<float>(colourRange(colourTypeOf(*input)).high);
    return SimpleStep{describeAsFloats, [table](const Step&, const StepSetting&) { return table; }}(step,
                                                                                                    input);
}

SharedFilter lutFilterFrom(const std::filesystem::path& path) {
    const Contents contents = openPath(absolute(path), {});
    return namingFile(path.string(), [&] {
        if (contents.format != "Cube LUT")
            throw BadData(fmt::format("it is no .cube table, but {}.", contents.format));
        const auto entries = std::make_shared<std::vector<Float3>>();
        ColourTable table{.entries = entries};
        for (const Dataset& part : contents.datasets)
            (part.layout.image.size.y > 1 ? table.lookUp.cube : table.lookUp.curves) =
                appendTable(part, *entries);
        Filter filter = lutFilter();
        filter.fromFile = {};
        filter.file = {absolute(path).lexically_normal(), digestOf(File(path).text(0, File(path).size()))};
        filter.build = [table](const Step& step, const SharedNode& input, const NamedNodes&) {
            return throughTable(table, step, input);
        };
        return std::make_shared<const Filter>(std::move(filter));
    });
}

}  // namespace

Filter lutFilter() {
    return {.name = "lut",
            .title = "Colour Table",
            .summary = "The colours through a .cube file, tetrahedrally, as lut:file=look.cube",
            .fromFile = lutFilterFrom};
}

}  // namespace texelscope
