#pragma once

#include "core/engine/graph/Filter.h"

#include <set>

namespace texelscope {

/// Gives a random id, so that a new step never passes for one that was removed, even in an earlier run.
int newStepId();

/// A step on an item's card.
struct StackEntry {
    Step step;
    bool enabled = true;
    /// The step is a user's kernel of which no version has compiled yet.
    bool awaitsCompiler = step.filter->kernel != nullptr;
    /// The step is a user's kernel that a workspace had switched on, and that the user has yet to allow.
    bool awaitsPermission = false;
    /// Stays the same while the step is edited, moved or renamed.
    int id = newStepId();

    bool runs() const { return enabled && !awaitsCompiler; }
    bool operator==(const StackEntry&) const = default;
};

using Stack = std::vector<StackEntry>;

/// The names by which an item's steps read other items, each with that item's id.
using Bindings = std::map<std::string, int, std::less<>>;

Steps runningSteps(const Stack& stack);

/// The names that the running steps read, and that no step of the stack gives to its result.
std::set<std::string> outerNamesOf(const Stack& stack);

/// The bindings that the running steps read.
Bindings bindingsInUse(const Stack& stack, const Bindings& bindings);

}  // namespace texelscope
