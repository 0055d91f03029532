#include "core/cuda/CudaParts.h"
#include "core/cuda/blocks/DeviceBlocks.h"
#include "core/cuda/filters/Fields.h"
#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/user/UserKernels.h"
#include "core/cuda/memory/DeviceStorage.h"

namespace texelscope::cuda {
namespace {

class DeviceFilters final : public FilterBackend {
public:
    explicit DeviceFilters(const Stream& stream) : m_stream(&stream) {}

    double apply(const Operation& operation, const OperationArgs& job) override {
        return m_stream->timeKernels([&] {
            if (const auto* const own = std::get_if<UserKernel>(&operation))
                runInArrays(*own, job);
            else if (const auto* const function = std::get_if<FieldFunction>(&operation))
                m_fields.apply(*function, job);
            else if (const auto* const coding = std::get_if<BlockCoding>(&operation))
                codeBlocks(*coding, job, *m_stream);
            else
                applyOnDevice(operation, job, m_scratch, *m_stream);
        });
    }
    void compile(const std::shared_ptr<const KernelSource>& source) override {
        m_userKernels.libraryOf(source);
    }

private:
    /// A user's kernel samples a texture, so images in linear memory go through arrays.
    void runInArrays(const UserKernel& kernel, OperationArgs job) {
        const DeviceStorage& in = DeviceStorage::of(*job.in().storage);
        const DeviceStorage& out = DeviceStorage::of(*job.out);
        if (!in.isLinear()) {
            m_userKernels.run(kernel, job);
            return;
        }
        const auto arraysFor = [this](const Storage& image) {
            return DeviceStorage(image.shape(),
                                 makeArrays(m_stream->device(), {image.shape()}, "Your kernel"), {});
        };
        const DeviceStorage input = arraysFor(in);
        DeviceStorage result = arraysFor(out);
        copyRegion(in, input, in.shape().region(), m_scratch, *m_stream);
        std::tie(job.inputs.front().storage, job.out) = std::pair(&input, &result);
        m_userKernels.run(kernel, job);
        copyRegion(result, out, job.region, m_scratch, *m_stream);
        m_stream->synchronise();
    }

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
