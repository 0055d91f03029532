#include "core/base/Timeline.h"

#include "core/base/Stopwatch.h"

#include <array>
#include <atomic>
#include <utility>

namespace texelscope {
namespace {

std::string& subjectOfThread() {
    thread_local std::string subject;
    return subject;
}

}  // namespace

std::string_view nameOf(ActivityKind kind) {
    constexpr std::array<std::string_view, 4> names{"read", "upload", "kernel", "download"};
    return names.at(static_cast<std::size_t>(kind));
}

Timeline& Timeline::instance() {
    static Timeline timeline;
    return timeline;
}

double Timeline::now() {
    static const Stopwatch clock;
    return clock.milliseconds();
}

const std::string& Timeline::subject() {
    return subjectOfThread();
}

void Timeline::add(Activity activity) {
    if (!m_records) return;
    const std::scoped_lock lock(m_mutex);
    if (m_activities.size() == capacity) m_activities.pop_front();
    m_activities.push_back(std::move(activity));
    ++m_count;
}

std::vector<Activity> Timeline::all() const {
    std::uint64_t seen = 0;
    return since(seen);
}

std::vector<Activity> Timeline::since(std::uint64_t& seen) const {
    const std::scoped_lock lock(m_mutex);
    const std::size_t count =
        std::min<std::size_t>(m_count - std::exchange(seen, m_count), m_activities.size());
    return {m_activities.end() - static_cast<std::ptrdiff_t>(count), m_activities.end()};
}

double Timeline::finishOnHost(Activity activity) {
    static std::atomic<int> threads = 0;
    thread_local const int thread = ++threads;
    const double milliseconds = activity.milliseconds = now() - activity.start;
    activity.thread = thread;
    if (activity.subject.empty()) activity.subject = subject();
    instance().add(std::move(activity));
    return milliseconds;
}

TimelineSubject::TimelineSubject(std::string subject)
    : m_outer(std::exchange(subjectOfThread(), std::move(subject))) {}

TimelineSubject::~TimelineSubject() {
    subjectOfThread() = std::move(m_outer);
}

}  // namespace texelscope
