#include "app/Batch.h"
#include "app/Invocation.h"
#include "core/base/Text.h"
#include "core/engine/analysis/Description.h"

namespace texelscope {
namespace {

/// A dataset of A and its partner in B. One of the two may be null.
struct DatasetPair {
    const Dataset* own = nullptr;
    const Dataset* reference = nullptr;
};

/// Pairs the datasets of two files by name, with the main dataset first. A dataset that only has its file's
/// name pairs with the other file's main dataset.
std::vector<DatasetPair> pairDatasets(const Contents& own, const Contents& reference) {
    std::map<std::string_view, const Dataset*> free;
    for (const Dataset& dataset : reference.datasets) free.emplace(dataset.name, &dataset);
    std::vector<DatasetPair> pairs;
    for (const Dataset& dataset : own.datasets) {
        const auto partner = free.extract(dataset.name);
        pairs.push_back({&dataset, partner ? partner.mapped() : nullptr});
    }
    std::rotate(pairs.begin(), pairs.begin() + own.preferred(), pairs.begin() + own.preferred() + 1);

    const Dataset& main = reference.datasets[reference.preferred()];
    const auto isUnnamed = [](const Contents& contents, const Dataset& dataset) {
        return contents.datasets.size() == 1 ||
               (!contents.files.empty() && dataset.name == displayName(contents.files.back()));
    };
    DatasetPair& first = pairs.front();
    const bool hasNames = free.size() < reference.datasets.size();
    const bool ownUnnamed = isUnnamed(own, *first.own);
    const bool mainUnnamed = isUnnamed(reference, main);
    if (first.reference == nullptr && (hasNames ? ownUnnamed && mainUnnamed : ownUnnamed || mainUnnamed) &&
        free.erase(main.name) > 0)
        first.reference = &main;
    for (const auto& [name, dataset] : free) pairs.push_back({nullptr, dataset});
    return pairs;
}

Json measuresJson(const ErrorMeasures& found) {
    const auto [subresource, texel, channel] = found.largestAt;
    const Json place{{"at", {texel.x, texel.y, texel.z}}, {"channel", channel},
                     {"frame", subresource.frame},        {"layer", subresource.layer},
                     {"face", subresource.face},          {"level", subresource.level}};
    return {{"max_abs", toJson(found.largest)},
            {"max_at", place},
            {"mean_abs", toJson(found.meanAbsolute)},
            {"rmse", toJson(found.rootMeanSquare)},
            {"psnr", toJson(found.psnr)},
            {"ssim", found.ssim ? Json(*found.ssim) : Json()},
            {"peak", found.peak},
            {"differing", found.differing},
            {"texels", found.texels}};
}

void printGroups(const Comparison& found) {
    Table table{{"group", "differing", "largest error", "RMSE", "PSNR", "peak", "SSIM"}};
    for (const GroupMeasures& group : found.groups)
        table.push_back({group.name, std::to_string(group.differing), toRoundedText(group.largest, 6),
                         toRoundedText(group.rootMeanSquare, 6), toRoundedText(group.psnr, 5),
                         toRoundedText(group.peak, 6), group.ssim ? toRoundedText(*group.ssim, 6) : "none"});
    fmt::print("\n");
    printTable(table);
}

Comparison compareOn(Engine& engine, const Dataset& own, const Dataset& reference,
                     const ComparisonOptions& options) {
    const ProgressBar progress("Comparing");
    const std::array sides{std::make_shared<const Dataset>(own), std::make_shared<const Dataset>(reference)};
    for (const auto& side : sides)
        side->source->prepare(progress.task());  // Meanwhile the worker opens the GPU.
    Comparison found = compare(engine, sourceNode(sides[0]), sourceNode(sides[1]), options, progress.task());
    engine.call([&](DeviceContext& context, const Task&) {
        for (const auto& side : sides) context.forget(side);
    });
    return found;
}

struct DiffInvocation : Invocation {
    std::filesystem::path reference;
    ComparisonOptions options;
    /// The back end that measured the last pair.
    std::string backend = "cpu";

    std::filesystem::path referenceFile() const {
        if (!each) return reference;
        std::error_code ignored;
        const std::filesystem::path namesake = reference / displayName(file);
        return is_directory(reference, ignored) && !isStore(reference) ? namesake
                                                                       : namedAfter(reference, file);
    }

    /// The pair that --dataset names. A file with only one dataset need not have that name, as long as the
    /// other file has it.
    DatasetPair namedPair(const Contents& own, const Contents& other) const {
        const auto hasIt = [&](const Contents& contents) {
            return std::ranges::count(contents.datasets, *dataset, &Dataset::name) > 0;
        };
        const auto chosen = [&](const Contents& contents, const Contents& partner,
                                const std::filesystem::path& path) {
            if (contents.datasets.size() == 1 && hasIt(partner)) return &contents.datasets.front();
            return &contents.datasets[namingFile(path.string(), [&] { return contents.indexOf(*dataset); })];
        };
        return {chosen(own, other, file), chosen(other, own, referenceFile())};
    }

