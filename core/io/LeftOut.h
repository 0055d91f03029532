#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// What a volume format can hold, besides values, spacing and frames that are evenly spaced.
struct Keeps {
    /// The axes' directions, and with them any patient's orientation.
    bool direction = false;
    bool origin = false;
    bool unit = false;
    bool unevenSteps = false;
    bool unevenTimes = false;
    bool timeUnit = false;
    bool channelNames = false;
    bool componentAxes = false;
    bool valueUnit = false;
    /// The time of a dataset that has only one frame.
    bool singleTime = false;
    bool calendar = false;
    /// The dataset's `fileHeader` is of this format, so the writer itself names what it drops of that.
    bool fileHeader = false;
    bool srgb = false;
    bool primaries = false;
    bool premultiplied = false;
    /// The names of those of the encoding's header fields that were written.
    std::vector<std::string> fields;
};

/// A warning that names whatever else the dataset has, if it has any. `alsoLost` has the writer's own
/// findings.
Warnings leftOut(const Dataset& dataset, std::string_view format, const Keeps& keeps,
                 const std::vector<std::string>& alsoLost = {});

/// Adds a warning that names the parts of a file's header which a filter or a crop has made untrue, if there
/// are any.
void addOutdated(Warnings& warnings, const std::vector<std::string>& subjects);

/// For a writer that has used `withWorldComponents`.
inline constexpr std::string_view turnedComponentsNotice =
    "To keep the vectors' directions in this format, their components were turned to lie along the world's "
    "axes.";

/// Whether the channels are red, green and blue, and perhaps alpha, and nothing else.
bool isPlainRgb(const Dataset& dataset);
bool isComplex(const Dataset& dataset);
bool isEven(const std::vector<double>& values);

/// For `alsoLost`, from a writer that must state a step between slices even if that is a guess.
std::vector<std::string> guessedStepOf(const Dataset& dataset);

/// The mean step between frames. Nothing without their times.
std::optional<double> timeStepOf(const Dataset& dataset);

}  // namespace texelscope
