#include "core/cuda/Architectures.h"
#include "core/cuda/Cuda.h"
#include "core/cuda/Device.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

using cuda::check;
using Unit = PropertyUnit;

std::string versionText(int version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

class PropertyList {
public:
    explicit PropertyList(int device) : m_device(device) {}

    std::int64_t attribute(cudaDeviceAttr which) const {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, which, m_device), "reading the GPU's properties");
        return value;
    }

    void group(std::string name) { m_group = std::move(name); }
    void add(const char* key, const char* label, DeviceProperty::Value value, Unit unit = Unit::None) {
        m_list.push_back({m_group, key, label, std::move(value), unit});
    }
    void number(const char* key, const char* label, cudaDeviceAttr which, Unit unit = Unit::None) {
        add(key, label, attribute(which), unit);
    }
    void flag(const char* key, const char* label, cudaDeviceAttr which) {
        add(key, label, attribute(which) != 0);
    }
    void sizes(const char* key, const char* label, std::span<const int> values) {
        add(key, label, std::vector<std::int64_t>(values.begin(), values.end()));
    }
    std::vector<DeviceProperty> take() { return std::move(m_list); }

private:
    int m_device;
    std::string m_group;
    std::vector<DeviceProperty> m_list;
};

void addProcessor(PropertyList& list, const cudaDeviceProp& device) {
    constexpr std::array modes{"Shared", "One thread only", "Prohibited", "One process only"};
    list.group("Processor");
    list.add("compute_capability", "Compute capability", fmt::format("{}.{}", device.major, device.minor));
    list.number("multiprocessors", "Multiprocessors", cudaDevAttrMultiProcessorCount);
    list.add("clock_mhz", "Clock", list.attribute(cudaDevAttrClockRate) / 1000, Unit::Megahertz);
    list.flag("integrated", "Integrated", cudaDevAttrIntegrated);
    list.number("copy_engines", "Copy engines", cudaDevAttrAsyncEngineCount);
    list.flag("concurrent_kernels", "Concurrent kernels", cudaDevAttrConcurrentKernels);
    list.flag("watchdog", "Watchdog on kernels", cudaDevAttrKernelExecTimeout);
    list.add("compute_mode", "Compute mode", modes.at(list.attribute(cudaDevAttrComputeMode)));
    list.add("pci_address", "PCI address",
             fmt::format("{:04x}:{:02x}:{:02x}", device.pciDomainID, device.pciBusID, device.pciDeviceID));
}

void addMemory(PropertyList& list, const cudaDeviceProp& device, std::optional<std::int64_t> free) {
    const std::int64_t kilohertz = list.attribute(cudaDevAttrMemoryClockRate);
    list.group("Memory");
    list.add("memory_total", "Total", static_cast<std::int64_t>(device.totalGlobalMem), Unit::Bytes);
    if (free) list.add("memory_free", "Free", *free, Unit::Bytes);
    list.add("memory_clock_mhz", "Clock", kilohertz / 1000, Unit::Megahertz);
    list.number("memory_bus_bits", "Bus width", cudaDevAttrGlobalMemoryBusWidth, Unit::Bits);
    list.add("memory_bandwidth_gb_s", "Peak bandwidth",
             2 * kilohertz * (device.memoryBusWidth / 8) / 1'000'000, Unit::GigabytesPerSecond);
    list.number("l2_cache", "L2 cache", cudaDevAttrL2CacheSize, Unit::Bytes);
    list.number("constant_memory", "Constant memory", cudaDevAttrTotalConstantMemory, Unit::Bytes);
    list.flag("ecc", "Error correction", cudaDevAttrEccEnabled);
    list.flag("maps_host_memory", "Maps host memory", cudaDevAttrCanMapHostMemory);
}

void addLaunchLimits(PropertyList& list, const cudaDeviceProp& device) {
    list.group("Each multiprocessor");
    list.number("threads_per_multiprocessor", "Threads", cudaDevAttrMaxThreadsPerMultiProcessor);
    list.number("registers_per_multiprocessor", "Registers", cudaDevAttrMaxRegistersPerMultiprocessor);
    list.number("shared_memory_per_multiprocessor", "Shared memory",
                cudaDevAttrMaxSharedMemoryPerMultiprocessor, Unit::Bytes);
    list.group("Launch limits");
    list.number("warp_size", "Warp size", cudaDevAttrWarpSize);
    list.number("threads_per_block", "Threads in a block", cudaDevAttrMaxThreadsPerBlock);
    list.number("registers_per_block", "Registers in a block", cudaDevAttrMaxRegistersPerBlock);
    list.number("shared_memory_per_block", "Shared memory", cudaDevAttrMaxSharedMemoryPerBlock, Unit::Bytes);
    list.number("shared_memory_per_block_opt_in", "Shared, by opting in",
                cudaDevAttrMaxSharedMemoryPerBlockOptin, Unit::Bytes);
    list.sizes("max_block", "Block", device.maxThreadsDim);
    list.sizes("max_grid", "Grid", device.maxGridSize);
}

