#pragma once

#include "core/base/Vector3.h"

#include <atomic>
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
    /// The fraction of a multiprocessor's threads that the kernel can keep resident.
    double occupancy = 0;
};

/// One read, copy or kernel. Times are milliseconds of the timeline's clock.
struct Activity {
    ActivityKind kind = ActivityKind::Kernel;
    std::string name;
    /// The fewest bytes that the activity must read and write.
    std::int64_t bytes = 0;
    /// The name of the image that the activity works on.
    std::string subject;
    double start = 0;
    double milliseconds = 0;
    /// The number of the host thread, counted from 1, or 0 for the GPU.
    int thread = 0;
    /// The activity's bytes per second, as a fraction of the GPU's peak memory bandwidth.
    std::optional<double> bandwidthFraction;
    std::optional<LaunchFacts> launch;
};

/// The latest activities of the whole process. Safe to use from any thread.
class Timeline {
public:
    static constexpr std::size_t capacity = 200'000;

    static Timeline& instance();
    static double now();
    /// The name given to the innermost TimelineSubject on this thread.
    static const std::string& subject();

    void add(Activity activity);
    /// Drops all later activities, for a process in which nothing reads them.
    void stopRecording() { m_records = false; }
    /// Every activity that is still recorded, oldest first.
    std::vector<Activity> all() const;
    /// The activities after the first `seen`. Sets `seen` to the number of activities ever recorded.
    std::vector<Activity> since(std::uint64_t& seen) const;

    /// Runs `work` on this thread as an activity, and returns its duration in milliseconds.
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
    std::atomic<bool> m_records = true;
};

/// Names the subject of this thread's activities for as long as this object lives.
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
