#include "core/cuda/Recorder.h"

#include "core/base/Errors.h"

#include <nvtx3/nvToolsExt.h>

#include <algorithm>

namespace texelscope::cuda {

LaunchShape LaunchShape::covering(const Index3& size) {
    constexpr std::int64_t mostBlocks = 1 << 15;
    const dim3 block(32, 8);
    const std::int64_t across = std::min(divideRoundingUp<std::int64_t>(size.x, block.x), mostBlocks);
    const std::int64_t down = std::min(divideRoundingUp<std::int64_t>(size.y, block.y), mostBlocks / across);
    return {dim3(across, down, std::min(size.z, mostBlocks / (across * down))), block};
}

LaunchShape LaunchShape::linear(std::int64_t count) {
    constexpr std::int64_t threads = 256;
    return {dim3(divideRoundingUp(count, threads)), dim3(threads)};
}

Recorder::Recorder(cudaStream_t stream, int device, const cudaDeviceProp& properties, bool isTimed)
    : m_stream(stream), m_properties(&properties), m_isTimed(isTimed) {
    int kilohertz = 0;
    check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device),
          "reading the GPU's properties");
    m_peakBytesPerMillisecond = 2.0 * kilohertz * properties.memoryBusWidth / 8;
}

Recorder::~Recorder() {
    // A lost device has nothing more to tell.
    if (KernelWatch::instance().hasGivenUp()) return;
    failureOf([this] {
        check(cudaStreamSynchronize(m_stream), "waiting for the GPU");
        collect();
    });
}

Recorder::EventHandle Recorder::recordedEvent() {
    EventHandle event;
    if (m_spare.empty()) {
        check(cudaEventCreate(event.receiver()), "creating an event");
    } else {
        event = std::move(m_spare.back());
        m_spare.pop_back();
    }
    check(cudaEventRecord(event.get(), m_stream), "recording an event");
    return event;
}

void Recorder::record(Activity activity, const std::function<void()>& queue) {
    if (!m_isTimed) {
        queue();
        return;
    }
    collect();
    activity.subject = Timeline::subject();
    activity.start = Timeline::now();
    nvtxRangePushA(
        (activity.subject.empty() ? activity.name : activity.name + ": " + activity.subject).c_str());
    const std::exception_ptr failure = failureOf([&] {
        EventHandle start = recordedEvent();
        queue();
        m_pending.push_back({std::move(activity), std::move(start), recordedEvent()});
    });
    nvtxRangePop();
    if (failure) std::rethrow_exception(failure);
}

void Recorder::allowSharedMemory(const void* kernel, const LaunchShape& shape) const {
    constexpr std::size_t unaskedBytes = 48 << 10;
    if (shape.sharedBytes > unaskedBytes)
        check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(m_properties->sharedMemPerBlockOptin)),
              "loading a kernel");
}

int Recorder::blocksAtOnce(const void* kernel, const LaunchShape& shape) {
    allowSharedMemory(kernel, shape);
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
              &blocks, kernel, static_cast<int>(shape.block.x * shape.block.y * shape.block.z),
              shape.sharedBytes),
          "loading a kernel");
    return blocks * m_properties->multiProcessorCount;
}

LaunchFacts Recorder::factsOf(const void* kernel, const LaunchShape& shape) {
    // CUDA loads a kernel when it is first asked about, which keeps that out of the kernel's time.
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
    const Index3 block{shape.block.x, shape.block.y, shape.block.z};
    return {{shape.grid.x, shape.grid.y, shape.grid.z},
            block,
            attributes.numRegs,
            static_cast<std::int64_t>(attributes.sharedSizeBytes + shape.sharedBytes),
            static_cast<double>(blocksAtOnce(kernel, shape) * block.product()) /
                (m_properties->multiProcessorCount * m_properties->maxThreadsPerMultiProcessor)};
}

void Recorder::launch(Activity activity, const void* kernel, const LaunchShape& shape, void** arguments) {
    if (m_isTimed)
        activity.launch = factsOf(kernel, shape);
    else
        allowSharedMemory(kernel, shape);
    const std::string doing = activity.name;
    record(std::move(activity), [&] {
        check(cudaLaunchKernel(kernel, shape.grid, shape.block, arguments, shape.sharedBytes, m_stream),
              doing);
    });
}

void Recorder::collect() {
    while (!m_pending.empty() && cudaEventQuery(m_pending.front().stop.get()) == cudaSuccess) {
        auto [activity, start, stop] = std::move(m_pending.front());
        m_pending.pop_front();
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "timing the GPU");
        m_spare.push_back(std::move(start));
        m_spare.push_back(std::move(stop));

        // A stream starts on work once that is queued and the work before it is over.
        activity.start = std::max(activity.start, m_lastEnd);
        activity.milliseconds = milliseconds;
        m_lastEnd = activity.start + milliseconds;
        if (milliseconds > 0 && m_peakBytesPerMillisecond > 0)
            activity.bandwidthFraction =
                static_cast<double>(activity.bytes) / milliseconds / m_peakBytesPerMillisecond;
        if (activity.launch) m_kernelMilliseconds += milliseconds;
        Timeline::instance().add(std::move(activity));
    }
}

}  // namespace texelscope::cuda
