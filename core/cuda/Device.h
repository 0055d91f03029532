#pragma once

#include "core/backend/Ledger.h"
#include "core/backend/OwningThread.h"
#include "core/base/Machine.h"
#include "core/cuda/Recorder.h"

namespace texelscope::cuda {

/// A GPU, owned by the thread that constructs this object. The device outlives everything made from it, and
/// all of those objects throw WrongThread when used from another thread.
class Device {
public:
    Device(int index, std::shared_ptr<Ledger> ledger);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() = default;

    int index() const { return m_index; }
    const cudaDeviceProp& properties() const { return m_properties; }
    MemoryAmounts memory() const;

    /// Checks the thread, and makes this the device that CUDA's calls go to.
    void use() const;

    [[nodiscard]] Booking book(Allocation allocation) const;

private:
    int m_index;
    OwningThread m_thread;
    std::shared_ptr<Ledger> m_ledger;
    cudaDeviceProp m_properties{};
};

class Stream {
public:
    /// The work of a stream that is not timed stays off the timeline, and need not be waited for.
    explicit Stream(const Device& device, bool isTimed = true);

    const Device& device() const { return *m_device; }
    cudaStream_t get() const;
    Recorder& recorder() const;
    void synchronise() const;
    /// Runs `work`, which queues kernels, and returns their time. If the stream is not timed, that is 0, and
    /// they may not have run yet.
    double timeKernels(const std::function<void()>& work) const;

private:
    const Device* m_device;
    bool m_isTimed;
    Handle<cudaStream_t, cudaStreamDestroy> m_stream;
    std::unique_ptr<Recorder> m_recorder;
};

class Event {
public:
    explicit Event(const Device& device);

    void record(const Stream& stream);
    /// Has all later work of one stream wait for all earlier work of another.
    void order(cudaStream_t earlier, cudaStream_t later);

    /// Waits for the event. Returns at once if it was never recorded.
    void synchronise() const;

private:
    const Device* m_device;
    Handle<cudaEvent_t, cudaEventDestroy> m_event;
};

}  // namespace texelscope::cuda
