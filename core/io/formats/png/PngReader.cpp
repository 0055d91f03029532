#include "core/base/Text.h"
#include "core/data/Primaries.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/png/Png.h"
#include "core/io/pictures/Tags.h"
#include "core/io/store/Stream.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace texelscope {
namespace {

/// A chunk's big-endian numbers of 32 bits.
std::vector<double> numbersOfChunk(std::string_view chunk) {
    std::vector<double> numbers(chunk.size() / 4);
    for (std::size_t index = 0; index < numbers.size(); ++index)
        numbers[index] = png_get_uint_32(reinterpret_cast<png_const_bytep>(&chunk[4 * index]));
    return numbers;
}

void applyPngChunk(Dataset& dataset, const std::string& name, const std::string& bytes) {
    const std::vector<double> numbers = numbersOfChunk(bytes);
    const auto keep = [&](const std::string& key, const std::string& value) {
        dataset.metadata.push_back({key, value});
        dataset.encoding.fields.push_back({key, "PNG/" + name, bytes});
    };
    if (name == "eXIf") {
        applyExif(dataset, bytes);
    } else if (name == "sRGB" && bytes.size() == 1) {
        keep("sRGB", fmt::format("rendering intent {}", int{bytes.front()}));
        markAsSrgb(dataset);
    } else if (name == "cICP" && bytes.size() == 4) {
        keep("cICP", fmt::format("primaries {}, transfer {} (not applied)", int{bytes[0]}, int{bytes[1]}));
    } else if (name == "gAMA" && bytes.size() == 4) {
        keep("gamma", fmt::format("{:g} (not applied)", numbers.front() / pngFixedPoint));
        dataset.encoding.linearLight = isLinearGamma(bytes);
    } else if (name == "cHRM" && bytes.size() == 32) {
        // The chunk has white first.
        Primaries primaries{};
        for (std::size_t index = 0; index < primaries.size(); ++index)
            primaries.at(index) = static_cast<float>(numbers[(index + 2) % 8] / pngFixedPoint);
        keep("chromaticities", fmt::format("{}", fmt::join(primaries, ", ")));
        dataset.encoding.primaries = unlessRec709(primaries);
    } else if (name == "pHYs" && bytes.size() == 9) {
        keep("resolution",
             fmt::format("{} × {}{}", numbers[0], numbers[1], bytes[8] == 1 ? " per metre" : ""));
        setTexelDensities(dataset.geometry, numbers[0], numbers[1]);
    } else if (name == "acTL") {
        dataset.metadata.push_back({"animated", "yes"});
    }
}

class PngInMemory final : public Stream {
public:
    explicit PngInMemory(std::string bytes) : m_bytes(std::move(bytes)) {}

    std::size_t readSome(WritableBytes out) override {
        const std::size_t count = m_bytes.copy(reinterpret_cast<char*>(out.data()), out.size(), m_position);
        m_position += count;
        return count;
    }

private:
    std::string m_bytes;
    std::size_t m_position = 0;
};

struct PngReadState {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, failInPng, ignorePngWarning);
    png_infop info = png_create_info_struct(png);

    PngReadState() = default;
    PngReadState(const PngReadState&) = delete;
    PngReadState& operator=(const PngReadState&) = delete;
    ~PngReadState() { png_destroy_read_struct(&png, &info, nullptr); }
};

/// Reads the header at once, and the texels on request.
class PngReader : private PngReadState {
public:
    PngReader(const SharedFile& file, std::int64_t offset)
        : PngReader(Stream::open(file, offset, Compression::None), file->size(), false) {}

    PngReader(std::unique_ptr<Stream> stream, std::int64_t size, bool addsAlpha)
        : m_stream(std::move(stream)) {
        png_set_read_fn(png, m_stream.get(), [](png_structp reader, png_bytep data, std::size_t count) {
            static_cast<Stream*>(png_get_io_ptr(reader))
                ->read(std::as_writable_bytes(std::span(data, count)), "a PNG chunk");
        });
        png_set_user_limits(png, maxAxisLength, maxAxisLength);
        // libpng hands these chunks over as they are, where it would otherwise derive one from another.
        png_set_keep_unknown_chunks(
            png, PNG_HANDLE_CHUNK_ALWAYS,
            reinterpret_cast<png_const_bytep>("eXIf\0sRGB\0cICP\0gAMA\0cHRM\0pHYs\0acTL"), 7);
        png_read_info(png, info);
        const auto packedBytes = checkedProduct(static_cast<std::int64_t>(png_get_rowbytes(png, info)),
                                                png_get_image_height(png, info));
        if (packedBytes / maxDeflateRatio > size)
            throw Truncated("the compressed texels", packedBytes / maxDeflateRatio, size);
        m_storage = {{"bit depth", std::to_string(png_get_bit_depth(png, info))},
                     {"palette", png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE ? "yes" : "no"},
                     {"interlaced", png_get_interlace_type(png, info) == PNG_INTERLACE_NONE ? "no" : "yes"}};

        // Palettes become colours, narrow greys become bytes, and a colour key becomes alpha.
        png_set_expand(png);
        if (addsAlpha) png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
        png_set_swap(png);
        m_passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
    }

