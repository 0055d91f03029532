#include "core/base/HostBudget.h"

#include "core/base/Errors.h"
#include "core/base/Machine.h"
#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace texelscope {
namespace {

std::atomic<std::int64_t>& chosenHostBudget() {
    static std::atomic<std::int64_t> budget = hostMemory().total / 4 * 3;
    return budget;
}

}  // namespace

std::int64_t hostBudget() {
    return chosenHostBudget();
}

void setHostBudget(std::int64_t bytes) {
    chosenHostBudget() = bytes;
}

std::int64_t hostBrickBytes() {
    return std::clamp<std::int64_t>(hostBudget() / 12, 4096, 256 << 20);
}

void requireHostMemory(std::int64_t bytes, std::string_view obstacle) {
    if (bytes > hostBudget())
        throw BadData(
            fmt::format("{}, which needs {} of memory, and the budget is {}. Raise it with --host-memory.",
                        obstacle, formatBytes(bytes), formatBytes(hostBudget())));
}

}  // namespace texelscope
