#pragma once

#include "core/base/Timeline.h"
#include "core/cuda/Handle.h"

#include <functional>
#include <map>

namespace texelscope::cuda {

struct LaunchShape {
    /// The launch shape for kernels that use `forEachTexel`: a thread for each texel, or fewer to stay within
    /// a limit of blocks.
    static LaunchShape covering(const Index3& size);
    /// The launch shape that has a thread for each of `count` items.
    static LaunchShape linear(std::int64_t count);

    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;
};

/// Queues a stream's kernels and copies between events and inside NVTX ranges, and puts them on the timeline
/// once they are over.
class Recorder {
public:
    Recorder(cudaStream_t stream, int device, const cudaDeviceProp& properties, bool isTimed);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    /// Records the work that `queue` submits. The activity's name completes "CUDA failed while".
    void record(Activity activity, const std::function<void()>& queue);
    void launch(Activity activity, const void* kernel, const LaunchShape& shape, void** arguments);

    /// How many blocks of a kernel the whole GPU runs at a time. A kernel that wants much shared memory is
    /// allowed it.
    int blocksAtOnce(const void* kernel, const LaunchShape& shape);

    /// Puts the finished activities on the timeline, without waiting for the others.
    void collect();
    /// The total time of the kernels that have been collected.
    double kernelMilliseconds() const { return m_kernelMilliseconds; }

private:
    using EventHandle = Handle<cudaEvent_t, cudaEventDestroy>;

    struct Pending {
        Activity activity;
        EventHandle start;
        EventHandle stop;
    };

    EventHandle recordedEvent();
    void allowSharedMemory(const void* kernel, const LaunchShape& shape) const;
    LaunchFacts factsOf(const void* kernel, const LaunchShape& shape);

    cudaStream_t m_stream;
    const cudaDeviceProp* m_properties;
    bool m_isTimed;
    double m_peakBytesPerMillisecond = 0;
    std::deque<Pending> m_pending;
    std::vector<EventHandle> m_spare;
    double m_lastEnd = 0;
    double m_kernelMilliseconds = 0;
};

}  // namespace texelscope::cuda
