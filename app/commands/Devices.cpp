#include "app/Command.h"
#include "app/Console.h"
#include "core/engine/DeviceContext.h"

namespace texelscope {
namespace {

Json devicesJson(const DeviceReport& report) {
    const auto orNull = [](const std::optional<std::string>& version) {
        return version ? Json(*version) : Json();
    };
    Json result{{"driver", orNull(report.driver)},
                {"runtime", orNull(report.runtime)},
                {"devices", Json::array()},
                {"cpu", processorName()}};
    for (const DeviceDescription& device : report.devices) {
        Json entry{{"index", device.index}, {"name", device.name}, {"usable", device.obstacle.empty()}};
        if (!device.obstacle.empty()) entry["reason"] = device.obstacle;
        for (const DeviceProperty& property : device.properties)
            std::visit([&](const auto& value) { entry[property.key] = value; }, property.value);
        result["devices"].push_back(entry);
    }
    if (!report.reason.empty()) result["reason"] = report.reason;
    result["warnings"] = Json::array();
    return result;
}

void printDevices(const DeviceReport& report) {
    printTable({{"CUDA driver", report.driver.value_or("none")},
                {"CUDA runtime", report.runtime.value_or("none")},
                {"CPU", processorName()}});
    for (const DeviceDescription& device : report.devices) {
        printHeading(fmt::format("GPU {}: {}", device.index, device.name));
        Table table;
        if (!device.obstacle.empty()) table.push_back({"  Unusable", device.obstacle});
        std::string group;
        for (const DeviceProperty& property : device.properties) {
            if (std::exchange(group, property.group) != property.group) table.push_back({"  " + group});
            table.push_back({"    " + property.label, property.text()});
        }
        printTable(table);
    }
    if (!report.reason.empty()) printHeading(report.reason + " The CPU is used instead.");
}

}  // namespace

Command devicesCommand() {
    const auto json = std::make_shared<bool>();
    return {"devices",
            "The GPUs, their properties, and why any is unusable",
            "Example:\n  texelscope devices --json",
            {{"--json", "", "Print one JSON object", [json](const std::string&) { *json = true; }}},
            [json] {
                const DeviceReport report = measureDevices();
                if (*json)
                    printJson(devicesJson(report));
                else
                    printDevices(report);
            }};
}

}  // namespace texelscope
