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
    /// Whether the dataset's `fileHeader` is of this format. If so, the writer itself reports what it drops
    /// from that header.
    bool fileHeader = false;
    bool srgb = false;
    bool primaries = false;
    bool premultiplied = false;
    /// The names of the encoding's header fields that were written.
    std::vector<std::string> fields;
};

/// Returns a warning that names whatever the dataset has beyond `keeps`, if anything. `alsoLost` lists
/// further losses that the writer has found.
Warnings lossWarnings(const Dataset& dataset, std::string_view format, const Keeps& keeps,
                      const std::vector<std::string>& alsoLost = {});

/// Adds a warning that names the parts of a file's header which a filter or a crop has made untrue, if there
/// are any.
void addOutdated(Warnings& warnings, const std::vector<std::string>& subjects);

/// The text of the warning from a writer that has used `withWorldComponents`.
inline constexpr std::string_view turnedComponentsNotice =
    "To keep the vectors' directions in this format, their components were turned to lie along the world's "
    "axes.";

/// Whether the channels are red, green and blue, and perhaps alpha, and nothing else.
bool isPlainRgb(const Dataset& dataset);
bool isComplex(const Dataset& dataset);
bool isEven(const std::vector<double>& values);

/// What a writer adds to `alsoLost` if it must state a step between slices even when that is a guess.
std::vector<std::string> guessedStepOf(const Dataset& dataset);

/// The mean time step between frames, or nothing if the frames have no times.
std::optional<double> timeStepOf(const Dataset& dataset);

}  // namespace texelscope
