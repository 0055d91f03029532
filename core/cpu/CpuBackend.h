#pragma once

#include "core/backend/Backend.h"

namespace texelscope {

std::unique_ptr<Backend> makeCpuBackend(const std::shared_ptr<Ledger>& ledger);

}  // namespace texelscope
