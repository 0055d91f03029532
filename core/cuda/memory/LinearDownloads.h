#pragma once

#include "core/base/HostBuffer.h"
#include "core/cuda/memory/Buffer.h"

namespace texelscope::cuda {

/// Copies linear memory to the host through pinned memory. Several threads empty one half of that while the
/// GPU fills the other, because touching fresh pages takes longer than the transfer does.
class LinearDownloads {
public:
    explicit LinearDownloads(const Stream& stream) : m_stream(&stream), m_pinned(stream, "Transfers") {}

    /// Copies after all earlier work of the stream, and waits for that.
    void download(const BufferView& from, WritableBytes to);

private:
    const Stream* m_stream;
    PinnedBuffer m_pinned;
};

}  // namespace texelscope::cuda
