#include "core/engine/steps/Common.h"

namespace texelscope {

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
                   .onlyAfter = static_cast<std::size_t>(Address::Border)});
    return own;
}

Border borderOf(const Step& step) {
    return {static_cast<Address>(step.choice("border")), step.number("fill")};
}

Parameter sigmaParameter(double most) {
    return {"sigma",        "Sigma",   "The standard deviation, in texels",
            Real3{2, 2, 2}, {0, most}, ValueRange{0, std::min(most / 2, 10.0)}};
}

Parameter sizeParameter(double initial, double most, double usual) {
    return {"size",
            "Size",
            "The side of the box, in texels",
            Real3{initial, initial, initial},
            {1, most},
            ValueRange{1, usual},
            Parameter::Scale::Whole};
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

void describeAsDerived(const Step& step, Dataset& dataset) {
    describeAsFloats(step, dataset);
    dataset.encoding = {};
    dataset.window.reset();
    dataset.valueUnit.clear();
    dataset.invertedGrey = false;
    for (ChannelDisplay& channelDisplay : dataset.channelDisplays) channelDisplay.window.reset();
}

}  // namespace texelscope
