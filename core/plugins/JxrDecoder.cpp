#include "core/io/pictures/PictureDecoder.h"

#include <cstring>
#include <memory>
#include <stdexcept>

// The library defines macros with common names, so it comes last.
#include <JXRGlue.h>

namespace texelscope {
namespace {

void require(ERR status) {
    if (status < 0) throw std::runtime_error("error " + std::to_string(status) + " of jxrlib");
}

/// A picture whose header has been read.
class JxrPicture {
public:
    explicit JxrPicture(Bytes file) : m_bytes(file.begin(), file.end()) {
        WMPStream* stream = nullptr;
        require(CreateWS_Memory(&stream, m_bytes.data(), m_bytes.size()));
        m_stream.reset(stream, [](WMPStream* open) { open->Close(&open); });
        PKImageDecode* decoder = nullptr;
        require(PKImageDecode_Create_WMP(&decoder));
        m_decoder.reset(decoder, [](PKImageDecode* made) { made->Release(&made); });
        require(decoder->Initialize(decoder, stream));
        m_pixels.pGUIDPixFmt = &decoder->guidPixFormat;
        require(PixelFormatLookup(&m_pixels, LOOKUP_FORWARD));
    }

    ImageShape shape() const {
        ImageShape image{{m_decoder->uWidth, m_decoder->uHeight, 1},
                         static_cast<std::int64_t>(m_pixels.cChannel)};
        if (m_pixels.bdBitDepth == BD_16) image.type = ScalarType::UInt16;
        if (m_pixels.bdBitDepth == BD_32F) image.type = ScalarType::Float32;
        if (m_pixels.cbitUnit != 8 * image.texelBytes() || m_decoder->WMP.wmiI.oOrientation != O_NONE)
            throw std::runtime_error("its pixel format or its orientation is not one that microscopes write");
        return image;
    }

    void decode(WritableBytes out) const {
        const ImageShape image = shape();
        const PKRect all{0, 0, static_cast<I32>(image.size.x), static_cast<I32>(image.size.y)};
        m_decoder->WMP.wmiSCP.uAlphaMode = image.channels == 4 ? 2 : 0;
        require(m_decoder->Copy(m_decoder.get(), &all, static_cast<U8*>(static_cast<void*>(out.data())),
                                image.size.x * image.texelBytes()));
        if ((m_pixels.grBit & PK_pixfmtBGR) == 0) return;
        for (std::size_t at = 0; at < out.size(); at += image.channels) std::swap(out[at], out[at + 2]);
    }

private:
    std::vector<std::byte> m_bytes;
    std::shared_ptr<WMPStream> m_stream;
    std::shared_ptr<PKImageDecode> m_decoder;
    PKPixelInfo m_pixels{};
};

CodedPicture describeJxr(Bytes file) {
    const ImageShape image = JxrPicture(file).shape();
    return {.image = image, .bits = 8 * bytesOf(image.type), .durations = {0}};
}

void decodeJxr(Bytes file, const ImageShape& /*image*/, const std::function<WritableBytes()>& next) {
    JxrPicture(file).decode(next());
}

}  // namespace

extern "C" const PictureDecoder texelscopePictureDecoder{describeJxr, decodeJxr};

}  // namespace texelscope
