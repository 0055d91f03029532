#include "core/embed/Inputs.h"

#include "core/base/Text.h"
#include "core/engine/live/ProgramArrays.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/text/GeometryJson.h"

#include <fmt/format.h>

namespace texelscope::embed {
namespace {

/// Whether a description is still true of an array's channels and frames.
bool describes(const Dataset& described, const Layout& layout) {
    return arrayShapeOf(described.layout) == arrayShapeOf(layout);
}

Dataset describedLike(Dataset dataset, const Layout& layout) {
    if (dataset.layout.image.type != layout.image.type) {
        dataset.encoding = {.linearLight = dataset.encoding.linearLight && isFloat(layout.image.type)};
        dataset.window.reset();
        if (isFloat(layout.image.type)) dataset.kind = ValueKind::Quantity;
    }
    dataset.layout = layout;
    dataset.warnings.clear();
    dataset.isFiltered = true;
    return dataset;
}

void takeFacts(Dataset& dataset, const std::string& text) {
    const nlohmann::json facts = parsedJson(text);
    if (!facts.is_object()) throw BadData("its spacing, origin and direction should be finite numbers.");
    if (facts.contains("kind"))
        dataset.kind = static_cast<ValueKind>(
            parseChoice(facts.at("kind").get<std::string>(), valueKindNames, "the kind"));
    if (!facts.contains("geometry")) return;
    const Geometry geometry = geometryIn(facts.at("geometry"));
    if (jsonOf(geometry) == jsonOf(dataset.geometry)) return;
    dataset.geometry = geometry;
    dataset.coordinates = {};
    dataset.isMoved = true;
}

/// Python's name for an option.
std::string keywordOf(const Option& option) {
    std::string name = option.name.substr(2);
    std::ranges::replace(name, '-', '_');
    return name;
}

}  // namespace

std::string lettersOf(const std::string& axes, const std::vector<std::int64_t>& shape) {
    if (shape.empty() || std::ranges::count(shape, 0) > 0)
        throw BadData(fmt::format("an array of the shape ({}) is no image.", fmt::join(shape, ", ")));
    return axes.empty() ? guessAxes(shape) : usualLettersOf(axes);
}

LentArray lentArrayOf(const Array& array) {
    return {static_cast<std::byte*>(array.data),
            parseScalarType(array.type),
            lettersOf(array.axes, array.shape),
            array.shape,
            array.strides,
            array.device};
}

SharedNode nodeOf(const Input& input, std::string name) {
    const LentArray array = lentArrayOf(input.array);
    const std::string axes = lettersOf(input.array.axes, input.array.shape);
    Dataset dataset = input.description && describes(*input.description, array.layout)
                          ? describedLike(*input.description, array.layout)
                          : describedArray(std::move(name), axes, array.layout);
    dataset.axes = axes;
    if (!input.facts.empty()) takeFacts(dataset, input.facts);
    dataset.source = std::make_shared<const LentSource>(array);
    return sourceNode(std::make_shared<const Dataset>(std::move(dataset)));
}

std::optional<int> deviceOf(const std::vector<SharedNode>& inputs) {
    std::optional<int> device;
    for (const SharedNode& input : inputs) {
        const std::optional<int> own = LentSource::of(*input->source())->array().device;
        if (own && device && own != device)
            throw Error(
                fmt::format("The arrays are on the GPUs {} and {}. Move them to one.", *device, *own));
        if (own) device = own;
    }
    return device;
}

Steps parsedSteps(const std::vector<std::string>& texts) {
    Steps steps;
    for (const std::string& text : texts) steps.push_back(Step::parse(text));
    return steps;
}

Result resultOf(SharedNode node, std::string axes, const Warnings& warnings) {
    const std::array lengths = arrayShapeOf(node->layout());
    if (lengths.back() == 1 && node->source()->layout.image.channels > 1) std::erase(axes, 'c');
    Result result{.type = std::string(nameOf(node->layout().image.type)),
                  .axes = lettersCovering(std::move(axes), lengths),
                  .warnings = textsOf(warnings),
                  .node = std::move(node)};
    for (const char letter : result.axes) result.shape.push_back(lengths.at(arrayLetters.find(letter)));
    return result;
}

std::string Result::facts() const {
    const Dataset& dataset = node->description();
    Json metadata = Json::object();
    for (const MetadataEntry& entry : dataset.metadata) metadata[entry.key] = entry.value;
    return Json{{"geometry", jsonOf(dataset.geometry)},
                {"channel_names", dataset.channelNames},
                {"metadata", metadata}}
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

Description descriptionOf(const Result& result) {
    Dataset dataset = result.node->description();
    dataset.source.reset();
    // The array no longer needs its files, so it may be written over them.
    if (dataset.provenance)
        dataset.provenance = std::make_shared<const Provenance>(Provenance{dataset.provenance->format});
    return std::make_shared<const Dataset>(std::move(dataset));
}

void applySettings(const Settings& settings, const Options& options) {
    for (const auto& [name, text] : settings) {
        const auto option = std::ranges::find(options, name, keywordOf);
        if (option == options.end()) {
            std::vector<std::string> names(options.size());
            std::ranges::transform(options, names.begin(), keywordOf);
            throw Error(
                fmt::format("There is no option \"{}\". Choose from: {}.", name, fmt::join(names, ", ")));
        }
        try {
            option->take(text);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", name, error.what()));
        }
    }
}

std::pair<FailureKind, std::string> describeFailure(const std::exception_ptr& failure) {
    FailureKind kind = FailureKind::Argument;
    if (isA<FileError>(failure)) kind = FailureKind::File;
    if (isA<OutOfMemory>(failure) || isA<BeyondBudget>(failure) || isA<std::bad_alloc>(failure))
        kind = FailureKind::Memory;
    if (isA<DeviceError>(failure) || isA<BeyondDeviceLimits>(failure)) kind = FailureKind::Device;
    if (isA<Cancelled>(failure)) kind = FailureKind::Cancelled;
    return {kind, messageOf(failure)};
}

}  // namespace texelscope::embed
