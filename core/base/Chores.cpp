#include "core/base/Chores.h"

#include "core/base/HostBudget.h"
#include "core/base/Machine.h"

#include <pthread.h>

#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

namespace texelscope {
namespace {

struct ChoreQueue {
    struct Chore {
        std::int64_t heldBytes;
        /// The first thread that waits for this does the work.
        std::shared_future<void> done;
    };

    /// Does the first chore whose name starts with `prefix`. Returns false if there is none.
    bool finishOne(const std::string& prefix, std::unique_lock<std::mutex>& lock) {
        const auto found = chores.lower_bound(prefix);
        if (found == chores.end() || !found->first.starts_with(prefix)) return false;
        const auto [name, chore] = *found;
        lock.unlock();
        chore->done.wait();
        lock.lock();
        if (const auto same = chores.find(name); same != chores.end() && same->second == chore) {
            heldBytes -= chore->heldBytes;
            chores.erase(same);
        }
        return true;
    }

    std::mutex mutex;
    std::map<std::string, std::shared_ptr<const Chore>> chores;
    std::int64_t heldBytes = 0;
    bool hasThread = false;
};

/// The queue is never destroyed, since its thread may outlast the exit. A forked child starts with its own.
ChoreQueue*& choreQueue() {
    static ChoreQueue* queue = [] {
        pthread_atfork(nullptr, nullptr, [] { choreQueue() = std::make_unique<ChoreQueue>().release(); });
        static_cast<void>(std::atexit([] { finishChores(); }));
        return std::make_unique<ChoreQueue>().release();
    }();
    return queue;
}

}  // namespace

void postChore(const std::string& name, std::int64_t heldBytes, std::function<void()> work) {
    const std::int64_t mostBytes = std::min<std::int64_t>(hostBudget() / 16, 512 << 20);
    ChoreQueue& queue = *choreQueue();
    std::unique_lock lock(queue.mutex);
    if (queue.heldBytes + heldBytes > mostBytes || queue.chores.contains(name)) {
        lock.unlock();
        work();
        return;
    }
    queue.chores[name] = std::make_shared<const ChoreQueue::Chore>(
        ChoreQueue::Chore{heldBytes, std::async(std::launch::deferred, std::move(work))});
    queue.heldBytes += heldBytes;
    if (std::exchange(queue.hasThread, true)) return;
    std::thread([&queue] {
        yieldToOtherThreads();
        std::unique_lock own(queue.mutex);
        while (queue.finishOne({}, own)) {
        }
        queue.hasThread = false;
    }).detach();
}

void finishChores(const std::string& prefix) {
    ChoreQueue& queue = *choreQueue();
    std::unique_lock lock(queue.mutex);
    while (queue.finishOne(prefix, lock)) {
    }
}

}  // namespace texelscope
