#include "core/scene/items/ObjectListing.h"
#include "core/engine/steps/Filters.h"
#include <atomic>
#include <numeric>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

namespace texelscope {
namespace {

ColumnValues valuesOfColumn(const ObjectTable& table, const ObjectTable::Column& column) {
    ColumnValues own{column.heading(), std::vector<double>(table.rows()), {HUGE_VAL, -HUGE_VAL}};
    tbb::parallel_for(std::size_t{0}, table.rows(),
                      [&](std::size_t row) { own.values[row] = toDouble(column.at(table, row)); });
    for (const double value : own.values)
        if (std::isfinite(value))
            own.range = {std::min(own.range.low, value), std::max(own.range.high, value)};
    if (own.range.width() < 0) own.range = {};
    if (const double margin = std::max(std::abs(own.range.low) / 2, 0.5); own.range.width() == 0)
        own.range = {own.range.low - margin, own.range.high + margin};
    return own;
}

std::optional<ColumnValues> valuesOfColumn(const ObjectTable& table, const std::string& name) {
    const auto column = std::ranges::find(table.columns(), name, &ObjectTable::Column::name);
    return column == table.columns().end() ? std::nullopt : std::optional(valuesOfColumn(table, *column));
}

/// Equal rows keep the order of their labels, and NaN comes last.
std::vector<std::uint32_t> orderOfRows(const ObjectTable& table, const ListingChoice& choice) {
    std::vector<std::uint32_t> order(table.rows());
    std::iota(order.begin(), order.end(), 0);
    const std::optional<ColumnValues> column = valuesOfColumn(table, choice.sortColumn);
    if (!column) return order;
    std::vector<std::pair<double, std::uint32_t>> keys;
    keys.reserve(order.size());
    for (const double value : column->values)
        keys.emplace_back(std::fmin(choice.descends ? -value : value, HUGE_VAL), keys.size());
    tbb::parallel_sort(keys);
    std::ranges::transform(keys, order.begin(), &std::pair<double, std::uint32_t>::second);
    return order;
}

}  // namespace

ObjectListing::ObjectListing(MeasuredImages measured, std::shared_ptr<const ObjectTable> objects,
                             std::optional<double> ofWhole, ListingChoice chosen)
    : images(std::move(measured)), table(std::move(objects)), shareOfMask(ofWhole), choice(std::move(chosen)),
      totalVolume(table->totalVolume()),
      order(std::make_shared<const std::vector<std::uint32_t>>(orderOfRows(*table, choice))),
      up(valuesOfColumn(*table, choice.up)) {
    constexpr std::size_t volumeColumn = 2;
    std::optional<ColumnValues> named = valuesOfColumn(*table, choice.across);
    across = named ? std::move(*named) : valuesOfColumn(*table, table->columns()[volumeColumn]);
    if (const std::optional<ColumnValues> column = valuesOfColumn(*table, choice.colourColumn)) {
        colours = imageOf("Colours of Objects", [&values = column->values](std::size_t row) {
            return static_cast<float>(values[row]);
        });
        colourRange = column->range;
    }
}

ImageRequest ObjectListing::imageOf(std::string_view title,
                                    const std::function<float(std::size_t)>& numberOf) const {
    static std::atomic<std::uint64_t> lists = 0;
    std::vector<LookUp::Entry> entries;
    for (std::size_t row = 0; row < table->rows(); ++row)
        if (const float number = numberOf(row); !std::isnan(number))
            entries.push_back({table->labelBitsOf(row), number});
    return {lookedUp(title, images.labels.node, std::move(entries), "list " + std::to_string(++lists)),
            images.labels.subresource};
}

}  // namespace texelscope
