#pragma once

#include "core/scene/looks/ColourManager.h"
#include <string_view>

namespace texelscope {

/// How linear light of any brightness is brought to the screen.
struct ViewTransform {
    /// Without a transform, light is clipped. Reinhard's is x / (1 + x) of each channel.
    enum class Kind : std::uint8_t { None, Reinhard, Aces, Ocio };

    bool usesOcio() const { return kind >= Kind::Aces; }
    /// The name for people, such as "ACES" or "sRGB / Filmic".
    std::string title() const;
    bool operator==(const ViewTransform&) const = default;

    Kind kind = Kind::None;
    /// Used only by `Kind::Ocio`.
    OcioView ocio;
};

inline constexpr std::array<std::string_view, 4> viewTransformNames{"none", "reinhard", "aces", "ocio"};

// The first call of either function loads OpenColorIO. Their results are kept, and their failures are Error.

const OcioChoices& ocioChoicesOf(const std::string& config);
/// With `isRec709`, the values are known to have those primaries.
const OcioTransform& ocioTransformOf(const ViewTransform& transform, bool isRec709);

/// The file that the variable OCIO names. Empty if it is not set.
std::string usualOcioConfig();

/// Reads a kind's name, the name of a view, or "DISPLAY/VIEW". The last two need a configuration. Throws
/// Error that lists the choices.
ViewTransform viewTransformNamed(std::string_view name, const OcioView& setting);

}  // namespace texelscope
