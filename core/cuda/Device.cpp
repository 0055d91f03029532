#include "core/cuda/Device.h"

namespace texelscope::cuda {

Device::Device(int index, std::shared_ptr<Ledger> ledger) : m_index(index), m_ledger(std::move(ledger)) {
    use();
    check(cudaGetDeviceProperties(&m_properties, index), "reading the GPU's properties");
}

void Device::use() const {
    m_thread.require();
    if (KernelWatch::instance().hasGivenUp())
        throw DeviceLost(
            "A kernel that ran too long has the GPU, which cannot be used until Texelscope is restarted.");
    check(cudaSetDevice(m_index), "opening the GPU");
}

MemoryAmounts Device::memory() const {
    use();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "measuring free memory");
    return {static_cast<std::int64_t>(free), static_cast<std::int64_t>(total)};
}

Booking Device::book(Allocation allocation) const {
    use();
    return m_ledger->book(std::move(allocation));
}

Stream::Stream(const Device& device, bool isTimed) : m_device(&device), m_isTimed(isTimed) {
    device.use();
    check(cudaStreamCreateWithFlags(m_stream.receiver(), cudaStreamNonBlocking), "creating a stream");
    m_recorder = std::make_unique<Recorder>(m_stream.get(), device.index(), device.properties(), isTimed);
}

Recorder& Stream::recorder() const {
    m_device->use();
    return *m_recorder;
}

cudaStream_t Stream::get() const {
    m_device->use();
    return m_stream.get();
}

void Stream::synchronise() const {
    check(cudaStreamSynchronize(get()), "waiting for the GPU");
    m_recorder->collect();
}

double Stream::timeKernels(const std::function<void()>& work) const {
    if (m_isTimed) synchronise();
    const double before = m_recorder->kernelMilliseconds();
    work();
    if (m_isTimed) synchronise();
    return m_recorder->kernelMilliseconds() - before;
}

Event::Event(const Device& device) : m_device(&device) {
    device.use();
    check(cudaEventCreateWithFlags(m_event.receiver(), cudaEventDisableTiming), "creating an event");
}

void Event::record(const Stream& stream) {
    check(cudaEventRecord(m_event.get(), stream.get()), "recording an event");
}

void Event::order(cudaStream_t earlier, cudaStream_t later) {
    check(cudaEventRecord(m_event.get(), earlier), "recording an event");
    check(cudaStreamWaitEvent(later, m_event.get()), "ordering two streams");
}

void Event::synchronise() const {
    m_device->use();
    check(cudaEventSynchronize(m_event.get()), "waiting for the GPU");
}

}  // namespace texelscope::cuda
