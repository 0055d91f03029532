#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/pictures/Tags.h"

#include <webp/decode.h>
#include <webp/demux.h>

#include <cstring>

namespace texelscope {
namespace {

[[noreturn]] void failInWebp() {
    throw BadData("the WebP data is damaged. Copy or export the file again.");
}

WebPData webpDataOf(const std::string& bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

using WebpAnimation = std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)>;

WebpAnimation openAnimation(const WebPData& data, WebPAnimInfo& info) {
    WebpAnimation animation(WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
    if (!animation || WebPAnimDecoderGetInfo(animation.get(), &info) == 0) failInWebp();
    return animation;
}

void decodeWebp(const std::string& bytes, const Layout& layout, bool animated, WritableBytes out,
                const Task& task) {
    const WebPData data = webpDataOf(bytes);
    if (!animated) {
        const auto decode = layout.image.channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
        if (decode(data.bytes, data.size, reinterpret_cast<std::uint8_t*>(out.data()), out.size(),
                   static_cast<int>(layout.image.size.x * layout.image.channels)) == nullptr)
            failInWebp();
        return;
    }
    WebPAnimInfo info{};
    const WebpAnimation animation = openAnimation(data, info);
    for (std::int64_t frame = 0; frame < layout.frames; ++frame) {
        task.checkpoint(frame, layout.frames);
        std::uint8_t* canvas = nullptr;
        if (int milliseconds = 0; WebPAnimDecoderGetNext(animation.get(), &canvas, &milliseconds) == 0)
            failInWebp();
        std::memcpy(&out[frame * layout.image.bytes()], canvas, layout.image.bytes());
    }
}

/// Takes the frames' times, the orientation and the colour profile from the container's chunks.
void applyWebpChunks(Dataset& dataset, const WebPData& data) {
    const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> demuxer(WebPDemux(&data), WebPDemuxDelete);
    if (!demuxer) return;
    for (const auto& [name, apply] : {std::pair("EXIF", &applyExif), {"ICCP", &addIccProfile}})
        if (WebPChunkIterator found{}; WebPDemuxGetChunk(demuxer.get(), name, 1, &found) != 0)
            apply(dataset, {reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size});

    WebPIterator frame{};
    if (dataset.layout.frames == 1 || WebPDemuxGetFrame(demuxer.get(), 1, &frame) == 0) return;
    std::vector<double> times{0};
    while (frame.duration > 0 && std::ssize(times) < dataset.layout.frames) {
        times.push_back(times.back() + frame.duration);
        WebPDemuxNextFrame(&frame);
    }
    if (std::ssize(times) < dataset.layout.frames) return;
    dataset.frameTimes = times;
    dataset.timeUnit = "ms";
}

/// Opens a WebP. The compressed bytes are kept, since an animation's frames can only be counted from all of
/// them.
std::vector<Dataset> openWebp(const SharedFile& file, const OpenOptions& /*options*/) {
    file->require(8, readHeader<std::uint32_t>(*file, 4), "the WebP data");
    const auto bytes = std::make_shared<const std::string>(file->text(0, file->size()));
    const WebPData data = webpDataOf(*bytes);
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) failInWebp();
    const bool animated = features.has_animation != 0;
    WebPAnimInfo info{.frame_count = 1};
    if (animated) openAnimation(data, info);

    StoredArray array =
        StoredArray::of({{features.width, features.height, 1}, animated || features.has_alpha != 0 ? 4 : 3});
    array.axes.push_back({AxisRole::Frame, info.frame_count});
    Dataset dataset{.layout = array.layout(), .isColour = true};
    applyWebpChunks(dataset, data);
    dataset.source = array.source(bytesDecodedOnce(
        array.checkedBytes(), [=, layout = dataset.layout](WritableBytes out, const Task& task) {
            decodeWebp(*bytes, layout, animated, out, task);
        }));
    return {dataset};
}

}  // namespace

Format webpFormat() {
    return {.name = "WebP",
            .extensions = {"webp"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    return head.starts_with("RIFF") && head.find("WEBP") == 8;
                },
            .open = openWebp};
}

}  // namespace texelscope
