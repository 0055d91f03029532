#include "core/view/workspace/WorkspaceFile.h"

#include "core/base/Text.h"
#include "core/io/Open.h"
#include "core/io/store/File.h"
#include "core/io/store/Output.h"
#include "core/io/text/Json.h"
#include "core/view/workspace/StoredView.h"

#include <QCryptographicHash>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/Url.h"
#include "core/view/workspace/StoredPainting.h"
#include <set>
#include <sstream>

namespace texelscope {
namespace {

constexpr std::string_view workspaceSignature = "texelscope workspace";
/// A version's keys keep their meaning for ever. A key may be added if its absence means what it always has.
constexpr int workspaceVersion = 2;
constexpr std::int64_t maxWorkspaceBytes = 128 << 20;

void requireWithinLimit(std::int64_t bytes) {
    if (bytes > maxWorkspaceBytes)
        throw BadData(fmt::format("it is larger than {}, which is the limit for a workspace.",
                                  formatBytes(maxWorkspaceBytes)));
}

std::string textOfWorkspace(const std::filesystem::path& path) {
    const File file(path);
    requireWithinLimit(file.size());
    return file.text(0, file.size());
}

std::string digestOfText(const std::string& text) {
    return QCryptographicHash::hash(text, QCryptographicHash::Sha256).toStdString();
}

[[noreturn]] void refuseInvalidJson(const std::string& text) {
    // The parser takes a letter at a time, and stops at the first token that is wrong.
    std::istringstream stream(text);
    std::ignore = nlohmann::json::accept(stream);
    const auto taken = static_cast<std::size_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    const std::string_view before(text.data(), std::max<std::size_t>(taken, 1) - 1);
    const auto line = std::ranges::count(before, '\n') + 1;
    if (stream.eof()) throw BadData(fmt::format("it is cut short: its JSON breaks off in line {}.", line));
    throw BadData(fmt::format("it is not valid JSON in line {}, near column {}.", line,
                              before.size() - (before.rfind('\n') + 1) + 1));
}

/// A missing key has its usual value, so an item that is only listed needs little more than its path.
void leaveOutUsualValues(nlohmann::json& entry, const StoredItem& item) {
    if (item.opening.options == OpenOptions()) entry.erase("options");
    if (std::ranges::all_of(entry["selection"], &nlohmann::json::is_null)) entry.erase("selection");
    if (item.opening.components.empty()) entry.erase("components");
    if (item.bindings.empty()) entry.erase("inputs");
    if (!item.origin) entry.erase("result_of");
    if (!item.blank) entry.erase("blank");
    if (item.rangeGroup == item.id) entry.erase("range_group");
    if (item.view) return;
    if (item.steps.empty()) entry.erase("filters");
    for (const char* key : {"shape", "view", "work_only"}) entry.erase(key);
}

bool namesDemo(const std::filesystem::path& path) {
    return std::ranges::count(demos(), path.native(), &Demo::name) > 0;
}

/// Without links, so that two dots lead to the same place however the folder was reached.
std::filesystem::path realFolderOf(const std::filesystem::path& path) {
    std::error_code failure;
    const std::filesystem::path folder = absolute(path).parent_path();
    const std::filesystem::path real = weakly_canonical(folder, failure);
    return failure ? folder.lexically_normal() : real;
}

std::filesystem::path storedPath(const std::filesystem::path& path, const std::filesystem::path& folder) {
    std::error_code ignored;
    const std::filesystem::path whole = is_directory(path, ignored) ? path / "" : path;
    const std::filesystem::path relative =
        (realFolderOf(whole) / whole.filename()).lexically_relative(folder);
    if (!whole.has_filename()) return relative / "";
    return namesDemo(relative) ? "." / relative : relative;
}

void describePath(const JsonArchive& place, std::filesystem::path& path) {
    std::string text = path.string();
    place.text(text);
    if (text.empty() || text.find('\0') != std::string::npos) place.refuse("a path");
    path = text;
}

void describeShape(const JsonArchive& place, ImageShape& shape) {
    std::array<std::string_view, scalarTypes.size()> names;
    std::ranges::transform(scalarTypes, names.begin(), &ScalarTraits::name);
    describeVector(place["size"], shape.size, 1, maxAxisLength);
    place["channels"].number(shape.channels, 1, maxChannels);
    place["type"].choice(shape.type, names);
}

void describeOptions(const JsonArchive& place, OpenOptions& options) {
    place["raw"].optional(options.raw, [](const JsonArchive& entry, RawLayout& raw) {
        describeShape(entry, raw.image);
        entry["offset"].number(raw.offset, 0, maxImageBytes);
        entry["big_endian"].flag(raw.bigEndian);
    });
    place["axes"].text(options.axes);
    place["spacing"].optional(options.spacing, [](const JsonArchive& entry, Real3& spacing) {
        describeVector(entry, spacing, std::numeric_limits<double>::min(), largestNumber);
    });
    place["origin"].optional(options.origin, [](const JsonArchive& entry, Real3& origin) {
        describeVector(entry, origin, -largestNumber, largestNumber);
    });
    place["unit"].optional(options.unit, std::mem_fn(&JsonArchive::text));
    place["tiles"].optional(options.tiles, [](const JsonArchive& entry, Index3& tiles) {
        entry["columns"].number(tiles.x, 1, maxAxisLength);
        entry["rows"].number(tiles.y, 1, maxAxisLength);
        if (entry.reads()) tiles.z = 1;
    });
    place["files"].list(options.files, describePath);
    place["series_of"].optional(options.seriesOf, describePath);
    place["as_frames"].flag(options.asFrames);
}

void describeSelection(const JsonArchive& place, Selection& selection) {
    const auto describeIndex = [](const JsonArchive& entry, std::int64_t& index) {
        entry.number(index, 0, maxSubresources);
    };
    place["frame"].optional(selection.frame, describeIndex);
    place["layer"].optional(selection.layer, describeIndex);
    place["face"].optional(selection.face, describeIndex);
    place["level"].optional(selection.level, describeIndex);
    place["channels"].optional(selection.channels, std::mem_fn(&JsonArchive::text));
    place["region"].optional(selection.region, [](const JsonArchive& entry, Region& region) {
        describeVector(entry["begin"], region.begin, 0, maxAxisLength);
        describeVector(entry["end"], region.end, 0, Selection::toTheEnd);
    });
}

void describeBindings(const JsonArchive& place, Bindings& bindings) {
    std::vector<std::pair<std::string, int>> listed(bindings.begin(), bindings.end());
    place.list(listed, [](const JsonArchive& entry, std::pair<std::string, int>& binding) {
        entry["name"].text(binding.first);
        if (failureOf([&] { requireUsableName(binding.first); }))
            entry["name"].refuse("a name that a step can read");
        describeId(entry["item"], binding.second);
    });
    bindings = Bindings(listed.begin(), listed.end());
}

void describeItem(const JsonArchive& place, StoredItem& item) {
    describeId(place["id"], item.id);
    place["result_of"].optional(item.origin, [](const JsonArchive& entry, ResultOrigin& origin) {
        describeId(entry["item"], origin.itemId);
        describeId(entry["step"], origin.stepId);
    });
    place["blank"].optional(item.blank, describeGrid);
    if (!item.origin && !item.blank) describePath(place["path"], item.path);
    if (place.reads() || !item.painting.isEmpty()) describePainting(place["painted"], item.painting);
    describeBindings(place["inputs"], item.bindings);
    place["dataset"].optional(item.opening.dataset, std::mem_fn(&JsonArchive::text));
    describeOptions(place["options"], item.opening.options);
    describeSelection(place["selection"], item.opening.selection);
    place["components"].list(item.opening.components, [](const JsonArchive& entry, DatasetPlace& component) {
        describePath(entry["path"], component.path);
        entry["dataset"].text(component.name);
        describeOptions(entry["options"], component.options);
        describeSelection(entry["selection"], component.selection);
    });
    if (!item.opening.components.empty() && !item.opening.dataset)
        place["dataset"].refuse("the name of the field");
    describeShape(place["shape"], item.shape);
    describeId(place["range_group"], item.rangeGroup);
    place["filters"].list(item.steps, [](const JsonArchive& entry, StoredStep& step) {
        entry["step"].text(step.text);
        entry["file"].optional(step.file, describePath);
        entry["enabled"].flag(step.enabled);
        describeId(entry["id"], step.id);
    });
    place["view"].optional(item.view, describeView);
    place["work_only"].flag(item.workOnly);
    if (!item.view) return;
    describeMeasurements(place["view"]["measurements"], item.measurements);
    place["grid"].optional(item.anchor, describeAnchor);
}

void describeWorkspace(const JsonArchive& place, Workspace& workspace) {
    std::string signature(place.reads() ? "" : workspaceSignature);
    place["format"].text(signature);
    if (signature != workspaceSignature) throw BadData("it is not a Texelscope workspace.");
    int version = workspaceVersion;
    place["version"].number(version, 1, std::numeric_limits<int>::max());
    if (version > workspaceVersion)
        throw BadData(fmt::format("it is a workspace of version {}, and Texelscope " TEXELSCOPE_VERSION
                                  " reads up to version {}. Open it with a newer Texelscope.",
                                  version, workspaceVersion));
    describeId(place["current"], workspace.current);
    place["side_by_side"].list(workspace.sideBySide, describeId);
    const JsonArchive panes = place["panes"];
    panes["width"].number(workspace.paneSize.rwidth(), 16, 8192);
    panes["height"].number(workspace.paneSize.rheight(), 16, 8192);
    panes["pixel_ratio"].number(workspace.pixelRatio, 0.5, 8);
    panes["neurological"].flag(workspace.neurological);
    std::set<int> ids{0};
    place["items"].list(workspace.items, [&](const JsonArchive& entry, StoredItem& item) {
        describeItem(entry, item);
        if (!entry.reads()) leaveOutUsualValues(entry.written(), item);
        if (!ids.insert(item.id).second) entry["id"].refuse("a number of its own, from 1 up");
    });
}

}  // namespace

std::vector<std::filesystem::path*> StoredItem::paths() {
    std::vector<std::filesystem::path*> all;
    const auto add = [&](std::filesystem::path& own, OpenOptions& options) {
        if (!namesDemo(own) && !isUrl(own)) all.push_back(&own);
        for (std::filesystem::path& file : options.files) all.push_back(&file);
        if (options.seriesOf) all.push_back(&*options.seriesOf);
    };
    if (!origin && !blank) add(path, opening.options);
    for (DatasetPlace& component : opening.components) add(component.path, component.options);
    for (StoredStep& step : steps)
        if (step.file) all.push_back(&*step.file);
    return all;
}

std::vector<std::filesystem::path*> StoredItem::urls() {
    std::vector all{&path};
    for (DatasetPlace& component : opening.components) all.push_back(&component.path);
    std::erase_if(all, [](const std::filesystem::path* each) { return !isUrl(*each); });
    return all;
}

std::string StoredItem::name() const {
    return path.empty() ? opening.dataset.value_or(origin ? "result" : "labels") : displayName(path);
}

std::vector<int> Workspace::itemsRead() const {
    std::vector<int> ids;
    for (const StoredItem& item : items) {
        if (item.origin) ids.push_back(item.origin->itemId);
        for (const auto& [name, id] : item.bindings) ids.push_back(id);
    }
    return ids;
}

Workspace readWorkspace(const std::filesystem::path& path) {
    return namingFile(path.string(), [&] {
        const std::string text = textOfWorkspace(path);
        nlohmann::json root = parsedJson(text, maxWorkspaceBytes);
        if (root.is_discarded()) refuseInvalidJson(text);
        if (!root.is_object()) throw BadData("it is not a Texelscope workspace: it is not a JSON object.");
        Workspace workspace{.digest = digestOfText(text)};
        describeWorkspace(JsonArchive::reading(root), workspace);
        const std::filesystem::path folder = realFolderOf(path);
        for (StoredItem& item : workspace.items)
            for (std::filesystem::path* const each : item.paths())
                *each = (folder / *each).lexically_normal();
        return workspace;
    });
}

std::string digestOfWorkspace(const std::filesystem::path& path) {
    return namingFile(path.string(), [&] { return digestOfText(textOfWorkspace(path)); });
}

std::string writeWorkspace(Workspace workspace, const std::filesystem::path& path) {
    return namingFile(path.string(), [&] {
        const std::filesystem::path folder = realFolderOf(path);
        std::map<std::string, std::filesystem::path> relativePaths;
        for (StoredItem& item : workspace.items) {
            for (std::filesystem::path* const each : item.paths()) {
                std::filesystem::path& relative = relativePaths[each->string()];
                if (relative.empty()) relative = storedPath(*each, folder);
                *each = relative;
            }
            for (std::filesystem::path* const url : item.urls()) *url = withoutSecrets(*url);
        }
        nlohmann::json root;
        describeWorkspace(JsonArchive::writing(root), workspace);
        const std::string text = root.dump(1, '\t') + '\n';
        requireWithinLimit(std::ssize(text));
        Output output(path);
        output.write(text);
        output.commit();
        return digestOfText(text);
    });
}

}  // namespace texelscope
