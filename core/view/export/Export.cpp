#include "core/view/export/Export.h"

#include "core/view/Wording.h"

#include "core/engine/textures/Compression.h"
#include <fmt/format.h>

namespace texelscope {

QString fileStemOf(const Item& item) {
    const bool isPart = item.opening.selection.region.has_value();
    return qt(item.opening.dataset.value_or("")).section('.', 0, 0).replace(':', '-').replace('/', '-') +
           (isPart ? "-part" : "");
}

SharedNode exportedNodeOf(const Item& item, ExportSubject subject) {
    item.requireComplete();
    if (subject == ExportSubject::Result) return item.graph.result();
    if (!item.compared.error)
        throw Error("There is no error map, since the item has no reference of its shape.");
    return item.compared.flip ? item.compared.flip : item.compared.error;
}

SaveOptions saveOptionsFor(const Node& exported) {
    return {.typeBeforeFiltering = colourTypeOf(exported),
            .keepValues = exported.isDerived() && !blocksOf(exported)};
}

ExportChoices::ExportChoices(const Item& item, ExportSubject subject) {
    const SharedNode node = exportedNodeOf(item, subject);
    const Dataset& result = node->description();
    const SaveOptions options = saveOptionsFor(*node);
    const char* const ending = subject == ExportSubject::ErrorMap ? "-error" : "-filtered";
    std::vector<std::string_view> extensions;
    for (const Format& format : texelscope::formats()) {
        if (!format.writer || !canHold(format, result, options)) continue;
        formats.push_back(&format);
        extensions.push_back(format.writer->extensions.front());
    }
    const bool hasSeveral = result.layout.faces * result.layout.levels > 1 || blocksOf(*node);
    using Extensions = std::vector<std::string_view>;
    const Extensions likely = !item.isVolume() && (result.isColour || hasSeveral)
                                  ? Extensions{hasSeveral ? "ktx2" : "png", "exr"}
                                  : Extensions{"nrrd"};
    if (const auto found = std::ranges::find_first_of(likely, extensions); found != likely.end())
        usual = std::ranges::find(extensions, *found) - extensions.begin();
    // The programs that made a scan, or a field with a physical unit, expect its results in the same format.
    if ((result.geometry.oriented || !result.valueUnit.empty()) && result.provenance)
        if (const auto own = std::ranges::find(formats, result.provenance->format, &Format::name);
            own != formats.end())
            usual = own - formats.begin();
    const auto nameWith = [&](const char* suffix) {
        return fmt::format("{}{}.{}", fileStemOf(item).toStdString(), suffix, extensions.at(usual));
    };
    fileName = nameWith(node->isSource() ? "" : ending);
    // Only painted labels may replace the file that they are read from.
    if (fileName == item.path.filename() && item.work.painting.isEmpty()) fileName = nameWith("-copy");
}

}  // namespace texelscope
