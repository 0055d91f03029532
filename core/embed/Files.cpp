#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/data/sources/Conversion.h"
#include "core/data/sources/Pieces.h"
#include "core/data/sources/Selection.h"
#include "core/embed/Reading.h"
#include "core/io/Open.h"
#include "core/io/Save.h"

#include "core/base/Machine.h"
#include "core/base/Waiting.h"
#include <fmt/format.h>
#include <thread>

namespace texelscope::embed {
namespace {

/// Joins neighbouring slabs of an image up to a number of texels. A remote store serves a large region with
/// fewer requests.
std::vector<Piece> joinedSlabs(const std::vector<Piece>& slabs, std::int64_t mostTexels) {
    std::vector<Piece> joined;
    for (const Piece& slab : slabs) {
        if (!joined.empty() && joined.back().image == slab.image) {
            Region& last = joined.back().region;
            const Region both = last.united(slab.region);
            if (both.texels() == last.texels() + slab.region.texels() && both.texels() <= mostTexels) {
                last = both;
                continue;
            }
        }
        joined.push_back(slab);
    }
    return joined;
}

}  // namespace

void interrupt(const Task& task) {
    task.cancel();
    abandonRequests();
}

Result open(const std::string& path, const Settings& settings) {
    Reading reading{.selection = {.level = 0}};
    applySettings(settings, reading.options());
    Contents contents = openPath(path, reading.opening);
    return namingFile(path, [&] {
        const Dataset& whole = reading.chosenIn(contents);
        Warnings warnings = whole.warnings;
        if (!reading.dataset && contents.isStudy() && contents.datasets.size() > 1)
            warnings.push_back(
                {WarningKind::Assumed,
                 fmt::format("The largest of {} series is \"{}\". dataset=NAME chooses another.",
                             contents.datasets.size(), whole.name)});
        Dataset part = selected(whole, reading.selection);
        if (!part.storesValues()) part = converted(part, part.valueType());
        // A picked frame, layer or channel loses its axis, as with an index in NumPy. A cut axis in space
        // stays.
        std::string axes = whole.axes;
        if (axes.empty()) axes = whole.layout.image.size.z > 1 ? "zyx" : "yx";
        const Selection& selection = reading.selection;
        for (const auto& [letter, isPicked] : {std::pair('t', selection.frame.has_value()),
                                               {'b', selection.layer.has_value()},
                                               {'c', selection.channels && part.layout.image.channels == 1}})
            if (isPicked) std::erase(axes, letter);
        return resultOf(sourceNode(std::make_shared<const Dataset>(std::move(part))), axes, warnings);
    });
}

void read(const Result& opened, const Array& out, const Caller& caller) {
    const Dataset& dataset = opened.node->description();
    const Layout& layout = dataset.layout;
    const ImageShape& shape = layout.image;
    const WritableBytes all(static_cast<std::byte*>(out.data), layout.checkedBytes());
    dataset.source->prepare(caller.task);
    std::vector<Piece> slabs = slabsOf(dataset, layout.subresources());
    const auto bytesOfSlab = [&](const Piece& piece) {
        const auto& [place, region] = piece;
        const std::int64_t image =
            (((place.layer * layout.faces) + place.face) * layout.frames) + place.frame;
        return all.subspan((image * shape.bytes()) +
                               (shape.region().offsetOf(region.begin) * shape.texelBytes()),
                           region.texels() * shape.texelBytes());
    };
    const auto readSlab = [&](const Piece& piece) {
        const auto& [place, region] = piece;
        dataset.source->read(place, region, bytesOfSlab(piece));
    };
    if (!isRemote(dataset)) {
        caller.task.forEach(slabs, readSlab);
        return;
    }
    slabs = joinedSlabs(slabs, (std::int64_t{256} << 20) / shape.texelBytes());
    runAsync(caller.task, [&] {
        const auto readOne = [&](std::size_t index) {
            caller.task.report(index, slabs.size());
            // The system clears the slab's pages while the first requests are on their way.
            const std::jthread clearing(populatePages, bytesOfSlab(slabs[index]));
            readSlab(slabs[index]);
        };
        forEachAtOnce(slabs.size(), readOne);
    });
}

std::vector<std::string> write(const std::string& path, const Input& image, const Settings& settings,
                               const Caller& caller) {
    SaveOptions options;
    const auto flag = [](const std::string& name, auto& target, bool value = true) {
        return Option{.name = name, .take = [&target, value](const std::string&) { target = value; }};
    };
    applySettings(settings, {flag("--force", options.replace),
                             flag("--keep-values", options.keepValues),
                             flag("--keep-metadata", options.keepMetadata),
                             flag("--compress", options.compress),
                             flag("--no-compress", options.compress, false),
                             {.name = "--type", .take = [&](const std::string& text) {
                                  options.type = parseScalarType(text);
                              }}});
    const SharedNode node = nodeOf(image, std::filesystem::path(path).stem());
    return textsOf(save(node->description(), path, options, caller.task));
}

}  // namespace texelscope::embed
