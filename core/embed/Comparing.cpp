#include "core/embed/EngineLease.h"
#include "core/embed/Reading.h"
#include "core/engine/analysis/comparison/ComparisonReport.h"
#include "core/engine/steps/Filters.h"

namespace texelscope::embed {
namespace {

struct Comparing {
    /// Takes the settings, some of which may be for `others`.
    Comparing(const Settings& settings, Options others) {
        const auto number = [](const std::string& name, auto& target) {
            return Option{.name = name, .take = [&target](const std::string& text) {
                              target = parseFinite(text, "it");
                              if (target < 0) throw Error("it cannot be negative.");
                          }};
        };
        const auto flag = [](const std::string& name, bool& target) {
            return Option{.name = name, .take = [&target](const std::string&) { target = true; }};
        };
        others.insert(others.end(), {number("--tolerance", options.tolerance),
                                     number("--peak", options.peak),
                                     number("--max-rmse", limits.rmse),
                                     number("--max-flip", limits.flip),
                                     number("--max-share", limits.share),
                                     flag("--by-index", options.byIndex),
                                     flag("--flip", options.wantsFlip),
                                     flag("--error-map", wantsMap),
                                     {.name = "--flip-range", .take = [&](const std::string& text) {
                                          options.flipRange =
                                              static_cast<FlipRange>(parseChoice(text, flipRangeNames, "it"));
                                      }}});
        applySettings(settings, others);
        options.wantsFlip = options.wantsFlip || options.flipRange || limits.flip;
    }

    std::string reportOf(const ComparisonTally& tally, const Dataset& main, std::int64_t firstFrame,
                         bool onGpu) const {
        Json report = tally.report(main, firstFrame);
        report["backend"] = onGpu ? "cuda" : "cpu";
        report["passed"] = tally.passes(options.byIndex);
        return report.dump(-1, ' ', false, Json::error_handler_t::replace);
    }

    ComparisonOptions options;
    ErrorLimits limits;
    bool wantsMap = false;
};

SharedNode nodeOfPart(const Dataset& whole, const Selection& part, const std::string& path,
                      const Task& task) {
    const auto dataset =
        std::make_shared<const Dataset>(namingFile(path, [&] { return selected(whole, part); }));
    dataset->source->prepare(task);
    return sourceNode(dataset);
}

Comparison compareParts(const DatasetPair& pair, const std::array<std::string, 2>& paths, Selection part,
                        ComparisonOptions options, const Caller& caller) {
    if (pair.own == nullptr || pair.reference == nullptr)
        return comparisonWithNothing(pair.own != nullptr ? *pair.own : *pair.reference);
    const SharedNode own = nodeOfPart(*pair.own, part, paths[0], caller.task);
    // A reference of one frame serves for any. It takes the other's order of axes before it is cut.
    if (pair.reference->layout.frames == 1) part.frame.reset();
    const SharedNode reference = nodeOfPart(
        std::exchange(options.byIndex, true) ? *pair.reference : reorderedLike(*pair.reference, *pair.own),
        part, paths[1], caller.task);
    Comparison found =
        compare(EngineLease(std::nullopt, caller).engine(), own, reference, options, caller.task);
    if (relationOf(*pair.own, *pair.reference) == GridRelation::Reordered)
        found.geometry = GridRelation::Reordered;
    return found;
}

}  // namespace

Difference diff(const Input& image, const Input& reference, const Settings& settings, const Caller& caller) {
    const Comparing comparing(settings, {});
    const std::vector sides{nodeOf(image, "a"), nodeOf(reference, "b")};
    const Dataset& own = sides[0]->description();
    const std::optional<int> device = deviceOf(sides);
    const Comparison found =
        compare(EngineLease(device, caller).engine(), sides[0], sides[1], comparing.options, caller.task);
    ComparisonTally tally{comparing.limits};
    tally.add(found, own);
    Difference difference{comparing.reportOf(tally, own, 0, device.has_value())};
    if (comparing.wantsMap)
        difference.errorMap = resultOf(
            errorMapOf(found, sides[0], comparing.options.byIndex ? sides[1] : reorderedLike(sides[1], own)),
            own.axes, {});
    return difference;
}

std::string diffFiles(const std::string& path, const std::string& reference, const Settings& settings,
                      const Caller& caller) {
    Reading reading;
    const Comparing comparing(settings, reading.options());
    const Contents own = openPath(path, reading.opening);
    std::error_code ignored;
    reading.opening.asFrames = reading.opening.asFrames && std::filesystem::is_directory(reference, ignored);
    const Contents other = openPath(reference, reading.opening);
    const std::vector<DatasetPair> pairs =
        reading.dataset ? std::vector{pairNamed(*reading.dataset, own, other, {path, reference})}
                        : pairDatasets(own, other);
    ComparisonTally tally{comparing.limits, pairs.size() > 1};
    ComparisonOptions options = comparing.options;
    for (const DatasetPair& pair : pairs) {
        tally.add(compareParts(pair, {path, reference}, reading.selection, options, caller),
                  pair.own != nullptr ? *pair.own : *pair.reference);
        options.wantsFlip = false;  // FLIP is for the main dataset, which comes first.
    }
    return comparing.reportOf(tally, selected(*pairs.front().own, reading.selection),
                              reading.selection.frame.value_or(0), false);
}

}  // namespace texelscope::embed
