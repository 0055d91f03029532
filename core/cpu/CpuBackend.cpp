#include "core/cpu/CpuBackend.h"
#include "core/cpu/CpuParts.h"

#include <tbb/info.h>

namespace texelscope {
namespace {

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(const std::shared_ptr<Ledger>& ledger)
        : m_memory(makeHostMemory(ledger)), m_objects(makeHostObjects(ledger, *m_reductions)) {}

    BackendIdentity identity() const override { return {.name = "cpu", .processor = processorName()}; }
    std::int64_t slabTexels() const override {
        return std::int64_t{std::max(tbb::info::default_concurrency(), 2)} << 22;
    }

    MemoryBackend& memory() override { return *m_memory; }
    FilterBackend& filters() override { return *m_filters; }
    ReductionBackend& reductions() override { return *m_reductions; }
    ObjectBackend& objects() override { return *m_objects; }
    DrawingBackend& drawing() override { return *m_drawing; }

private:
    std::unique_ptr<MemoryBackend> m_memory;
    std::unique_ptr<FilterBackend> m_filters = makeHostFilters();
    std::unique_ptr<ReductionBackend> m_reductions = makeHostReductions();
    std::unique_ptr<ObjectBackend> m_objects;
    std::unique_ptr<DrawingBackend> m_drawing = makeHostDrawing();
};

}  // namespace

std::unique_ptr<Backend> makeCpuBackend(const std::shared_ptr<Ledger>& ledger) {
    return std::make_unique<CpuBackend>(ledger);
}

}  // namespace texelscope
