#pragma once

#include <string_view>

#include "core/io/formats/dicom/DicomCodecs.h"

namespace texelscope {

/// Whether a bare codestream or a JP2 file starts at the first of `bytes`.
bool beginsJpeg2000(std::string_view bytes);

/// Decodes a frame, and returns the format that its samples then have. Throws BadData unless the stream holds
/// a whole picture of the format's shape.
SampleFormat decodeJpeg2000(std::string_view bytes, SampleFormat format, WritableBytes out);

}  // namespace texelscope