void addTextureLimits(PropertyList& list, const cudaDeviceProp& device) {
    list.group("Texture limits");
    list.number("max_texture_1d", "1D", cudaDevAttrMaxTexture1DWidth);
    list.sizes("max_texture_2d", "2D", device.maxTexture2D);
    list.sizes("max_texture_3d", "3D", device.maxTexture3D);
    list.sizes("max_texture_2d_layered", "2D layered", device.maxTexture2DLayered);
    list.number("max_texture_cube", "Cube map", cudaDevAttrMaxTextureCubemapWidth);
    list.number("texture_alignment", "Alignment", cudaDevAttrTextureAlignment, Unit::Bytes);
    list.number("texture_pitch_alignment", "Pitch alignment", cudaDevAttrTexturePitchAlignment, Unit::Bytes);
    list.number("surface_alignment", "Surface alignment", cudaDevAttrSurfaceAlignment, Unit::Bytes);
    list.number("max_pitch", "Maximum pitch", cudaDevAttrMaxPitch, Unit::Bytes);
}

DeviceDescription describe(int index, FreeMemory freeMemory) {
    cudaDeviceProp device{};
    check(cudaGetDeviceProperties(&device, index), "reading the GPU's properties");
    DeviceDescription description{.index = index, .name = device.name};
    PropertyList list(index);

    const int oldest = cuda::oldestCapability();
    if ((10 * device.major) + device.minor < oldest)
        description.obstacle = fmt::format(
            "{} has compute capability {}.{}, and this copy of Texelscope was built for {}.{} or later.",
            device.name, device.major, device.minor, oldest / 10, oldest % 10);
    else if (list.attribute(cudaDevAttrComputeMode) == cudaComputeModeProhibited)
        description.obstacle = fmt::format(
            "The compute mode of {} prohibits its use. An administrator can change that with nvidia-smi.",
            device.name);

    std::optional<std::int64_t> free;
    try {
        if (freeMemory == FreeMemory::Measure) free = cuda::Device(index, nullptr).memory().free;
    } catch (const Error& error) {
        free = 0;
        if (description.obstacle.empty()) description.obstacle = error.what();
    }
    addProcessor(list, device);
    addMemory(list, device, free);
    addLaunchLimits(list, device);
    addTextureLimits(list, device);
    description.properties = list.take();
    return description;
}

std::string whyNoDevices(cudaError_t status, const DeviceReport& report) {
    if (!report.driver) return "No NVIDIA driver is installed.";
    if (status == cudaErrorInsufficientDriver)
        return fmt::format(
            "The NVIDIA driver supports CUDA {}, and this copy of Texelscope needs {}. Update the driver.",
            *report.driver, report.runtime.value_or(""));
    if (status == cudaErrorNoDevice || status == cudaSuccess)
        return "The NVIDIA driver finds no GPU, or CUDA_VISIBLE_DEVICES hides them all.";
    return fmt::format("CUDA cannot start: {}.", cudaGetErrorString(status));
}

}  // namespace

DeviceReport reportDevices(FreeMemory freeMemory) {
    DeviceReport report{.runtime = versionText(CUDART_VERSION)};
    int driver = 0;
    if (cudaDriverGetVersion(&driver) == cudaSuccess && driver > 0) report.driver = versionText(driver);

    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    cudaGetLastError();
    if (status != cudaSuccess || count == 0) {
        report.reason = whyNoDevices(status, report);
        return report;
    }
    for (int index = 0; index < count; ++index) {
        try {
            report.devices.push_back(describe(index, freeMemory));
        } catch (const Error& error) {
            report.devices.push_back({.index = index, .name = "Unknown GPU", .obstacle = error.what()});
        }
    }
    if (std::ranges::none_of(report.devices,
                             [](const DeviceDescription& device) { return device.obstacle.empty(); }))
        report.reason = report.devices.front().obstacle;
    return report;
}

}  // namespace texelscope
