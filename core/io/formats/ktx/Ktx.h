#pragma once

#include "core/io/Format.h"
#include "core/io/textures/TexelFormat.h"

// What the two versions of KTX share.

namespace texelscope {

/// The `HeaderField::type` of a pair whose value is not text.
inline constexpr std::string_view ktxPairType = "KTX";

/// A file's key/value pairs.
class KtxPairs {
public:
    KtxPairs(const File& file, std::int64_t offset, std::int64_t size, bool swapped);

    /// The format with its channels where KTXswizzle puts them.
    TexelFormat swizzle(const TexelFormat& format) const;
    /// Adds the pairs to the metadata, and orients the view as KTXorientation says.
    void describe(Dataset& dataset) const;

private:
    std::vector<std::pair<std::string, std::string>> m_pairs;
};

}  // namespace texelscope
