#pragma once

#include "core/engine/analysis/comparison/Comparison.h"

namespace texelscope {

/// A line of a table for people.
struct Fact {
    std::string label;
    std::string text;
};

/// A dataset's layout and geometry in words, as the Info panel and the info command show them.
std::vector<Fact> factsAbout(const Dataset& dataset, std::string_view format);

/// A comparison's results in words, as the Compare panel and the diff command show them.
std::vector<Fact> factsAbout(const Comparison& comparison, const Dataset& dataset);

/// A subresource in words, such as "face +X, mip 2", naming only what the layout has several of. Empty if
/// there is one image.
std::string placeOf(const Subresource& subresource, const Dataset& dataset);

/// A frame's time in words, such as "2.5 s" or "1995-07-14 12:00". Empty if the file gives no times.
std::string timeOf(const Dataset& dataset, std::int64_t frame);

/// A frame's time or its own number, or else its index, as in "frame 3".
std::string frameNameOf(const Dataset& dataset, std::int64_t frame);

/// A layout in one line, such as "115 × 157 × 129 int16", with any channels and frames.
std::string summaryOf(const Layout& layout);

/// The letter of the side of the patient that a direction in LPS points to most.
char anatomicalLetter(const Real3& direction);

}  // namespace texelscope
