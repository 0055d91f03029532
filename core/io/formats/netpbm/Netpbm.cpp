#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/store/Payload.h"
#include "core/io/text/TextHeader.h"

#include <fmt/core.h>

#include <algorithm>

// PBM, PGM and PPM, as text and as bytes, and their floating-point cousin PFM.

namespace texelscope {
namespace {

/// The words of a header, without its comments.
class NetpbmWords {
public:
    explicit NetpbmWords(const File& file)
        : m_text(file.text(0, 1 << 16)), m_at(m_text.size() - withoutByteOrderMark(m_text).size()) {}

    std::string_view next() {
        while ((m_at = m_text.find_first_not_of(whitespace, m_at)) != std::string::npos &&
               m_text[m_at] == '#')
            m_at = m_text.find_first_of("\r\n", m_at);
        const std::size_t end = m_text.find_first_of(" \t\r\n#", m_at);
        if (end == std::string::npos) throw Damaged("the file is truncated: it ends within its header.");
        const std::size_t begin = std::exchange(m_at, end);
        return std::string_view(m_text).substr(begin, end - begin);
    }

    /// The offset of the texels. One space ends the header. A writer in text mode makes that CR LF, which
    /// shows as one byte too many.
    std::int64_t dataOffset(const File& file, std::int64_t dataBytes) const {
        const auto offset = static_cast<std::int64_t>(m_at) + 1;
        return m_text.compare(m_at, 2, "\r\n") == 0 && file.size() - offset > dataBytes ? offset + 1 : offset;
    }

private:
    std::string m_text;
    std::size_t m_at;
};

/// The texels of a PBM bitmap, in which 1 is black.
SharedBytes bitmapBytes(const SharedFile& file, const NetpbmWords& words, const ImageShape& shape,
                        bool isText) {
    const auto rowBytes = divideRoundingUp<std::int64_t>(shape.size.x, 8);
    const std::int64_t least = isText ? shape.size.product() : rowBytes * shape.size.y;
    const std::int64_t offset = words.dataOffset(*file, least);
    file->require(offset, least, "the texels");
    return bytesDecodedOnce(shape.bytes(), [=](WritableBytes out, const Task&) {
        std::string data = file->text(offset, file->size());
        if (isText) std::erase_if(data, [](char letter) { return letter != '0' && letter != '1'; });
        if (std::ssize(data) < least) throw Truncated("the texels", least, data.size());
        for (std::int64_t index = 0; index < std::ssize(out); ++index) {
            const std::int64_t x = index % shape.size.x;
            const int bits =
                isText ? data[index] : data[(index / shape.size.x * rowBytes) + (x / 8)] >> (7 - (x % 8));
            out[index] = (bits & 1) == 1 ? std::byte{0} : std::byte{255};
        }
    });
}

SharedBytes stretchedToByte(const SharedBytes& stored, std::int64_t size, std::int64_t highest) {
    return bytesDecodedOnce(size, [=](WritableBytes out, const Task&) {
        stored->read(0, out);
        for (std::byte& value : out)
            value = static_cast<std::byte>(std::min<std::int64_t>(
                ((static_cast<std::int64_t>(value) * 255) + (highest / 2)) / highest, 255));
    });
}

SharedBytes topRowFirst(const SharedBytes& stored, const ImageShape& shape) {
    return bytesDecodedOnce(shape.bytes(), [=](WritableBytes out, const Task& task) {
        const std::int64_t rowBytes = shape.size.x * shape.texelBytes();
        for (std::int64_t y = 0; y < shape.size.y; ++y) {
            task.checkpoint(y, shape.size.y);
            stored->read((shape.size.y - 1 - y) * rowBytes, out.subspan(y * rowBytes, rowBytes));
        }
    });
}

std::vector<Dataset> openNetpbm(const SharedFile& file, const OpenOptions& /*options*/) {
    NetpbmWords words(*file);
    const char kind = words.next().back();
    const auto isOneOf = [&](std::string_view kinds) { return kinds.find(kind) != std::string_view::npos; };
    ImageShape shape{.channels = isOneOf("36F") ? 3 : 1};
    shape.size.x = parseInteger(words.next(), "the width");
    shape.size.y = parseInteger(words.next(), "the height");
    const double last = isOneOf("14") ? 1 : parseFinite(words.next(), "the header's last number");
    if (isOneOf("Ff"))
        shape.type = ScalarType::Float32;
    else if (last < 1 || last > 65535)
        throw BadData(fmt::format("its highest value is {}, and should be from 1 to 65535.", last));
    else if (last > 255)
        shape.type = ScalarType::UInt16;

    Dataset dataset{.layout = {shape}, .isColour = kind != 'f', .encoding = {.linearLight = kind == 'F'}};
    const std::int64_t size = dataset.layout.checkedBytes();
    const bool isText = isOneOf("123");
    SharedBytes bytes = isOneOf("14")
                            ? bitmapBytes(file, words, shape, isText)
                            : openPayload({.file = file,
                                           .offset = words.dataOffset(*file, size),
                                           .spelling = isText ? Spelling::Decimal : Spelling::Binary},
                                          shape.type, size);
    if (isOneOf("Ff"))
        bytes = topRowFirst(bytes, shape);
    else if (!isOneOf("14") && last < 255)
        bytes = stretchedToByte(bytes, size, static_cast<std::int64_t>(last));
    else if (last > 255)
        dataset.window = ValueRange{0, last};

    StoredArray array = StoredArray::of(shape);
    array.bigEndian = !isText && last > 0;  // A negative scale marks a PFM as little-endian.
    dataset.source = array.source(bytes);
    dataset.metadata = {{isOneOf("Ff") ? "scale" : "highest value", toText(last)}};
    return {dataset};
}

bool startsAsNetpbm(std::string_view head, std::string_view kinds) {
    head = withoutByteOrderMark(head);
    return head.size() > 2 && head[0] == 'P' && kinds.find(head[1]) != std::string_view::npos &&
           whitespace.find(head[2]) != std::string_view::npos;
}

}  // namespace

Format pnmFormat() {
    return {
        .name = "PNM",
        .extensions = {"pnm", "pbm", "pgm", "ppm"},
        .recognises = [](const SharedFile&, std::string_view head) { return startsAsNetpbm(head, "123456"); },
        .open = openNetpbm};
}

Format pfmFormat() {
    return {.name = "PFM",
            .extensions = {"pfm"},
            .recognises = [](const SharedFile&, std::string_view head) { return startsAsNetpbm(head, "Ff"); },
            .open = openNetpbm};
}

}  // namespace texelscope
