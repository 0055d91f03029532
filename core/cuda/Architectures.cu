#include "core/cuda/Architectures.h"

#include <algorithm>

namespace texelscope::cuda {

int oldestCapability() {
    return std::min({__CUDA_ARCH_LIST__}) / 10;
}

}  // namespace texelscope::cuda
