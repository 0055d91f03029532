#include "core/io/Adaptation.h"

#include "core/base/Text.h"
#include "core/data/geometry/Alignment.h"
#include "core/data/sources/ColourConversion.h"
#include "core/data/sources/Rearranged.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

/// The type whose range a picture's colours span. A filter's floats still span that of its input.
ScalarType colourTypeOf(const Dataset& dataset, const SaveOptions& options) {
    return options.typeBeforeFiltering.value_or(dataset.valueType());
}

/// Whether the dataset is a picture that goes to a format for pictures, so that its look counts and not its
/// numbers.
bool keepsLook(const Writer& writer, const Dataset& dataset, const SaveOptions& options) {
    if (options.keepValues || writer.colours == Writer::Colours::None) return false;
    if (!dataset.isColour || dataset.kind != ValueKind::Quantity || !dataset.storesValues()) return false;
    if (writer.colours == Writer::Colours::RgbOnly && dataset.layout.image.channels < 3) return false;
    const ScalarType type = colourTypeOf(dataset, options);
    return isFloat(type) || dataset.encoding.normalised ||
           (type != dataset.valueType() && bytesOf(type) <= 2);
}

bool keepsScaling(const Writer& writer, const Dataset& dataset, const SaveOptions& options) {
    return !options.type && writer.holdsScaling && writer.holdsType(dataset.layout.image.type) &&
           writer.holdsScaling(dataset);
}

bool holdsOwnType(const Writer& writer, const Dataset& dataset) {
    return writer.holdsType(dataset.valueType()) ||
           (writer.holdsEachChannel && writer.holdsEachChannel(dataset));
}

ScalarType typeToWrite(const Writer& writer, const Dataset& dataset, const SaveOptions& options) {
    if (keepsScaling(writer, dataset, options)) return dataset.layout.image.type;
    const ScalarType own = dataset.valueType();
    if (options.type || holdsOwnType(writer, dataset)) return options.type.value_or(own);
    if (bytesOf(own) <= 2 && writer.holdsType(ScalarType::Float32)) return ScalarType::Float32;
    if (options.typeBeforeFiltering && writer.holdsType(*options.typeBeforeFiltering))
        return *options.typeBeforeFiltering;
    return writer.colours == Writer::Colours::Srgb && keepsLook(writer, dataset, options) ? ScalarType::UInt8
                                                                                          : own;
}

/// The encodings between which a picture goes on its way to `type`. The two are equal if the numbers are not
/// converted.
std::pair<ColourEncoding, ColourEncoding> encodingsFor(const Writer& writer, const Dataset& dataset,
                                                       const SaveOptions& options, ScalarType type) {
    const bool isLinearFormat = writer.colours == Writer::Colours::LinearLight;
    const Encoding& encoding = dataset.encoding;
    const bool dividesByAlpha = writer.colours == Writer::Colours::Srgb && encoding.premultiplied;
    if (!keepsLook(writer, dataset, options) || (!isFloat(type) && bytesOf(type) > 2) ||
        (type == dataset.valueType() && !isLinearFormat && !dividesByAlpha))
        return {};
    const ScalarType own = colourTypeOf(dataset, options);
    const ColourEncoding from{whiteOf(own), encoding.linearLight, encoding.premultiplied};
    // Packed texels, such as 565, are read as floats but encoded as integers are.
    const bool isPacked = isFloat(own) && encoding.name.find("UNORM") != std::string::npos;
    if (isFloat(own) && isFloat(type))
        return {from, isPacked && isLinearFormat ? ColourEncoding{1, true, true} : from};

    ColourEncoding to{whiteOf(type), from.linearLight, from.premultiplied && !dividesByAlpha};
    // Signed texels are directions, and have no sRGB encoding.
    const bool isSigned =
        traitsOf(own).kind == ScalarKind::Signed || traitsOf(type).kind == ScalarKind::Signed;
    if (!isSigned && isFloat(own) != isFloat(type)) to.linearLight = isFloat(type);
    if (to.linearLight != from.linearLight) to.premultiplied = isLinearFormat;
    return {from, to};
}

std::string unevenObjection(const Dataset& dataset) {
    for (int axis = 0; axis < 3; ++axis)
        if (isUneven(dataset, axis) &&
            unitSymbol(dataset.coordinates.at(axis)->unit) == dataset.geometry.unit)
            return fmt::format(
                "the texels are unevenly spaced along {}, and this format holds only one spacing for an "
                "axis. Even them out with the step resample:spacing={}, or give --spacing to declare "
                "them even.",
                "xyz"[axis], toRoundedText(dataset.geometry.spacing[axis], 3));
    return {};
}

}  // namespace

