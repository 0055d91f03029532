#include "app/commands/Limits.h"
#include "core/base/Text.h"
#include "core/engine/analysis/Description.h"
#include <fmt/format.h>

namespace texelscope {

double parseAtLeastZero(const std::string& text) {
    const double value = parseFinite(text, "it");
    if (value < 0) throw Error(fmt::format("it cannot be negative, but is {}.", value));
    return value;
}

std::string frameNameOf(const Dataset& dataset, std::size_t frame) {
    const std::string time = timeOf(dataset, static_cast<std::int64_t>(frame));
    return time.empty() ? fmt::format("frame {}", frame) : time;
}

Options Limits::options() {
    return {{"--max-rmse", "X",
             "Fail only beyond this RMSE. With any limit, the limits decide the exit status, and hold for "
             "each frame",
             [this](const std::string& text) { rmse = parseAtLeastZero(text); }},
            {"--max-flip", "X", "Fail only beyond this mean of FLIP",
             [this](const std::string& text) { flip = parseAtLeastZero(text); }},
            {"--max-share", "X", "Fail only if a larger share of the texels differs, as 0.01 or 1%",
             [this](const std::string& text) {
                 share = parseAtLeastZero(std::string(trimmed(text, " %"))) / (text.ends_with('%') ? 100 : 1);
                 if (share > 1)
                     throw Error("a share is at most 1. Write a percentage with its sign, as in 5%.");
             }}};
}

std::vector<std::string> Limits::breachesIn(const Comparison& found, const Dataset& dataset) const {
    if (!any()) return {};
    if (found.groups.empty()) return {fmt::format("{} has no partner", dataset.name)};
    std::vector<std::string> breaches;
    for (std::size_t index = 0; index < found.frames.size(); ++index) {
        const ErrorMeasures& frame = found.frames[index];
        const std::string place = found.frames.size() > 1 ? " in " + frameNameOf(dataset, index) : "";
        for (const auto& [name, value, limit] : {std::tuple("RMSE", frame.rootMeanSquare, rmse),
                                                 {"FLIP", frame.flip.value_or(0), flip},
                                                 {"The share", frame.share(), share}})
            if (limit && value > *limit)
                breaches.push_back(fmt::format("{} is {}{}, and its limit {}", name, toRoundedText(value, 6),
                                               place, *limit));
        // The means leave such values out, and would let a broken render pass.
        if ((rmse || flip) && std::isinf(frame.largest))
            breaches.push_back(fmt::format("Only one side has a NaN or an infinity{}", place));
    }
    return breaches;
}

}  // namespace texelscope
