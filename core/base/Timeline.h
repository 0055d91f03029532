#pragma once

#include "core/base/Vector3.h"

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

enum class ActivityKind : std::uint8_t { Read, Upload, Kernel, Download };

std::string_view nameOf(ActivityKind kind);

struct LaunchFacts {
    Index3 grid;
    Index3 block;
    int registers = 0;
    std::int64_t sharedBytes = 0;
    /// The share of a multiprocessor's threads that the kernel can keep resident.
    double occupancy = 0;
};

/// One read, copy or kernel. Times are milliseconds of the timeline's clock.
struct Activity {
    ActivityKind kind = ActivityKind::Kernel;
    std::string name;
    /// The least that it must read and write.
    std::int64_t bytes = 0;
    /// The image that it is for.
    std::string subject;
    double start = 0;
    double milliseconds = 0;
    /// The host's thread, counted from 1. 0 for the GPU.
    int thread = 0;
    /// Its bytes per second, over the peak of the card's memory.
    std::optional<double> bandwidthFraction;
    std::optional<LaunchFacts> launch;
};

/// The latest activities of the whole process. Safe to use from any thread.
class Timeline {
public:
    static constexpr std::size_t capacity = 200'000;

    static Timeline& instance();
    static double now();
    /// That of the innermost TimelineSubject on this thread.
    static const std::string& subject();

    void add(Activity activity);
    /// Oldest first.
    std::vector<Activity> all() const;
    /// Those that came after the first `seen`, which is then set to how many there have ever been.
    std::vector<Activity> since(std::uint64_t& seen) const;

    /// Runs `work` on this thread as an activity, and returns its milliseconds.
    template <class Work>
    static double timeOnHost(Activity activity, const Work& work) {
        activity.start = now();
        work();
        return finishOnHost(std::move(activity));
    }

private:
    static double finishOnHost(Activity activity);

    mutable std::mutex m_mutex;
    std::deque<Activity> m_activities;
    std::uint64_t m_count = 0;
};

/// Names what this thread's activities are for, while it lasts.
class TimelineSubject {
public:
    explicit TimelineSubject(std::string subject);
    TimelineSubject(const TimelineSubject&) = delete;
    TimelineSubject& operator=(const TimelineSubject&) = delete;
    ~TimelineSubject();

private:
    std::string m_outer;
};

}  // namespace texelscope
