#include "core/io/formats/jpeg/Jpeg.h"

#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/pictures/Tags.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace texelscope {
namespace {

[[noreturn]] void failInJpeg(j_common_ptr jpeg) {
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        throw Damaged("the file is truncated: the JPEG data has no end. Copy or export it again.");
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    throw BadData(fmt::format("the JPEG data cannot be decoded ({}).", message.data()));
}

/// Treats as errors the warnings after which libjpeg would carry on and make texels up.
void noteJpegMessage(j_common_ptr jpeg, int /*level*/) {
    for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC})
        if (jpeg->err->msg_code == code) failInJpeg(jpeg);
}

class JpegReader {
public:
    JpegReader() {
        m_jpeg.err = jpeg_std_error(&m_errors);
        m_errors.error_exit = failInJpeg;
        m_errors.emit_message = noteJpegMessage;
        jpeg_create_decompress(&m_jpeg);
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&m_jpeg); }

    const jpeg_decompress_struct& readHeader(const File& file, std::int64_t offset) {
        file.require(offset, 2, "the JPEG data");
        m_bytes = file.text(offset, file.size() - offset);
        jpeg_mem_src(&m_jpeg, reinterpret_cast<const unsigned char*>(m_bytes.data()), m_bytes.size());
        jpeg_save_markers(&m_jpeg, JPEG_APP0 + 1, 0xffff);
        jpeg_save_markers(&m_jpeg, JPEG_APP0 + 2, 0xffff);
        jpeg_read_header(&m_jpeg, TRUE);
        jpeg_calc_output_dimensions(&m_jpeg);
        return m_jpeg;
    }

    ImageShape shape() const {
        return {{m_jpeg.output_width, m_jpeg.output_height, 1}, m_jpeg.output_components, ScalarType::UInt8};
    }

    /// The file's ICC profile, or empty if it has none.
    std::string iccProfile() {
        JOCTET* bytes = nullptr;
        unsigned int size = 0;
        if (jpeg_read_icc_profile(&m_jpeg, &bytes, &size) == FALSE) return {};
        const std::unique_ptr<JOCTET, void (*)(void*)> owner(bytes, std::free);
        return {reinterpret_cast<const char*>(bytes), size};
    }

    void decode(WritableBytes out, const Task& task) {
        jpeg_start_decompress(&m_jpeg);
        while (m_jpeg.output_scanline < m_jpeg.output_height) {
            task.checkpoint(m_jpeg.output_scanline, m_jpeg.output_height);
            auto* row =
                reinterpret_cast<JSAMPROW>(&out[out.size() / m_jpeg.output_height * m_jpeg.output_scanline]);
            jpeg_read_scanlines(&m_jpeg, &row, 1);
        }
        // Adobe's marker means that 0 is full ink.
        if (m_jpeg.output_components == 4 && m_jpeg.saw_Adobe_marker != FALSE)
            for (std::byte& ink : out) ink = ~ink;
    }

private:
    std::string m_bytes;
    jpeg_error_mgr m_errors{};
    jpeg_decompress_struct m_jpeg{};
};

/// Converts CMYK to RGB. Each ink takes away its fraction of the light, as in viewers that use no printer's
/// profile.
void coloursOfInks(Bytes inks, WritableBytes out) {
    const auto lightOf = [](std::byte ink) { return 255 - std::to_integer<int>(ink); };
    for (std::size_t texel = 0; texel < inks.size() / 4; ++texel)
        for (std::size_t channel = 0; channel < 3; ++channel)
            out[(3 * texel) + channel] = static_cast<std::byte>(
                ((lightOf(inks[(4 * texel) + channel]) * lightOf(inks[(4 * texel) + 3])) + 127) / 255);
}

std::vector<Dataset> coloursAndInks(Dataset inks, const SharedBytes& inkBytes) {
    inks.encoding.srgb = false;
    Dataset colours = inks;
    colours.layout.image.channels = 3;
    colours.encoding.decoded = true;
    colours.metadata.push_back({"stored as", "CMYK"});
    colours.source =
        StoredArray::of(colours.layout.image)
            .source(bytesDecodedOnce(colours.layout.image.bytes(), [=](WritableBytes out, const Task& task) {
                coloursOfInks(inkBytes->decoded(task).bytes(), out);
            }));
    inks.name = "inks";
    inks.isColour = false;
    inks.channelNames = {"C", "M", "Y", "K"};
    return {colours, inks};
}

}  // namespace

std::vector<Dataset> openJpegAt(const SharedFile& file, std::int64_t offset) {
    JpegReader header;
    const jpeg_decompress_struct& jpeg = header.readHeader(*file, offset);
    const ImageShape shape = header.shape();
    // Huffman coding spends at least one bit on each block of 8 × 8 texels.
    if (const std::int64_t least = shape.size.product() / 64 / 8;
        jpeg.arith_code == FALSE && least > file->size())
        throw Truncated("the compressed texels", least, file->size());
    if (shape.channels > 4)
        throw BadData(
            fmt::format("it has {} components, and JPEG's colour spaces have up to 4.", shape.channels));

    Dataset dataset{.layout = {shape}, .isColour = true};
    dataset.metadata = {{"progressive", jpeg.progressive_mode == FALSE ? "no" : "yes"}};
    for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next)
        if (const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
            block.starts_with("Exif"))
            applyExif(dataset, block);
    if (const std::string profile = header.iccProfile(); !profile.empty()) addIccProfile(dataset, profile);
    const SharedBytes bytes =
        bytesDecodedOnce(dataset.layout.checkedBytes(), [=](WritableBytes out, const Task& task) {
            JpegReader reader;
            reader.readHeader(*file, offset);
            if (reader.shape() != shape) failAsChanged();
            reader.decode(out, task);
        });
    dataset.source = StoredArray::of(shape).source(bytes);
    return shape.channels == 4 ? coloursAndInks(dataset, bytes) : std::vector{dataset};
}

Format jpegFormat() {
    return {.name = "JPEG",
            .extensions = {"jpg", "jpeg"},
            .recognises = [](const SharedFile&,
                             std::string_view head) { return head.starts_with("\xff\xd8\xff"); },
            .open = [](const SharedFile& file, const OpenOptions&) { return openJpegAt(file, 0); },
            .prefersFirst = true};
}

}  // namespace texelscope
