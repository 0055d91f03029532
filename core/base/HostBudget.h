#pragma once

#include <cstdint>
#include <string_view>

// What the process may hold in host memory. Sources are opened and read without an engine, so there is one
// budget for all. Safe to use from any thread.

namespace texelscope {

/// Unless it has been set, three quarters of the machine's memory.
std::int64_t hostBudget();
void setHostBudget(std::int64_t bytes);

/// The most that one brick of a stream may take. About eight are in memory at a time.
std::int64_t hostBrickBytes();

/// For what cannot be done in parts. Throws BadData that starts with `obstacle`, unless the budget is enough.
void requireHostMemory(std::int64_t bytes, std::string_view obstacle);

}  // namespace texelscope
