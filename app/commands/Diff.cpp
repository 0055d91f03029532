#include "app/Batch.h"
#include "app/Interruption.h"
#include "app/Invocation.h"
#include "app/commands/Limits.h"
#include "core/base/Text.h"
#include "core/engine/analysis/Description.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/engine/graph/Filtered.h"
#include "core/engine/steps/Filters.h"
#include "core/io/Replacement.h"
#include "core/io/Save.h"
#include "core/view/pictures/Picture.h"

namespace texelscope {
namespace {

void printGroups(const Comparison& found) {
    Table table{{"group", "differing", "largest error", "RMSE", "PSNR", "peak", "SSIM"}};
    for (const GroupMeasures& group : found.groups)
        table.push_back({group.name, std::to_string(group.differing), toRoundedText(group.largest, 6),
                         toRoundedText(group.rootMeanSquare, 6), toRoundedText(group.psnr, 5),
                         toRoundedText(group.peak, 6), group.ssim ? toRoundedText(*group.ssim, 6) : "none"});
    fmt::print("\n");
    printTable(table);
}

void printFrames(const Comparison& found, const Dataset& dataset) {
    Table table{{"", "differing", "largest error", "RMSE", "PSNR"}};
    if (found.flip) table[0].emplace_back("FLIP");
    if (found.dice) table[0].emplace_back("Dice");
    for (const ErrorMeasures& frame : found.frames) {
        table.push_back({frameNameOf(dataset, std::ssize(table) - 1), std::to_string(frame.differing),
                         toRoundedText(frame.largest, 6), toRoundedText(frame.rootMeanSquare, 6),
                         toRoundedText(frame.psnr, 5)});
        for (const std::optional<double>& measure : {frame.flip, frame.dice})
            if (measure) table.back().push_back(toRoundedText(*measure, 6));
    }
    fmt::print("\n");
    printTable(table);
}

/// Compares two datasets, and gives the result to `use` while their texels are still held.
Comparison
compareOn(Engine& engine, const Dataset& own, const Dataset& reference, const ComparisonOptions& options,
          const std::function<void(const Comparison&, const SharedNode&, const SharedNode&)>& use) {
    std::optional<ProgressBar> progress("Comparing");
    const std::array sides{std::make_shared<const Dataset>(own), std::make_shared<const Dataset>(reference)};
    for (const auto& side : sides)
        side->source->prepare(progress->task());  // Meanwhile the worker opens the GPU.
    const std::array nodes{sourceNode(sides[0]), sourceNode(sides[1])};
    Comparison found = compare(engine, nodes[0], nodes[1], options, progress->task());
    progress.reset();
    use(found, nodes[0], nodes[1]);
    engine.call([&](DeviceContext& context, const Task&) {
        for (const auto& side : sides) context.forget(side);
    });
    return found;
}

/// An error map in colours, for the image and the slice that have the largest error. The colours of FLIP go
/// up to 1, and others up to the largest finite error.
QImage pictureOfErrors(const SharedNode& map, const Comparison& found, DeviceContext& context,
                       const Task& task) {
    const auto described = std::make_shared<const Dataset>(map->description());
    Item item{.original = described,
              .dataset = described,
              .grid = UnevenGrid(*described),
              .input = map,
              .graph = ItemGraph(map),
              .shown = map};
    item.view.subresource = found.largestAt.subresource;
    item.view.framing.crosshair = found.largestAt.texel;
    item.view.channel = 0;
    item.view.valueTone = {
        found.flipMap ? ValueRange()
                      : ValueRange{0, fullRange(context, item.image(), std::array{0}, task).range.high},
        "magma"};
    return pictureInIndexOrder(item, 2, false, context, task);
}

struct DiffInvocation : Invocation {
    std::filesystem::path reference;
    ComparisonOptions options;
    Limits limits;
    std::filesystem::path errorMap;
    bool replaces = false;
    /// The back end that measured the last pair.
    std::string backend = "cpu";

