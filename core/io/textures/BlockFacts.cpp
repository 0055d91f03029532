#include "core/io/textures/BlockFacts.h"
#include "core/io/textures/Astc.h"
#include "core/io/textures/Blocks.h"
#include "core/io/textures/Uastc.h"
#include "core/kernels/blocks/Decoders.h"
#include <Imath/half.h>
#include <fmt/format.h>

namespace texelscope {

namespace {

void addEndpoints(BlockFacts& facts, const BlockEndpoints& endpoints, int subsets, int channels) {
    for (int index = 0; index < 2 * subsets; ++index)
        facts.endpoints.push_back(
            {endpointName(index, subsets), {endpoints[index].begin(), endpoints[index].begin() + channels}});
}

void addTexels(BlockFacts& facts, const Partition& partition, const BlockIndices& indices) {
    facts.indices.assign(indices.begin(), indices.end());
    for (int texel = 0; texel < 16; ++texel) facts.subsets.push_back(partition.subsetOf(texel));
}

BlockFacts describeColours(Bytes block, bool isBc1) {
    BitReader bits(block);
    const int first = bits.take(16);
    const int second = bits.take(16);
    BlockFacts facts{
        .lines = {{"Mode", isBc1 && first <= second ? "Three colours and black" : "Four colours"}}};
    addEndpoints(facts, {colourOf565(first), colourOf565(second)}, 1, 3);
    addTexels(facts, {}, takeIndices(bits, {.anchors = 0}, 2));
    return facts;
}

/// Adds one channel of BC3, BC4 or BC5. The first part of a block gives the indices.
void addRamp(BlockFacts& facts, Bytes block, const std::string& channel, bool isSigned) {
    BitReader bits(block);
    const auto endpoint = [&] {
        return static_cast<double>(isSigned ? signExtended(bits.take(8), 8) : bits.take(8));
    };
    const double first = endpoint();
    const double second = endpoint();
    facts.lines.emplace_back("Mode of " + channel,
                             first > second ? "Eight values" : "Six values and both ends");
    facts.endpoints.push_back({channel + " from", {first}, isSigned ? 127.0 : 255.0});
    facts.endpoints.push_back({channel + " to", {second}, isSigned ? 127.0 : 255.0});
    if (facts.indices.empty()) addTexels(facts, {}, takeIndices(bits, {.anchors = 0}, 3));
}

BlockFacts describeBc6h(Bytes bytes, bool isSigned) {
    const Bc6hBlock block = unpackBc6h(bytes, isSigned);
    if (block.mode == bc6hModeCount) return {.lines = {{"Mode", "Reserved"}}};
    const Bc6hMode& mode = bc6hMode(block.mode);
    BlockFacts facts{.lines = {{"Mode", std::to_string(block.mode + 1)},
                               {"Partition", partitionText(mode.subsets(), block.shape)},
                               {"Precision", mode.storesDifferences()
                                                 ? fmt::format("{} bits, differences of {}", mode.precision(),
                                                               fmt::join(mode.widths[1], "/"))
                                                 : fmt::format("{} bits", mode.precision())}}};
    addEndpoints(facts, block.endpoints, mode.subsets(), 3);
    for (BlockFacts::Endpoint& endpoint : facts.endpoints) {
        endpoint.white = 1;
        for (double& value : endpoint.values)
            value = Imath::half(Imath::half::FromBits, halfBitsOfBc6h(static_cast<int>(value), isSigned));
    }
    addTexels(facts, partitionOf(mode.subsets(), block.shape), block.indices);
    return facts;
}

BlockFacts describeBc7(Bytes bytes) {
    Bc7Block block = unpackBc7(bytes);
    if (block.mode == bc7ModeCount) return {.lines = {{"Mode", "Reserved"}}};
    const Bc7Mode& mode = bc7Mode(block.mode);
    BlockFacts facts{.lines = {{"Mode", std::to_string(block.mode)},
                               {"Partition", partitionText(mode.subsets, block.shape)},
                               {"Precision", fmt::format("{} bits{}, indices of {}", mode.colour,
                                                         mode.parityShare > 0 ? " and a P-bit" : "",
                                                         mode.colourIndexBits(block.swapsIndices))}}};
    const int apart = (block.rotation + 3) % 4;
    if (mode.secondIndex > 0)
        facts.lines.emplace_back("Second plane",
                                 fmt::format("{}: {} bits, indices of {}", "RGBA"[apart], mode.alpha,
                                             mode.alphaIndexBits(block.swapsIndices)));
    for (DecodedTexel& endpoint : block.endpoints) std::swap(endpoint[3], endpoint[apart]);
    addEndpoints(facts, block.endpoints, mode.subsets, mode.alpha > 0 ? 4 : 3);
    addTexels(facts, partitionOf(mode.subsets, block.shape), block.colourIndices);
    return facts;
}

BlockFacts describeUastc(Bytes bytes) {
    const std::optional<UastcBlock> block = unpackUastc(bytes);
    if (!block) return {.lines = {{"Mode", "Not valid"}}};
    if (block->mode == UastcBlock::solidMode)
        return {.lines = {{"Mode", "8, one colour"}},
                .endpoints = {{"Colour", {block->endpoints[0].begin(), block->endpoints[0].end()}}}};
    BlockFacts facts{.lines = {{"Mode", std::to_string(block->mode)},
                               {"Partition", partitionText(block->subsets, block->pattern)}}};
    if (block->secondPlane)
        facts.lines.emplace_back("Second plane", std::string(1, "RGBA"[*block->secondPlane]));
    addEndpoints(facts, block->endpoints, block->subsets, 4);
    addTexels(facts, block->partition, block->indices[0]);
    return facts;
}

BlockFacts describeEtc(Bytes bytes, bool punchThrough) {
    const EtcBlock block = unpackEtc(bytes, punchThrough);
    const bool isPlanar = block.mode == EtcBlock::Mode::Planar;
    BlockFacts facts{.lines = {{"Mode", std::array{"Individual", "Differential", "T", "H", "Planar"}.at(
                                            static_cast<std::size_t>(block.mode))}}};
    const auto names = isPlanar ? std::vector{"Origin", "Right", "Below"} : std::vector{"Base 0", "Base 1"};
    for (std::size_t index = 0; index < names.size(); ++index)
        facts.endpoints.push_back(
            {names[index], {block.colours[index].begin(), block.colours[index].begin() + 3}});
    if (isPlanar) return facts;
    facts.subsets.assign(block.halves.begin(), block.halves.end());
    facts.indices.assign(block.indices.begin(), block.indices.end());
    return facts;
}

void addEac(BlockFacts& facts, Bytes block, const std::string& channel, bool isSigned) {
    const int base = std::to_integer<int>(block[0]);
    const int scale = std::to_integer<int>(block[1]);
    facts.lines.emplace_back("Mode of " + channel,
                             fmt::format("Base {}, table {} × {}", isSigned ? signExtended(base, 8) : base,
                                         scale % 16, scale / 16));
}

}  // namespace

std::string partitionText(int subsets, int shape) {
    return subsets == 1 ? "One subset" : fmt::format("{} subsets, shape {}", subsets, shape);
}

std::string endpointName(std::size_t index, std::size_t subsets) {
    if (subsets == 1) return index == 0 ? "From" : "To";
    return fmt::format("{} {}", index / 2, index % 2 == 0 ? "from" : "to");
}

BlockFacts describeBlock(const std::string& formatName, Bytes block) {
    const auto is = [&](std::string_view prefix) { return formatName.starts_with(prefix); };
    const bool isSigned = texelFormatNamed(formatName).encoding.signedBlocks;
    if (is("ASTC")) return describeAstc(formatName, block);
    if (is("UASTC")) return describeUastc(block);
    if (is("ETC1S")) return describeEtc(block.first(8), false);
    if (is("BC6H")) return describeBc6h(block, isSigned);
    if (is("BC7")) return describeBc7(block);
    BlockFacts facts;
    if (is("BC1") || is("BC2") || is("BC3")) facts = describeColours(block.last(8), is("BC1"));
    if (is("ETC2")) facts = describeEtc(block.last(8), is("ETC2_R8G8B8A1"));
    const auto add = is("BC") ? addRamp : addEac;
    if (is("BC3") || is("ETC2_R8G8B8A8")) add(facts, block.first(8), "A", false);
    if (is("BC4") || is("BC5") || is("EAC")) add(facts, block.first(8), "R", isSigned);
    if (is("BC5") || is("EAC_R11G11")) add(facts, block.last(8), "G", isSigned);
    return facts;
}

}  // namespace texelscope
