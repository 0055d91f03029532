#include "core/base/Text.h"
#include "core/data/Primaries.h"
#include "core/io/formats/exr/Exr.h"
#include "core/io/pictures/Tags.h"

#include <ImfOpaqueAttribute.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <fmt/ranges.h>

#include "core/data/RenderPass.h"
#include <algorithm>
#include <cstring>
#include <map>

// What the header of an OpenEXR part says about its dataset, and how a writer restores that.

namespace texelscope {
namespace {

constexpr std::string_view exrFieldType = "OpenEXR/";
constexpr std::string_view channelTypeKey = "channel types/";
constexpr std::array<std::string_view, 3> exrTypeNames{"uint", "half", "float"};
constexpr std::array<std::string_view, 10> exrCompressionNames{"none",  "RLE", "ZIPS", "ZIP",  "PIZ",
                                                               "PXR24", "B44", "B44A", "DWAA", "DWAB"};

std::string shownNameOf(const std::string& name, const Imf::ChannelList& channels) {
    const std::string layer = name.substr(0, name.rfind('.') + 1);
    const auto isReal = [&](const char* last) {
        const Imf::Channel* const channel = channels.findChannel(layer + last);
        return channel != nullptr && channel->type != Imf::UINT;
    };
    const auto exists = [&](const char* last) { return channels.findChannel(layer + last) != nullptr; };
    if (!std::ranges::all_of(std::array{"RY", "Y", "BY"}, isReal) ||
        std::ranges::any_of(std::array{"R", "G", "B", "r", "g", "b", "red", "green", "blue"}, exists))
        return name;
    for (const auto& [stored, shown] : {std::pair("RY", "R"), {"Y", "G"}, {"BY", "B"}})
        if (name == layer + stored) return layer + shown;
    return name;
}

template <class Number>
std::string listOfStored(std::string_view bytes) {
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    bytes.copy(reinterpret_cast<char*>(numbers.data()), std::span(numbers).size_bytes());
    return fmt::format("{}", fmt::join(numbers, ", "));
}

std::string textOfAttribute(const Imf::Attribute& attribute, const std::string& bytes) {
    if (const auto* box = dynamic_cast<const Imf::Box2iAttribute*>(&attribute))
        return fmt::format("({}, {}) to ({}, {})", box->value().min.x, box->value().min.y, box->value().max.x,
                           box->value().max.y);
    if (const auto* texts = dynamic_cast<const Imf::StringVectorAttribute*>(&attribute))
        return fmt::format("{}", fmt::join(texts->value(), ", "));
    if (const auto* time = dynamic_cast<const Imf::TimeCodeAttribute*>(&attribute))
        return fmt::format("{:02}:{:02}:{:02}:{:02}", time->value().hours(), time->value().minutes(),
                           time->value().seconds(), time->value().frame());
    if (const auto* map = dynamic_cast<const Imf::EnvmapAttribute*>(&attribute))
        return map->value() == Imf::ENVMAP_CUBE ? "cube" : "latitude and longitude";
    const std::string_view type = attribute.typeName();
    const auto isOneOf = [&](std::string_view types) {
        return std::ranges::count(splitWords(types), type) > 0;
    };
    if (type == "string") return bytes;
    if (isOneOf("int v2i v3i rational keycode")) return listOfStored<std::int32_t>(bytes);
    if (isOneOf("float v2f v3f box2f m33f m44f chromaticities")) return listOfStored<float>(bytes);
    if (isOneOf("double v2d v3d m33d m44d")) return listOfStored<double>(bytes);
    return fmt::format("{} of {}", type, formatBytes(std::ssize(bytes)));
}

/// Whether an attribute says how one file is stored, or has the value that every new header has.
bool isRoutineAttribute(const Imf::Header& header, std::string_view name) {
    if (name == "displayWindow") return header.displayWindow() == header.dataWindow();
    if (name == "screenWindowWidth") return header.screenWindowWidth() == 1;
    if (name == "screenWindowCenter") return header.screenWindowCenter() == Imath::V2f(0, 0);
    static const std::vector<std::string_view> ofStorage =
        splitWords("channels chunkCount compression dataWindow dwaCompressionLevel lineOrder name "
                   "pixelAspectRatio tiles type version");
    return std::ranges::count(ofStorage, name) > 0;
}

void addExrAttributes(Dataset& dataset, const Imf::Header& header) {
    dataset.metadata.push_back({"compression", std::string(exrCompressionNames.at(std::min<std::size_t>(
                                                   header.compression(), exrCompressionNames.size() - 1)))});
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        const std::string name = entry.name();
        if (name == "channels" || name == "compression" || name == "lineOrder" || name == "tiles") continue;
        Imf::StdOSStream stream;
        entry.attribute().writeValueTo(stream, Imf::EXR_VERSION);
        const std::string bytes = stream.str();
        const std::string_view type = entry.attribute().typeName();
        const bool isKept = !isRoutineAttribute(header, name);
        dataset.metadata.push_back(
            {name, textOfAttribute(entry.attribute(), bytes), isKept && type == "string"});
        if (isKept && type != "string")
            dataset.encoding.fields.push_back({name, std::string(exrFieldType).append(type), bytes});
    }
}

std::unique_ptr<Imf::Attribute> attributeOfField(const HeaderField& field) {
    const std::string type = field.type.substr(exrFieldType.size());
    std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::knownType(type.c_str())
                                                  ? Imf::Attribute::newAttribute(type.c_str())
                                                  : new Imf::OpaqueAttribute(type.c_str()));
    Imf::StdISStream stream;
    stream.str(field.bytes);
    attribute->readValueFrom(stream, static_cast<int>(field.bytes.size()), Imf::EXR_VERSION);
    return attribute;
}