    std::filesystem::path referenceFile() const {
        if (!each) return reference;
        std::error_code ignored;
        const std::filesystem::path namesake = reference / displayName(file);
        return is_directory(reference, ignored) && !isStore(reference) ? namesake
                                                                       : namedAfter(reference, file);
    }

    Dataset sideOf(const Dataset& whole, const std::filesystem::path& path) {
        warn(path, whole.warnings);
        if (whole.axesAssumed) requireAxesFit(whole);
        Selection part = selection;
        // A reference of one frame serves for any.
        if (path != file && whole.layout.frames == 1) part.frame.reset();
        return namingFile(path.string(), [&] { return selected(whole, part); });
    }

    /// Writes FLIP's map, or without FLIP the absolute error of each channel that has a partner.
    void saveErrorMap(Engine& worker, const Comparison& found, const SharedNode& own,
                      const SharedNode& other) {
        const std::filesystem::path out = outputFor(errorMap);
        const SharedNode map = namingFile(out.string(), [&] { return errorMapOf(found, own, other); });
        SaveOptions saving{.replace = replaces, .keepValues = true, .inputs = otherInputs()};
        for (const SharedNode& side : {own, other})
            if (side->source()->provenance)
                std::ranges::copy(side->source()->provenance->files, std::back_inserter(saving.inputs));
        const ProgressBar progress("Writing the error map");
        const CancelOnSignal interruption(progress.task());
        if (hasExtension(out, "png")) {
            requireReplaceable(out, replaces, saving.inputs);
            savePng(worker.call(
                        std::bind_front(pictureOfErrors, found.flipMap ? map : largestChannelOf(map), found),
                        progress.task()),
                    out);
        } else {
            warn(out,
                 save(filtered(worker, Graph(map), progress.task()).dataset, out, saving, progress.task()));
        }
    }

    Comparison comparePair(const DatasetPair& pair, bool isMain) {
        if (pair.own == nullptr || pair.reference == nullptr)
            return comparisonWithNothing(pair.own != nullptr ? *pair.own : *pair.reference);
        // A region counts in A's indices, so B takes A's order before it is cut.
        const Dataset own = sideOf(*pair.own, file);
        const Dataset other = sideOf(
            options.byIndex ? *pair.reference : reorderedLike(*pair.reference, *pair.own), referenceFile());
        ComparisonOptions aligned = options;
        aligned.byIndex = true;
        aligned.wantsFlip = isMain && (options.wantsFlip || options.flipRange || limits.flip);
        Comparison found;
        const double ofFlip = own.encoding.linearLight ? 130 : 17;
        withEngine(Workload::ofPass(own, 24 + (aligned.wantsFlip ? ofFlip : 0)) + Workload::ofPass(other, 2),
                   [&](Engine& worker) {
                       found = compareOn(
                           worker, own, other, aligned,
                           [&](const Comparison& measured, const SharedNode& one, const SharedNode& partner) {
                               if (isMain && !errorMap.empty()) saveErrorMap(worker, measured, one, partner);
                           });
                       backend = backendNameOf(worker);
                   });
        if (found.flip && !options.flipRange && found.flipRange == FlipRange::Ldr &&
            isFloat(other.valueType()) && found.peak > 1)
            warn(referenceFile(),
                 {{WarningKind::Assumed, "Its floats were taken for sRGB from 0 to 1, but go beyond that. If "
                                         "they are linear light, give --flip-range hdr."}});
        if (relationOf(*pair.own, *pair.reference) == GridRelation::Reordered)
            found.geometry = GridRelation::Reordered;
        return found;
    }

