#pragma once

#include "core/cuda/memory/DeviceStorage.h"

#include <list>

namespace texelscope::cuda {

/// Compiles and runs the user's kernels. Each stays loaded for as long as anything else has its source.
class UserKernels {
public:
    explicit UserKernels(const Stream& stream) : m_stream(&stream), m_textures(stream, "Filters") {}

    cudaLibrary_t libraryOf(const std::shared_ptr<const KernelSource>& source);

    /// Runs a user's kernel, and waits for it. Throws DeviceLost if it faults or is given up.
    void run(const UserKernel& kernel, const OperationArgs& job);

private:
    void awaitLaunch(const KernelSource& source) const;

    struct Loaded {
        std::weak_ptr<const KernelSource> source;
        /// The machine code, which CUDA may read until it unloads the library.
        std::string code;
        Handle<cudaLibrary_t, cudaLibraryUnload> library;
    };

    const Stream* m_stream;
    DeviceBuffer m_textures;
    std::list<Loaded> m_loaded;
};

}  // namespace texelscope::cuda
