#include "core/io/formats/numpy/Npy.h"

#include "core/base/Text.h"
#include "core/io/LossWarnings.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/store/Output.h"

#include <fmt/format.h>

#include <algorithm>

namespace texelscope {
namespace {

constexpr std::string_view npyMagic = "\x93NUMPY";

/// The text of a value in the header's Python dictionary, without its quotes or parentheses.
std::string_view dictionaryValue(std::string_view dictionary, std::string_view key) {
    const std::size_t colon = dictionary.find(':', dictionary.find(key));
    if (colon == std::string_view::npos) throw BadData(fmt::format("its header has no \"{}\".", key));
    const std::string_view rest = trimmed(dictionary.substr(colon + 1));
    if (rest.starts_with('['))
        throw UnsupportedArray("it is a structured array. Save each field as an array of its own.");
    if (rest.starts_with('(')) return rest.substr(1, rest.find(')') - 1);
    return trimmed(rest.substr(0, rest.find_first_of(",}")), " '\"");
}

ScalarType npyType(std::string_view description) {
    const std::string_view code = trimmed(description, "<>|=");
    if (code.starts_with('O'))
        throw UnsupportedArray(
            "it is an object array, and pickled objects are never loaded. Save it with a numeric dtype.");
    if (code == "b1") return ScalarType::UInt8;
    if (code == "c8") return ScalarType::Float32;
    if (code == "c16") return ScalarType::Float64;
    for (const ScalarTraits& traits : scalarTypes)
        if (code == fmt::format("{}{}", static_cast<char>(traits.kind), traits.bytes)) return traits.type;
    throw UnsupportedArray(fmt::format(
        "its dtype \"{}\" is not supported. Save it as integers or floats of up to 64 bits.", description));
}

std::vector<std::int64_t> npyShape(std::string_view text) {
    std::vector<std::int64_t> shape;
    // Python 2 wrote long integers as 512L.
    for (const std::string_view length : splitWords(text, ",L"))
        shape.push_back(parseInteger(length, "each length of the shape"));
    if (std::ranges::count(shape, 0) > 0)
        throw UnsupportedArray(fmt::format("its shape is ({}), so it is empty.", text));
    return shape;
}

Warnings writeNpy(const Dataset& dataset, Output& output) {
    const Layout& layout = dataset.layout;
    std::vector<std::int64_t> shape;
    std::string letters;
    for (const auto& [letter, length] : {std::pair('b', layout.layers),
                                         {'t', layout.frames},
                                         {'z', layout.image.size.z},
                                         {'y', layout.image.size.y},
                                         {'x', layout.image.size.x},
                                         {'c', layout.image.channels}}) {
        if (length == 1 && letter != 'x' && letter != 'y') continue;
        shape.push_back(length);
        letters += letter;
    }
    const ScalarTraits& traits = traitsOf(layout.image.type);
    std::string dictionary = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                         traits.bytes == 1 ? '|' : '<', static_cast<char>(traits.kind),
                                         traits.bytes, fmt::join(shape, ", "));
    constexpr std::size_t preambleBytes = 10;
    constexpr std::size_t alignment = 64;
    dictionary.resize((divideRoundingUp(preambleBytes + dictionary.size() + 1, alignment) * alignment) -
                          preambleBytes,
                      ' ');
    dictionary.back() = '\n';
    output.write(npyMagic);
    output.write(std::string{1, 0, static_cast<char>(dictionary.size() & 0xff),
                             static_cast<char>(dictionary.size() >> 8)});
    output.write(dictionary);
    output.writeTexels(dataset);

