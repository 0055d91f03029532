#include "core/engine/textures/Compression.h"
#include "core/base/Text.h"
#include "core/data/ChannelGroups.h"
#include "core/data/sources/ColourConversion.h"
#include "core/engine/graph/Graph.h"
#include "core/io/textures/Astc.h"
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

constexpr const char* compressName = "compress";

constexpr std::array<CompressedFormat, 23> allCompressedFormats{{{"bc7", NativeBlocks::Bc7},
                                                                 {"bc1", NativeBlocks::Bc1},
                                                                 {"bc3", NativeBlocks::Bc3},
                                                                 {"bc4", NativeBlocks::Bc4, 1},
                                                                 {"bc4s", NativeBlocks::Bc4, 1, true},
                                                                 {"bc5", NativeBlocks::Bc5, 2},
                                                                 {"bc5s", NativeBlocks::Bc5, 2, true},
                                                                 {"bc6h", NativeBlocks::Bc6h, 3},
                                                                 {"bc6hs", NativeBlocks::Bc6h, 3, true},
                                                                 {"astc4x4"},
                                                                 {"astc5x4"},
                                                                 {"astc5x5"},
                                                                 {"astc6x5"},
                                                                 {"astc6x6"},
                                                                 {"astc8x5"},
                                                                 {"astc8x6"},
                                                                 {"astc8x8"},
                                                                 {"astc10x5"},
                                                                 {"astc10x6"},
                                                                 {"astc10x8"},
                                                                 {"astc10x10"},
                                                                 {"astc12x10"},
                                                                 {"astc12x12"}}};
constexpr std::array<std::string_view, 4> contentChoices{"auto", textureContentNames[0],
                                                         textureContentNames[1], textureContentNames[2]};

/// What the encoder is given for one input, and the format that it makes of that.
struct EncodingPlan {
    EncodingPlan(const BlockCompression& compression, const Node& input);

    std::string texelFormatName() const;
    /// The expression that brings the chosen channels to the range of `type`, with the same look.
    std::string expression() const;

    CompressedFormat format;
    std::vector<int> channels;
    ScalarType from;
    ScalarType type = ScalarType::UInt8;
    bool isColour;
    bool isLinear;
    bool isPremultiplied;
    bool isSrgb = false;
};

EncodingPlan::EncodingPlan(const BlockCompression& compression, const Node& input)
    : format(compression.target()), from(colourTypeOf(input)),
      isColour(compression.contentOf(input.description()) == TextureContent::Colour),
      isLinear(input.description().encoding.linearLight),
      isPremultiplied(input.description().encoding.premultiplied) {
    const ChannelGroup group = mainChannelsOf(input.description());
    channels = group.colour;
    // Grey fills red, green and blue, and alpha needs all three before it.
    if (format.channels > 2 && (channels.size() == 1 || group.alpha)) channels.resize(3, channels.back());
    if (group.alpha) channels.push_back(*group.alpha);
    channels.resize(std::min<std::size_t>(channels.size(), format.channels));

    format.isSigned = format.isSigned || (format.channels < 4 && traitsOf(from).kind == ScalarKind::Signed);
    const bool isHdrAstc = format.codec == NativeBlocks::None && isFloat(from) && isLinear;
    if (format.isSigned) type = ScalarType::Int8;
    if (format.codec == NativeBlocks::Bc6h || isHdrAstc) type = ScalarType::Float16;
    isSrgb = isColour && format.channels == 4 && type == ScalarType::UInt8;
}

std::string EncodingPlan::texelFormatName() const {
    const std::string_view sign = format.isSigned ? "S" : "U";
    const std::string ending = isSrgb ? "SRGB" : fmt::format("{}NORM", sign);
    if (format.codec == NativeBlocks::None)
        return fmt::format("ASTC_{}_{}", format.name.substr(4), isFloat(type) ? "SFLOAT" : ending);
    if (format.codec == NativeBlocks::Bc6h) return fmt::format("BC6H_{}FLOAT", sign);
    if (format.codec == NativeBlocks::Bc1)
        return fmt::format("BC1_{}_{}", channels.size() == 4 ? "RGBA" : "RGB", ending);
    return fmt::format("BC{}_{}", format.name[2], ending);
}

