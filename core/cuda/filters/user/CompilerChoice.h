#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

namespace texelscope::cuda {

/// What a GPU and its driver can run.
struct KernelTarget {
    /// The compute capability, such as 90.
    int capability = 0;
    /// The newest CUDA that the driver runs, such as 12040 for 12.4.
    int driverVersion = 0;
};

/// An NVRTC that is installed.
struct CompilerAbilities {
    /// The version, counted as the driver's is.
    int version = 0;
    std::vector<int> capabilities;
};

struct CompilerChoice {
    std::size_t compiler = 0;
    /// The capability to compile for. If it is not the GPU's, the result is PTX, which the driver finishes.
    int capability = 0;
};

/// The first compiler that knows the GPU and whose machine code the driver runs, which it does up to its own
/// major version. Failing that, the first that is no newer than the driver, which can then finish its PTX.
inline std::optional<CompilerChoice> chooseCompiler(std::span<const CompilerAbilities> compilers,
                                                    const KernelTarget& target) {
    std::optional<CompilerChoice> throughPtx;
    for (std::size_t index = 0; index < compilers.size(); ++index) {
        const auto& [version, capabilities] = compilers[index];
        int nearest = 0;
        for (const int capability : capabilities)
            if (capability <= target.capability) nearest = std::max(nearest, capability);
        if (nearest == target.capability && version / 1000 <= target.driverVersion / 1000)
            return CompilerChoice{index, nearest};
        if (!throughPtx && nearest > 0 && version <= target.driverVersion) throughPtx = {index, nearest};
    }
    return throughPtx;
}

}  // namespace texelscope::cuda
