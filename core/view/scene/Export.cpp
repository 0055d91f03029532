#include "core/view/scene/Export.h"

#include "core/io/Save.h"
#include "core/view/Wording.h"

#include <fmt/format.h>

namespace texelscope {

QString fileStemOf(const Item& item) {
    const bool isPart = item.opening.selection.region.has_value();
    return qt(item.opening.dataset.value_or("")).section('.', 0, 0).replace(':', '-').replace('/', '-') +
           (isPart ? "-part" : "");
}

ExportChoices::ExportChoices(const Item& item) {
    const Steps steps = runningSteps(item.view.stack);
    const ImageRequest image{.dataset = item.original, .steps = steps};
    const Dataset result = image.described();
    const SaveOptions options{.typeBeforeFiltering = item.original->valueType(),
                              .keepValues = image.isDerived()};
    std::vector<std::string_view> extensions;
    for (const Format& format : texelscope::formats()) {
        if (!format.writer || !canHold(format, result, options)) continue;
        formats.push_back(&format);
        extensions.push_back(format.writer->extensions.front());
    }
    const bool hasSeveral = result.layout.faces * result.layout.levels > 1;
    using Extensions = std::vector<std::string_view>;
    const Extensions likely = !item.isVolume() && (result.isColour || hasSeveral)
                                  ? Extensions{hasSeveral ? "ktx2" : "png", "exr"}
                                  : Extensions{"nrrd"};
    if (const auto found = std::ranges::find_first_of(likely, extensions); found != likely.end())
        usual = std::ranges::find(extensions, *found) - extensions.begin();
    fileName = fmt::format("{}{}.{}", fileStemOf(item).toStdString(), steps.empty() ? "" : "-filtered",
                           extensions.at(usual));
}

}  // namespace texelscope
