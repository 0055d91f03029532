#pragma once

#include "core/backend/KernelWatch.h"

#include <cuda_runtime_api.h>

#include <string_view>
#include <utility>

namespace texelscope::cuda {

/// Throws OutOfMemory, DeviceLost or DeviceError if `status` is a failure. `doing` completes "CUDA failed
/// while".
void check(cudaError_t status, std::string_view doing);

/// Owns one of CUDA's handles.
template <class T, auto Destroy>
class Handle {
public:
    Handle() = default;
    Handle(Handle&& other) noexcept : m_value(std::exchange(other.m_value, T{})) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(m_value, other.m_value);
        return *this;
    }
    ~Handle() {
        // Nothing can be done about a failure here, but it must not be blamed on the next launch. After a
        // kernel that never ends, destroying the handle would block for ever.
        if (m_value != T{} && !KernelWatch::instance().hasGivenUp() && Destroy(m_value) != cudaSuccess)
            cudaGetLastError();
    }

    T get() const { return m_value; }

    /// The address into which a CUDA call writes the handle that it creates.
    T* receiver() { return &m_value; }

private:
    T m_value{};
};

}  // namespace texelscope::cuda
