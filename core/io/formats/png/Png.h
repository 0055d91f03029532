#pragma once

#include "core/io/Format.h"

#include <png.h>

namespace texelscope {

/// Reads the PNG that starts at `offset`.
Dataset openPngAt(const SharedFile& file, std::int64_t offset);

/// The frames of an APNG as they are shown, with alpha. `still` is the picture that other readers see.
Dataset animatedPng(const SharedFile& file, Dataset still);

/// Decodes a PNG in memory, and gives it an opaque alpha if it has none. The result must have the given
/// `shape`.
void decodePngWithAlpha(std::string png, const ImageShape& shape, WritableBytes out, const Task& task);

Writer pngWriter();

/// The factor by which the gAMA and cHRM chunks scale their numbers.
inline constexpr double pngFixedPoint = 100'000;

/// Rounds numbers to the big-endian integers of 32 bits that chunks hold.
std::string pngNumbers(const std::vector<double>& numbers);

/// Whether a gAMA chunk says that the values are linear light.
bool isLinearGamma(std::string_view chunk);

[[noreturn]] void failInPng(png_structp png, png_const_charp message);
/// Discards a warning from libpng. Its warnings are about colour profiles and the like, which never change a
/// stored number.
void ignorePngWarning(png_structp png, png_const_charp message);

}  // namespace texelscope
