#include "core/data/Text.h"
#include "core/io/Output.h"
#include "core/io/StoredArray.h"
#include "core/io/Stream.h"
#include "core/io/formats/Formats.h"

#include <fmt/core.h>
#include <png.h>

#include <array>

namespace texelscope {
namespace {

[[noreturn]] void failInPng(png_structp /*png*/, png_const_charp message) {
    throw BadData(fmt::format("the PNG data is damaged ({}). Copy or export the file again.", message));
}

/// libpng warns of colour profiles and the like, which never change a stored number.
void ignorePngWarning(png_structp /*png*/, png_const_charp /*message*/) {}

struct PngReadState {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, failInPng, ignorePngWarning);
    png_infop info = png_create_info_struct(png);

    PngReadState() = default;
    PngReadState(const PngReadState&) = delete;
    PngReadState& operator=(const PngReadState&) = delete;
    ~PngReadState() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct PngWriteState {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, failInPng, ignorePngWarning);
    png_infop info = png_create_info_struct(png);

    PngWriteState() = default;
    PngWriteState(const PngWriteState&) = delete;
    PngWriteState& operator=(const PngWriteState&) = delete;
    ~PngWriteState() { png_destroy_write_struct(&png, &info); }
};

/// Reads the header at once, and the texels on request.
class PngReader : private PngReadState {
public:
    explicit PngReader(const SharedFile& file) : m_stream(Stream::open(file, 0, Compression::None)) {
        png_set_read_fn(png, m_stream.get(), [](png_structp reader, png_bytep data, std::size_t size) {
            static_cast<Stream*>(png_get_io_ptr(reader))
                ->read(std::as_writable_bytes(std::span(data, size)), "a PNG chunk");
        });
        png_set_user_limits(png, maxAxisLength, maxAxisLength);
        png_read_info(png, info);
        const auto packedBytes = checkedProduct(static_cast<std::int64_t>(png_get_rowbytes(png, info)),
                                                png_get_image_height(png, info));
        if (packedBytes / maxDeflateRatio > file->size())
            throw Truncated("the compressed texels", packedBytes / maxDeflateRatio, file->size());
        describe();

        if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
            png_set_palette_to_rgb(png);
        else if (png_get_bit_depth(png, info) < 8)
            png_set_expand_gray_1_2_4_to_8(png);
        png_set_swap(png);
        m_passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
    }

    ImageShape shape() const {
        return {{png_get_image_width(png, info), png_get_image_height(png, info), 1},
                png_get_channels(png, info),
                png_get_bit_depth(png, info) == 16 ? ScalarType::UInt16 : ScalarType::UInt8};
    }

    const std::vector<MetadataEntry>& metadata() const { return m_metadata; }

    void decode(WritableBytes out, const Task& task) {
        const std::int64_t height = shape().size.y;
        for (std::int64_t row = 0; row < height * m_passes; ++row) {
            task.checkpoint(row, height * m_passes);
            png_read_row(png, reinterpret_cast<png_bytep>(&out[row % height * png_get_rowbytes(png, info)]),
                         nullptr);
        }
        png_read_end(png, nullptr);
    }

private:
    void describe() {
        m_metadata = {{"bit depth", std::to_string(png_get_bit_depth(png, info))},
                      {"palette", png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE ? "yes" : "no"},
                      {"interlaced", png_get_interlace_type(png, info) == PNG_INTERLACE_NONE ? "no" : "yes"}};
        if (double gamma = 0; png_get_gAMA(png, info, &gamma) != 0)
            m_metadata.push_back({"gamma", fmt::format("{:g} (not applied)", gamma)});
        png_textp texts = nullptr;
        const int count = png_get_text(png, info, &texts, nullptr);
        for (const png_text& text : std::span(texts, count))
            m_metadata.push_back({text.key, text.text, true});
    }

    std::unique_ptr<Stream> m_stream;
    std::vector<MetadataEntry> m_metadata;
    int m_passes = 1;
};

std::vector<Dataset> openPng(const SharedFile& file, const OpenOptions& /*options*/) {
    const PngReader header(file);
    const ImageShape shape = header.shape();
    Dataset dataset{.layout = {shape}, .isColour = true, .metadata = header.metadata()};
    dataset.source = StoredArray::of(shape).source(
        bytesDecodedOnce(dataset.layout.checkedBytes(), [=](WritableBytes out, const Task& task) {
            PngReader reader(file);
            if (reader.shape() != shape) failAsChanged();
            reader.decode(out, task);
        }));
    return {dataset};
}

std::string pngObjection(const Layout& layout) {
    if (layout.image.size.z > 1)
        return fmt::format(
            "PNG holds one slice, and this has {}. Pick one with --region :,:,{}:{}, or write NRRD.",
            layout.image.size.z, layout.image.size.z / 2, (layout.image.size.z / 2) + 1);
    if (layout.frames > 1 || layout.layers > 1 || layout.faces > 1)
        return "PNG holds one picture. Pick one with --frame, --layer or --face, or write NRRD.";
    if (layout.image.channels > 4)
        return fmt::format("PNG holds up to 4 channels, and this has {}. Write NRRD or NPY.",
                           layout.image.channels);
    return {};
}

Warnings writePng(const Dataset& dataset, Output& output) {
    constexpr std::array colourTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                     PNG_COLOR_TYPE_RGB_ALPHA};
    const ImageShape& image = dataset.layout.image;
    const PngWriteState state;
    png_set_write_fn(
        state.png, &output,
        [](png_structp writer, png_bytep data, std::size_t size) {
            static_cast<Output*>(png_get_io_ptr(writer))->write(std::as_bytes(std::span(data, size)));
        },
        [](png_structp) {});
    png_set_user_limits(state.png, maxAxisLength, maxAxisLength);
    png_set_IHDR(state.png, state.info, static_cast<png_uint_32>(image.size.x),
                 static_cast<png_uint_32>(image.size.y), 8 * bytesOf(image.type),
                 colourTypes.at(image.channels - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(state.png, state.info);
    png_set_swap(state.png);
    output.forEachSlab(dataset, {Subresource()}, [&](Bytes rows) {
        for (std::size_t at = 0; at < rows.size(); at += image.size.x * image.texelBytes())
            png_write_row(state.png, reinterpret_cast<png_const_bytep>(&rows[at]));
    });
    png_write_end(state.png, nullptr);
    if (dataset.geometry == Geometry()) return {};
    return {"PNG holds no spacing, origin or orientation. NRRD would keep them."};
}

}  // namespace

Format pngFormat() {
    return {
        .name = "PNG",
        .extensions = {"png"},
        .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with("\x89PNG"); },
        .open = openPng,
        .writer = Writer{.extensions = {"png"},
                         .holdsType =
                             [](ScalarType type) {
                                 return type == ScalarType::UInt8 || type == ScalarType::UInt16;
                             },
                         .objection = pngObjection,
                         .write = writePng,
                         .colours = Writer::Colours::Srgb},
    };
}

}  // namespace texelscope
