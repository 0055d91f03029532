#include "core/backend/meshes/MarchingCubes.h"
#include "core/backend/objects/Dispatch.h"
#include "core/base/Stopwatch.h"
#include "core/cuda/CudaParts.h"
#include "core/cuda/objects/DeviceExecutor.cuh"

namespace texelscope::cuda {
namespace {

class DeviceObjects final : public ObjectBackend {
public:
    DeviceObjects(const Stream& stream, std::shared_ptr<Ledger> ledger, ReductionBackend& reductions)
        : m_stream(&stream), m_ledger(std::move(ledger)), m_reductions(&reductions) {}

    /// An algorithm waits for the host between its kernels, so it is timed by the clock.
    double apply(const ObjectOperation& operation, const OperationArgs& job) override {
        m_stream->synchronise();
        const Stopwatch stopwatch;
        run(job.task,
            [&](DeviceExecutor& executor) { applyToObjects(executor, *m_reductions, operation, job); });
        return stopwatch.milliseconds();
    }

    ObjectSums measure(const MeasuredBrick& brick, const Task& task) override {
        ObjectSums sums;
        run(task, [&](DeviceExecutor& executor) { sums = measureBrick(executor, brick); });
        return sums;
    }

    MeshPiece mesh(const MeshSlab& slab, const Task& task) override {
        MeshPiece piece;
        run(task, [&](DeviceExecutor& executor) { piece = marchCubes(executor, slab); });
        return piece;
    }

    bool releaseScratch() override { return m_pool.trim(0); }

private:
    void run(const Task& task, const std::function<void(DeviceExecutor&)>& work) {
        DeviceExecutor executor(*m_stream, m_pool, m_downloads, task);
        const std::exception_ptr failure = failureOf([&] { work(executor); });
        m_stream->synchronise();
        // Scratch that a failure left would be freed as an eviction, and the same work tried again for ever.
        m_pool.trim(failure ? 0 : m_ledger->usage(MemoryPool::Device).budget / 16);
        if (failure) std::rethrow_exception(failure);
    }

    const Stream* m_stream;
    std::shared_ptr<Ledger> m_ledger;
    ReductionBackend* m_reductions;
    ScratchPool m_pool{*m_stream};
    LinearDownloads m_downloads{*m_stream};
};

}  // namespace

std::unique_ptr<ObjectBackend> makeDeviceObjects(const Stream& stream, std::shared_ptr<Ledger> ledger,
                                                 ReductionBackend& reductions) {
    return std::make_unique<DeviceObjects>(stream, std::move(ledger), reductions);
}

}  // namespace texelscope::cuda
