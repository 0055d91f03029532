#pragma once

#include "core/data/sources/Source.h"
#include "core/io/store/ByteStore.h"
#include "core/io/store/Stream.h"

namespace texelscope {

/// A store for a deflated stream that is too large to keep. One pass checks it, and notes the inflater's
/// state at the start of each block, from where that block can then be read by itself.
SharedBytes bytesInflatedInBlocks(std::int64_t size, std::function<std::unique_ptr<Stream>()> open,
                                  std::optional<std::uint32_t> crc32);

/// A source for one image in a compressed stream. While the image is read from its start to its end, as an
/// upload does, each slab is inflated straight into its reader's memory. Any other order is left to
/// `decodedOnce`.
std::shared_ptr<const Source> inflatingSource(const ImageShape& shape,
                                              std::function<std::unique_ptr<Stream>()> open,
                                              std::optional<std::uint32_t> crc32,
                                              std::shared_ptr<const Source> decodedOnce);

}  // namespace texelscope
