#include "core/view/export/ShellCommand.h"

#include "core/data/TypedText.h"
#include "core/io/Folder.h"
#include "core/view/Wording.h"
#include "core/view/export/Export.h"
#include "core/view/export/FlatSteps.h"

#include <QRegularExpression>

#include <fmt/ranges.h>

#include <set>

namespace texelscope {
namespace {

namespace fs = std::filesystem;

std::string quotedForShell(const std::string& word) {
    static const QRegularExpression plain(QRegularExpression::anchoredPattern(R"([\w./:=,+-]+)"));
    // A terminal acts on the other control characters of a pasted line.
    static const QRegularExpression control(R"([\x00-\x09\x0b-\x1f\x7f])");
    if (qt(word).toStdString() != word || qt(word).contains(control))
        throw BadData("one of its names has a character that cannot be pasted into a terminal.");
    if (plain.match(qt(word)).hasMatch()) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return quoted + '\'';
}

/// A path that leads to the same place from any folder. Folding a ".." would change where a link leads.
fs::path commandPathOf(const Item& item) {
    if (item.files.empty()) return item.path;
    const fs::path path = absolute(item.path);
    return std::ranges::count(path, "..") == 0 ? path.lexically_normal() : path;
}

/// Whether a dataset that has just been opened is the one that an item was made from, whatever its name.
bool isOriginalOf(const Item& item, const Dataset& whole) {
    const Selection& selection = item.opening.selection;
    Dataset part;
    if (failureOf([&] { part = withChannelsOf(whole, selection); })) return false;
    if (selection.region &&
        failureOf([&] { part = selected(part, {.level = selection.level, .region = selection.region}); }))
        return false;
    const auto isSameEntry = [](const MetadataEntry& one, const MetadataEntry& other) {
        return one.key == other.key && one.value == other.value;
    };
    return part.layout == item.original->layout && part.geometry == item.original->geometry &&
           std::ranges::equal(part.metadata, item.original->metadata, isSameEntry);
}

std::set<fs::path> fileNamesOf(const std::vector<fs::path>& files) {
    std::set<fs::path> names;
    for (const fs::path& file : files) names.insert(file.filename());
    return names;
}

/// The word for --dataset, if a command needs one. A command cannot choose among a folder's files, so chosen
/// files must make a dataset that the whole folder gives too.
std::optional<std::string> datasetWordFor(const Item& item, const fs::path& path) {
    OpenOptions options = item.opening.options;
    const std::vector<fs::path> chosen = std::exchange(options.files, {});
    const bool isWholeInput = !std::exchange(options.seriesOf, std::nullopt) && chosen.empty();
    const std::string mismatch =
        chosen.empty()
            ? "its files have changed since they were opened. Reload it first."
            : fmt::format("it is made of {} chosen files, and a command would read their whole folder. "
                          "Put them in a folder of their own, or export the result.",
                          chosen.size());
    if (options.asFrames && !chosen.empty() &&
        fileNamesOf(numberedSeries(filesIn(path))) != fileNamesOf(chosen))
        throw BadData(mismatch);

    Contents contents = openPath(path, options);
    const std::string& name = item.opening.dataset.value();
    failureOf([&] { contents.addFieldNamed(name); });
    std::vector<std::string> names;
    for (const Dataset& dataset : contents.datasets)
        if ((!isWholeInput || contents.datasets.size() == 1 || dataset.name == name) &&
            isOriginalOf(item, dataset))
            names.push_back(dataset.name);
    if (std::ranges::count(names, name) > 0) names = {name};
    if (names.size() != 1) throw BadData(mismatch);
    return contents.datasets.size() > 1 ? std::optional(names.front()) : std::nullopt;
}

std::vector<std::string> openingFlags(const Opening& opening, const std::optional<std::string>& dataset) {
    std::vector<std::string> flags;
    const auto add = [&](std::string_view name, const auto& value) {
        flags.push_back(fmt::format("--{}={}", name, value));
        // An equals sign with nothing after it would make the next word the value.
        if (flags.back().size() == name.size() + 3) {
            flags.back().pop_back();
            flags.emplace_back();
        }
    };
    const auto joined = [](const auto& vector, std::string_view between) {
        return fmt::format("{1}{0}{2}{0}{3}", between, vector.x, vector.y, vector.z);
    };
    const OpenOptions& options = opening.options;
    if (options.asFrames) flags.emplace_back("--as-frames");
    if (dataset) add("dataset", *dataset);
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
    const Selection& selection = opening.selection;
    if (selection.region) add("region", regionText(*selection.region));
    if (selection.region && selection.level) add("level", *selection.level);
    if (selection.channels) add("channels", *selection.channels);
    return flags;
}

/// A step's text, if that reads back as the same step. A step's file may have changed since it was
/// read.
std::string checkedTextOf(const Step& step) {
    std::string text = step.text();
    const Step again = Step::parse(text);
    if (again.filter->file != step.filter->file)
        throw BadData(fmt::format("{} is not the version of the file that is in use.",
                                  step.filter->file->path.string()));
    if (std::tie(again.arguments, again.inputName, again.resultName) !=
        std::tie(step.arguments, step.inputName, step.resultName))
        throw BadData(fmt::format("the step {} cannot be written as text.", step.filter->title));
    return text;
}

/// Throws BadData unless one path on a command line can stand for an item's original.
void requireOneFile(const Item& item) {
    if (item.isLive()) throw BadData("a running program has shown it, so it has no file. Export it instead.");
    if (item.isBlank || !item.work.painting.isEmpty())
        throw BadData("its painted labels are in no file. Export it, and read that file instead.");
    if (!item.opening.components.empty())
        throw BadData(
            "its components come from several files or parts, and a command reads one. Export it instead.");
}

/// Whether the window may take an item's values for another kind than a command would.
bool isKindOverruled(const Item& item) {
    return item.view.holdsLabels && item.view.holdsLabels != item.looksLikeLabels;
}

/// FILE or FILE#DATASET, for an input beside the first.
std::string placeWordFor(const Item& other) {
    try {
        requireOneFile(other);
        const fs::path path = commandPathOf(other);
        if (!openingFlags(other.opening, std::nullopt).empty())
            throw BadData(
                "it is a part of its file, or is read with options, which a command takes only for its "
                "first input. Export it, and read that file instead.");
        if (path.string().find('#') != std::string::npos)
            throw BadData("its path has a #, which a command takes for the start of a dataset's name.");
        const std::optional<std::string> dataset = datasetWordFor(other, path);
        return path.string() + (dataset ? '#' + *dataset : "");
    } catch (const BadData& error) {
        throw BadData(fmt::format("it reads {}, but {}", other.original->name, error.what()));
    }
}

/// A command can only be told the kind of its first input, so that of the others must not matter.
void requireKindsNotToMatter(const FlatSteps& flat) {
    NamedNodes inWindow;
    for (const auto& [name, other] : flat.others) inWindow[name] = other->input;
    for (const auto& [name, other] : flat.others) {
        const bool isLabels = other->view.holdsLabels == true;
        if (!isLabels && other->looksLikeLabels != true) continue;
        Dataset otherwise = *other->original;
        otherwise.kind = isLabels ? ValueKind::Quantity : ValueKind::Labels;
        NamedNodes changed = inWindow;
        changed[name] = sourceNode(std::make_shared<const Dataset>(std::move(otherwise)));
        if (!haveSameOperations(Graph(flat.first->input, flat.steps, inWindow).result(),
                                Graph(flat.first->input, flat.steps, changed).result()))
            throw BadData(
                fmt::format("its result depends on whether {} holds labels, which a command can be told "
                            "only of its first input. Export that item, and read the file instead.",
                            other->original->name));
    }
}

/// The line of a command that applies steps. `words` are its own, which follow the input.
std::string commandFor(const std::string& command, const FlatSteps& flat, std::vector<std::string> words) {
    const Item& first = *flat.first;
    requireOneFile(first);
    const fs::path path = commandPathOf(first);
    words.insert(words.begin(), {"texelscope", command, path.string()});
    for (const auto& [name, other] : flat.others)
        words.push_back(fmt::format("--with={}={}", name, placeWordFor(*other)));
    requireKindsNotToMatter(flat);
    std::ranges::copy(openingFlags(first.opening, datasetWordFor(first, path)), std::back_inserter(words));
    if (isKindOverruled(first))
        words.emplace_back(first.view.holdsLabels == true ? "--kind=labels" : "--kind=quantity");
    std::ranges::transform(words, words.begin(), quotedForShell);
    return fmt::format("{}", fmt::join(words, " "));
}

std::string targetWordFor(const std::string& name) {
    return name.starts_with('-') ? "./" + name : name;
}

}  // namespace

std::string filterCommandFor(int id, const ItemCopies& items) {
    // The choices refuse an item that is incomplete.
    std::vector words{targetWordFor(ExportChoices(items.at(id)).fileName)};
    const FlatSteps flat = flatStepsOf(id, items);
    std::ranges::transform(flat.steps, std::back_inserter(words), checkedTextOf);
    return commandFor("filter", flat, words);
}

std::string measureCommandFor(int id, const ItemCopies& items) {
    const Item& item = items.at(id);
    item.requireComplete();
    const FlatSteps flat = flatStepsOf(id, items);
    std::vector<std::string> words{"--csv", targetWordFor(fileStemOf(item).toStdString() + "-objects.csv")};
    for (const Step& step : flat.steps) words.insert(words.end(), {"--filter", checkedTextOf(step)});
    if (item.graph.result()->layout().image.channels > 1)
        words.insert(words.end(),
                     {"--filter", fmt::format("channel:index={}", item.view.channel.value_or(0))});
    if (const auto values = items.find(item.view.objects.valuesId); values != items.end()) {
        if (!values->second.graph.result()->isSource())
            throw BadData(fmt::format("its values are those of {} after steps, and a command reads them from "
                                      "a file. Export that item first.",
                                      values->second.original->name));
        words.insert(words.end(), {"--values", placeWordFor(values->second)});
    }
    return commandFor("measure", flat, words);
}

}  // namespace texelscope
