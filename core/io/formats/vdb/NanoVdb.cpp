#include "core/io/arrays/Codecs.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/vdb/NanoGrid.h"
#include "core/io/sparse/GridDataset.h"
#include "core/io/store/ByteStore.h"

#include <fmt/format.h>

// A file is a series of segments, each of which lists its grids and then holds them. A bare buffer of grids,
// as programs dump it, has no such lists.

namespace texelscope {
namespace {

// NOLINTNEXTLINE(performance-enum-size): the size is the file's.
enum class NanoCodec : std::uint16_t { None, Zip, Blosc };

struct NanoSegment {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::uint16_t grids;
    NanoCodec codec;
};

/// A segment's entry for a grid, which the grid's name follows.
struct NanoEntry {
    std::int64_t gridBytes;
    std::int64_t storedBytes;
    std::array<std::byte, 120> repeatedByTheGrid;
    std::uint32_t nameBytes;
    std::array<std::byte, 36> counts;
};
static_assert(sizeof(NanoEntry) == 176);

ByteReader readerOfStore(SharedBytes store, std::int64_t size) {
    return {size,
            [store = std::move(store)](std::int64_t offset, WritableBytes out) { store->read(offset, out); }};
}

/// A compressed grid is one stream, or for Blosc one for each gibibyte. Each stream follows its length.
ByteReader unpackedGrid(const SharedFile& file, std::int64_t offset, const NanoEntry& entry,
                        NanoCodec codec) {
    if (codec == NanoCodec::None)
        return readerOfStore(bytesInPlace(file, offset, entry.gridBytes), entry.gridBytes);
    if (codec > NanoCodec::Blosc) throw BadData("it is compressed in an unknown way.");
    if (entry.gridBytes / 100'000 > entry.storedBytes)
        throw BadData("it is damaged: a grid is too large for its compressed bytes.");
    const auto decode = [=](WritableBytes out, const Task& task) {
        const std::size_t streamBytes = codec == NanoCodec::Blosc ? std::size_t{1} << 30 : out.size();
        for (std::int64_t at = offset; !out.empty(); out = out.subspan(std::min(streamBytes, out.size()))) {
            task.throwIfCancelled();
            const auto length = readHeader<std::int64_t>(*file, at);
            file->require(at += sizeof length, length, "a compressed grid");
            decompress(codec == NanoCodec::Blosc ? Codec::Blosc : Codec::Deflate,
                       bytesOfText(file->text(at, length)), out.first(std::min(streamBytes, out.size())));
            at += length;
        }
    };
    return readerOfStore(bytesDecodedOnce(entry.gridBytes, decode), entry.gridBytes);
}

/// Adds the grids of the segment at an offset, and returns the offset of the next.
std::int64_t readNanoSegment(const SharedFile& file, std::int64_t offset, std::vector<SparseGrid>& grids) {
    const auto segment = readHeader<NanoSegment>(*file, offset);
    if (!std::string_view(segment.magic.data(), segment.magic.size()).starts_with("NanoVDB"))
        throw BadData("it is damaged: a segment does not begin where it should.");
    offset += sizeof segment;
    std::vector<std::pair<NanoEntry, std::string>> entries;
    for (int grid = 0; grid < segment.grids; ++grid) {
        const auto entry = readHeader<NanoEntry>(*file, offset);
        file->require(offset += sizeof entry, entry.nameBytes, "a grid's name");
        const std::string name = file->text(offset, entry.nameBytes);
        entries.emplace_back(entry, name.substr(0, name.find('\0')));
        offset += entry.nameBytes;
    }
    for (const auto& [entry, name] : entries) {
        if (entry.gridBytes < 1 || entry.storedBytes < 1) throw BadData("it is damaged: a grid has no size.");
        file->require(offset, entry.storedBytes, "a grid");
        grids.emplace_back(nanoGridOf(unpackedGrid(file, offset, entry, segment.codec))).facts.name = name;
        offset += entry.storedBytes;
    }
    return offset;
}

/// Whether a file starts with a grid and not with a segment. The first versions give both the same magic
/// number, but where a segment has its version, a grid has its checksum.
bool isBareBuffer(const File& file) {
    constexpr int majorShift = 21;
    const auto segment = readHeader<NanoSegment>(file, 0);
    const bool isPlausible = segment.version >> majorShift < 64 && segment.codec <= NanoCodec::Blosc;
    return segment.magic.back() == '1' || (segment.magic.back() == '0' && !isPlausible);
}

std::vector<Dataset> openNanoVdb(const SharedFile& file, const OpenOptions& /*options*/) {
    std::vector<SparseGrid> grids;
    const bool isBare = isBareBuffer(*file);
    for (std::int64_t offset = 0; offset < file->size();) {
        if (!isBare) {
            offset = readNanoSegment(file, offset, grids);
            continue;
        }
        const std::int64_t length = std::max<std::int64_t>(nanoGridLength(byteReaderOf(file), offset), 1);
        grids.push_back(nanoGridOf(readerOfStore(bytesInPlace(file, offset, length), length)));
        offset += length;
    }
    return datasetsOfGrids(grids);
}

}  // namespace

Format nanoVdbFormat() {
    return {
        .name = "NanoVDB",
        .extensions = {"nvdb"},
        .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with("NanoVDB"); },
        .open = openNanoVdb,
        .mayBeSparse = true};
}

}  // namespace texelscope
