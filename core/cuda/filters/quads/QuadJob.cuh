#pragma once

#include "core/cuda/filters/quads/QuadReader.cuh"
#include "core/cuda/filters/quads/QuadWriter.cuh"

namespace texelscope::cuda {

/// One array of an operation, as a kernel takes it.
template <class Coding, class ResultCoding = Coding>
struct QuadJob {
    QuadReader<Coding> in;
    QuadWriter<ResultCoding> out;
    /// The bytes that the operation reads and writes, if each texel is read once.
    std::int64_t bytes;
};

/// The jobs of an operation whose input and result have narrow scalars and the same channels.
template <class Coding, class ResultCoding>
auto quadJobsOf(const OperationArgs& job, const Border& border, const Coding& coding,
                const ResultCoding& ofResult) {
    const Storage& input = *job.in().storage;
    std::vector<QuadJob<Coding, ResultCoding>> jobs;
    for (const DeviceStorage::Part& part : DeviceStorage::of(*job.out).parts()) {
        const Index3 scalars{part.texel().channels, 1, 1};
        jobs.push_back({{input, DeviceStorage::of(input).partOf(part.firstChannel), border, coding},
                        {ScalarRows(part, job.out->shape().type),
                         Box({job.region.begin * scalars, job.region.end * scalars}), ofResult},
                        job.region.texels() * part.channels *
                            (bytesOf(input.shape().type) + bytesOf(job.out->shape().type))});
    }
    return jobs;
}

template <class Coding>
std::vector<QuadJob<Coding>> quadJobsOf(const OperationArgs& job, const Border& border,
                                        const Coding& coding) {
    return quadJobsOf(job, border, coding, coding);
}

}  // namespace texelscope::cuda
