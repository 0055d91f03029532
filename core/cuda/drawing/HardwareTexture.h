#pragma once

#include "core/cuda/memory/Array.h"

namespace texelscope::cuda {

std::unique_ptr<TextureUnit> makeHardwareTexture(const TextureSpec& spec, const std::string& owner,
                                                 const Stream& stream);

}  // namespace texelscope::cuda
