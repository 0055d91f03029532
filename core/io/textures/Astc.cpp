#include "core/io/textures/Astc.h"

#include "core/base/Text.h"
#include "core/kernels/blocks/Block.h"

#define ASTCENC_DYNAMIC_LIBRARY  // The shared library has C linkage.
#include <astcenc.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

constexpr astcenc_swizzle astcAsStored{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

/// The settings for a format. Without a quality they serve only to decode. Nothing for a block size that ASTC
/// lacks.
std::optional<astcenc_config> astcConfigOf(std::string_view name, std::optional<float> quality = {}) {
    const auto block = parsePerAxis(splitAt(name, "_").at(1), "ASTC's block size", 1).as<unsigned int>();
    astcenc_profile profile =
        name.find("SRGB") != std::string_view::npos ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR;
    if (name.find("FLOAT") != std::string_view::npos)
        profile = quality ? ASTCENC_PRF_HDR_RGB_LDR_A : ASTCENC_PRF_HDR;
    astcenc_config config{};
    if (astcenc_config_init(profile, block.x, block.y, block.z, quality.value_or(ASTCENC_PRE_FASTEST),
                            quality ? 0 : ASTCENC_FLG_DECOMPRESS_ONLY, &config) != ASTCENC_SUCCESS)
        return std::nullopt;
    return config;
}

/// A context for each thread, since one works on a single image at a time.
class AstcContexts {
public:
    explicit AstcContexts(const astcenc_config& settings) : config(settings) {}

    bool isHdr() const {
        return config.profile == ASTCENC_PRF_HDR || config.profile == ASTCENC_PRF_HDR_RGB_LDR_A;
    }
    astcenc_type type() const { return isHdr() ? ASTCENC_TYPE_F16 : ASTCENC_TYPE_U8; }

    astcenc_context* local() {
        std::shared_ptr<astcenc_context>& own = m_contexts.local();
        if (astcenc_context* made = nullptr; !own) {
            if (astcenc_context_alloc(&config, 1, &made) != ASTCENC_SUCCESS)
                throw BadData("the ASTC codec cannot start.");
            own.reset(made, astcenc_context_free);
        }
        return own.get();
    }

    /// Decodes blocks that lie side by side into RGBA.
    void decode(Bytes blocks, WritableBytes out) {
        std::vector<void*> planes(config.block_z);
        for (std::size_t z = 0; z < planes.size(); ++z) planes[z] = &out[z * out.size() / config.block_z];
        astcenc_image image{static_cast<unsigned int>(blocks.size() / 16) * config.block_x, config.block_y,
                            config.block_z, type(), planes.data()};
        astcenc_decompress_reset(local());
        if (astcenc_decompress_image(local(), reinterpret_cast<const std::uint8_t*>(blocks.data()),
                                     blocks.size(), &image, &astcAsStored, 0) != ASTCENC_SUCCESS)
            throw BadData("its ASTC blocks cannot be decoded.");
    }

    astcenc_config config;

private:
    tbb::enumerable_thread_specific<std::shared_ptr<astcenc_context>> m_contexts;
};

/// Visits the rows of blocks of some texels in parallel, with each row's range among the bytes of the blocks.
void forEachAstcRow(const astcenc_config& config, const ImageShape& shape,
                    const std::function<void(const Region&, std::size_t offset, std::size_t size)>& visit) {
    const std::vector<Region> rows = splitIntoTiles(shape.region(), {shape.size.x, config.block_y, 1});
    const auto size = 16 * divideRoundingUp<std::size_t>(shape.size.x, config.block_x);
    tbb::parallel_for(std::size_t{0}, rows.size(),
                      [&](std::size_t index) { visit(rows[index], index * size, size); });
}

/// Copies the channels that two runs of as many texels have in common.
void copyCommonChannels(Bytes from, WritableBytes to, std::size_t texels) {
    const std::size_t fromBytes = from.size() / texels;
    const std::size_t toBytes = to.size() / texels;
    for (std::size_t texel = 0; texel < texels; ++texel)
        std::memcpy(&to[texel * toBytes], &from[texel * fromBytes], std::min(fromBytes, toBytes));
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
    const std::optional<astcenc_config> config = astcConfigOf(name);
    if (!config) return std::nullopt;
    const auto contexts = std::make_shared<AstcContexts>(*config);
    return TexelFormat{.encoding = {.decoded = true, .normalised = !contexts->isHdr()},
                       .blockSize = {config->block_x, config->block_y, config->block_z},
                       .blockBytes = 16,
                       .type = contexts->isHdr() ? ScalarType::Float16 : ScalarType::UInt8,
                       .channelNames = {"R", "G", "B", "A"},
                       .decode = std::bind_front(&AstcContexts::decode, contexts)};
}

AstcCoder astcEncoder(std::string_view name, bool isThorough) {
    const auto contexts = std::make_shared<AstcContexts>(
        astcConfigOf(name, isThorough ? ASTCENC_PRE_THOROUGH : ASTCENC_PRE_FAST).value());
    return [contexts](const ImageShape& shape, Bytes from, WritableBytes to) {
        astcenc_swizzle swizzle = astcAsStored;
        if (shape.channels < 4) swizzle.a = ASTCENC_SWZ_1;
        forEachAstcRow(contexts->config, shape, [&](const Region& row, std::size_t offset, std::size_t size) {
            std::vector<std::byte> rgba(row.texels() * 4 * bytesOf(shape.type));
            copyCommonChannels(from.subspan(shape.region().offsetOf(row.begin) * shape.texelBytes(),
                                            row.texels() * shape.texelBytes()),
                               rgba, row.texels());
            void* plane = rgba.data();
            const auto lengths = row.size().as<unsigned int>();
            astcenc_image image{lengths.x, lengths.y, 1, contexts->type(), &plane};
            astcenc_compress_reset(contexts->local());
            if (astcenc_compress_image(contexts->local(), &image, &swizzle,
                                       reinterpret_cast<std::uint8_t*>(&to[offset]), size,
                                       0) != ASTCENC_SUCCESS)
                throw Error("The ASTC encoder has failed.");
        });
    };
}

AstcCoder astcDecoder(std::string_view name) {
    return [contexts = std::make_shared<AstcContexts>(astcConfigOf(name).value())](
               const ImageShape& shape, Bytes from, WritableBytes to) {
        forEachAstcRow(contexts->config, shape, [&](const Region& row, std::size_t offset, std::size_t size) {
            std::vector<std::byte> rgba(row.texels() * 4 * bytesOf(shape.type));
            contexts->decode(from.subspan(offset, size), rgba);
            copyCommonChannels(rgba,
                               to.subspan(shape.region().offsetOf(row.begin) * shape.texelBytes(),
                                          row.texels() * shape.texelBytes()),
                               row.texels());
        });
    };
}

BlockFacts describeAstc(std::string_view name, Bytes block) {
    AstcContexts contexts(astcConfigOf(name).value());
    astcenc_block_info info{};
    if (astcenc_get_block_info(contexts.local(), reinterpret_cast<const std::uint8_t*>(block.data()),
                               &info) != ASTCENC_SUCCESS ||
        info.is_error_block)
        return {.lines = {{"Mode", "Not valid"}}};
    if (info.is_constant_block) return {.lines = {{"Mode", "One colour (void extent)"}}};
    const std::size_t count = info.partition_count;
    BlockFacts facts{
        .lines = {
            {"Mode",
             fmt::format("{} weights of {} levels", formatSize({info.weight_x, info.weight_y, info.weight_z}),
                         info.weight_level_count)},
            {"Partition", partitionText(static_cast<int>(count), static_cast<int>(info.partition_index))},
            {"Colour modes", fmt::format("{}, of {} levels",
                                         fmt::join(std::span(info.color_endpoint_modes).first(count), ", "),
                                         info.color_level_count)}}};
    if (info.is_dual_plane_block)
        facts.lines.emplace_back("Second plane", std::string(1, "RGBA"[info.dual_plane_component]));
    for (std::size_t texel = 0; texel < std::size_t{info.block_x} * info.block_y; ++texel) {
        facts.subsets.push_back(info.partition_assignment[texel]);
        facts.indices.push_back(static_cast<int>(std::lround(4 * info.weight_values_plane1[texel])));
    }
    const double scale = contexts.isHdr() ? 1 : 255;
    for (std::size_t index = 0; index < 2 * count; ++index) {
        std::vector<double> values;
        for (const float value : info.color_endpoints[index / 2][index % 2])
            values.push_back(contexts.isHdr() ? value : std::round(scale * value));
        facts.endpoints.push_back({endpointName(index, count), values, scale});
    }
    return facts;
}

}  // namespace texelscope
