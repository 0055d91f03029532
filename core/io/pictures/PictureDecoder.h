#pragma once

#include "core/base/HostBuffer.h"
#include "core/data/Encoding.h"
#include "core/data/Layout.h"
#include <functional>

namespace texelscope {

// The interface of a plug-in that decodes pictures. A plug-in links nothing of the program's, and throws
// std::runtime_error with its library's reason.

/// What a picture's header says.
struct CodedPicture {
    enum class Transfer : std::uint8_t { Other, Srgb, Linear, Pq, Hlg };

    ImageShape image;
    /// The bits that the file has for a sample. Integers are scaled to the whole range of their type.
    int bits = 8;
    /// The milliseconds that each frame lasts. A still picture has one frame.
    std::vector<double> durations;
    /// Exif's number for how the picture is turned.
    int orientation = 1;
    bool premultiplied = false;
    Transfer transfer = Transfer::Other;
    std::optional<Primaries> primaries;
    std::string iccProfile;
    /// The channels besides colour and alpha, which are not decoded.
    int furtherChannels = 0;
};

struct PictureDecoder {
    CodedPicture (*describe)(Bytes file);
    /// Decodes every frame. `next` gives the place for each in turn.
    void (*decode)(Bytes file, const ImageShape& image, const std::function<WritableBytes()>& next);
};

/// The name under which a plug-in exports its PictureDecoder.
inline constexpr const char* pictureDecoderSymbol = "texelscopePictureDecoder";

}  // namespace texelscope
