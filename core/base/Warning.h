#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace texelscope {

/// What a warning is about. The kinds differ in what the user or the calling code can do about them.
enum class WarningKind : std::uint8_t {
    /// The file does not give a spacing, so one was guessed. Giving the spacing settles the warning.
    AssumedSpacing,
    /// Something else was missing or ambiguous, so it was guessed. The user should check the guess.
    Assumed,
    /// A part of the input, or an option, was not used. The rest is unaffected.
    Skipped,
    /// The data is inconsistent or unusual, and was kept as well as possible. Other programs may disagree.
    Irregular,
    /// The output lacks something that the input has. Another format or type may keep it.
    Lost,
    /// The values or their arrangement were changed to fit a format or a grid.
    Converted,
    /// The result is less exact than was asked for.
    Approximate,
    /// The work was done in another way than was asked for, such as on another device.
    Fallback,
};

/// Something that the user should know about work that has succeeded. Code tests the kind, never the text.
struct Warning {
    WarningKind kind;
    std::string text;
    bool operator==(const Warning&) const = default;
};

using Warnings = std::vector<Warning>;

/// Appends each warning of `more` that `warnings` does not have yet.
inline void addDistinct(Warnings& warnings, Warnings more) {
    for (Warning& warning : more)
        if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
}

/// The text of each warning, in order.
inline std::vector<std::string> textsOf(const Warnings& warnings) {
    std::vector<std::string> texts(warnings.size());
    std::ranges::transform(warnings, texts.begin(), &Warning::text);
    return texts;
}

}  // namespace texelscope
