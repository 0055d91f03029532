#pragma once

#include "core/backend/Backend.h"

namespace texelscope {

// As Backend's functions of the same purpose.

void findExtremesOnHost(const Operand& image, int channel, Storage& macrocells, const Task& task);
void findEdgesOnHost(const Operand& image, int channel, const Storage& macrocells, Storage& edges,
                     const Task& task);
void castOnHost(const RayCastJob& rayJob, const Region& pixels, std::span<float> out);

}  // namespace texelscope
