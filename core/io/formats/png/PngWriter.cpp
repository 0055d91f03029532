#include "core/data/ChannelGroups.h"
#include "core/io/formats/png/Png.h"
#include "core/io/pictures/PictureLosses.h"
#include "core/io/pictures/Tags.h"
#include "core/io/pictures/Upright.h"
#include "core/io/store/Output.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace texelscope {
namespace {

struct PngWriteState {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, failInPng, ignorePngWarning);
    png_infop info = png_create_info_struct(png);

    PngWriteState() = default;
    PngWriteState(const PngWriteState&) = delete;
    PngWriteState& operator=(const PngWriteState&) = delete;
    ~PngWriteState() { png_destroy_write_struct(&png, &info); }
};

std::string pngObjection(const Layout& layout) {
    if (layout.image.size.z > 1)
        return fmt::format(
            "PNG holds one slice, and this has {}. Pick one with --region :,:,{}:{}, or write NRRD.",
            layout.image.size.z, layout.image.size.z / 2, (layout.image.size.z / 2) + 1);
    if (layout.frames > 1 || layout.layers > 1 || layout.faces > 1)
        return "PNG holds one picture. Pick one with --frame, --layer or --face, or write NRRD.";
    if (layout.image.channels > 4)
        return fmt::format("PNG holds up to 4 channels, and this has {}. Pick some with --channels, or write "
                           "NRRD or NPY.",
                           layout.image.channels);
    return {};
}

/// The dataset's channel for each of the PNG's. The last of two or four is alpha there, so a picture gives
/// only its colours and its alpha, and red and green get a blue of 0, which is -1 here.
std::vector<int> pngChannelsOf(const Dataset& dataset) {
    std::vector<int> channels(dataset.layout.image.channels);
    std::iota(channels.begin(), channels.end(), 0);
    const std::vector<ChannelGroup> groups = channelGroups(dataset);
    if (!dataset.isColour || groups.empty()) return channels;
    channels = groups.front().colour;
    if (channels.size() == 2) channels.push_back(-1);
    if (groups.front().alpha) channels.push_back(*groups.front().alpha);
    return channels;
}

/// The chunks that say what the numbers mean: the input's own, where they still hold, and else new ones.
std::vector<HeaderField> pngChunksOf(const Dataset& dataset, bool hasProfile) {
    const Encoding& encoding = dataset.encoding;
    std::vector<HeaderField> chunks;
    for (const HeaderField& field : encoding.fields) {
        const bool isCurve = field.type == "PNG/gAMA" || field.type == "PNG/sRGB" || field.type == "PNG/cICP";
        const bool isStale = isCurve && encoding.linearLight != isLinearGamma(field.bytes);
        if (field.type.starts_with("PNG/") && !isStale) chunks.push_back(field);
    }
    const auto add = [&](const std::string& type, const std::string& bytes) {
        if (std::ranges::count(chunks, type, &HeaderField::type) == 0) chunks.push_back({"", type, bytes});
    };
    if (encoding.linearLight && dataset.isColour) add("PNG/gAMA", pngNumbers({pngFixedPoint}));
    if (encoding.primaries && std::ranges::min(*encoding.primaries) >= 0) {
        std::vector<double> numbers(8);
        for (std::size_t index = 0; index < numbers.size(); ++index)
            numbers[(index + 2) % 8] = encoding.primaries->at(index) * pngFixedPoint;
        add("PNG/cHRM", pngNumbers(numbers));
    } else if (encoding.srgb && !hasProfile) {
        add("PNG/sRGB", std::string(1, '\0'));
    }
    const double aspect = dataset.geometry.spacing.x;
    if (isOnlyTexelAspect(dataset.geometry) && aspect != 1 && aspect > 1e-3 && aspect < 1e3)
        add("PNG/pHYs", pngNumbers({pngFixedPoint, pngFixedPoint * aspect}) + '\0');
    return chunks;
}

