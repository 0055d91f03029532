#pragma once

// clang 19 includes this header, which CUDA 13 no longer has. It declares what nvcc has built in,
// which is enough to check kernels without compiling them.
__attribute__((device)) void __nv_tex_surf_handler(const char* operation, ...);

#include <surface_indirect_functions.h>