    /// Either side may be one file while the other is a folder of frames. A folder's stack is taken for
    /// frames if the reference is one picture.
    std::pair<Contents, Contents> openBoth() const {
        std::error_code ignored;
        OpenOptions ofFrames = openOptions();
        const bool isOneFile = ofFrames.asFrames && !is_directory(referenceFile(), ignored);
        ofFrames.asFrames = false;
        Contents own = openContents();
        Contents other = isOneFile ? openPath(referenceFile(), ofFrames) : openContents(referenceFile());
        ofFrames.asFrames = true;
        if (own.format.ends_with(" stack") && other.datasets.front().layout.image.size.z == 1 &&
            ofFrames.axes.empty())
            own = openPath(file, ofFrames);
        return {std::move(own), std::move(other)};
    }

    Json diff() {
        const auto [own, other] = openBoth();
        const std::vector<DatasetPair> pairs =
            dataset ? std::vector{pairNamed(*dataset, own, other, {file, referenceFile()})}
                    : pairDatasets(own, other);
        ComparisonTally tally{limits, pairs.size() > 1};
        for (const DatasetPair& pair : pairs)
            tally.add(comparePair(pair, &pair == pairs.data()),
                      pair.own != nullptr ? *pair.own : *pair.reference);

        if (!tally.passes(options.byIndex)) noteDifference();
        const Dataset main = partOf(*pairs.front().own);
        if (!json) {
            print(tally);
            if (tally.total.frames.size() > 1) printFrames(tally.total, main);
        }
        Json result = tally.report(main, selection.frame.value_or(0));
        result["backend"] = backend;
        return result;
    }

    void print(const ComparisonTally& tally) const {
        const Comparison& found = tally.total;
        const Dataset& worst = *tally.worst;
        Table table;
        if (!options.byIndex && found.geometry == GridRelation::Reordered)
            table.push_back(
                {"Geometry", "The axes are stored in another order, so texels were paired by position"});
        if (!options.byIndex && found.geometry == GridRelation::Different)
            table.push_back(
                {"Geometry", "The spacing, origin or direction differs, so texels were paired by index"});
        for (const auto& [label, text] : factsAbout(found, worst))
            table.push_back(
                {label, label == "At" && tally.hasSeveralDatasets ? worst.name + ' ' + text : text});
        if (limits.any() && tally.breaches.empty()) table.push_back({"Limits", "All are met"});
        for (const std::string& breach : tally.breaches) table.push_back({"Beyond a limit", breach});
        printTable(table);
        if (found.groups.size() > 1) printGroups(found);
    }
};

}  // namespace

Command diffCommand() {
    const auto call = std::make_shared<DiffInvocation>();
    Options options{
        call->fileArgument("A"),
        {.name = "B",
         .help = "The reference, of the same shape. One frame of it serves for all of A's",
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
        {"--flip", "", "Find NVIDIA's FLIP error of the main colours",
         [call](const std::string&) { call->options.wantsFlip = true; }},
        {"--flip-range", "ldr|hdr",
         "Which FLIP to find. By default hdr for two files of linear light in floats",
         [call](const std::string& text) {
             call->options.flipRange = static_cast<FlipRange>(parseChoice(text, flipRangeNames, "it"));
         }},
        {"--error-map", "OUT",
         "Write FLIP's error or else the absolute one: as values, or for .png in colours",
         [call](const std::string& text) { call->errorMap = text; }},
        {"--force", "", "Replace the error map if it exists",
         [call](const std::string&) { call->replaces = true; }},
        call->eachOption()};
    std::ranges::move(call->limits.options(), std::back_inserter(options));
    return {"diff",
            "Compare two files. The exit status is 1 if they differ, or are beyond a limit",
            "Examples:\n  texelscope diff render.exr reference.exr --tolerance 1e-3\n"
            "  texelscope diff frames reference.exr --max-flip 0.05 --error-map errors.png",
            call->withSharedOptions(std::move(options)),
            [call] { call->run([&] { return call->diff(); }); },
            [call](const std::filesystem::path& path) {
                return !call->errorMap.empty() && savingWrites(call->errorMap, path);
            }};
}

}  // namespace texelscope
