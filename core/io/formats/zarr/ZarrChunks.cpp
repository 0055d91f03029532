#include "core/io/formats/zarr/ZarrChunks.h"

#include <fmt/ranges.h>

#include <cstring>

namespace texelscope {

std::pair<Shape, std::int64_t> ZarrChunks::locate(Shape place) const {
    place.resize(rank);
    std::int64_t entry = 0;
    for (std::size_t axis = 0; axis < shard.size(); ++axis) {
        entry = (entry * shard[axis]) + (place[axis] % shard[axis]);
        place[axis] /= shard[axis];
    }
    return {place, entry};
}

std::string ZarrChunks::keyOf(const Shape& file, char between) const {
    const std::string text(1, between);
    return fmt::format("{}{}", hasPrefix ? 'c' + text : "", fmt::join(file, text));
}

std::int64_t ZarrChunks::indexBytes() const {
    return checkedProduct(productOf(shard), sizeof(IndexEntry)) +
           (4 * static_cast<std::int64_t>(indexCoding.steps()));
}

std::vector<ZarrChunks::IndexEntry> ZarrChunks::decodeIndex(Bytes stored) const {
    std::vector<IndexEntry> index(productOf(shard));
    indexCoding.decode(stored, std::as_writable_bytes(std::span(index)));
    return index;
}

void ZarrChunks::fillChunk(WritableBytes out) const {
    for (std::size_t at = 0; at < out.size(); at += fill.size())
        std::memcpy(&out[at], fill.data(), fill.size());
}

void namingChunk(const std::string& key, const std::function<void()>& work) {
    try {
        work();
    } catch (const Damaged& error) {
        throw Damaged(fmt::format("chunk {}: {}", key, error.what()));
    } catch (const BadData& error) {
        throw BadData(fmt::format("chunk {}: {}", key, error.what()));
    }
}

}  // namespace texelscope
