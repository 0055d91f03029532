#include "core/io/store/Payload.h"

#include "core/base/HostBudget.h"
#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/io/store/Inflating.h"

#include <fmt/printf.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <regex>

namespace texelscope {
namespace {

/// One file's part of the texels.
struct FileExtent {
    SharedFile file;
    std::int64_t offset = 0;
    std::int64_t skipDecoded = 0;
};

std::int64_t afterLines(const File& file, std::int64_t offset, std::int64_t lines) {
    while (lines > 0) {
        const std::string text = file.text(offset, 4096);
        if (text.empty()) throw Damaged("the file is truncated: it ends within the lines to be skipped.");
        const std::size_t end = text.find('\n');
        offset += end == std::string::npos ? std::ssize(text) : static_cast<std::int64_t>(end) + 1;
        if (end != std::string::npos) --lines;
    }
    return offset;
}

bool isPlain(const Payload& payload) {
    return payload.compression == Compression::None && payload.spelling == Spelling::Binary;
}

FileExtent locate(const Payload& payload, std::size_t index, ScalarType type, std::int64_t size) {
    FileExtent extent{payload.file, payload.offset};
    if (!payload.dataFiles.empty()) extent = {openDataFile(*payload.file, payload.dataFiles[index])};
    const File& file = *extent.file;
    extent.offset = afterLines(file, extent.offset, payload.skipLines);

    if (payload.skipBytes < 0 && (payload.skipBytes != Payload::atEnd || !isPlain(payload)))
        throw BadData(fmt::format(
            "the number of bytes to skip is {}. Only uncompressed binary data may give -1, and none less.",
            payload.skipBytes));

    if (payload.compression != Compression::None) {
        const std::int64_t present = std::max<std::int64_t>(file.size() - extent.offset, 0);
        if (payload.compression != Compression::Bzip2 && size / maxDeflateRatio > present)
            throw Damaged(fmt::format("the file is truncated: {} compressed bytes cannot hold the {} that "
                                      "its header promises. Copy or export it again.",
                                      present, size));
        extent.skipDecoded = payload.skipBytes;
        return extent;
    }
    extent.offset += payload.skipBytes == Payload::atEnd
                         ? std::max<std::int64_t>(file.size() - extent.offset - size, 0)
                         : std::min(payload.skipBytes, file.size());
    // A number spelled out takes at least one digit.
    file.require(extent.offset, payload.spelling == Spelling::Decimal ? size / bytesOf(type) : size,
                 "the texels");
    return extent;
}

template <class T>
T parseScalar(std::string_view word, std::int64_t index, ScalarType type) {
    if (const auto value = toNumber<Arithmetic<T>>(word)) return *value;
    // Writers also spell whole numbers as 1.0 or 1e3, and floats with more range than they hold.
    if (const auto value = toNumber<double>(word)) {
        const bool inRange = *value >= static_cast<double>(std::numeric_limits<T>::lowest()) &&
                             *value <= static_cast<double>(std::numeric_limits<T>::max());
        if (inRange && (isFloat(type) || std::trunc(*value) == *value))
            return static_cast<Arithmetic<T>>(*value);
    }
    throw BadData(fmt::format("value {} of the data is \"{}\", which is not a {}.", index + 1,
                              word.substr(0, 40), nameOf(type)));
}

}  // namespace

void parseDecimal(std::string_view text, ScalarType type, WritableBytes out, const Task& task) {
    constexpr std::string_view separators = " \t\r\n\v\f,";
    const std::int64_t count = std::ssize(out) / bytesOf(type);
    const bool hasCommas = text.find(',') != std::string_view::npos;
    visitScalar(type, [&]<class T>() {
        for (std::int64_t index = 0; index < count; ++index) {
            if (index % 65536 == 0) task.checkpoint(index, count);
            const std::size_t begin = text.find_first_not_of(separators);
            if (begin == std::string_view::npos)
                throw Damaged(
                    fmt::format("the file is truncated: it holds {} values of {}. Copy or export it again.",
                                index, count));
            text.remove_prefix(begin);
            const std::string_view word = text.substr(0, text.find_first_of(separators));
            storeScalar(out.data(), index, parseScalar<T>(word, index, type));
            text.remove_prefix(word.size());
        }
    });
    const std::string_view rest = trimmed(text, separators);
    if (hasCommas && toNumber<double>(rest.substr(0, rest.find_first_of(separators))))
        throw BadData(fmt::format("it holds more than the {} values in its header. If it has decimal commas, "
                                  "replace them with points.",
                                  count));
}

namespace {

std::unique_ptr<Stream> streamAt(const FileExtent& extent, Compression compression) {
    std::unique_ptr<Stream> stream = Stream::open(extent.file, extent.offset, compression);
    stream->skip(extent.skipDecoded, "the header");
    return stream;
}

void parseHexadecimal(std::string text, WritableBytes out) {
    std::erase_if(text, [](char letter) { return whitespace.find(letter) != std::string_view::npos; });
    if (text.size() / 2 < out.size()) throw Truncated("the texels", out.size(), text.size() / 2);
    for (std::size_t index = 0; index < out.size(); ++index) {
        const char* const digits = &text[2 * index];
        std::uint8_t value = 0;
        if (std::from_chars(digits, digits + 2, value, 16).ptr != digits + 2)
            throw BadData(fmt::format("byte {} of the data is not hexadecimal.", index + 1));
        out[index] = std::byte{value};
    }
}

void decode(const Payload& payload, const FileExtent& extent, ScalarType type, WritableBytes out,
            const Task& task) {
    if (payload.spelling == Spelling::Decimal) {
        parseDecimal(extent.file->text(extent.offset, extent.file->size()), type, out, task);
    } else if (payload.spelling == Spelling::Hexadecimal) {
        parseHexadecimal(extent.file->text(extent.offset, extent.file->size()), out);
    } else {
        const auto stream = streamAt(extent, payload.compression);
        stream->read(out, "the texels", task);
        stream->verify(payload.crc32);
    }
}

bool isOneDeflatedStream(const Payload& payload) {
    return (payload.compression == Compression::Wrapped || payload.compression == Compression::Deflate) &&
           payload.dataFiles.size() <= 1;
}

bool isTooLargeToKeep(std::int64_t size) {
    return size > hostBudget() / 2;
}

/// One file's part of the texels, whose file is reopened for each read. There may be more files than a
/// process can keep open.
struct ClosedExtent {
    FileExtent reopened() const {
        stamp.requireOf(path);
        return {std::make_shared<const File>(path), offset, skipDecoded};
    }