std::string objectionOf(const Writer& writer, const Dataset& dataset, const SaveOptions& options) {
    if (std::string objection = writer.objection ? writer.objection(dataset.layout) : ""; !objection.empty())
        return objection;
    if (std::string objection = writer.statesEvenSpacing ? unevenObjection(dataset) : ""; !objection.empty())
        return objection;
    const ScalarType type = typeToWrite(writer, dataset, options);
    if (type == dataset.valueType() ? holdsOwnType(writer, dataset) : writer.holdsType(type)) return {};
    std::vector<std::string_view> names;
    for (const ScalarTraits& traits : scalarTypes)
        if (writer.holdsType(traits.type)) names.push_back(traits.name);
    return fmt::format("this format cannot hold {}. Choose another format, or one of these with --type: {}.",
                       nameOf(type), fmt::join(names, ", "));
}

Adaptation::Adaptation(const Format& format, const Dataset& dataset, const SaveOptions& options)
    : m_dataset(dataset) {
    flatten(*format.writer);
    if (!keepsScaling(*format.writer, dataset, options)) convert(*format.writer, options);
    if (!options.keepMetadata) leaveOutMetadata(format);
}

void Adaptation::flatten(const Writer& writer) {
    const Layout& layout = m_dataset.layout;
    const bool flattens = !writer.holdsFacesAndLevels || !layout.pyramid.empty();
    if (flattens && layout.faces > 1)
        m_warnings.push_back(
            {WarningKind::Converted, "This format has no cube maps, so the faces were written as layers."});
    if (layout.levels > 1 && !(layout.pyramid.empty() ? writer.holdsFacesAndLevels : writer.makesPyramid))
        m_warnings.push_back(
            {WarningKind::Lost,
             "This format cannot hold the smaller levels as they are, so only level 0 was written."});
    if (flattens) m_dataset = withFacesAsLayers(m_dataset);
}

void Adaptation::convert(const Writer& writer, const SaveOptions& options) {
    const ScalarType own = m_dataset.valueType();
    const ScalarType type = typeToWrite(writer, m_dataset, options);
    if (const auto [from, to] = encodingsFor(writer, m_dataset, options, type); from != to) {
        const auto describe = [](const ColourEncoding& encoding, bool namesCurve) {
            const std::string_view curve = encoding.linearLight ? "linear " : "sRGB ";
            return fmt::format("{}0 to {}", namesCurve ? curve : "", encoding.white);
        };
        const bool changesCurve = from.linearLight != to.linearLight;
        const std::string change =
            !changesCurve && from.white == to.white
                ? "were divided by their alpha"
                : fmt::format("went from {} to {}", describe(from, changesCurve), describe(to, changesCurve));
        m_warnings.push_back(
            {WarningKind::Converted,
             fmt::format("To keep the picture's look, its colours {}. --keep-values keeps the numbers.",
                         change)});
        m_dataset = recoloured(m_dataset, from, to);
    } else if (!options.type && type != own) {
        m_warnings.push_back({WarningKind::Converted,
                              fmt::format("This format cannot hold {}, so the values were {} to {}.",
                                          nameOf(own), isFloat(type) ? "widened" : "rounded", nameOf(type))});
    }
    // A type asks for plain texels, even if it is the one that the stored format decodes to.
    if (options.type) m_dataset.encoding.name.clear();
    m_dataset = converted(m_dataset, type, m_losses);
}

void Adaptation::leaveOutMetadata(const Format& format) {
    if (!m_dataset.provenance || m_dataset.provenance->format == format.name) return;
    std::vector<std::string> keys;
    for (const MetadataEntry& entry : m_dataset.metadata)
        if (entry.portable && !entry.value.empty()) keys.push_back(entry.key);
    std::erase_if(m_dataset.metadata, [](const MetadataEntry& entry) { return entry.portable; });
    if (!keys.empty())
        m_warnings.push_back(
            {WarningKind::Lost,
             fmt::format("Free-form metadata may be private, and was not copied to another format: {}. "
                         "--keep-metadata copies what the format can hold.",
                         listOfNames(keys))});
}

Warnings Adaptation::warnings() const {
    Warnings warnings = m_warnings;
    if (m_losses->clipped > 0)
        warnings.push_back(
            {WarningKind::Lost, fmt::format("Values clipped to the range of {}: {}.",
                                            nameOf(m_dataset.layout.image.type), m_losses->clipped.load())});
    if (m_losses->nanAsZero > 0)
        warnings.push_back(
            {WarningKind::Lost, fmt::format("NaN values written as 0: {}.", m_losses->nanAsZero.load())});
    return warnings;
}

}  // namespace texelscope
