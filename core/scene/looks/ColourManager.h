#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace texelscope {

// The interface of the plug-in that wraps OpenColorIO. It throws std::runtime_error with the library's
// reason.

/// A display and a view of an OpenColorIO configuration. An empty name stands for the configuration's
/// default.
struct OcioView {
    auto operator<=>(const OcioView&) const = default;

    /// The configuration's file. Without one, this is the transform of ACES 1.0 for an sRGB screen.
    std::string config;
    std::string display;
    std::string view;
    /// The colour space of the values. The default is the configuration's scene-linear one.
    std::string input;
};

/// What a configuration offers, with the default first in each list of displays and views.
struct OcioChoices {
    std::vector<std::pair<std::string, std::vector<std::string>>> viewsByDisplay;
    std::vector<std::string> inputs;
};

/// GLSL that defines `vec4 throughOcio(vec4)`, and the tables that it samples.
struct OcioShader {
    struct Table {
        std::string sampler;
        /// The sides of the table. Those beyond its dimensions are 0.
        std::array<int, 3> sides{};
        int channels = 3;
        bool interpolates = true;
        std::vector<float> values;
    };

    std::string source;
    std::vector<Table> tables;
};

/// Takes light to the values of a display. Any thread may use it.
class OcioTransform {
public:
    OcioTransform() = default;
    OcioTransform(const OcioTransform&) = delete;
    OcioTransform& operator=(const OcioTransform&) = delete;
    virtual ~OcioTransform() = default;

    virtual void apply(std::array<float, 3>& colour) const = 0;
    virtual OcioShader shader() const = 0;
};

struct ColourManager {
    OcioChoices (*choicesOf)(const std::string& config);
    /// With `isRec709`, the values are known to have those primaries, whatever the view says of its input.
    std::unique_ptr<OcioTransform> (*transformOf)(const OcioView& view, bool isRec709);
};

/// The name under which the plug-in exports its ColourManager.
inline constexpr const char* colourManagerSymbol = "texelscopeColourManager";

}  // namespace texelscope