std::string EncodingPlan::expression() const {
    const std::string plain = fmt::format("(v/{})", whiteOf(from));
    std::string colour = plain;
    const bool isFromSigned = traitsOf(from).kind == ScalarKind::Signed;
    if (isFromSigned && type == ScalarType::UInt8) colour = fmt::format("({}/2+0.5)", plain);
    if (!isFromSigned && !isFloat(from) && type == ScalarType::Int8) colour = fmt::format("({}*2-1)", plain);
    if (isSrgb && isLinear) {
        const bool divides = isPremultiplied && channels.size() == 4;
        const std::string light = divides ? fmt::format("where(v[3]>0,v/v[3],{})", plain) : plain;
        colour = fmt::format("where({0}>0.0031308,1.055*max({0},0)**(1/2.4)-0.055,12.92*{0})", light);
    }
    if (isColour && !isLinear && isFloat(type))
        colour = fmt::format("where({0}>0.04045,((max({0},0)+0.055)/1.055)**2.4,{0}/12.92)", plain);
    return fmt::format("where(c<3,{},{})*{}", colour, plain, whiteOf(type));
}

void describeGivenTexels(const EncodingPlan& plan, const Dataset& input, Dataset& given) {
    given.layout.image.channels = std::ssize(plan.channels);
    given.channelNames = {"R", "G", "B", "A"};
    given.channelNames.resize(plan.channels.size());
    given.isColour = true;
    given.kind = ValueKind::Quantity;
    given.channelDisplays.clear();
    given.window = ValueRange{plan.format.isSigned ? -whiteOf(plan.type) : 0, whiteOf(plan.type)};
    given.encoding = {.normalised = !isFloat(plan.type),
                      .srgb = plan.isSrgb,
                      .linearLight =
                          isFloat(plan.type) ? plan.isColour || plan.isLinear : plan.isLinear && !plan.isSrgb,
                      .premultiplied = plan.isPremultiplied && !(plan.isSrgb && plan.isLinear),
                      .environment = input.encoding.environment,
                      .primaries = input.encoding.primaries,
                      .fields = input.encoding.fields};
    given.metadata = input.metadata;
    given.warnings = input.warnings;
    std::vector<std::string> lost;
    for (int channel = 0; channel < input.layout.image.channels; ++channel)
        if (std::ranges::count(plan.channels, channel) == 0) lost.push_back(input.channelNames.at(channel));
    if (!lost.empty())
        given.warnings.push_back(
            {WarningKind::Lost, fmt::format("{} has no place for {}.", plan.format.name, listOfNames(lost))});
}

/// The node of the texels that the encoder is given: up to four channels, of its own type.
SharedNode givenTexels(const Step& step, const EncodingPlan& plan, const SharedNode& input) {
    const Dataset& own = input->description();
    SharedNode node =
        applyStep(Step::parse(fmt::format("channel:index={}", fmt::join(plan.channels, "x"))), input);
    const bool changesCurve =
        isFloat(plan.type) ? plan.isColour && !plan.isLinear : plan.isSrgb && plan.isLinear;
    if (own.valueType() != plan.type || plan.from != plan.type || changesCurve)
        node = applyStep(
            Step::parse(fmt::format("calc:type={},expr={}", nameOf(plan.type), plan.expression())), node);
    NodeDefinition definition = node->definition();
    definition.title = step.filter->title;
    definition.identity += plan.texelFormatName();
    // Numbers on another scale need a display range of their own.
    definition.derivation = input->derivation();
    if (whiteOf(plan.from) != whiteOf(plan.type) || changesCurve || !own.isColour)
        definition.derivation.push_back(step.filter->name);
    describeGivenTexels(plan, own, definition.description);
    return computedNode(std::move(definition));
}

