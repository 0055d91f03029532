#pragma once

#include "core/data/Source.h"
#include "core/io/Stream.h"

namespace texelscope {

/// One image in a compressed stream. While it is read from its start to its end, as an upload does, each
/// piece is inflated straight into its reader's memory. Any other order is left to `decodedOnce`.
std::shared_ptr<const Source> inflatingSource(const ImageShape& shape,
                                              std::function<std::unique_ptr<Stream>()> open,
                                              std::optional<std::uint32_t> crc32,
                                              std::shared_ptr<const Source> decodedOnce);

}  // namespace texelscope
