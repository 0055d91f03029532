#pragma once

namespace texelscope::cuda {

/// Whether one access to a surface on the current GPU can move four scalars of a narrower format. CUDA does
/// not promise that, so it is tried once for each GPU.
bool surfacesMoveQuads();

}  // namespace texelscope::cuda
