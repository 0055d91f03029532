#include "core/io/pictures/PluginPicture.h"
#include "core/base/HostBudget.h"
#include "core/base/Plugin.h"
#include "core/data/Primaries.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/pictures/PictureDecoder.h"
#include "core/io/pictures/Tags.h"
#include <fmt/core.h>
#include <numeric>

namespace texelscope {

namespace {

/// Runs a plug-in's function, and turns its failure into BadData.
void runDecoder(std::string_view formatName, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error&) {
        throw;
    } catch (const std::runtime_error& error) {
        throw BadData(fmt::format("the {} data cannot be decoded ({}). Copy or export the file again.",
                                  formatName, error.what()));
    }
}

void describeColours(Dataset& dataset, const CodedPicture& picture) {
    using Transfer = CodedPicture::Transfer;
    Encoding& encoding = dataset.encoding;
    encoding.premultiplied = picture.premultiplied;
    encoding.linearLight = picture.transfer == Transfer::Linear;
    if (picture.primaries) encoding.primaries = unlessRec709(*picture.primaries);
    if (picture.transfer == Transfer::Srgb) markAsSrgb(dataset);
    if (picture.transfer >= Transfer::Pq)
        dataset.metadata.push_back({"transfer function", picture.transfer == Transfer::Pq
                                                             ? "PQ (not applied)"
                                                             : "HLG (not applied)"});
    if (!picture.iccProfile.empty()) addIccProfile(dataset, picture.iccProfile);
}

}  // namespace

Dataset openWithPlugin(const File& file, const std::string& plugin, std::string_view formatName) {
    const auto* const decoder =
        static_cast<const PictureDecoder*>(pluginSymbol(plugin, pictureDecoderSymbol));
    requireHostMemory(file.size(), "it can only be read whole");
    const HostBuffer bytes(file.size());
    file.read(0, bytes.bytes());
    CodedPicture picture;
    runDecoder(formatName, [&] { picture = decoder->describe(bytes.bytes()); });

    const std::int64_t frames = std::ssize(picture.durations);
    StoredArray array = StoredArray::of(picture.image);
    array.axes.push_back({AxisRole::Frame, frames});
    Dataset dataset{.layout = array.layout(),
                    .isColour = true,
                    .metadata = {{"bit depth", std::to_string(picture.bits)}}};
    describeColours(dataset, picture);
    dataset.geometry.turnAsPhotograph(picture.orientation);
    if (frames > 1 && std::ranges::count(picture.durations, 0) == 0) {
        std::exclusive_scan(picture.durations.begin(), picture.durations.end(),
                            std::back_inserter(dataset.frameTimes), 0.0);
        dataset.timeUnit = "ms";
    }
    if (picture.furtherChannels > 0)
        dataset.warnings.push_back(
            {WarningKind::Skipped,
             fmt::format("Channels besides colour and alpha are not read, and it has {}.",
                         picture.furtherChannels)});

    dataset.source = array.source(bytesDecodedOnce(
        array.checkedBytes(), [=, image = picture.image](WritableBytes out, const Task& task) {
            std::int64_t frame = 0;
            runDecoder(formatName, [&] {
                decoder->decode(bytes.bytes(), image, [&] {
                    if (frame == frames) throw std::runtime_error("it has more frames than it lists");
                    task.checkpoint(frame, frames);
                    return out.subspan(image.bytes() * frame++, image.bytes());
                });
                if (frame < frames) throw std::runtime_error("it has fewer frames than it lists");
            });
        }));
    return dataset;
}

}  // namespace texelscope
