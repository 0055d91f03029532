#include "core/base/Waiting.h"

#include "core/base/Errors.h"

#include <atomic>
#include <mutex>
#include <semaphore>
#include <thread>
#include <vector>

namespace texelscope {
namespace {

std::atomic<unsigned>& abandonments() {
    static std::atomic<unsigned> count = 0;
    return count;
}

}  // namespace

void forEachAtOnce(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t atOnce) {
    static std::counting_semaphore<> freeHelpers(mostWaitingThreads);
    std::atomic<std::size_t> next = 0;
    std::once_flag failed;
    std::exception_ptr failure;
    const auto doNext = [&] {
        const std::size_t index = next++;
        if (index >= count) return false;
        if (const std::exception_ptr own = failureOf([&] { work(index); })) {
            next = count;
            std::call_once(failed, [&] { failure = own; });
        }
        return true;
    };
    const auto help = [&] {
        while (doNext()) {
        }
        freeHelpers.release();
    };
    std::vector<std::jthread> helpers;
    for (bool goesOn = true; goesOn; goesOn = doNext())
        while (helpers.size() + 1 < std::min(atOnce, count) && next + 1 < count && freeHelpers.try_acquire())
            helpers.emplace_back(help);
    helpers.clear();
    if (failure) std::rethrow_exception(failure);
}

void abandonRequests() {
    ++abandonments();
}

std::function<bool()> watchForAbandonment() {
    return [before = abandonments().load()] { return abandonments() != before; };
}

}  // namespace texelscope
