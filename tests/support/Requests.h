#pragma once

#include "core/engine/Engine.h"

// The live link's requests as runs of bytes, to be mutated and fuzzed.

namespace texelscope::test {

/// Seeds that each show an item, make another request, and fetch the item.
std::vector<std::string> requestSeeds();

/// Has a new service answer the first three requests in some bytes, and returns its answers.
std::string answersTo(const std::string& bytes, Engine& engine);

}  // namespace texelscope::test