/// Takes the storage of the dataset's OpenEXR file, but never a compression that changes values.
void restoreExrStorage(const MetadataEntry& entry, Imf::Header& header) {
    if (entry.key == "name" && !entry.value.empty()) header.setName(entry.value);
    if (const auto number = std::ranges::find(exrCompressionNames, entry.value) - exrCompressionNames.begin();
        entry.key == "compression" && number > Imf::NO_COMPRESSION && number <= Imf::PIZ_COMPRESSION)
        header.compression() = static_cast<Imf::Compression>(number);
}

}  // namespace

std::vector<ExrChannel> orderedChannels(const Imf::Header& header) {
    std::vector<ExrChannel> channels;
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry)
        channels.push_back({entry.name(), entry.channel(), shownNameOf(entry.name(), header.channels())});
    std::ranges::sort(channels, {}, [](const ExrChannel& channel) {
        constexpr std::array<std::string_view, 10> usual{"r",    "red", "g", "green", "b",
                                                         "blue", "x",   "y", "a",     "alpha"};
        const std::string& name = channel.shownName;
        const std::string layer = name.substr(0, name.rfind('.') + 1);
        return std::tuple(
            layer, std::ranges::find(usual, lowercased(name.substr(layer.size()))) - usual.begin(), name);
    });
    return channels;
}

ScalarType scalarOf(Imf::PixelType type) {
    return std::array{ScalarType::UInt32, ScalarType::Float16, ScalarType::Float32}.at(type);
}

ScalarType commonType(const std::vector<Imf::PixelType>& types) {
    if (std::ranges::count(types, types.front()) == std::ssize(types)) return scalarOf(types.front());
    return std::ranges::count(types, Imf::UINT) > 0 ? ScalarType::Float64 : ScalarType::Float32;
}

