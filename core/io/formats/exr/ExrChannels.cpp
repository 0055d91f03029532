#include "core/io/formats/exr/ExrChannels.h"

#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/data/sources/Conversion.h"
#include "core/io/store/Output.h"

#include <fmt/core.h>

#include <set>

namespace texelscope {
namespace {

Imf::PixelType pixelTypeOf(ScalarType type) {
    if (type == ScalarType::UInt32) return Imf::UINT;
    return type == ScalarType::Float16 ? Imf::HALF : Imf::FLOAT;
}

bool holdsExactly(Imf::PixelType type, double value) {
    if (type == Imf::UINT) return value >= 0 && value < 0x1p32 && std::trunc(value) == value;
    const auto single = static_cast<float>(value);
    return std::isnan(value) || (type == Imf::HALF ? static_cast<float>(Half(single)) : single) == value;
}

}  // namespace

std::vector<std::string> exrChannelNames(const Dataset& dataset) {
    std::vector<std::string> names = dataset.channelNames;
    if (names == std::vector<std::string>{"value"}) return {"Y"};
    if (names.front() == "0" || std::set(names.begin(), names.end()).size() < names.size())
        for (std::size_t index = 0; index < names.size(); ++index)
            names[index] = fmt::format("{:0{}}", index, std::to_string(names.size() - 1).size());
    return names;
}

std::vector<Imf::PixelType> exrChannelTypes(const Dataset& dataset, const Output& output,
                                            Warnings& warnings) {
    std::vector<Imf::PixelType> types = mixedExrTypes(dataset);
    if (types.empty()) {
        types.resize(dataset.layout.image.channels, pixelTypeOf(dataset.layout.image.type));
        return types;
    }
    std::vector<bool> floatRounds(types.size());
    output.forEachSlab(converted(dataset, ScalarType::Float64), dataset.layout.subresources(),
                       [&](Bytes slab) {
                           for (std::int64_t index = 0; index < std::ssize(slab) / 8; ++index) {
                               const double value = loadScalar<double>(slab.data(), index);
                               const std::size_t channel = index % types.size();
                               if (!holdsExactly(types[channel], value)) types[channel] = Imf::FLOAT;
                               if (!holdsExactly(Imf::FLOAT, value)) floatRounds[channel] = true;
                           }
                       });
    std::vector<std::string> rounded;
    for (std::size_t channel = 0; channel < types.size(); ++channel)
        if (types[channel] == Imf::FLOAT && floatRounds[channel])
            rounded.push_back(dataset.channelNames[channel]);
    if (!rounded.empty())
        warnings.push_back(
            {WarningKind::Lost, fmt::format("EXR cannot hold float64, so {} went to the nearest float32.",
                                            listOfNames(rounded))});
    return types;
}

HostBuffer narrowedPlane(Bytes doubles, std::int64_t channels, std::int64_t channel, Imf::PixelType type) {
    const std::int64_t count = std::ssize(doubles) / 8 / channels;
    const HostBuffer plane(count * bytesOf(scalarOf(type)));
    visitScalar(scalarOf(type), [&]<class T>() {
        for (std::int64_t texel = 0; texel < count; ++texel)
            storeScalar<T>(
                plane.data(), texel,
                static_cast<Arithmetic<T>>(loadScalar<double>(doubles.data(), (texel * channels) + channel)));
    });
    return plane;
}

}  // namespace texelscope