    std::filesystem::path path;
    FileStamp stamp;
    std::int64_t offset = 0;
    std::int64_t skipDecoded = 0;
};

class BytesInFiles final : public ByteStore {
public:
    BytesInFiles(std::vector<ClosedExtent> extents, std::int64_t extentSize)
        : m_extents(std::move(extents)), m_extentSize(extentSize) {}

    void read(std::int64_t offset, WritableBytes out) const override {
        while (!out.empty()) {
            const FileExtent extent = m_extents[offset / m_extentSize].reopened();
            const std::int64_t count = std::min(m_extentSize - (offset % m_extentSize), std::ssize(out));
            extent.file->read(extent.offset + (offset % m_extentSize), out.first(count));
            out = out.subspan(count);
            offset += count;
        }
    }

private:
    std::vector<ClosedExtent> m_extents;
    std::int64_t m_extentSize;
};

}  // namespace

SharedBytes openPayload(const Payload& payload, ScalarType type, std::int64_t size) {
    const std::int64_t files = std::max<std::int64_t>(std::ssize(payload.dataFiles), 1);
    if (size / bytesOf(type) % files != 0)
        throw BadData(
            fmt::format("its header names {} data files, which cannot extent its {} values equally.", files,
                        size / bytesOf(type)));
    const std::int64_t extentSize = size / files;

    if (files == 1) {
        const FileExtent extent = locate(payload, 0, type, size);
        if (isPlain(payload)) return bytesInPlace(extent.file, extent.offset, size);
        if (isOneDeflatedStream(payload) && isTooLargeToKeep(size))
            return bytesInflatedInBlocks(size, std::bind_front(streamAt, extent, payload.compression),
                                         payload.crc32);
        return bytesDecodedOnce(
            size, [=](WritableBytes out, const Task& task) { decode(payload, extent, type, out, task); });
    }
    std::vector<ClosedExtent> extents;
    for (std::int64_t index = 0; index < files; ++index) {
        const auto [file, offset, skipDecoded] = locate(payload, index, type, extentSize);
        extents.push_back({file->path(), file->stamp(), offset, skipDecoded});
    }
    if (isPlain(payload)) return std::make_shared<BytesInFiles>(std::move(extents), extentSize);
    return bytesInBlocks(size, extentSize, [=](std::int64_t index, WritableBytes out) {
        decode(payload, extents[index].reopened(), type, out, {});
    });
}

std::function<std::unique_ptr<Stream>()> inflaterOf(const Payload& payload, ScalarType type,
                                                    std::int64_t size) {
    if (!isOneDeflatedStream(payload) || isTooLargeToKeep(size)) return nullptr;
    return std::bind_front(streamAt, locate(payload, 0, type, size), payload.compression);
}

std::vector<std::filesystem::path> numberedFiles(std::string_view pattern) {
    constexpr std::int64_t maxFiles = 1 << 20;
    constexpr std::size_t maxLength = 4096;
    if (pattern.size() > maxLength || pattern.find('%') == std::string_view::npos) return {};
    static const std::regex form(
        R"(([^%]*%\d?\d?[di][^%]*?)\s+(-?\d{1,9})\s+(-?\d{1,9})\s+(-?\d{1,9})(\s+\d)?)");
    const std::string text(pattern);
    std::smatch match;
    if (!std::regex_match(text, match, form)) return {};
    const std::int64_t first = parseInteger(match.str(2), "the first file number");
    const std::int64_t last = parseInteger(match.str(3), "the last file number");
    const std::int64_t step = parseInteger(match.str(4), "the step between file numbers");
    if (step == 0 || (last - first) / step < 0 || (last - first) / step >= maxFiles)
        throw BadData(fmt::format("\"{}\" does not count from 1 to {} data files.", pattern, maxFiles));
    std::vector<std::filesystem::path> names;
    for (std::int64_t index = 0; index <= (last - first) / step; ++index)
        names.emplace_back(fmt::sprintf(match.str(1), first + (index * step)));
    return names;
}

}  // namespace texelscope
