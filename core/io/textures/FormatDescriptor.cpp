#include "core/io/textures/FormatDescriptor.h"

#include "core/data/Primaries.h"
#include "core/io/textures/Fields.h"

#include <algorithm>
#include <bit>

namespace texelscope {
namespace {

struct DescriptorSample {
    std::uint16_t offset = 0;
    std::uint8_t lastBit = 0, channel = 0;
    /// `lower` and `upper` are the two numbers that stand for the lowest value and for 1.
    std::uint32_t position = 0, lower = 0, upper = 0;
};

namespace khronos {
constexpr std::uint8_t stencil = 13, depth = 14, alpha = 15;
constexpr std::uint8_t linear = 0x10, exponent = 0x20, isSigned = 0x40, isFloat = 0x80;
constexpr std::uint8_t srgbTransfer = 2;

/// The descriptor's colour primaries, in the order of their numbers, from 1: Rec. 709, EBU, SMPTE, Rec. 2020,
/// XYZ, ACES, ACEScc, NTSC of 1953, PAL of 525 lines, Display P3 and Adobe RGB.
constexpr std::array<Primaries, 11> primaries{
    {rec709Primaries,
     {0.64F, 0.33F, 0.29F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F},
     {0.63F, 0.34F, 0.31F, 0.595F, 0.155F, 0.07F, 0.3127F, 0.329F},
     {0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F},
     xyzPrimaries,
     {0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F},
     {0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F},
     {0.67F, 0.33F, 0.21F, 0.71F, 0.14F, 0.08F, 0.31F, 0.316F},
     {0.63F, 0.34F, 0.31F, 0.595F, 0.155F, 0.07F, 0.3101F, 0.3162F},
     {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F},
     {0.64F, 0.33F, 0.21F, 0.71F, 0.15F, 0.06F, 0.3127F, 0.329F}}};
}  // namespace khronos

/// A descriptor's number for a set of primaries, or 0 if it has none.
std::uint8_t numberOfPrimaries(const Primaries& primaries) {
    const auto* const found =
        std::ranges::find_if(khronos::primaries, std::bind_front(samePrimaries, primaries));
    return found == khronos::primaries.end() ? 0 : found - khronos::primaries.begin() + 1;
}

DescriptorSample sampleOf(int offset, int bits, unsigned channel, FieldKind kind, bool isSigned) {
    DescriptorSample sample{static_cast<std::uint16_t>(offset), static_cast<std::uint8_t>(bits - 1),
                            static_cast<std::uint8_t>(channel | (isSigned ? khronos::isSigned : 0U))};
    if (kind == FieldKind::Float) {
        sample.channel |= khronos::isFloat;
        sample.lower = std::bit_cast<std::uint32_t>(isSigned ? -1.0F : 0.0F);
        sample.upper = std::bit_cast<std::uint32_t>(1.0F);
        return sample;
    }
    const bool isNormalised = kind == FieldKind::Unorm || kind == FieldKind::Snorm;
    sample.upper = isNormalised ? ~0U >> (32 - std::min(bits, 32) + (isSigned ? 1 : 0)) : 1;
    if (isSigned) sample.lower = bits > 32 && isNormalised ? ~sample.upper : -sample.upper;
    return sample;
}

std::vector<DescriptorSample> samplesOfFields(const std::vector<Field>& fields) {
    std::vector<DescriptorSample> samples;
    for (const Field& field : fields) {
        constexpr std::array<unsigned, 6> channels{0, 1, 2, khronos::stencil, khronos::depth, khronos::alpha};
        const std::size_t index = std::string_view("RGBSDA").find(field.letter);
        if (index == std::string_view::npos) continue;
        const bool isSigned = field.isSigned() || (field.kind == FieldKind::Float && field.bits >= 16);
        samples.push_back(sampleOf(field.offset, field.bits, channels.at(index), *field.kind, isSigned));
        if (field.kind != FieldKind::SharedExponent) continue;
        // The specification gives these numbers for E5B9G9R9.
        samples.back().upper = 8448;
        samples.push_back({27, 4, static_cast<std::uint8_t>(index | khronos::exponent), 0, 15, 31});
    }
    return samples;
}

struct BlockModel {
    std::string_view prefix;
    std::uint8_t model;
    std::vector<unsigned> channels;
};

const BlockModel& blockModelOf(const std::string& name) {
    static const std::vector<BlockModel> models{{"BC1_RGB_", 128, {0}},
                                                {"BC1_RGBA_", 128, {1}},
                                                {"BC2_", 129, {khronos::alpha, 0}},
                                                {"BC3_", 130, {khronos::alpha, 0}},
                                                {"BC4_", 131, {0}},
                                                {"BC5_", 132, {0, 1}},
                                                {"BC6H_", 133, {0}},
                                                {"BC7_", 134, {0}},
                                                {"ETC2_R8G8B8_", 161, {2}},
                                                {"ETC2_R8G8B8A1_", 161, {2, khronos::alpha}},
                                                {"ETC2_R8G8B8A8_", 161, {khronos::alpha, 2}},
                                                {"EAC_R11_", 161, {0}},
                                                {"EAC_R11G11_", 161, {0, 1}},
                                                {"", 162, {0}}};
    return *std::ranges::find_if(models,
                                 [&](const BlockModel& model) { return name.starts_with(model.prefix); });
}

/// The samples of a block-compressed format. Two samples take half a block each, but for ETC2's single bit of
/// alpha, which is among the colours.
std::vector<DescriptorSample> samplesOfBlocks(const std::string& name, const TexelFormat& format) {
    const std::vector<unsigned>& channels = blockModelOf(name).channels;
    const auto blockBits = static_cast<int>(8 * format.blockBytes);
    const int bits = channels.size() == 1 ? blockBits : 64;
    const bool isSigned = name.ends_with("SNORM") || name.ends_with("SFLOAT");
    std::vector<DescriptorSample> samples;
    for (int offset = 0; const unsigned channel : channels) {
        samples.push_back(sampleOf(offset % blockBits, bits, channel,
                                   isFloat(format.type) ? FieldKind::Float : FieldKind::Unorm, isSigned));
        offset += bits;
    }
    return samples;
}

}  // namespace

void FormatDescriptor::describe(Encoding& encoding) const {
    encoding.premultiplied = (flags & 1U) != 0;
    if (primaries > 1 && primaries <= khronos::primaries.size())
        encoding.primaries = khronos::primaries.at(primaries - 1);
    if (transfer < khronos::srgbTransfer || encoding.srgb) return;
    encoding.linearLight = false;
    if (transfer > khronos::srgbTransfer)
        encoding.fields.push_back({"transfer function", std::string(khronosTransferType),
                                   std::string(1, static_cast<char>(transfer))});
}

std::string formatDescriptorOf(const std::string& name, const Encoding& meaning) {
    const TexelFormat format = texelFormatNamed(name);
    const std::vector<Field> fields = parseFields(name);
    std::vector<DescriptorSample> samples =
        fields.empty() ? samplesOfBlocks(name, format) : samplesOfFields(fields);
    FormatDescriptor descriptor{
        .totalBytes = static_cast<std::uint32_t>(sizeof(FormatDescriptor) + std::span(samples).size_bytes()),
        .primaries = numberOfPrimaries(meaning.primaries.value_or(rec709Primaries)),
        .planeBytes = static_cast<std::uint32_t>(format.blockBytes)};
    descriptor.blockBytes = static_cast<std::uint16_t>(descriptor.totalBytes - 4);
    descriptor.flags = meaning.premultiplied ? 1 : 0;
    if (fields.empty()) descriptor.model = blockModelOf(name).model;
    if (format.channelNames.front() == "depth" || format.channelNames.front() == "stencil")
        descriptor.primaries = 0;
    for (int axis = 0; axis < 3; ++axis) descriptor.texelBlock.at(axis) = format.blockSize[axis] - 1;
    for (const HeaderField& field : meaning.fields)
        if (field.type == khronosTransferType && !meaning.linearLight)
            descriptor.transfer = field.bytes.front();
    if (format.encoding.srgb) descriptor.transfer = khronos::srgbTransfer;
    for (DescriptorSample& sample : samples)
        if (descriptor.transfer >= khronos::srgbTransfer && sample.channel % 16 == khronos::alpha)
            sample.channel |= khronos::linear;

    std::string bytes(reinterpret_cast<const char*>(&descriptor), sizeof descriptor);
    return bytes.append(reinterpret_cast<const char*>(samples.data()), std::span(samples).size_bytes());
}

bool descriptorHolds(const Primaries& primaries) {
    return numberOfPrimaries(primaries) != 0;
}

}  // namespace texelscope
