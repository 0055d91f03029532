#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// A line of a table for people.
struct Fact {
    std::string label;
    std::string text;
};

/// A dataset's layout and geometry in words, as the Info panel and the info command show them.
std::vector<Fact> factsAbout(const Dataset& dataset, std::string_view format);

/// Such as "115 × 157 × 129 int16", with any channels and frames.
std::string summaryOf(const Layout& layout);

/// The letter of the side of the patient that a direction in LPS points to most.
char anatomicalLetter(const Real3& direction);

}  // namespace texelscope
