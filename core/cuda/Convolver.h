#pragma once

#include "core/cuda/ArrayStorage.h"

namespace texelscope::cuda {

/// Backend::convolve for arrays. It takes the fused kernel where that applies, and otherwise one pass for
/// each axis.
class Convolver {
public:
    explicit Convolver(const Stream& stream);

    double convolve(const Operand& in, const Separable& kernel, const Region& region, const ArrayStorage& out,
                    const Task& task);

private:
    double convolveInPasses(const Operand& in, const Separable& kernel, const Region& region,
                            const ArrayStorage& out, const Task& task);

    template <class Launches>
    double timed(const Launches& launches) {
        m_start.record(*m_stream);
        launches();
        m_stop.record(*m_stream);
        return m_stop.millisecondsSince(m_start);
    }

    const Stream* m_stream;
    Event m_start;
    Event m_stop;
    DeviceBuffer m_scratch;
};

}  // namespace texelscope::cuda
