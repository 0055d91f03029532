#pragma once

#include "core/io/store/File.h"
#include "core/io/textures/BlockFacts.h"
#include "core/io/textures/TexelFormat.h"

namespace texelscope {

// ASTC, through Arm's astcenc.

/// The ASTC format with a name such as ASTC_6x5_SRGB. Returns nothing for a block size that ASTC does not
/// have.
std::optional<TexelFormat> astcFormat(std::string_view name);

/// Returns the name of the HDR format if an ASTC texture's first blocks are HDR. Any other name is returned
/// unchanged. KTX 1 and DDS have one number for ASTC of both ranges, and some writers of KTX 2 use only that
/// number.
std::string withAstcRange(const std::string& name, const File& file, std::int64_t firstBlock);

/// Converts between the texels of a box and the blocks that it touches, on every core.
using AstcCoder = std::function<void(const ImageShape& texels, Bytes from, WritableBytes to)>;

/// The encoder and the decoder of a format with flat blocks. The texels are bytes, or halves for HDR.
AstcCoder astcEncoder(std::string_view name, bool isThorough);
AstcCoder astcDecoder(std::string_view name);

BlockFacts describeAstc(std::string_view name, Bytes block);

}  // namespace texelscope
