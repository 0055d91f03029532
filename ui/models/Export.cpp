#include "ui/models/Export.h"

#include "core/data/TypedText.h"
#include "core/io/Save.h"
#include "ui/style/Wording.h"

#include <QRegularExpression>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

std::string quotedForShell(const std::string& word) {
    static const QRegularExpression plain(QRegularExpression::anchoredPattern(R"([\w./:=,+-]+)"));
    if (plain.match(qt(word)).hasMatch()) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return quoted + '\'';
}

std::vector<std::string> openingFlags(const Item& item) {
    std::vector<std::string> flags;
    const auto add = [&](std::string_view name, const auto& value) {
        flags.push_back(fmt::format("--{}={}", name, value));
    };
    const auto joined = [](const auto& vector, std::string_view between) {
        return fmt::format("{1}{0}{2}{0}{3}", between, vector.x, vector.y, vector.z);
    };
    const auto& [options, dataset, selection, components] = item.opening;
    if (options.asFrames) flags.emplace_back("--as-frames");
    if (item.isOneOfSeveral || options.seriesOf) add("dataset", *dataset);
    if (options.raw) {
        const auto& [image, offset, bigEndian] = *options.raw;
        add("raw", fmt::format("{}:{}x{}", nameOf(image.type), joined(image.size, "x"), image.channels));
        if (offset != 0) add("raw-offset", offset);
        if (bigEndian) add("raw-endian", "big");
    }
    if (!options.axes.empty()) add("axes", options.axes);
    if (options.spacing) add("spacing", joined(*options.spacing, "x"));
    if (options.origin) add("origin", joined(*options.origin, ","));
    if (options.unit) add("unit", *options.unit);
    if (options.tiles) add("tiles", fmt::format("{}x{}", options.tiles->x, options.tiles->y));
    if (selection.region) add("region", regionText(*selection.region));
    if (selection.region && selection.level) add("level", *selection.level);
    return flags;
}

}  // namespace

QString fileStemOf(const Item& item) {
    const bool isPart = item.opening.selection.region.has_value();
    return qt(item.opening.dataset.value_or("")).section('.', 0, 0).replace(':', '-').replace('/', '-') +
           (isPart ? "-part" : "");
}

ExportChoices::ExportChoices(const Item& item) {
    const Steps steps = runningSteps(item.view.stack);
    const Dataset result = ImageRequest{.dataset = item.original, .steps = steps}.described();
    std::vector<std::string_view> extensions;
    for (const Format& format : texelscope::formats()) {
        if (!format.writer || !canHold(format, result, {.typeBeforeFiltering = item.original->valueType()}))
            continue;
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

std::string filterCommandFor(const Item& item) {
    std::error_code ignored;
    const std::string target = ExportChoices(item).fileName;
    std::vector<std::string> words{
        "texelscope", "filter",
        (exists(item.path, ignored) ? absolute(item.path).lexically_normal() : item.path).string(),
        target.starts_with('-') ? "./" + target : target};
    for (const Step& step : runningSteps(item.view.stack)) words.push_back(step.text());
    std::ranges::copy(openingFlags(item), std::back_inserter(words));
    std::ranges::transform(words, words.begin(), quotedForShell);
    return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace texelscope
