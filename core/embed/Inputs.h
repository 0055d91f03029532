#pragma once

#include "core/base/Option.h"
#include "core/embed/Embedding.h"
#include "core/engine/graph/Filter.h"
#include "core/engine/lent/LentArray.h"

// Conversions between what a caller gives or gets and the engine's own values.

namespace texelscope::embed {

LentArray lentArrayOf(const Array& array);

/// The node of an input, under a name for messages.
SharedNode nodeOf(const Input& input, std::string name);

/// The GPU that has some of the arrays, if any does. Throws Error if they are on several.
std::optional<int> deviceOf(const std::vector<SharedNode>& inputs);

Steps parsedSteps(const std::vector<std::string>& texts);

/// A node as an array with the given axes, and any that it has gained. It loses an axis of channels if one is
/// left of several.
Result resultOf(SharedNode node, std::string axes, const Warnings& warnings);

/// Gives each setting to the option of its name. Throws Error that names the setting if there is none, or it
/// refuses.
void applySettings(const Settings& settings, const Options& options);

}  // namespace texelscope::embed
