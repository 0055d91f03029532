#pragma once

#include "core/backend/Backend.h"

namespace texelscope {

// The parts of the CPU back end, one for each job.

std::unique_ptr<MemoryBackend> makeHostMemory(std::shared_ptr<Ledger> ledger);
std::unique_ptr<FilterBackend> makeHostFilters();
std::unique_ptr<ReductionBackend> makeHostReductions();
std::unique_ptr<ObjectBackend> makeHostObjects(std::shared_ptr<Ledger> ledger, ReductionBackend& reductions);
std::unique_ptr<DrawingBackend> makeHostDrawing();

}  // namespace texelscope
