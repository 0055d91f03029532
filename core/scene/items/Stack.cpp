#include "core/scene/items/Stack.h"

#include <random>

namespace texelscope {

int newStepId() {
    std::random_device source;
    return std::uniform_int_distribution(1, (1 << 30) - 1)(source);
}

Steps runningSteps(const Stack& stack) {
    Steps steps;
    for (const StackEntry& entry : stack)
        if (entry.runs()) steps.push_back(entry.step);
    return steps;
}

std::set<std::string> outerNamesOf(const Stack& stack) {
    std::set<std::string> names;
    for (const StackEntry& entry : stack) {
        if (!entry.runs()) continue;
        for (const std::string& name : entry.step.namesRead()) names.insert(name);
    }
    for (const StackEntry& entry : stack) names.erase(entry.step.resultName);
    return names;
}

Bindings bindingsInUse(const Stack& stack, const Bindings& bindings) {
    Bindings used;
    if (bindings.empty()) return used;
    for (const std::string& name : outerNamesOf(stack))
        if (const auto bound = bindings.find(name); bound != bindings.end()) used.insert(*bound);
    return used;
}

}  // namespace texelscope
