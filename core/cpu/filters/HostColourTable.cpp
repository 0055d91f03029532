#include "core/cpu/filters/HostOperations.h"
#include "core/cpu/filters/Rows.h"
#include <tbb/parallel_for.h>

namespace texelscope {

void applyOnHost(const ColourTable& table, const OperationArgs& job) {
    const std::int64_t channels = job.out->shape().channels;
    const Int3& at = table.lookUp.channels;
    const std::vector<Region> slabs = splitIntoSlabs(job.region, (1 << 16) / channels);
    job.visitValues([&]<class Real>(const ValueCoding<Real>& coding) {
        tbb::parallel_for(std::size_t{0}, slabs.size(), [&](std::size_t index) {
            job.task.throwIfCancelled();
            const std::int64_t width = slabs[index].size().x;
            std::vector<Real> values(width * channels);
            for (const Region& row : splitIntoSlabs(slabs[index], width)) {
                readRun(ScalarRun::ofTexels(*job.in().storage, row.begin, width), coding, values.data());
                for (std::int64_t x = 0; x < width; ++x) {
                    Real* const texel = &values[x * channels];
                    const Float3 colour = table.lookUp(
                        table.entries->data(),
                        Vector3<Real>{texel[at.x], texel[at.y], texel[at.z]}.template as<float>());
                    for (int axis = 0; axis < 3; ++axis) texel[at[axis]] = colour[axis];
                }
                writeRun(ScalarRun::ofTexels(*job.out, row.begin, width), coding, values.data());
            }
        });
    });
}

}  // namespace texelscope
