#include "core/io/store/Inflating.h"

#include "core/base/HostBudget.h"

#include <mutex>

namespace texelscope {
namespace {

class InflatingSource final : public Source {
public:
    InflatingSource(const ImageShape& shape, std::function<std::unique_ptr<Stream>()> open,
                    std::optional<std::uint32_t> crc32, std::shared_ptr<const Source> decodedOnce)
        : m_shape(shape), m_open(std::move(open)), m_crc32(crc32), m_decodedOnce(std::move(decodedOnce)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        if (!readInOrder(region, out)) m_decodedOnce->read(subresource, region, out);
    }

    bool isSequential() const override { return true; }

private:
    bool readInOrder(const Region& region, WritableBytes out) const {
        const std::int64_t first = m_shape.region().offsetOf(region.begin);
        const bool isOneRun =
            m_shape.region().offsetOf(region.end - Index3{1, 1, 1}) - first + 1 == region.texels();
        const std::scoped_lock lock(m_mutex);
        m_outOfOrder = m_outOfOrder || !isOneRun || (first != 0 && first != m_next);
        // A failure, like the end, leaves no stream behind.
        std::unique_ptr<Stream> stream = std::move(m_stream);
        m_next = 0;
        if (m_outOfOrder) return false;
        if (first == 0) stream = m_open();
        try {
            stream->read(out, "the texels");
        } catch (const Truncated&) {
            m_outOfOrder = true;  // Decoding it whole tells how much of the whole is there.
            return false;
        }
        if (first + region.texels() == m_shape.size.product()) {
            stream->verify(m_crc32);
        } else {
            m_stream = std::move(stream);
            m_next = first + region.texels();
        }
        return true;
    }

    ImageShape m_shape;
    std::function<std::unique_ptr<Stream>()> m_open;
    std::optional<std::uint32_t> m_crc32;
    std::shared_ptr<const Source> m_decodedOnce;
    mutable std::mutex m_mutex;
    mutable std::unique_ptr<Stream> m_stream;
    /// The texel that the stream is at.
    mutable std::int64_t m_next = 0;
    mutable bool m_outOfOrder = false;
};

}  // namespace

SharedBytes bytesInflatedInBlocks(std::int64_t size, std::function<std::unique_ptr<Stream>()> open,
                                  std::optional<std::uint32_t> crc32) {
    constexpr std::int64_t stateBytes = 90'000;
    const std::int64_t blocks = std::clamp<std::int64_t>(hostBudget() / 12 / stateBytes, 16, 4096);
    const std::int64_t blockBytes = divideRoundingUp(size, blocks);
    const auto starts = std::make_shared<std::vector<std::unique_ptr<Stream>>>();
    const auto inflate = [starts](std::int64_t block, WritableBytes out) {
        starts->at(block)->fork()->read(out, "the texels");
    };
    return bytesInBlocks(size, blockBytes, inflate, [=, open = std::move(open)](const Task& task) {
        starts->clear();
        const std::unique_ptr<Stream> stream = open();
        for (std::int64_t done = 0; done < size; done += blockBytes) {
            task.report(done, size);
            starts->push_back(stream->fork());
            stream->skip(std::min(blockBytes, size - done), "a part of the texels");
        }
        stream->verify(crc32);
    });
}

std::shared_ptr<const Source> inflatingSource(const ImageShape& shape,
                                              std::function<std::unique_ptr<Stream>()> open,
                                              std::optional<std::uint32_t> crc32,
                                              std::shared_ptr<const Source> decodedOnce) {
    return std::make_shared<InflatingSource>(shape, std::move(open), crc32, std::move(decodedOnce));
}

}  // namespace texelscope
