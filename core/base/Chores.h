#pragma once

#include <cstdint>
#include <functional>
#include <string>

// Work that nobody waits for, such as writing to a cache. One thread does it, and yields to all others.

namespace texelscope {

/// Queues work that holds some memory until it is done, at the latest when the process exits. If the queue
/// holds too much already, or has a chore of that name, the work is done at once. It must not throw.
void postChore(const std::string& name, std::int64_t heldBytes, std::function<void()> work);

/// Returns once the chores whose names start with `prefix` are done.
void finishChores(const std::string& prefix = {});

}  // namespace texelscope
