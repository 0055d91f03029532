#pragma once

#include <dcmtk/dcmdata/dcpixseq.h>

#include <string>
#include <vector>

#include "core/base/HostBuffer.h"
#include "core/data/Layout.h"

namespace texelscope {

/// How the bytes of a frame stand for its samples.
struct SampleFormat {
    /// The frame's shape, in which a one-bit sample takes a byte.
    ImageShape shape;
    bool isOneBit = false;
    /// The number of bits that hold a sample. The other bits may hold anything, such as an overlay.
    int bitsStored = 0;
    int lowBit = 0;
    bool isYcbcr = false;
};

enum class DicomCodec : std::uint8_t { Uncompressed, Deflate, RunLength, Jpeg, Jpeg2000 };

/// The codec of a transfer syntax's fragments. Throws BadData that names a syntax which is not supported.
DicomCodec codecOfSyntax(const std::string& uid);
std::string transferSyntaxName(const std::string& uid);

/// The fragments of encapsulated texels, sorted into their frames (PS3.5 A.4).
class DicomFragments {
public:
    DicomFragments(DcmPixelSequence& sequence, DicomCodec codec, int frames);

    /// Fills `out` with a frame's interleaved samples. Returns the decoded samples' format, in which the
    /// codestream's description overrides the file's.
    SampleFormat decode(int frame, const SampleFormat& format, WritableBytes out) const;

private:
    DicomCodec m_codec;
    std::vector<std::vector<DcmPixelItem*>> m_frames;
};

/// Expands each bit into a byte, lowest bit first, starting at the bit with the index `first`.
void unpackBits(std::string_view packed, std::int64_t first, WritableBytes out);

}  // namespace texelscope