bool isPngKeyword(std::string_view key) {
    return !key.empty() && key.size() < 80 && !key.starts_with(' ') && !key.ends_with(' ') &&
           key.find("  ") == std::string_view::npos &&
           std::ranges::all_of(key, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

/// Writes all that precedes the rows, and returns which of the dataset's properties were kept.
PictureKeeps writePngHeader(const PngWriteState& state, const Dataset& dataset) {
    PictureKeeps keeps{.alphaKind = !dataset.encoding.premultiplied};
    // libpng passes over a profile that is damaged, or for another kind of colour.
    png_set_benign_errors(state.png, 1);
    if (const HeaderField* profile = fieldOfType(dataset, iccProfileType)) {
        png_set_iCCP(state.png, state.info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                     reinterpret_cast<png_const_bytep>(profile->bytes.data()), profile->bytes.size());
        if (png_get_valid(state.png, state.info, PNG_INFO_iCCP) != 0) keeps.fields.push_back(profile->name);
    }
    // For a profile of sRGB that it knows, libpng would add chunks that the input may have too.
    png_set_invalid(state.png, state.info, PNG_INFO_gAMA | PNG_INFO_cHRM | PNG_INFO_sRGB);
    png_write_info(state.png, state.info);

    const bool hasProfile = !keeps.fields.empty();
    keeps.srgb = hasProfile;
    std::vector<HeaderField> chunks = pngChunksOf(dataset, hasProfile);
    for (const MetadataEntry& entry : dataset.metadata)
        if (entry.portable && isPngKeyword(entry.key) && entry.value.find('\0') == std::string::npos)
            chunks.push_back({entry.key, "PNG/iTXt", entry.key + std::string(5, '\0') + entry.value});
    for (const HeaderField& chunk : chunks) {
        png_write_chunk(state.png, reinterpret_cast<png_const_bytep>(&chunk.type.at(4)),
                        reinterpret_cast<png_const_bytep>(chunk.bytes.data()), chunk.bytes.size());
        keeps.fields.push_back(chunk.name);
        keeps.srgb = keeps.srgb || chunk.type == "PNG/sRGB";
        keeps.primaries = keeps.primaries || chunk.type == "PNG/cHRM";
        keeps.aspect = keeps.aspect || chunk.type == "PNG/pHYs";
    }
    return keeps;
}

void writePngRows(png_structp png, const ImageShape& image, const std::vector<int>& channels, Bytes rows) {
    const std::size_t scalar = bytesOf(image.type);
    const bool isAsStored = std::ssize(channels) == image.channels && std::ranges::is_sorted(channels);
    std::vector<std::byte> picked(isAsStored ? 0 : image.size.x * channels.size() * scalar);
    for (std::size_t at = 0; at < rows.size(); at += image.size.x * image.texelBytes()) {
        for (std::size_t index = 0; index < picked.size() / scalar; ++index)
            if (const int channel = channels[index % channels.size()]; channel >= 0)
                std::memcpy(&picked[index * scalar],
                            &rows[at + (index / channels.size() * image.texelBytes()) + (channel * scalar)],
                            scalar);
        png_write_row(png, reinterpret_cast<png_const_bytep>(isAsStored ? &rows[at] : picked.data()));
    }
}

Warnings writePng(const Dataset& given, Output& output) {
    constexpr std::array colourTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                     PNG_COLOR_TYPE_RGB_ALPHA};
    const Dataset dataset = upright(given);
    const ImageShape& image = dataset.layout.image;
    const std::vector<int> channels = pngChannelsOf(dataset);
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
                 colourTypes.at(channels.size() - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    PictureKeeps keeps = writePngHeader(state, dataset);
    png_set_swap(state.png);
    output.forEachSlab(dataset, {Subresource()},
                       [&](Bytes rows) { writePngRows(state.png, image, channels, rows); });
    png_write_end(state.png, nullptr);

    keeps.channelNames = std::ranges::any_of(std::array{"Y", "YA", "R", "RG", "RGB", "RGBA"},
                                             std::bind_front(hasChannelLetters, dataset));
    Warnings warnings = pictureLossWarnings(dataset, "PNG", keeps);
    for (int channel = 0; channel < image.channels; ++channel)
        if (std::ranges::count(channels, channel) == 0)
            warnings.push_back(
                {WarningKind::Lost,
                 fmt::format("PNG holds only colours and alpha, so the channel {} was left out.",
                             dataset.channelNames.at(channel))});
    return warnings;
}

}  // namespace

std::string pngNumbers(const std::vector<double>& numbers) {
    std::string chunk(4 * numbers.size(), '\0');
    for (std::size_t index = 0; index < numbers.size(); ++index)
        png_save_uint_32(reinterpret_cast<png_bytep>(&chunk[4 * index]), std::lround(numbers[index]));
    return chunk;
}

Writer pngWriter() {
    return {
        .extensions = {"png"},
        .holdsType = [](ScalarType type) { return type == ScalarType::UInt8 || type == ScalarType::UInt16; },
        .objection = pngObjection,
        .write = writePng,
        .colours = Writer::Colours::Srgb};
}

}  // namespace texelscope
