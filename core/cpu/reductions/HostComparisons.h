#pragma once

#include "core/backend/ReductionBackend.h"

namespace texelscope {

ErrorSums errorsOnHost(const ComparedRegion& images, std::span<const ChannelPair> channels,
                       const ErrorMetric& metric);
SimilaritySum similarityOnHost(const ComparedRegion& images, const ChannelPair& channels,
                               const Similarity& similarity);

}  // namespace texelscope
