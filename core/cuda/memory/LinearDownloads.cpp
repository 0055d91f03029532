#include "core/cuda/memory/LinearDownloads.h"

#include "core/base/HostBudget.h"

#include <cstring>
#include <tbb/parallel_for.h>

namespace texelscope::cuda {

void LinearDownloads::download(const BufferView& from, WritableBytes to) {
    if (to.empty()) return;
    const std::int64_t piece = std::min({from.size(), hostBrickBytes(), std::int64_t{16} << 20});
    const BufferView pinned = m_pinned.resize(2 * piece);
    const auto halfFor = [&](std::int64_t offset) {
        return pinned.part(offset / piece % 2 * piece, std::min(piece, from.size() - offset));
    };
    const auto request = [&](std::int64_t offset) {
        const BufferView half = halfFor(offset);
        m_stream->recorder().record({ActivityKind::Download, "downloading", half.size()},
                                    [&] { copyAsync(from.part(offset, half.size()), half, *m_stream); });
    };
    request(0);
    for (std::int64_t offset = 0; offset < from.size(); offset += piece) {
        m_stream->synchronise();
        if (offset + piece < from.size()) request(offset + piece);
        const Bytes landed = halfFor(offset).as();
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, landed.size(), 1 << 20), [&](const auto& range) {
            std::memcpy(&to[offset + range.begin()], &landed[range.begin()], range.size());
        });
    }
}

}  // namespace texelscope::cuda
