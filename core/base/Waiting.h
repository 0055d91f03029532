#pragma once

#include <cstddef>
#include <functional>

// Work that mostly waits for the network, and so takes far more threads than there are cores.

namespace texelscope {

/// The most threads that help with such work in the whole process.
inline constexpr std::size_t mostWaitingThreads = 64;

/// Calls `work` with each index below `count`, on this thread and on as many helpers as are free, with at
/// most `atOnce` calls under way. After a failure no further call begins, and the failure is rethrown.
void forEachAtOnce(std::size_t count, const std::function<void(std::size_t)>& work,
                   std::size_t atOnce = mostWaitingThreads);

/// Makes every request that is under way throw Cancelled within about a second. Safe to call from a signal
/// handler.
void abandonRequests();

/// Returns a function that tells whether `abandonRequests` has been called since.
std::function<bool()> watchForAbandonment();

}  // namespace texelscope
