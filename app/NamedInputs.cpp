#include "app/NamedInputs.h"

#include "app/Batch.h"
#include "app/MatchingPart.h"
#include "core/base/Text.h"
#include "core/engine/graph/Filter.h"

#include <fmt/format.h>

#include "core/base/Url.h"
#include <algorithm>

namespace texelscope {
namespace {

Dataset datasetAt(const FilePlace& place, const OpenOptions& options) {
    Contents contents = openPath(place.path, options);
    return namingFile(place.path.string(), [&] {
        if (place.dataset) {
            contents.addFieldNamed(*place.dataset);
            return contents.datasets[contents.indexOf(*place.dataset)];
        }
        if (const std::vector<std::string> candidates = contents.unrelatedNames(); !candidates.empty())
            throw BadData(fmt::format("the folder holds several unrelated datasets: {}. Choose one with "
                                      "--with NAME=FOLDER#DATASET.",
                                      listOfNames(candidates)));
        Dataset main = contents.datasets[contents.preferred()];
        if (contents.datasets.size() > 1)
            main.warnings.push_back(
                {WarningKind::Assumed, fmt::format("It holds several datasets, of which {} is read. Choose "
                                                   "another with --with NAME=FILE#DATASET.",
                                                   main.name)});
        return main;
    });
}

bool cutsAnything(const Selection& selection) {
    return selection.frame || selection.layer || selection.face || selection.level || selection.region ||
           selection.channels;
}

}  // namespace

FilePlace filePlaceOf(const std::string& text) {
    std::error_code ignored;
    if (std::filesystem::exists(text, ignored)) return {text};
    for (std::size_t mark = text.rfind('#'); mark != std::string::npos && mark > 0;
         mark = text.rfind('#', mark - 1))
        if (const std::string file = text.substr(0, mark);
            file.starts_with("demo:") || isUrl(file) || std::filesystem::exists(file, ignored))
            return {file, text.substr(mark + 1)};
    return {text};
}

void NamedInputs::add(const std::string& argument) {
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos || equals + 1 == argument.size())
        throw Error(fmt::format("\"{}\" should be NAME=FILE or NAME=FILE#DATASET.", argument));
    const std::string name = argument.substr(0, equals);
    requireUsableName(name);
    if (std::ranges::count(m_entries, name, &Entry::name) > 0)
        throw Error(fmt::format("the name {} is given twice.", name));
    m_entries.push_back({name, argument.substr(equals + 1)});
}

NamedInputs::Opened NamedInputs::openWith(Entry& entry, const OpenOptions& options) {
    if (const auto found = std::ranges::find(entry.opened, options, &Opened::options);
        found != entry.opened.end())
        return *found;
    entry.opened.push_back(
        {options, std::make_shared<const Dataset>(datasetAt(filePlaceOf(entry.place), options))});
    return entry.opened.back();
}

/// Opens another input with the reading options that are likely to be true of it. The user gave those options
/// for the main input.
NamedInputs::Opened NamedInputs::openLike(Entry& entry, const MainInput& main) {
    const OpenOptions& given = main.options;
    std::error_code ignored;
    OpenOptions options{.asFrames = given.asFrames && is_directory(filePlaceOf(entry.place).path, ignored)};
    Opened opened;
    try {
        opened = openWith(entry, options);
    } catch (const UnknownFormat&) {
        if (!given.raw) throw;
        options.raw = given.raw;
        opened = openWith(entry, options);
    }
    if (!given.axes.empty() && opened.dataset->axesAssumed &&
        opened.dataset->axes.size() == given.axes.size()) {
        options.axes = given.axes;
        opened = openWith(entry, options);
    }
    if (!given.spacing && !given.origin && !given.unit) return opened;

    // Two files that state one grid stay on one grid when the user corrects it.
    OpenOptions uncorrected = given;
    uncorrected.spacing = uncorrected.origin = std::nullopt;
    uncorrected.unit.reset();
    if (!sharesIndices(*opened.dataset, main.reopen(uncorrected))) return opened;
    std::tie(options.spacing, options.origin, options.unit) =
        std::tie(given.spacing, given.origin, given.unit);
    return openWith(entry, options);
}

std::vector<NamedInput> NamedInputs::open(const MainInput& main) {
    std::vector<NamedInput> inputs;
    for (Entry& entry : m_entries) {
        const std::string place =
            main.namesake ? namedAfter(entry.pattern, *main.namesake).string() : entry.pattern;
        if (std::exchange(entry.place, place) != place) entry.opened.clear();
        const Opened opened = openLike(entry, main);
        const Dataset& whole = *opened.dataset;
        const MatchingPart matching =
            namingFile(whole.name, [&] { return matchingPart(whole, *main.whole, main.selection); });

        NamedInput input{entry.name,         filePlaceOf(place).path, opened.options, whole.name,
                         matching.selection, opened.dataset,          whole.warnings};
        if (cutsAnything(input.selection))
            input.part = std::make_shared<const Dataset>(
                namingFile(input.path.string(), [&] { return selected(whole, input.selection); }));
        std::ranges::copy(matching.warnings, std::back_inserter(input.warnings));
        inputs.push_back(std::move(input));
    }
    return inputs;
}

std::vector<std::filesystem::path> NamedInputs::files() const {
    std::vector<std::filesystem::path> files;
    for (const Entry& entry : m_entries)
        for (const Opened& opened : entry.opened)
            if (const auto& provenance = opened.dataset->provenance)
                std::ranges::copy(provenance->files, std::back_inserter(files));
    return files;
}

std::vector<std::filesystem::path> NamedInputs::namesakesOf(const std::filesystem::path& input) const {
    std::vector<std::filesystem::path> paths;
    for (const Entry& entry : m_entries)
        if (const std::string place = namedAfter(entry.pattern, input).string(); place != entry.pattern)
            paths.push_back(filePlaceOf(place).path);
    return paths;
}

bool NamedInputs::isShared(const Dataset& dataset) const {
    const auto holdsIt = [&](const Opened& opened) { return opened.dataset.get() == &dataset; };
    return std::ranges::any_of(m_entries, [&](const Entry& entry) {
        return entry.place == entry.pattern && std::ranges::any_of(entry.opened, holdsIt);
    });
}

}  // namespace texelscope