    Dataset sideOf(const Dataset& whole, const std::filesystem::path& path) {
        warn(path, whole.warnings);
        if (whole.axesAssumed) requireAxesFit(whole);
        return namingFile(path.string(), [&] { return selected(whole, selection); });
    }

    Comparison comparePair(const DatasetPair& pair, bool isOneOfSeveral) {
        if (pair.own == nullptr || pair.reference == nullptr)
            return comparisonWithNothing(pair.own != nullptr ? *pair.own : *pair.reference);
        // A region counts in A's indices, so B takes A's order before it is cut.
        const Dataset own = sideOf(*pair.own, file);
        const Dataset other = sideOf(
            options.byIndex ? *pair.reference : reorderedLike(*pair.reference, *pair.own), referenceFile());
        ComparisonOptions aligned = options;
        aligned.byIndex = true;
        Comparison found;
        withEngine(Workload::ofPass(own, 24) + Workload::ofPass(other, 2), [&](Engine& worker) {
            found = compareOn(worker, own, other, aligned);
            backend = worker.call(
                [](DeviceContext& context, const Task&) { return context.backend().identity().name; });
        });
        if (relationOf(*pair.own, *pair.reference) == GridRelation::Reordered)
            found.geometry = GridRelation::Reordered;
        for (GroupMeasures& group : found.groups)
            if (group.name.empty())
                group.name = own.name;
            else if (isOneOfSeveral)
                group.name.insert(0, own.name + '/');
        return found;
    }

    Json diff() {
        const Contents own = openContents();
        const Contents other = openContents(referenceFile());
        const std::vector<DatasetPair> pairs =
            dataset ? std::vector{namedPair(own, other)} : pairDatasets(own, other);
        Comparison total;
        const Dataset* worst = pairs.front().own;
        Json groups = Json::array();
        for (const DatasetPair& pair : pairs) {
            const Comparison found = comparePair(pair, pairs.size() > 1);
            if (found.largest > total.largest) worst = pair.own;
            total.add(found);
            for (const GroupMeasures& group : found.groups) {
                groups.push_back({{"name", group.name}});
                groups.back().update(measuresJson(group));
            }
        }

        const bool isMoved = total.geometry == GridRelation::Different && !options.byIndex;
        if (total.differing > 0 || isMoved) noteDifference();
        if (!json) print(total, *worst, pairs.size() > 1);
        Json result = measuresJson(total);
        if (pairs.size() > 1) result["max_at"]["dataset"] = worst->name;
        result.update({{"geometry", gridRelationNames.at(static_cast<std::size_t>(total.geometry))},
                       {"backend", backend},
                       {"groups", groups},
                       {"unpaired", total.unpaired}});
        return result;
    }

    void print(const Comparison& found, const Dataset& worst, bool isOneOfSeveral) const {
        Table table;
        if (!options.byIndex && found.geometry == GridRelation::Reordered)
            table.push_back(
                {"Geometry", "The axes are stored in another order, so texels were paired by position"});
        if (!options.byIndex && found.geometry == GridRelation::Different)
            table.push_back(
                {"Geometry", "The spacing, origin or direction differs, so texels were paired by index"});
        for (const auto& [label, text] : factsAbout(found, worst))
            table.push_back({label, label == "At" && isOneOfSeveral ? worst.name + ' ' + text : text});
        printTable(table);
        if (found.groups.size() > 1) printGroups(found);
    }
};

double parseAtLeastZero(const std::string& text) {
    const double value = parseFinite(text, "it");
    if (value < 0) throw Error(fmt::format("it cannot be negative, but is {}.", value));
    return value;
}

}  // namespace

Command diffCommand() {
    const auto call = std::make_shared<DiffInvocation>();
    return {"diff", "Compare two files. The exit status is 1 if they differ",
            "Example:\n  texelscope diff render.exr reference.exr --tolerance 1e-3",
            call->withSharedOptions({
                call->fileArgument("A"),
                {.name = "B",
                 .help = "The reference, of the same shape",
                 .take = [call](const std::string& text) { call->reference = text; },
                 .required = true},
                {"--tolerance", "VALUE", "The largest difference that does not count. By default 0",
                 [call](const std::string& text) { call->options.tolerance = parseAtLeastZero(text); }},
                {"--peak", "VALUE",
                 "The range for PSNR and SSIM. By default that of B's finite values, or of an integer "
                 "picture's type",
                 [call](const std::string& text) { call->options.peak = parseAtLeastZero(text); }},
                {"--by-index", "", "Compare equal indices, and ignore where the files put them in the world",
                 [call](const std::string&) { call->options.byIndex = true; }},
                call->eachOption(),
            }),
            [call] { call->run([&] { return call->diff(); }); }};
}

}  // namespace texelscope
