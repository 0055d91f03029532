#pragma once

#include <cstdint>
#include <string_view>

// The limit on the host memory that the process may hold. Sources are opened and read without an engine, so
// there is one budget for all. Safe to use from any thread.

namespace texelscope {

/// The host memory budget in bytes. The default is three quarters of the machine's memory.
std::int64_t hostBudget();
void setHostBudget(std::int64_t bytes);

/// The most bytes that one streamed brick may take. About eight bricks are in memory at a time.
std::int64_t hostBrickBytes();

/// Checks the budget for work that cannot be split into bricks. Throws BadData that starts with `obstacle` if
/// `bytes` exceeds the budget.
void requireHostMemory(std::int64_t bytes, std::string_view obstacle);

}  // namespace texelscope
