#pragma once

#include "core/backend/DeviceReport.h"
#include "core/backend/OwningThread.h"
#include "core/engine/Provider.h"
#include "core/engine/memory/MemoryBudget.h"
#include "core/engine/sampling/HardwareSampler.h"
#include "core/engine/streaming/ProxyImages.h"
#include "core/engine/streaming/RegionCache.h"
#include "core/engine/surveys/Surveys.h"

namespace texelscope {

enum class BackendKind : std::uint8_t { Auto, Cuda, Cpu };

inline constexpr std::array<std::string_view, 3> backendNames{"auto", "cuda", "cpu"};

struct BackendChoice {
    BackendKind kind = BackendKind::Auto;
    /// The index of the GPU to use. If it is given, no other GPU is taken.
    std::optional<int> device;
};

struct EngineOptions {
    BackendChoice backend;
    /// The budget of GPU memory in bytes. The default is nine tenths of the GPU's free memory.
    std::optional<std::int64_t> gpuBudget;
    /// Whether the engine has no worker, and runs each job on the thread that posts it, one at a time.
    bool runsOnCaller = false;
    GpuMemory gpuMemory = GpuMemory::Arrays;
    /// Whether someone is looking at parts of images, so that a remote pyramid is streamed even if it would
    /// fit.
    bool isInteractive = false;
};

DeviceReport describeDevices();

/// Describes the devices together with each GPU's free memory, which takes a moment for each.
DeviceReport measureDevices();

/// What a higher layer keeps on the worker thread to show the back end's results.
class Display {
public:
    Display() = default;
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    virtual ~Display() = default;

    /// Lets go of the back end's resources, so that another back end can take its place.
    virtual void leaveBackend() = 0;
};

/// All that the worker thread owns. Using it from another thread throws WrongThread.
class DeviceContext {
public:
    DeviceContext(const EngineOptions& options, std::shared_ptr<Ledger> ledger);

    Backend& backend();
    Provider provider() { return Provider(*this); }
    HardwareSampler& hardware();
    /// The components that the provider works with.
    Residency& residency();
    MemoryBudget& budget();

    RegionCache& regionCache();
    ProxyImages& proxies();
    Surveys& surveys();
    const std::shared_ptr<Ledger>& ledger() const { return m_ledger; }

    /// Sets the budget of the pool that the back end computes in. What is over it is evicted.
    void setBudget(std::int64_t bytes);
    /// Frees everything that can be loaded or computed again.
    void freeMemory();
    /// Frees all that has been made from a dataset.
    void forget(const std::shared_ptr<const Dataset>& dataset);
    /// Frees the images that `unwanted` picks. This overload may interrupt another job.
    void forget(const std::function<bool(const ImageRequest&)>& unwanted);

    /// Why no GPU was taken when one was wanted. Empty otherwise.
    const std::string& whyNotGpu() const { return m_whyNotGpu; }

    /// Moves to another back end, leaving every image behind but the live ones. If that fails, nothing has
    /// changed.
    void select(const BackendChoice& choice);

    /// The display that draws with this device. It is null until one is opened.
    std::unique_ptr<Display>& display();

private:
    EngineOptions m_options;
    OwningThread m_thread;
    std::shared_ptr<Ledger> m_ledger;
    std::string m_whyNotGpu;
    std::unique_ptr<Backend> m_backend;
    std::unique_ptr<Residency> m_residency;
    std::unique_ptr<HardwareSampler> m_hardware;
    std::unique_ptr<MemoryBudget> m_budget;
    RegionCache m_regionCache;
    ProxyImages m_proxies;
    Surveys m_surveys;
    std::unique_ptr<Display> m_display;
};

}  // namespace texelscope
