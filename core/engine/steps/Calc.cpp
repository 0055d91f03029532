#include "core/data/sources/Conversion.h"
#include "core/engine/steps/Combining.h"
#include "core/engine/steps/Common.h"
#include "core/engine/steps/ExpressionTerms.h"
#include <fmt/format.h>
#include <set>

namespace texelscope {
namespace {

constexpr auto resultTypeNames = [] {
    std::array<std::string_view, scalarTypes.size() + 1> names{"auto"};
    for (std::size_t index = 0; index < scalarTypes.size(); ++index)
        names.at(index + 1) = scalarTypes.at(index).name;
    return names;
}();

/// Adds the names that are used with all their channels.
void addWholeNames(const Syntax& syntax, std::vector<std::string_view>& names) {
    if (syntax.kind == Syntax::Kind::Name) names.push_back(syntax.text);
    for (const Syntax& operand : syntax.operands) addWholeNames(operand, names);
}

/// The images that an expression reads, with the step's own input first.
std::vector<std::pair<std::string, SharedNode>> imagesIn(const std::string& expression,
                                                         const SharedNode& input, const NamedNodes& named) {
    std::vector<std::pair<std::string, SharedNode>> images;
    for (const std::string& name : namesIn(expression)) {
        if (name == "v") images.emplace(images.begin(), name, input);
        if (named.contains(name)) images.emplace_back(name, named.at(name));
    }
    if (images.empty()) images.emplace_back("v", input);
    return images;
}

/// The image whose channels the result has: the one with the most among those that are used whole. Null if
/// the expression only picks single channels.
const Dataset* channelLeaderOf(const Syntax& syntax,
                               const std::vector<std::pair<std::string, SharedNode>>& images) {
    std::vector<std::string_view> whole;
    addWholeNames(syntax, whole);
    const Dataset* leader = nullptr;
    for (const auto& [name, image] : images)
        if (std::ranges::count(whole, name) > 0 &&
            (leader == nullptr || image->layout().image.channels > leader->layout.image.channels))
            leader = &image->description();
    return leader;
}

TypedTerm termOfImage(const SharedNode& image, std::vector<int> channels) {
    const Dataset& dataset = image->description();
    const ScalarTraits& type = traitsOf(dataset.layout.image.type);
    TypedTerm value{loadTerm(image, std::move(channels)), TypedTerm::Type::Real, TypedTerm::Unit::OfImages};
    if (holdsPlainIntegers(dataset)) value.type = TypedTerm::Type::Integer;
    if (holdsPlainIntegers(dataset) && type.kind == ScalarKind::Unsigned)
        value.allBits = std::ldexp(1, 8 * type.bytes) - 1;
    if (dataset.kind == ValueKind::Mask) value.type = TypedTerm::Type::Mask;
    value.isLabels = dataset.kind == ValueKind::Labels && value.type == TypedTerm::Type::Integer;
    if (dataset.kind != ValueKind::Quantity) value.unit = TypedTerm::Unit::None;
    return value;
}

/// The unit that all the quantities among some images have. Empty if they differ.
std::string commonUnitOf(const NamedNodes& images) {
    std::set<std::string> units;
    for (const auto& [name, image] : images)
        if (image->description().kind == ValueKind::Quantity) units.insert(image->description().valueUnit);
    return units.size() == 1 ? *units.begin() : "";
}

void takeChannels(Dataset& description, const Dataset* leader) {
    if (leader == nullptr) {
        describeOneChannel(description, "value");
        return;
    }
    description.layout.image.channels = leader->layout.image.channels;
    std::tie(description.channelNames, description.isColour, description.channelDisplays,
             description.componentAxes) =
        std::tie(leader->channelNames, leader->isColour, leader->channelDisplays, leader->componentAxes);
}

SharedNode buildCalc(const Step& step, const SharedNode& input, const NamedNodes& named) {
    const std::string& expression = step.word("expr");
    const Syntax syntax = parseExpression(expression);
    const auto images = imagesIn(expression, input, named);
    PairedImages paired = pairByPosition(images);
    Dataset& description = paired.description;
    const bool readsImages = std::ranges::count(namesIn(expression), images.front().first) > 0;
    takeChannels(description, readsImages ? channelLeaderOf(syntax, images) : &input->description());

    const TypedTerm value =
        termOfExpression(expression, syntax, [&](const Syntax& name) -> std::optional<TypedTerm> {
            const auto found = paired.images.find(name.text);
            if (found == paired.images.end()) return std::nullopt;
            const Dataset& own = found->second->description();
            if (name.kind == Syntax::Kind::Name)
                return termOfImage(found->second, channelsLike(own, description, name.text));
            const auto count = static_cast<int>(own.layout.image.channels);
            const auto index = static_cast<int>(name.number);
            if (index >= count || index < -count)
                throw ExpressionError(expression, name.text.data() - expression.data(), name.text.size(),
                                      fmt::format("{} has no channel {}. They count from 0 to {}.", name.text,
                                                  index, count - 1));
            return termOfImage(found->second,
                               std::vector(description.layout.image.channels, (index + count) % count));
        });

    const auto anyImage = [&](const auto& test) {
        return readsImages && std::ranges::any_of(paired.images, [&](const auto& image) {
                   return test(image.second->description());
               });
    };
    const bool hasWideInput = anyImage([](const Dataset& own) {
        return bytesOf(own.layout.image.type) > (isFloat(own.layout.image.type) ? 4 : 2) ||
               floatTypeFor(own) == ScalarType::Float64;
    });
    makeDerived(description);
    description.layout.image.type = hasWideInput ? ScalarType::Float64 : ScalarType::Float32;
    if (value.type == TypedTerm::Type::Boolean)
        std::tie(description.layout.image.type, description.kind) =
            std::pair(ScalarType::UInt8, ValueKind::Mask);
    if (const std::size_t choice = step.choice("type"); choice > 0)
        description.layout.image.type = scalarTypes.at(choice - 1).type;
    if (isFloat(description.layout.image.type)) description.kind = ValueKind::Quantity;
    if (value.unit == TypedTerm::Unit::OfImages) description.valueUnit = commonUnitOf(paired.images);

    // As in NumPy, only an input of narrow floats keeps the arithmetic in float32.
    Formula formula{value.term};
    formula.usesDoubles = formula.usesIndices() || anyImage(needsDoubles) ||
                          !anyImage([](const Dataset& own) { return isFloat(own.layout.image.type); });
    return pointNode(step.filter->title, paired.primary, std::move(description), derivedBy(step, input),
                     std::move(formula));
}

}  // namespace

Filter calcFilter() {
    return {.name = "calc",
            .title = "Calculate",
            .summary = "The value of an expression over one image or several, as in NumPy",
            .parameters = {{.key = "type",
                            .label = "Type",
                            .help = "The result's type; auto is a mask for a comparison, and else floats",
                            .initial = std::size_t{0},
                            .choices = resultTypeNames},
                           {.key = "expr",
                            .label = "Expression",
                            .help = "Such as v - background, or where(v > 100, v, 0)",
                            .initial = std::string("v"),
                            .meaning = Parameter::Meaning::Expression}},
            .build = buildCalc,
            .check = [](const Step& step) { parseExpression(step.word("expr")); }};
}

}  // namespace texelscope
