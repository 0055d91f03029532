#pragma once

#include "core/engine/analysis/Comparison.h"

namespace texelscope {

/// A line of a table for people.
struct Fact {
    std::string label;
    std::string text;
};

/// A dataset's layout and geometry in words, as the Info panel and the info command show them.
std::vector<Fact> factsAbout(const Dataset& dataset, std::string_view format);

/// The same for the Compare panel and the diff command.
std::vector<Fact> factsAbout(const Comparison& comparison, const Dataset& dataset);

/// Such as "face +X, mip 2", naming only what the layout has several of. Empty if there is one image.
std::string placeOf(const Subresource& subresource, const Layout& layout);

/// Such as "2.5 s" or "1995-07-14 12:00". Empty if the file gives no times.
std::string timeOf(const Dataset& dataset, std::int64_t frame);

/// Such as "115 × 157 × 129 int16", with any channels and frames.
std::string summaryOf(const Layout& layout);

/// The letter of the side of the patient that a direction in LPS points to most.
char anatomicalLetter(const Real3& direction);

}  // namespace texelscope
