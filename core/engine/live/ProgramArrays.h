#pragma once

#include "core/data/Dataset.h"

// How datasets correspond to the arrays of a running program, over the live link and in Python.

namespace texelscope {

inline constexpr std::string_view arrayLetters = "btzyxc";

/// Turns the letters of machine learning into the usual ones: n is b, and d, h and w are z, y and x.
std::string usualLettersOf(std::string_view axes);

/// The lengths along `arrayLetters`. A cube's faces count as a batch.
std::array<std::int64_t, 6> arrayShapeOf(const Layout& layout);

/// Some letters, with those that they lack for the axes of a shape that are longer than 1.
std::string lettersCovering(std::string axes, const std::array<std::int64_t, 6>& shape);

/// The description of a program's array, which has no source yet.
Dataset describedArray(std::string name, std::string axes, const Layout& layout);

}  // namespace texelscope
