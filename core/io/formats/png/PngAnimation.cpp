#include "core/data/VisitScalar.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/png/Png.h"
#include "core/io/pictures/Tags.h"

#include <isa-l/crc.h>

#include <algorithm>

// libpng does not read APNG, so each frame is handed to it as a PNG of its own.

namespace texelscope {
namespace {

std::int64_t pngNumberAt(std::string_view bytes, std::size_t offset) {
    return png_get_uint_32(reinterpret_cast<png_const_bytep>(&bytes[offset]));
}

struct PngChunk {
    std::string name;
    /// Where the chunk's data is in the file.
    std::int64_t offset = 0;
    std::int64_t size = 0;
};

std::vector<PngChunk> chunksOfPng(const File& file) {
    std::vector<PngChunk> chunks;
    for (std::int64_t offset = 8; chunks.empty() || chunks.back().name != "IEND";
         offset += chunks.back().size + 12) {
        file.require(offset, 12, "a PNG chunk");
        const std::string head = file.text(offset, 8);
        chunks.push_back({head.substr(4), offset + 8, pngNumberAt(head, 0)});
    }
    return chunks;
}

struct PngFrame {
    enum class Disposal : std::uint8_t { Keep, Clear, Restore };

    explicit PngFrame(std::string_view control)
        : region(Region::whole({pngNumberAt(control, 4), pngNumberAt(control, 8), 1})
                     .shifted({pngNumberAt(control, 12), pngNumberAt(control, 16), 0})),
          disposal(static_cast<Disposal>(control[24])), blends(control[25] == 1) {
        const std::int64_t fraction = pngNumberAt(control, 20);
        const std::int64_t denominator = fraction % 65536 == 0 ? 100 : fraction % 65536;
        milliseconds = 1000.0 * static_cast<double>(fraction >> 16) / static_cast<double>(denominator);
    }

