#pragma once

#include "core/backend/DrawingBackend.h"
#include "core/backend/FilterBackend.h"
#include "core/backend/MemoryBackend.h"
#include "core/backend/ObjectBackend.h"
#include "core/backend/ReductionBackend.h"

namespace texelscope {

/// Where a GPU keeps its images. Only arrays can be drawn. With linear memory, kernels also work in a
/// caller's own arrays, and are neither timed nor waited for.
enum class GpuMemory : std::uint8_t { Arrays, Linear };

struct BackendIdentity {
    /// The back end's name: "cuda" or "cpu".
    std::string name;
    std::string processor;
    /// The GPU's index, or nothing for the CPU.
    std::optional<int> device;

    bool operator==(const BackendIdentity&) const = default;
};

/// The interface to one kind of processor, with a part for each job. The engine decides what to compute, and
/// when. A back end and its storage belong to the thread that made it.
class Backend : public Interface {
public:
    virtual BackendIdentity identity() const = 0;
    /// How many texels a light operation should take at a time, for the worker to stay responsive.
    virtual std::int64_t slabTexels() const = 0;

    /// Has all later work wait for what is queued in a caller's CUDA stream, and that stream for all earlier
    /// work.
    virtual void orderAfter(std::uintptr_t /*stream*/) {}
    virtual void orderBefore(std::uintptr_t /*stream*/) {}

    virtual MemoryBackend& memory() = 0;
    virtual FilterBackend& filters() = 0;
    virtual ReductionBackend& reductions() = 0;
    virtual ObjectBackend& objects() = 0;
    virtual DrawingBackend& drawing() = 0;
};

/// Gives an operation to the part of a back end that computes it, and returns the milliseconds spent
/// computing.
double applyOn(Backend& backend, const Operation& operation, const OperationArgs& arguments);

/// The slabs in which to apply an operation to a region, for the worker to stay responsive.
std::vector<Region> slabsFor(const Backend& backend, const Operation& operation, const Region& region,
                             std::int64_t channels);

}  // namespace texelscope
