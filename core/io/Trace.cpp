#include "core/io/Trace.h"

#include "core/base/Errors.h"
#include "core/base/Timeline.h"
#include "core/io/store/File.h"
#include "core/io/store/Output.h"

#include <nlohmann/json.hpp>

#include <set>

namespace texelscope {
namespace {

nlohmann::json traceEventOf(const Activity& activity) {
    nlohmann::json facts{{"subject", activity.subject}, {"bytes", activity.bytes}};
    if (activity.bandwidthFraction) facts["bandwidth_share"] = *activity.bandwidthFraction;
    if (const auto& launch = activity.launch)
        facts.update({{"grid", {launch->grid.x, launch->grid.y, launch->grid.z}},
                      {"block", {launch->block.x, launch->block.y, launch->block.z}},
                      {"registers", launch->registers},
                      {"shared_bytes", launch->sharedBytes},
                      {"occupancy", launch->occupancy}});
    return {{"ph", "X"},
            {"name", activity.name},
            {"cat", nameOf(activity.kind)},
            {"pid", 1},
            {"tid", activity.thread + 1},
            {"ts", 1000 * activity.start},
            {"dur", 1000 * activity.milliseconds},
            {"args", facts}};
}

}  // namespace

void requireRoomForTrace(const std::filesystem::path& path) {
    if (!is_directory(absolute(path).parent_path()))
        throw FileError(path.string(), "its folder does not exist.");
    constexpr std::string_view start = R"({"traceEvents")";
    if (exists(path) &&
        (!is_regular_file(path) || (!is_empty(path) && !start.starts_with(File(path).text(0, start.size())))))
        throw FileError(path.string(), "it exists, and is not a trace. Give --trace another name.");
}

void writeTrace(const std::filesystem::path& path) {
    nlohmann::json events = nlohmann::json::array();
    std::set<int> threads;
    for (const Activity& activity : Timeline::instance().all()) {
        events.push_back(traceEventOf(activity));
        threads.insert(activity.thread);
    }
    for (const int thread : threads)
        events.push_back({{"ph", "M"},
                          {"name", "thread_name"},
                          {"pid", 1},
                          {"tid", thread + 1},
                          {"args", {{"name", thread == 0 ? "GPU" : "Host"}}}});
    const std::string text = nlohmann::json{{"traceEvents", events}}.dump(
        -1, ' ', false, nlohmann::json::error_handler_t::replace);
    namingFile(path.string(), [&] {
        Output output(path);
        output.write(text);
        output.commit();
    });
}

}  // namespace texelscope