    ImageShape shape() const {
        return {{png_get_image_width(png, info), png_get_image_height(png, info), 1},
                png_get_channels(png, info),
                png_get_bit_depth(png, info) == 16 ? ScalarType::UInt16 : ScalarType::UInt8};
    }

    /// Describes the picture as a dataset that lacks only its source.
    Dataset description() const {
        Dataset dataset{.layout = {shape()}, .isColour = true, .metadata = m_storage};
        png_unknown_chunkp chunks = nullptr;
        const int chunkCount = png_get_unknown_chunks(png, info, &chunks);
        for (const png_unknown_chunk& chunk : std::span(chunks, chunkCount))
            applyPngChunk(dataset, reinterpret_cast<const char*>(chunk.name),
                          {chunk.data, chunk.data + chunk.size});
        png_charp name = nullptr;
        png_bytep profile = nullptr;
        if (png_uint_32 size = 0; png_get_iCCP(png, info, &name, nullptr, &profile, &size) != 0)
            addIccProfile(dataset, {reinterpret_cast<const char*>(profile), size});
        // An sRGB, cICP or iCCP chunk overrules gAMA and cHRM.
        for (const std::string_view type : {std::string_view("PNG/sRGB"), {"PNG/cICP"}, iccProfileType})
            if (fieldOfType(dataset, type) != nullptr) {
                dataset.encoding.linearLight = false;
                dataset.encoding.primaries.reset();
            }
        dataset.encoding.srgb = dataset.encoding.srgb && !dataset.encoding.linearLight;

        png_textp texts = nullptr;
        const int textCount = png_get_text(png, info, &texts, nullptr);
        for (const png_text& text : std::span(texts, textCount))
            dataset.metadata.push_back({text.key, text.text, true});
        return dataset;
    }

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
    std::unique_ptr<Stream> m_stream;
    std::vector<MetadataEntry> m_storage;
    int m_passes = 1;
};

std::vector<Dataset> openPng(const SharedFile& file, const OpenOptions& /*options*/) {
    const Dataset still = openPngAt(file, 0);
    const bool isAnimated = std::ranges::any_of(still.metadata, [](const MetadataEntry& entry) {
        return entry.key == "animated" && !entry.portable;
    });
    return {isAnimated ? animatedPng(file, still) : still};
}

}  // namespace

bool isLinearGamma(std::string_view chunk) {
    return numbersOfChunk(chunk) == std::vector{pngFixedPoint};
}

void failInPng(png_structp /*png*/, png_const_charp message) {
    throw BadData(fmt::format("the PNG data is damaged ({}). Copy or export the file again.", message));
}

void ignorePngWarning(png_structp /*png*/, png_const_charp /*message*/) {}

Dataset openPngAt(const SharedFile& file, std::int64_t offset) {
    Dataset dataset = PngReader(file, offset).description();
    const ImageShape shape = dataset.layout.image;
    dataset.source = StoredArray::of(shape).source(
        bytesDecodedOnce(dataset.layout.checkedBytes(), [=](WritableBytes out, const Task& task) {
            PngReader reader(file, offset);
            if (reader.shape() != shape) failAsChanged();
            reader.decode(out, task);
        }));
    return dataset;
}

void decodePngWithAlpha(std::string png, const ImageShape& shape, WritableBytes out, const Task& task) {
    const std::int64_t size = std::ssize(png);
    PngReader reader(std::make_unique<PngInMemory>(std::move(png)), size, true);
    if (reader.shape() != shape) failAsChanged();
    reader.decode(out, task);
}

Format pngFormat() {
    return {
        .name = "PNG",
        .extensions = {"png"},
        .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with("\x89PNG"); },
        .open = openPng,
        .writer = pngWriter(),
    };
}

}  // namespace texelscope
