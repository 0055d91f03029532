// The headers that other files share come before the change of target, so that none of their functions needs
// AVX2.
#include "core/cpu/Lanes.h"
#include "core/cpu/blocks/HostBlocks.h"
#include "core/data/VisitScalar.h"
#include "core/kernels/blocks/Decoders.h"

#include <bit>

#if defined(__x86_64__) && !defined(__clang__)
#pragma GCC target("avx2")
#endif

#include "core/cpu/blocks/RowEncoding.h"

namespace texelscope {

void encodeInLanes(const BlockCoding& coding, const BlockRow& row) {
    visitCodec(coding.codec, RowEncoding<Lanes<float>>{coding, row});
}

}  // namespace texelscope
