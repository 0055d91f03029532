#pragma once

#include "core/io/formats/dicom/DicomCodecs.h"

namespace texelscope {

/// Decodes a frame of any JPEG process, or of JPEG-LS, and returns the format that its samples then have.
/// Throws BadData unless the stream holds a whole picture of the format's shape.
SampleFormat decodeDicomJpeg(std::string_view stream, SampleFormat format, WritableBytes out);

}  // namespace texelscope