    // The warnings below cover the geometry and the times.
    Warnings warnings = lossWarnings(dataset, "NPY",
                                     {.direction = true,
                                      .origin = true,
                                      .unit = true,
                                      .unevenSteps = true,
                                      .unevenTimes = true,
                                      .timeUnit = true,
                                      .singleTime = true,
                                      .calendar = true});
    if (dataset.geometry != Geometry())
        warnings.push_back(
            {WarningKind::Lost, "NPY holds no spacing, origin or orientation. NRRD would keep them."});
    if (!dataset.frameTimes.empty())
        warnings.push_back({WarningKind::Lost, "NPY holds no times of frames. NetCDF would keep them."});
    if (guessAxes(shape) != letters)
        warnings.push_back(
            {WarningKind::Lost,
             fmt::format("NPY does not name its axes. Open this file with --axes {}.", letters)});
    return warnings;
}

}  // namespace

Dataset openNpy(Payload place, const OpenOptions& options, std::optional<std::int64_t> memberSize) {
    const auto stream = Stream::open(place.file, place.offset, place.compression);
    const std::string preamble = stream->readText(std::ssize(npyMagic) + 2, "the header");
    const int version = static_cast<unsigned char>(preamble[npyMagic.size()]);
    if (!preamble.starts_with(npyMagic) || version < 1 || version > 3)
        throw BadData("it is not NPY data of version 1, 2 or 3.");
    const std::size_t lengthBytes = version == 1 ? 2 : 4;
    std::uint32_t length = 0;
    stream->read(std::as_writable_bytes(std::span(&length, 1)).first(lengthBytes), "the header");
    if (length > (1U << 20))
        throw BadData(fmt::format("its header claims to be {} bytes long, and the limit is 1 MiB.", length));
    const std::string dictionary = stream->readText(length, "the header");
    place.skipBytes = static_cast<std::int64_t>(preamble.size() + lengthBytes + length);

    const std::string description(dictionaryValue(dictionary, "descr"));
    const ScalarType type = npyType(description);
    const bool fortranOrder = dictionaryValue(dictionary, "fortran_order") == "True";
    const bool complex = description.find('c') != std::string::npos;
    const std::vector<std::int64_t> shape = npyShape(dictionaryValue(dictionary, "shape"));

    Dataset dataset{.axes = options.axes};
    // A complex array's two parts are its channels, so its shape is guessed as if nothing in it were short.
    if (options.axes.empty())
        dataset.axes = guessAxes(complex ? std::vector<std::int64_t>(shape.size(), 5) : shape);
    StoredArray array{namedAxes(dataset.axes, shape), type, description.starts_with('>')};
    if (fortranOrder) std::ranges::reverse(array.axes);
    if (complex) {
        if (dataset.axes.find('c') != std::string::npos)
            throw BadData("the real and imaginary parts are its channels, so no other axis can be.");
        array.axes.insert(array.axes.begin(), {AxisRole::Channel, 2});
        dataset.channelNames = {"real", "imaginary"};
    }

    const std::int64_t size = array.checkedBytes();
    if (memberSize && size > *memberSize - place.skipBytes)
        throw Truncated("the texels", size, std::max<std::int64_t>(*memberSize - place.skipBytes, 0));
    if (description.ends_with("b1")) dataset.kind = ValueKind::Mask;
    dataset.layout = array.layout();
    dataset.source = array.source(place);
    dataset.isColour =
        dataset.layout.image.channels >= 3 && (dataset.layout.image.size.z == 1 || type == ScalarType::UInt8);
    dataset.metadata = {{"dtype", description},
                        {"shape", fmt::format("({})", fmt::join(shape, ", "))},
                        {"order", fortranOrder ? "Fortran" : "C"}};
    return dataset;
}

Format npyFormat() {
    return {
        .name = "NPY",
        .extensions = {"npy"},
        .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with(npyMagic); },
        .open = [](const SharedFile& file,
                   const OpenOptions& options) { return std::vector{openNpy({.file = file}, options)}; },
        .writer =
            Writer{.extensions = {"npy"}, .holdsType = [](ScalarType) { return true; }, .write = writeNpy},
    };
}

}  // namespace texelscope