Dataset describeExrPart(const Imf::Header& header) {
    const std::vector<ExrChannel> channels = orderedChannels(header);
    if (channels.empty()) throw BadData("it has no channels.");
    Dataset dataset{.encoding = {.linearLight = true}};
    addExrAttributes(dataset, header);
    std::vector<Imf::PixelType> types;
    for (const ExrChannel& channel : channels) {
        dataset.channelNames.push_back(channel.shownName);
        types.push_back(channel.format.type);
        const std::string last = lowercased(splitAt(channel.name, ".").back());
        if (last == "a" || last == "alpha") dataset.encoding.premultiplied = true;
        if (last == "ry" && channel.shownName != channel.name)
            dataset.metadata.push_back({"stored as", "luminance and chroma"});
    }
    dataset.layout.image = {.channels = std::ssize(channels), .type = commonType(types)};
    for (std::size_t index = 0;
         index < types.size() && std::ranges::count(types, types.front()) < std::ssize(types); ++index)
        dataset.metadata.push_back({std::string(channelTypeKey) + dataset.channelNames[index],
                                    std::string(exrTypeNames.at(types[index]))});
    dataset.isColour = types.front() != Imf::UINT &&
                       std::ranges::count(std::array{"r", "red", "y"},
                                          lowercased(splitAt(channels.front().shownName, ".").back())) > 0;
    if (Imf::hasChromaticities(header)) {
        const auto& [red, green, blue, white] = Imf::chromaticities(header);
        dataset.encoding.statesPrimaries = true;
        dataset.encoding.primaries =
            unlessRec709({red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y});
    }
    if (Imf::hasEnvmap(header))
        dataset.encoding.environment = Imf::envmap(header) == Imf::ENVMAP_CUBE
                                           ? EnvironmentMap::CubeStrip
                                           : EnvironmentMap::LatitudeLongitude;
    setTexelAspect(dataset.geometry, header.pixelAspectRatio());
    dataset.geometry.origin = {header.dataWindow().min.x * dataset.geometry.spacing.x,
                               static_cast<double>(header.dataWindow().min.y), 0};
    return dataset;
}

std::vector<Imf::PixelType> mixedExrTypes(const Dataset& dataset) {
    std::map<std::string_view, std::ptrdiff_t> stated;
    std::vector<Imf::PixelType> all;
    for (const MetadataEntry& entry : dataset.metadata) {
        const auto type = std::ranges::find(exrTypeNames, entry.value) - exrTypeNames.begin();
        if (!entry.key.starts_with(channelTypeKey) || type == std::ssize(exrTypeNames)) continue;
        stated[std::string_view(entry.key).substr(channelTypeKey.size())] = type;
        all.push_back(static_cast<Imf::PixelType>(type));
    }
    if (all.empty() || commonType(all) != dataset.layout.image.type) return {};
    std::vector<Imf::PixelType> types;
    types.reserve(dataset.channelNames.size());
    for (const std::string& name : dataset.channelNames)
        types.push_back(stated.contains(name) ? static_cast<Imf::PixelType>(stated.at(name)) : Imf::FLOAT);
    return types;
}

std::vector<std::string> restoreExrAttributes(const Dataset& dataset, Imf::Header& header) {
    std::vector<std::string> names;
    for (const HeaderField& field : dataset.encoding.fields) {
        // A preview may show what was cropped or filtered away, and a display window is counted in texels.
        if (!field.type.starts_with(exrFieldType) || field.type == "OpenEXR/preview" ||
            (field.name == "displayWindow" && !isOnlyTexelAspect(dataset.geometry)))
            continue;
        header.insert(field.name, *attributeOfField(field));
        names.push_back(field.name);
    }
    if (const std::optional<Primaries>& xy = dataset.encoding.primaries)
        Imf::addChromaticities(
            header,
            {{xy->at(0), xy->at(1)}, {xy->at(2), xy->at(3)}, {xy->at(4), xy->at(5)}, {xy->at(6), xy->at(7)}});
    const bool isFromExr = isRender(dataset);
    for (const MetadataEntry& entry : dataset.metadata) {
        if (!entry.portable && isFromExr) restoreExrStorage(entry, header);
        // OpenEXR reserves the names of its standard attributes, and cuts others at 255 bytes.
        if (!entry.portable || entry.key.empty() || entry.key.size() > 255 || entry.key == "timeCode" ||
            entry.key == "chromaticities" || isRoutineAttribute(header, entry.key) ||
            header.find(entry.key) != header.end())
            continue;
        header.insert(entry.key, Imf::StringAttribute(entry.value));
        names.push_back(entry.key);
    }
    return names;
}

}  // namespace texelscope
