#pragma once

#include "core/io/Format.h"

namespace texelscope {

Dataset openRaw(const SharedFile& file, const RawLayout& raw);

/// Reads `TYPE:XxYxZ[xC]`.
ImageShape parseRawShape(std::string_view text);

/// Whether the extension is one that files without a header go by.
bool hasRawExtension(const std::filesystem::path& path);

/// Guesses a raw file's shape from a name such as foot_256x256x256_uint8.raw, or else from a size that is a
/// cube or a square.
ImageShape guessRawShape(const std::string& name, std::int64_t fileSize);

}  // namespace texelscope
