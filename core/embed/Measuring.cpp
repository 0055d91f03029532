#include "core/embed/EngineLease.h"
#include "core/embed/Inputs.h"
#include "core/engine/analysis/ObjectTable.h"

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

}  // namespace texelscope::embed
