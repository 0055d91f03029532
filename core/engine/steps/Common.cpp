#include "core/engine/steps/Common.h"
#include "core/base/Errors.h"
#include <fmt/format.h>

namespace texelscope {

SharedNode SimpleStep::over(const Step& step, const SharedNode& input, const SharedNode& prepared) const {
    Dataset description = input->description();
    describe(step, description);
    const auto operationAt = [step, input, make = operation](const Node& node, const Subresource& image) {
        const Dataset& own = input->description();
        StepSetting setting{own.layout.imageAt(image.level).size, node.layout().imageAt(image.level).size,
                            own.geometry, &own};
        setting.geometry.spacing =
            own.geometry.spacing * (own.layout.image.size.as<double>() / setting.inputSize.as<double>());
        return make(step, setting);
    };
    return computedNode({.title = step.filter->title,
                         .identity = step.identity(),
                         .description = std::move(description),
                         .inputs = {prepared},
                         .operation = operationAt,
                         .derivation = isDerived ? derivedBy(step, input) : input->derivation()});
}

Derivation derivedBy(const Step& step, const SharedNode& input) {
    Derivation derivation = input->derivation();
    derivation.push_back(step.filter->name);
    return derivation;
}

std::vector<Parameter> withBorder(std::vector<Parameter> own) {
    own.push_back({.key = "border",
                   .label = "Border",
                   .help = "What lies beyond the edges",
                   .initial = std::size_t{0},
                   .choices = addressNames});
    own.push_back({.key = "fill",
                   .label = "Fill",
                   .help = "The value beyond the edges, with border=border",
                   .initial = 0.0,
                   .allowed = {-1e38, 1e38},
                   .matters = [](const Step& step) { return borderOf(step).mode == Address::Border; }});
    return own;
}

Border borderOf(const Step& step) {
    return {static_cast<Address>(step.choice("border")), step.number("fill")};
}

Parameter sigmaParameter(double most) {
    return {.key = "sigma",
            .label = "Sigma",
            .help = "The standard deviation, in texels or with a unit",
            .initial = Real3{2, 2, 2},
            .allowed = {0, most},
            .usual = ValueRange{0, std::min(most / 2, 10.0)},
            .meaning = Parameter::Meaning::TexelLength};
}

Parameter sizeParameter(double initial, double most, double usual) {
    return {.key = "size",
            .label = "Size",
            .help = "The side of the box, in texels or with a unit",
            .initial = Real3{initial, initial, initial},
            .allowed = {1, most},
            .usual = ValueRange{1, usual},
            .scale = Parameter::Scale::Whole,
            .meaning = Parameter::Meaning::TexelLength};
}

std::vector<Parameter> boundParameters() {
    constexpr double endless = std::numeric_limits<double>::infinity();
    return {{"low", "Low", "The lower end", -endless, {-endless, endless}, {}, Parameter::Scale::Value},
            {"high", "High", "The upper end", endless, {-endless, endless}, {}, Parameter::Scale::Value}};
}

void requireBoundsInOrder(const Step& step) {
    if (step.number("low") > step.number("high"))
        throw Error(fmt::format("low is {}, and should be at most high, which is {}.", step.number("low"),
                                step.number("high")));
}

Window windowOf(const Real3& sides, const StepSetting& setting) {
    Int3 size = sides.as<int>();
    for (int axis = 0; axis < 3; ++axis)
        if (setting.inputSize[axis] == 1) size[axis] = 1;
    return Window::centred(size);
}

ScalarType floatTypeFor(const Dataset& dataset) {
    const bool hasLargeOffset =
        std::abs(dataset.rescale.intercept) > 0x1p20 * std::abs(dataset.rescale.slope);
    return dataset.layout.image.type == ScalarType::Float64 || hasLargeOffset ? ScalarType::Float64
                                                                              : ScalarType::Float32;
}

void describeAsFloats(const Step& /*step*/, Dataset& dataset) {
    makeFloats(dataset);
}

void makeFloats(Dataset& dataset) {
    dataset.layout.image.type = floatTypeFor(dataset);
    dataset.kind = ValueKind::Quantity;
    dataset.rescale = {};
    dataset.encoding = {.linearLight = dataset.encoding.linearLight,
                        .premultiplied = dataset.encoding.premultiplied,
                        .primaries = dataset.encoding.primaries,
                        .fields = dataset.encoding.fields};
}

void describeAsStored(const Step& /*step*/, Dataset& dataset) {
    dataset.encoding.name.clear();
    dataset.encoding.blocks = NativeBlocks::None;
    dataset.encoding.decoded = false;
}

void describeAsDerived(const Step& /*step*/, Dataset& dataset) {
    makeDerived(dataset);
}

void makeDerived(Dataset& dataset) {
    makeFloats(dataset);
    dataset.encoding = {};
    dataset.window.reset();
    dataset.valueUnit.clear();
    std::erase_if(dataset.metadata, [](const MetadataEntry& entry) {
        return entry.key == "long_name" || entry.key == "standard_name";
    });
    dataset.invertedGrey = false;
    for (ChannelDisplay& channelDisplay : dataset.channelDisplays) channelDisplay.window.reset();
}

void describeAsMask(const Step& /*step*/, Dataset& dataset) {
    makeDerived(dataset);
    dataset.layout.image.type = ScalarType::UInt8;
    dataset.kind = ValueKind::Mask;
}

void describeOneChannel(Dataset& dataset, std::string name) {
    dataset.layout.image.channels = 1;
    dataset.channelNames = {std::move(name)};
    dataset.isColour = false;
    dataset.channelDisplays.clear();
}

void dropCoarserLevels(Layout& layout) {
    layout.levels = 1;
    layout.pyramid.clear();
}

bool holdsPlainIntegers(const Dataset& dataset) {
    return !isFloat(dataset.layout.image.type) && dataset.rescale.isIdentity();
}

bool holdsWideIntegers(const Dataset& dataset) {
    return holdsPlainIntegers(dataset) && bytesOf(dataset.layout.image.type) == 8;
}

}  // namespace texelscope