SharedNode buildCompress(const Step& step, const SharedNode& input, const NamedNodes& /*named*/) {
    const BlockCompression compression = BlockCompression::of(step).value();
    const EncodingPlan plan(compression, *input);
    const SharedNode given = givenTexels(step, plan, input);
    const std::string name = plan.texelFormatName();
    const TexelFormat format = texelFormatNamed(name);
    const auto nodeOf = [&](Dataset description, const SharedNode& from, bool decodes) {
        const BlockGrid grid{decodes, format.blockSize};
        Operation operation =
            BlockCoding{grid, plan.format.codec, plan.format.isSigned, compression.isThorough};
        if (plan.format.codec == NativeBlocks::None)
            operation = LibraryBlockCoding{grid, decodes ? astcDecoder(name)
                                                         : astcEncoder(name, compression.isThorough)};
        return computedNode({.title = step.filter->title,
                             .identity = fmt::format("{} {} {}", name, compression.isThorough, decodes),
                             .description = std::move(description),
                             .inputs = {from},
                             .operation = [operation](const Node&, const Subresource&) { return operation; },
                             .derivation = given->derivation()});
    };

    Dataset blocks{.name = input->description().name, .layout = given->layout()};
    blocks.layout.pyramid.clear();
    for (std::int64_t level = 0; level < blocks.layout.levels; ++level)
        blocks.layout.pyramid.push_back(format.blocksIn(given->layout().imageAt(level).size));
    blocks.layout.image = {blocks.layout.pyramid.front(), format.blockBytes / 4, ScalarType::UInt32};
    blocks.channelNames.resize(blocks.layout.image.channels);

    Dataset decoded = given->description();
    decoded.encoding.name = name;
    decoded.encoding.decoded = true;
    return nodeOf(std::move(decoded), nodeOf(std::move(blocks), given, false), true);
}

}  // namespace

std::span<const CompressedFormat> compressedFormats() {
    return allCompressedFormats;
}

std::span<const std::string_view> compressedFormatNames() {
    static constexpr auto names = [] {
        std::array<std::string_view, allCompressedFormats.size()> all;
        std::ranges::transform(allCompressedFormats, all.begin(), &CompressedFormat::name);
        return all;
    }();
    return names;
}

std::vector<std::string> compressedFormatTitles() {
    std::vector<std::string> titles;
    for (const CompressedFormat& format : allCompressedFormats) {
        const std::string_view name = format.name;
        if (format.codec == NativeBlocks::None)
            titles.push_back(fmt::format("ASTC {}", fmt::join(splitAt(name.substr(4), "x"), "×")));
        else
            titles.push_back(fmt::format("BC{}{}{}", name[2], format.codec == NativeBlocks::Bc6h ? "H" : "",
                                         format.isSigned ? " signed" : ""));
    }
    return titles;
}

std::optional<BlockCompression> BlockCompression::of(const Step& step) {
    if (step.filter->name != compressName) return std::nullopt;
    const std::size_t content = step.choice("content");
    return BlockCompression{step.choice("format"), step.choice("quality") == 1,
                            content == 0 ? std::nullopt
                                         : std::optional(static_cast<TextureContent>(content - 1))};
}

Step BlockCompression::step() const {
    Step made(filterNamed(compressName));
    made.arguments = {format, std::size_t{isThorough ? 1U : 0U},
                      content ? static_cast<std::size_t>(*content) + 1 : std::size_t{0}};
    return made;
}

TextureContent BlockCompression::contentOf(const Dataset& dataset) const {
    return content.value_or(target().channels < 3 ? TextureContent::Data : usualContentOf(dataset));
}

Filter compressFilter() {
    return {.name = compressName,
            .title = "Compress",
            .summary = "The texels after they are encoded in blocks and decoded again",
            .parameters = {{.key = "format",
                            .label = "Format",
                            .help = "The block format",
                            .initial = std::size_t{0},
                            .choices = compressedFormatNames(),
                            .choiceTitles = compressedFormatTitles()},
                           {.key = "quality",
                            .label = "Quality",
                            .help = "How hard the encoder tries",
                            .initial = std::size_t{0},
                            .choices = qualityNames},
                           {.key = "content",
                            .label = "Content",
                            .help = "What the values are; only colour is marked as sRGB",
                            .initial = std::size_t{0},
                            .choices = contentChoices}},
            .build = buildCompress};
}

SharedNode blocksOf(const Node& result) {
    if (result.isSource() || result.description().encoding.name.empty()) return nullptr;
    const Operation operation = result.operation({});
    return std::holds_alternative<BlockCoding>(operation) ||
                   std::holds_alternative<LibraryBlockCoding>(operation)
               ? result.inputs().front()
               : nullptr;
}

SharedNode uncompressedOf(const Node& result) {
    const SharedNode blocks = blocksOf(result);
    return blocks ? blocks->inputs().front() : nullptr;
}

ScalarType colourTypeOf(const Node& node) {
    const Node* own = &node;
    while (!own->isSource() && !own->description().encoding.normalised && !blocksOf(*own))
        own = own->inputs().front().get();
    return own->description().valueType();
}

}  // namespace texelscope
