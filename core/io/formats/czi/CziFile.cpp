#include "core/io/formats/czi/CziFile.h"

#include "core/base/Errors.h"

#include <fmt/format.h>

#include <cstring>

namespace texelscope {
namespace {

constexpr std::int64_t cziSegmentHeaderBytes = 32;

#pragma pack(push, 1)
struct CziHeader {
    std::array<std::byte, 48> versionAndIds;
    std::int32_t part;
    std::int64_t directory;
    std::int64_t metadata;
    std::int32_t isUpdatePending;
    std::int64_t attachments;
};

struct CziEntry {
    std::array<char, 2> schema;
    std::int32_t pixelType;
    std::int64_t position;
    std::int32_t part;
    std::int32_t compression;
    std::array<std::byte, 6> spare;
    std::int32_t dimensions;
};

struct CziDimension {
    std::array<char, 4> name;
    std::int32_t start;
    std::int32_t size;
    float coordinate;
    std::int32_t stored;
};

struct CziSubblockHeader {
    std::int32_t metadataBytes;
    std::int32_t attachmentBytes;
    std::int64_t dataBytes;
    CziEntry entry;
};

struct CziAttachment {
    std::array<std::byte, 12> schema;
    std::int64_t position;
    std::int32_t part;
    std::array<std::byte, 16> id;
    std::array<char, 8> type;
    std::array<char, 80> name;
};
#pragma pack(pop)

/// Where the content of a segment begins. Throws BadData unless a segment of this kind is at the position.
std::int64_t cziSegmentAt(const File& file, std::int64_t position, std::string_view kind,
                          std::string_view what) {
    file.require(position, cziSegmentHeaderBytes, what);
    if (!file.text(position, 16).starts_with(kind))
        throw BadData(fmt::format("it is damaged: {} is not where it should be.", what));
    return position + cziSegmentHeaderBytes;
}

CziHeader cziHeaderOf(const File& file) {
    return readHeader<CziHeader>(file, cziSegmentHeaderBytes);
}

std::int64_t checkedDimensionCount(const CziEntry& entry) {
    constexpr std::int32_t most = 40;
    if (entry.schema != std::array{'D', 'V'} || entry.dimensions < 0 || entry.dimensions > most)
        throw BadData("it is damaged: a subblock's entry makes no sense.");
    return entry.dimensions;
}

}  // namespace

CziPixels CziPixels::of(std::int32_t code) {
    using enum ScalarType;
    static const std::map<std::int32_t, CziPixels> known{
        {0, {UInt8, "v"}},    {1, {UInt16, "v"}},    {2, {Float32, "v"}},  {3, {UInt8, "RGB"}},
        {4, {UInt16, "RGB"}}, {8, {Float32, "RGB"}}, {9, {UInt8, "RGBA"}}, {10, {Float32, "ri"}},
        {12, {Int32, "v"}},   {13, {Float64, "v"}}};
    if (!known.contains(code))
        throw BadData(fmt::format("its pixels are of type {}, which is not supported.", code));
    return known.at(code);
}

CziSubblock::Extent CziSubblock::along(char dimension) const {
    const auto found = std::ranges::find(dimensions, dimension, &std::pair<char, Extent>::first);
    return found != dimensions.end() ? found->second : Extent();
}

CziBytes dataOf(const CziSubblock& subblock) {
    constexpr std::int64_t shortestHeader = 256;
    const File& file = *subblock.file;
    const std::int64_t start = cziSegmentAt(file, subblock.position, "ZISRAWSUBBLOCK", "a subblock");
    const auto header = readHeader<CziSubblockHeader>(file, start);
    const std::int64_t headerBytes = std::max<std::int64_t>(
        shortestHeader, sizeof header + (checkedDimensionCount(header.entry) * sizeof(CziDimension)));
    if (header.metadataBytes < 0 || header.dataBytes < 0)
        throw BadData("it is damaged: a subblock has a negative size.");
    const CziBytes data{start + headerBytes + header.metadataBytes, header.dataBytes};
    file.require(data.offset, data.size, "a subblock");
    return data;
}

CziFile::CziFile(SharedFile file) : m_file(std::move(file)), m_parts{{0, m_file}} {
    const CziHeader header = cziHeaderOf(*m_file);
    if (header.part != 0)
        throw BadData("it is a later part of an acquisition. Open the first file, whose name has no number "
                      "in brackets.");
    if (header.directory == 0)
        throw BadData("it has no directory, so it is still being written or its acquisition was cut off. ZEN "
                      "can repair it.");
}

SharedFile CziFile::partNumbered(std::int32_t part) const {
    SharedFile& file = m_parts[part];
    if (file) return file;
    const std::filesystem::path& first = m_file->path();
    const auto nameWith = [&](std::string_view gap) {
        return fmt::format("{}{}({}){}", first.stem().string(), gap, part, first.extension().string());
    };
    std::error_code ignored;
    return file = openDataFile(*m_file,
                               nameWith(exists(first.parent_path() / nameWith(" "), ignored) ? " " : ""));
}

std::vector<CziSubblock> CziFile::subblocks() const {
    constexpr std::int64_t directoryHeaderBytes = 128;
    std::int64_t at =
        cziSegmentAt(*m_file, cziHeaderOf(*m_file).directory, "ZISRAWDIRECTORY", "the directory");
    const std::int64_t count = readHeader<std::uint32_t>(*m_file, at);
    m_file->require(at += directoryHeaderBytes, count * static_cast<std::int64_t>(sizeof(CziEntry)),
                    "the directory");
    std::vector<CziSubblock> all(count);
    for (CziSubblock& subblock : all) {
        const auto entry = readHeader<CziEntry>(*m_file, at);
        std::vector<CziDimension> dimensions(checkedDimensionCount(entry));
        const WritableBytes bytes = std::as_writable_bytes(std::span(dimensions));
        m_file->require(at += sizeof entry, std::ssize(bytes), "the directory");
        m_file->read(std::exchange(at, at + std::ssize(bytes)), bytes);
        subblock = {partNumbered(entry.part), entry.position, CziPixels::of(entry.pixelType),
                    entry.compression};
        subblock.file->require(subblock.position, cziSegmentHeaderBytes, "a subblock");
        for (const CziDimension& dimension : dimensions)
            subblock.dimensions.emplace_back(
                dimension.name.front(),
                CziSubblock::Extent{dimension.start, dimension.size,
                                    dimension.stored != 0 ? dimension.stored : dimension.size});
    }
    return all;
}

std::string CziFile::metadata() const {
    constexpr std::int64_t metadataHeaderBytes = 256;
    const std::int64_t position = cziHeaderOf(*m_file).metadata;
    if (position == 0) return {};
    const std::int64_t start = cziSegmentAt(*m_file, position, "ZISRAWMETADATA", "the metadata");
    const std::int64_t length = readHeader<std::uint32_t>(*m_file, start);
    m_file->require(start + metadataHeaderBytes, length, "the metadata");
    return m_file->text(start + metadataHeaderBytes, length);
}

std::vector<double> CziFile::timeStamps() const {
    constexpr std::int64_t headerBytes = 256;
    const std::int64_t position = cziHeaderOf(*m_file).attachments;
    if (position == 0) return {};
    const std::int64_t start = cziSegmentAt(*m_file, position, "ZISRAWATTDIR", "the list of attachments");
    const std::int64_t count = readHeader<std::uint32_t>(*m_file, start);
    for (std::int64_t index = 0; index < count; ++index) {
        const auto entry =
            readHeader<CziAttachment>(*m_file, start + headerBytes + (index * sizeof(CziAttachment)));
        if (!std::string_view(entry.type.data(), entry.type.size()).starts_with("CZTIMS") || entry.part != 0)
            continue;
        // The attachment has its length and the number of stamps, and then the stamps.
        const std::int64_t data =
            cziSegmentAt(*m_file, entry.position, "ZISRAWATTACH", "the time stamps") + headerBytes;
        const std::int64_t stamps = readHeader<std::uint32_t>(*m_file, data + 4);
        m_file->require(data + 8, stamps * 8, "the time stamps");
        std::vector<double> times(stamps);
        m_file->read(data + 8, std::as_writable_bytes(std::span(times)));
        return times;
    }
    return {};
}

}  // namespace texelscope
