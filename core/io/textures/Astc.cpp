#include "core/base/Text.h"
#include "core/io/textures/Blocks.h"
#include "core/io/textures/Texture.h"

#define ASTCENC_DYNAMIC_LIBRARY  // The shared library has C linkage.
#include <astcenc.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>

namespace texelscope {
namespace {

using AstcContext = std::shared_ptr<astcenc_context>;

AstcContext makeAstcContext(const astcenc_config& config) {
    astcenc_context* context = nullptr;
    if (astcenc_context_alloc(&config, 1, &context) != ASTCENC_SUCCESS)
        throw BadData("the ASTC decoder cannot start.");
    return {context, astcenc_context_free};
}

/// Whether a block's colours are HDR. Returns nothing for a block of several partitions, whose modes are
/// harder to find.
std::optional<bool> isHdrAstcBlock(Bytes block) {
    BitReader bits(block);
    const int mode = bits.take(11);
    if (mode % 512 == 0x1fc) return (mode & 512) != 0;
    if (bits.take(2) != 0) return std::nullopt;
    constexpr std::array hdrEndpointModes{2, 3, 7, 11, 14, 15};
    return std::ranges::count(hdrEndpointModes, bits.take(4)) > 0;
}

}  // namespace

std::string withAstcRange(const std::string& name, const File& file, std::int64_t firstBlock) {
    if (!name.starts_with("ASTC_") || !name.ends_with("_UNORM") || firstBlock < 0 ||
        firstBlock >= file.size())
        return name;
    const std::string blocks = file.text(firstBlock, 64 << 10);
    std::int64_t known = 0;
    std::int64_t hdr = 0;
    for (std::size_t at = 0; at + 16 <= blocks.size(); at += 16) {
        const std::optional<bool> isHdr = isHdrAstcBlock(std::as_bytes(std::span(blocks)).subspan(at, 16));
        known += isHdr ? 1 : 0;
        hdr += isHdr.value_or(false) ? 1 : 0;
    }
    // An encoder for HDR uses those modes in nearly every block, and damage only in a few.
    return 4 * hdr > 3 * known ? name.substr(0, name.rfind('_')) + "_SFLOAT" : name;
}

std::optional<TexelFormat> astcFormat(std::string_view name) {
    const bool hdr = name.find("FLOAT") != std::string_view::npos;
    const auto block = parsePerAxis(splitAt(name, "_").at(1), "ASTC's block size", 1).as<unsigned int>();
    astcenc_profile profile =
        name.find("SRGB") != std::string_view::npos ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR;
    if (hdr) profile = ASTCENC_PRF_HDR;
    astcenc_config config{};
    if (astcenc_config_init(profile, block.x, block.y, block.z, ASTCENC_PRE_FASTEST,
                            ASTCENC_FLG_DECOMPRESS_ONLY, &config) != ASTCENC_SUCCESS)
        return std::nullopt;

    TexelFormat format{.encoding = {.decoded = true, .normalised = !hdr},
                       .blockSize = block.as<std::int64_t>(),
                       .blockBytes = 16,
                       .type = hdr ? ScalarType::Float16 : ScalarType::UInt8,
                       .channelNames = {"R", "G", "B", "A"}};
    // A context decodes one image at a time.
    const auto contexts = std::make_shared<tbb::enumerable_thread_specific<AstcContext>>(
        [config] { return makeAstcContext(config); });
    format.decode = [=](Bytes blocks, WritableBytes out) {
        std::vector<void*> planes(block.z);
        for (std::size_t z = 0; z < planes.size(); ++z) planes[z] = &out[z * out.size() / block.z];
        astcenc_image image{static_cast<unsigned int>(blocks.size() / 16) * block.x, block.y, block.z,
                            hdr ? ASTCENC_TYPE_F16 : ASTCENC_TYPE_U8, planes.data()};
        const astcenc_swizzle asStored{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
        astcenc_context* const context = contexts->local().get();
        astcenc_decompress_reset(context);
        if (astcenc_decompress_image(context, reinterpret_cast<const std::uint8_t*>(blocks.data()),
                                     blocks.size(), &image, &asStored, 0) != ASTCENC_SUCCESS)
            throw BadData("its ASTC blocks cannot be decoded.");
    };
    return format;
}

}  // namespace texelscope
