#include "core/engine/DeviceContext.h"

#include "core/base/HostBudget.h"
#include "core/cpu/CpuBackend.h"
#include "core/cuda/Cuda.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

std::unique_ptr<Backend> firstWorkingGpu(std::optional<int> only, GpuMemory memory,
                                         const std::shared_ptr<Ledger>& ledger) {
    const DeviceReport report = describeDevices();
    if (report.devices.empty()) throw DeviceError(report.reason);
    std::string obstacle = fmt::format("There is no GPU {}. They are numbered from 0 to {}.",
                                       only.value_or(0), report.devices.size() - 1);
    for (const DeviceDescription& device : report.devices) {
        if (only && device.index != *only) continue;
        obstacle = device.obstacle;
        try {
            if (obstacle.empty()) return makeCudaBackend(device.index, memory, ledger);
        } catch (const Error& error) {
            obstacle = error.what();
        }
    }
    throw DeviceError(obstacle);
}

}  // namespace

DeviceReport describeDevices() {
    return reportDevices(FreeMemory::Skip);
}
DeviceReport measureDevices() {
    return reportDevices(FreeMemory::Measure);
}

DeviceContext::DeviceContext(const EngineOptions& options, std::shared_ptr<Ledger> ledger)
    : m_options(options), m_ledger(std::move(ledger)) {
    m_ledger->setBudget(MemoryPool::Host, hostBudget());
    select(options.backend);
}

Backend& DeviceContext::backend() {
    m_thread.require();
    return *m_backend;
}

Residency& DeviceContext::residency() {
    m_thread.require();
    return *m_residency;
}

HardwareSampler& DeviceContext::hardware() {
    m_thread.require();
    return *m_hardware;
}

MemoryBudget& DeviceContext::budget() {
    m_thread.require();
    return *m_budget;
}

RegionCache& DeviceContext::regionCache() {
    m_thread.require();
    return m_regionCache;
}

ProxyImages& DeviceContext::proxies() {
    m_thread.require();
    return m_proxies;
}

Surveys& DeviceContext::surveys() {
    m_thread.require();
    return m_surveys;
}

void DeviceContext::setBudget(std::int64_t bytes) {
    const MemoryPool pool = budget().pool();
    if (pool == MemoryPool::Device)
        m_options.gpuBudget = bytes;
    else
        setHostBudget(bytes);
    m_ledger->setBudget(pool, bytes);
    m_budget->relax();
    m_hardware->release();
    m_proxies.forget(*this, [](const ImageRequest&) { return true; });
    m_residency->shrinkToBudget(pool);
}

void DeviceContext::freeMemory() {
    residency().evictAllIdle();
    m_hardware->release();
}

void DeviceContext::forget(const std::shared_ptr<const Dataset>& dataset) {
    forget([&](const ImageRequest& held) { return held.node->uses(*dataset); });
    m_hardware->release();
    m_budget->relax();
}

void DeviceContext::forget(const std::function<bool(const ImageRequest&)>& unwanted) {
    residency().forget(unwanted);
    m_regionCache.forget(unwanted);
    m_surveys.forget(unwanted);
    m_proxies.forget(*this, unwanted);
}

void DeviceContext::select(const BackendChoice& choice) {
    m_thread.require();
    std::unique_ptr<Backend> backend;
    std::string whyNotGpu;
    try {
        if (choice.kind != BackendKind::Cpu)
            backend = firstWorkingGpu(choice.device, m_options.gpuMemory, m_ledger);
    } catch (const DeviceError& error) {
        if (choice.kind == BackendKind::Cuda || choice.device)
            throw DeviceError(fmt::format("CUDA cannot be used. {}", error.what()));
        whyNotGpu = error.what();
    }
    const bool isGpu = backend != nullptr;
    if (!isGpu) backend = makeCpuBackend(m_ledger);

    if (m_display) m_display->leaveBackend();
    if (m_residency) m_residency->live().leaveBackend();
    m_residency = std::make_unique<Residency>(*backend, m_ledger);
    m_budget =
        std::make_unique<MemoryBudget>(*backend, m_residency->live(), m_ledger, m_options.isInteractive);
    m_hardware = std::make_unique<HardwareSampler>(*backend, *m_residency, *m_budget);
    m_proxies = {};
    m_backend = std::move(backend);
    m_whyNotGpu = std::move(whyNotGpu);
    // Only now is the memory of the last back end free.
    m_ledger->setBudget(MemoryPool::Device,
                        isGpu ? m_options.gpuBudget.value_or(m_backend->memory().amounts().free / 10 * 9)
                              : PoolUsage::unlimited);
}

std::unique_ptr<Display>& DeviceContext::display() {
    m_thread.require();
    return m_display;
}

}  // namespace texelscope
