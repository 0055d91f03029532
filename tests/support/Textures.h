#pragma once

#include "tests/support/Fixtures.h"

namespace texelscope::test {

/// A dataset in memory with every frame, layer, face and level of a layout.
Dataset textureOf(const Layout& layout,
                  const std::function<double(const Subresource&, const Index3&, int channel)>& valueAt);

/// A dataset of noise, whose values are spread evenly over a range and are the same on every run.
Dataset noiseTexture(const Layout& layout, const ValueRange& range);

/// Writes a KTX picture of seeded random blocks, each of at most 16 bytes, and returns the blocks.
std::string writeRandomBlocks(const std::filesystem::path& path, std::uint32_t glFormat, const Index3& size,
                              std::int64_t bytes);

}  // namespace texelscope::test
