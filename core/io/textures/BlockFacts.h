#pragma once

#include "core/base/HostBuffer.h"
#include <string>
#include <vector>

namespace texelscope {

/// What one compressed block holds, for people.
struct BlockFacts {
    struct Endpoint {
        std::string name;
        std::vector<double> values;
        /// The value for full brightness.
        double white = 255;
    };

    /// Labels with their texts, starting with the mode.
    std::vector<std::pair<std::string, std::string>> lines;
    std::vector<Endpoint> endpoints;
    /// The subset and the index of each texel in the block's first plane, row by row. Both are empty if the
    /// block has no indices. ASTC has weights in 64ths in their place.
    std::vector<int> subsets;
    std::vector<int> indices;
};

/// Describes a block of a format that `blockFormatOf` knows.
BlockFacts describeBlock(const std::string& formatName, Bytes block);

std::string partitionText(int subsets, int shape);
/// The name of an endpoint among those of some subsets, such as "1 from".
std::string endpointName(std::size_t index, std::size_t subsets);

}  // namespace texelscope