    Region region;
    Disposal disposal;
    bool blends;
    double milliseconds = 0;
    std::vector<PngChunk> data;
};

/// The frames of an animation. Returns none if the animation breaks the rules, in which case the
/// specification asks for the still picture.
std::vector<PngFrame> framesOfPng(const File& file, const std::vector<PngChunk>& chunks,
                                  const Region& canvas) {
    std::vector<PngFrame> frames;
    std::int64_t sequence = 0;
    for (const PngChunk& chunk : chunks) {
        if (chunk.name == "IDAT" && !frames.empty()) frames.back().data.push_back(chunk);
        if (chunk.name != "fcTL" && chunk.name != "fdAT") continue;
        const bool isControl = chunk.name == "fcTL";
        const std::string head = file.text(chunk.offset, std::min<std::int64_t>(chunk.size, 26));
        if (head.size() < (isControl ? 26U : 4U) || pngNumberAt(head, 0) != sequence++) return {};
        if (isControl) frames.emplace_back(head);
        if (frames.empty()) return {};
        if (!isControl) frames.back().data.push_back({"IDAT", chunk.offset + 4, chunk.size - 4});
    }
    const auto isBroken = [&](const PngFrame& frame) {
        return frame.data.empty() || frame.region.empty() || !canvas.contains(frame.region);
    };
    return std::ranges::any_of(frames, isBroken) ? std::vector<PngFrame>() : frames;
}

std::string pngOfFrame(const File& file, const std::vector<PngChunk>& chunks, const PngFrame& frame) {
    std::string png = file.text(0, 8);
    const auto add = [&](const std::string& named) {
        const std::uint32_t crc =
            crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(named.data()), named.size());
        png += pngNumbers({static_cast<double>(named.size() - 4)}) + named +
               pngNumbers({static_cast<double>(crc)});
    };
    const Real3 size = frame.region.size().as<double>();
    add("IHDR" + pngNumbers({size.x, size.y}) + file.text(chunks.front().offset + 8, 5));
    for (const PngChunk& chunk : chunks)
        if (chunk.name == "PLTE" || chunk.name == "tRNS")
            add(chunk.name + file.text(chunk.offset, chunk.size));
    for (const PngChunk& chunk : frame.data) add(chunk.name + file.text(chunk.offset, chunk.size));
    add("IEND");
    return png;
}

/// Composites `front` over `back`, both with straight alpha as their last channel. The result replaces
/// `front`.
template <class Scalar>
void blendPngTexels(Bytes back, WritableBytes front, std::int64_t channels) {
    constexpr double opaque = std::numeric_limits<Scalar>::max();
    for (std::int64_t last = channels - 1; last < std::ssize(front) / std::int64_t{sizeof(Scalar)};
         last += channels) {
        const double near = loadScalar<Scalar>(front.data(), last);
        const double far = near == 0 ? opaque : loadScalar<Scalar>(back.data(), last) * (1 - (near / opaque));
        for (std::int64_t at = last + 1 - channels; at < last; ++at) {
            const double sum =
                (near * loadScalar<Scalar>(front.data(), at)) + (far * loadScalar<Scalar>(back.data(), at));
            storeScalar(front.data(), at, static_cast<Scalar>(std::lround(sum / (near + far))));
        }
        const double alpha = near == 0 ? loadScalar<Scalar>(back.data(), last) : near + far;
        storeScalar(front.data(), last, static_cast<Scalar>(std::lround(alpha)));
    }
}

void composePngFrames(const File& file, const std::vector<PngChunk>& chunks,
                      const std::vector<PngFrame>& frames, const ImageShape& shape, WritableBytes out,
                      const Task& task) {
    std::vector<std::byte> canvas(shape.bytes());
    task.forEach(frames, [&](const PngFrame& frame) {
        const ImageShape own{frame.region.size(), shape.channels, shape.type};
        std::vector<std::byte> before(own.bytes());
        copyRegion(shape, canvas, frame.region, before);
        std::vector<std::byte> texels(own.bytes());
        decodePngWithAlpha(pngOfFrame(file, chunks, frame), own, texels, task.quietly());
        const auto blend =
            shape.type == ScalarType::UInt8 ? blendPngTexels<std::uint8_t> : blendPngTexels<std::uint16_t>;
        if (frame.blends) blend(before, texels, shape.channels);
        copyOverlap(frame.region, texels, shape.region(), canvas);
        std::ranges::copy(canvas, out.subspan((&frame - frames.data()) * shape.bytes()).begin());
        if (frame.disposal == PngFrame::Disposal::Clear) std::ranges::fill(before, std::byte{0});
        if (frame.disposal != PngFrame::Disposal::Keep)
            copyOverlap(frame.region, before, shape.region(), canvas);
    });
}

}  // namespace

Dataset animatedPng(const SharedFile& file, Dataset still) {
    const std::vector<PngChunk> chunks = chunksOfPng(*file);
    const std::vector<PngFrame> frames = framesOfPng(*file, chunks, still.layout.image.region());
    if (frames.empty()) {
        still.warnings.push_back(
            {WarningKind::Skipped, "Its animation is damaged, so only its still picture is read."});
        return still;
    }
    Dataset animation = std::move(still);
    ImageShape shape = animation.layout.image;
    shape.channels += shape.channels % 2;
    StoredArray array = StoredArray::of(shape);
    array.axes.push_back({AxisRole::Frame, std::ssize(frames)});
    animation.layout = array.layout();
    if (animation.encoding.srgb) markAsSrgb(animation);
    if (frames.size() > 1 && std::ranges::count(frames, 0.0, &PngFrame::milliseconds) == 0) {
        for (double time = 0; const PngFrame& frame : frames)
            animation.frameTimes.push_back(std::exchange(time, time + frame.milliseconds));
        animation.timeUnit = "ms";
    }
    animation.source =
        array.source(bytesDecodedOnce(array.checkedBytes(), [=](WritableBytes out, const Task& task) {
            composePngFrames(*file, chunks, frames, shape, out, task);
        }));
    return animation;
}

}  // namespace texelscope
