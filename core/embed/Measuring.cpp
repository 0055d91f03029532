#include "core/base/Text.h"
#include "core/embed/EngineLease.h"
#include "core/embed/Inputs.h"
#include "core/engine/analysis/ObjectTable.h"
#include "core/engine/analysis/comparison/ComparisonReport.h"
#include "core/engine/steps/Filters.h"

#include <bit>

namespace texelscope::embed {
namespace {

void append(Column& column, const Number& number) {
    std::visit(
        [&]<class T>(T value) {
            if constexpr (std::is_integral_v<T>) {
                column.type = std::is_signed_v<T> ? "int64" : "uint64";
                column.bits.push_back(static_cast<std::uint64_t>(value));
            } else {
                column.bits.push_back(std::bit_cast<std::uint64_t>(double{value}));
            }
        },
        number);
}

/// Appends a table's rows, each after the indices that say which image it is of.
void appendRows(std::vector<Column>& columns, const ObjectTable& table,
                const std::vector<std::pair<std::string, std::int64_t>>& indices) {
    columns.resize(indices.size() + table.columns().size(), {.type = "float64"});
    auto column = columns.begin();
    for (const auto& [name, index] : indices) {
        std::tie(column->name, column->type) = std::pair(name, "int64");
        column->bits.insert(column->bits.end(), table.rows(), index);
        ++column;
    }
    for (const ObjectTable::Column& own : table.columns()) {
        column->name = own.name;
        if (column->bits.empty() && (own.name == "label" || own.name == "count")) column->type = "int64";
        for (std::size_t row = 0; row < table.rows(); ++row) append(*column, own.at(table, row));
        ++column;
    }
}

}  // namespace

std::vector<Column> measure(const Input& labels, const std::optional<Input>& values, const Caller& caller) {
    std::vector inputs{nodeOf(labels, "labels")};
    if (values) inputs.push_back(nodeOf(*values, "values"));
    const std::int64_t layers = inputs.front()->layout().layers;
    const EngineLease lease(deviceOf(inputs), caller);
    std::vector<Column> columns;
    for (std::int64_t layer = 0; layer < layers; ++layer) {
        const MeasuredImages images =
            MeasuredImages::of(inputs.front(), values ? inputs.back() : nullptr, {.layer = layer});
        for (std::int64_t frame = 0; frame < images.frames(); ++frame) {
            std::vector<std::pair<std::string, std::int64_t>> indices;
            if (layers > 1) indices.emplace_back("batch", layer);
            if (images.frames() > 1) indices.emplace_back("frame", frame);
            appendRows(columns, lease.call([&](DeviceContext& context, const Task& task) {
                context.forget([](const ImageRequest&) { return true; });
                return ObjectTable::of(context, images.atFrame(frame), task);
            }),
                       indices);
        }
    }
    return columns;
}

Difference diff(const Input& image, const Input& reference, const Settings& settings, const Caller& caller) {
    ComparisonOptions options;
    ErrorLimits limits;
    bool wantsMap = false;
    const auto number = [](const std::string& name, auto& target) {
        return Option{.name = name, .take = [&target](const std::string& text) {
                          target = parseFinite(text, "it");
                          if (target < 0) throw Error("it cannot be negative.");
                      }};
    };
    const auto flag = [](const std::string& name, bool& target) {
        return Option{.name = name, .take = [&target](const std::string&) { target = true; }};
    };
    applySettings(settings, {number("--tolerance", options.tolerance),
                             number("--peak", options.peak),
                             number("--max-rmse", limits.rmse),
                             number("--max-flip", limits.flip),
                             number("--max-share", limits.share),
                             flag("--by-index", options.byIndex),
                             flag("--flip", options.wantsFlip),
                             flag("--error-map", wantsMap),
                             {.name = "--flip-range", .take = [&](const std::string& text) {
                                  options.flipRange =
                                      static_cast<FlipRange>(parseChoice(text, flipRangeNames, "it"));
                              }}});
    options.wantsFlip = options.wantsFlip || options.flipRange || limits.flip;

    const std::vector sides{nodeOf(image, "a"), nodeOf(reference, "b")};
    const Dataset& own = sides[0]->description();
    const std::optional<int> device = deviceOf(sides);
    const Comparison found =
        compare(EngineLease(device, caller).engine(), sides[0], sides[1], options, caller.task);
    const std::vector<std::string> breaches = limits.breachesIn(found, own);
    const bool isMoved = found.geometry == GridRelation::Different && !options.byIndex;
    Json report = reportOf(found, own, 0);
    report["backend"] = device ? "cuda" : "cpu";
    report["passed"] = limits.any() ? breaches.empty() : found.differing == 0 && !isMoved;
    if (limits.any()) report["breaches"] = breaches;
    Difference difference{report.dump(-1, ' ', false, Json::error_handler_t::replace)};
    if (wantsMap)
        difference.errorMap =
            resultOf(errorMapOf(found, sides[0], options.byIndex ? sides[1] : reorderedLike(sides[1], own)),
                     own.axes, {});
    return difference;
}

}  // namespace texelscope::embed
