#include "core/io/formats/dicom/DicomJpeg.h"

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcxfer.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>

#include <algorithm>
#include <mutex>

#include "core/base/Errors.h"
#include "core/data/VisitScalar.h"
#include "core/io/formats/dicom/DicomTags.h"

namespace texelscope {
namespace {

/// What the marker segments before a stream's first scan say.
struct JpegMarkers {
    static constexpr int losslessProcess = 0xc3;
    static constexpr int jpegLs = 0xf7;

    explicit JpegMarkers(std::string_view stream) {
        constexpr int startOfScan = 0xda;
        for (std::size_t at = 2; at + 4 <= stream.size();) {
            const int marker = byteAt(stream, at + 1);
            if (byteAt(stream, at) != 0xff || marker == 0xff) {
                ++at;
                continue;
            }
            if (marker == startOfScan) break;
            const std::size_t length = std::max(wordAt(stream, at + 2), 2);
            read(marker, stream.substr(at + 4, length - 2));
            at += 2 + length;
        }
    }

    bool isLossy() const { return process != losslessProcess && process != jpegLs; }

    /// Whether the stream says that it is YCbCr, or nothing if it does not say. A lossless stream may have a
    /// JFIF marker and be RGB.
    std::optional<bool> isYcbcr() const {
        if (componentNames == "RGB" || componentNames == "rgb") return false;
        if (adobeTransform) return *adobeTransform != 0;
        return isLossy() && (isJfif || isSubsampled) ? std::optional(true) : std::nullopt;
    }

    int process = 0;
    int precision = 0;
    Index3 size;
    std::string componentNames;
    bool isSubsampled = false;
    bool isJfif = false;
    std::optional<int> adobeTransform;

private:
    static int byteAt(std::string_view bytes, std::size_t at) { return static_cast<std::uint8_t>(bytes[at]); }
    static int wordAt(std::string_view bytes, std::size_t at) {
        return (256 * byteAt(bytes, at)) + byteAt(bytes, at + 1);
    }

    void read(int marker, std::string_view body) {
        if (marker == 0xe0 && body.starts_with("JFIF")) isJfif = true;
        if (marker == 0xee && body.starts_with("Adobe") && body.size() >= 12)
            adobeTransform = byteAt(body, 11);
        const bool startsFrame = (marker >= 0xc0 && marker <= losslessProcess) || marker == jpegLs;
        if (!startsFrame || body.size() < 9 || process != 0) return;
        process = marker;
        precision = byteAt(body, 0);
        size = {wordAt(body, 3), wordAt(body, 1), 1};
        for (std::size_t at = 6; at + 3 <= body.size(); at += 3) {
            componentNames += body[at];
            isSubsampled = isSubsampled || body[at + 1] != body[7];
        }
    }
};

/// Gives DCMTK the frame as a file of its own, whose description is the stream's and so cannot contradict it.
void decodeAsDescribed(std::string_view stream, const JpegMarkers& markers, bool makesRgb,
                       WritableBytes out) {
    static std::once_flag once;
    std::call_once(once, [] {
        DJDecoderRegistration::registerCodecs(EDC_photometricInterpretation, EUC_never, EPC_colorByPixel);
        DJLSDecoderRegistration::registerCodecs(EJLSUC_never, EJLSPC_colorByPixel);
    });
    DcmItem description;
    const auto put = [&](const DcmTagKey& tag, std::int64_t value) {
        description.putAndInsertUint16(tag, value);
    };
    put(DCM_Columns, markers.size.x);
    put(DCM_Rows, markers.size.y);
    put(DCM_SamplesPerPixel, std::ssize(markers.componentNames));
    put(DCM_BitsAllocated, markers.precision > 8 ? 16 : 8);
    put(DCM_BitsStored, markers.precision);
    put(DCM_HighBit, markers.precision - 1);
    put(DCM_PixelRepresentation, 0);
    put(DCM_PlanarConfiguration, 0);
    description.putAndInsertString(DCM_PhotometricInterpretation, makesRgb ? "YBR_FULL" : "RGB");
    DcmPixelSequence fragments(DCM_PixelSequenceTag);
    for (const std::string_view bytes : {std::string_view(), stream}) {
        auto fragment = std::make_unique<DcmPixelItem>(DCM_PixelItemTag);
        requireDecoded(fragment->putUint8Array(reinterpret_cast<const Uint8*>(bytes.data()), bytes.size()));
        fragments.insert(fragment.release());
    }
    // The codec of lossless JPEG takes the other processes too, at every precision.
    Uint32 first = 1;
    OFString model;
    requireDecoded(DcmCodecList::decodeFrame(
        markers.process == JpegMarkers::jpegLs ? EXS_JPEGLSLossless : EXS_JPEGProcess14, nullptr, &fragments,
        &description, 0, first, out.data(), out.size(), model));
}

}  // namespace

SampleFormat decodeDicomJpeg(std::string_view stream, SampleFormat format, WritableBytes out) {
    const JpegMarkers markers(stream);
    const ImageShape& shape = format.shape;
    const int scalar = markers.precision > 8 ? 2 : 1;
    if (markers.size != shape.size || std::ssize(markers.componentNames) != shape.channels ||
        markers.precision < 2 || markers.precision > 16 || scalar > bytesOf(shape.type) ||
        bytesOf(shape.type) > 2)
        throw BadData("its JPEG data is damaged, or not the picture that its header describes. Copy or "
                      "export it again.");
    const bool isYcbcr = shape.channels == 3 && markers.isYcbcr().value_or(format.isYcbcr);
    const bool makesRgb = isYcbcr && markers.process != JpegMarkers::jpegLs;
    const std::int64_t samples = shape.size.product() * shape.channels;
    decodeAsDescribed(stream, markers, makesRgb, out.first(samples * scalar));
    if (scalar < bytesOf(shape.type))
        for (std::int64_t index = samples; index-- > 0;)
            storeScalar(out.data(), index, std::to_integer<std::uint16_t>(out[index]));
    format.isYcbcr = isYcbcr && !makesRgb;
    // A lossy stream may overshoot the stored bits, and dropping the excess would turn white into black.
    const bool mayOvershoot = markers.isLossy() && traitsOf(shape.type).kind == ScalarKind::Unsigned;
    format.bitsStored =
        mayOvershoot ? 8 * bytesOf(shape.type) : std::min(format.bitsStored, markers.precision);
    return format;
}

}  // namespace texelscope
