#pragma once

namespace texelscope::cuda {

/// The lowest compute capability that the kernels were built for, such as 75. The driver compiles them for
/// any later one.
int oldestCapability();

}  // namespace texelscope::cuda
