#include "app/commands/Limits.h"
#include "core/base/Text.h"
#include <fmt/format.h>

namespace texelscope {

double parseAtLeastZero(const std::string& text) {
    const double value = parseFinite(text, "it");
    if (value < 0) throw Error(fmt::format("it cannot be negative, but is {}.", value));
    return value;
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

}  // namespace texelscope
