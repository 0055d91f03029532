#include "core/cuda/CudaParts.h"
#include "core/cuda/blocks/DeviceBlocks.h"
#include "core/cuda/filters/Fields.h"
#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/UserKernels.h"

namespace texelscope::cuda {
namespace {

class DeviceFilters final : public FilterBackend {
public:
    explicit DeviceFilters(const Stream& stream) : m_stream(&stream) {}

    double apply(const Operation& operation, const OperationArgs& job) override {
        m_stream->synchronise();
        const double before = m_stream->recorder().kernelMilliseconds();
        if (const auto* const own = std::get_if<UserKernel>(&operation))
            m_userKernels.run(*own, job);
        else if (const auto* const function = std::get_if<FieldFunction>(&operation))
            m_fields.apply(*function, job);
        else if (const auto* const coding = std::get_if<BlockCoding>(&operation))
            codeBlocks(*coding, job, *m_stream);
        else
            applyOnDevice(operation, job, m_scratch, *m_stream);
        m_stream->synchronise();
        return m_stream->recorder().kernelMilliseconds() - before;
    }
    void compile(const std::shared_ptr<const KernelSource>& source) override {
        m_userKernels.libraryOf(source);
    }

private:
    const Stream* m_stream;
    DeviceBuffer m_scratch{*m_stream, "Filters"};
    UserKernels m_userKernels{*m_stream};
    Fields m_fields{*m_stream};
};

}  // namespace

std::unique_ptr<FilterBackend> makeDeviceFilters(const Stream& stream) {
    return std::make_unique<DeviceFilters>(stream);
}

}  // namespace texelscope::cuda
