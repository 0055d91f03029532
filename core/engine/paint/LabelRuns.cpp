#include "core/engine/paint/LabelRuns.h"
#include "core/data/VisitScalar.h"
#include "core/engine/DeviceContext.h"

namespace texelscope {
namespace {

/// Adds a texel to the right of a row's runs.
void extend(RunRow& row, std::int64_t x, std::int64_t label) {
    if (!row.runs.empty() && row.runs.back().end == x && row.runs.back().label == label)
        ++row.runs.back().end;
    else
        row.runs.push_back({static_cast<std::int32_t>(x), static_cast<std::int32_t>(x + 1), label});
}

/// The index of the first scalar after `first` that has other bits, or `count` if there is none.
std::int64_t endOfRun(ScalarType type, const std::byte* scalars, std::int64_t first, std::int64_t count) {
    return visitScalar(type, [&]<class T>() {
        std::int64_t end = first + 1;
        while (end < count &&
               std::memcmp(scalars + (end * sizeof(T)), scalars + (first * sizeof(T)), sizeof(T)) == 0)
            ++end;
        return end;
    });
}

std::vector<LabelRun> runsOfRow(const Dataset& dataset, const std::byte* scalars, const Region& region,
                                const Relabelling& relabel) {
    const ScalarType type = dataset.layout.image.type;
    std::vector<LabelRun> runs;
    for (std::int64_t x = 0, end = 0; x < region.size().x; x = end) {
        end = endOfRun(type, scalars, x, region.size().x);
        const std::optional<std::int64_t> label =
            relabel(labelOfValue(dataset.valueOf(loadNumber(type, scalars + (x * bytesOf(type))))));
        if (!label) continue;
        const LabelRun run{static_cast<std::int32_t>(region.begin.x + x),
                           static_cast<std::int32_t>(region.begin.x + end), *label};
        if (!runs.empty() && runs.back().end == run.begin && runs.back().label == run.label)
            runs.back().end = run.end;
        else
            runs.push_back(run);
    }
    return runs;
}

}  // namespace

std::int64_t labelOfValue(const Number& value) {
    constexpr double farthest = 9e18;
    return std::visit(
        []<class T>(T number) {
            if constexpr (std::is_floating_point_v<T>)
                return std::abs(number) < farthest ? static_cast<std::int64_t>(number) : 0;
            else
                return static_cast<std::int64_t>(number);
        },
        value);
}

RunRows runsOf(DeviceContext& context, const ImageRequest& labels, const Region& region,
               const Relabelling& relabel, const Task& task) {
    constexpr std::int64_t slabTexels = 1 << 22;
    const ImageShape shape = labels.shape();
    RunRows rows;
    task.forEach(splitIntoSlabs(region, std::max(slabTexels, region.size().x)), [&](const Region& slab) {
        const HostBuffer texels = context.provider().region(labels, slab, task.quietly());
        for (std::int64_t z = slab.begin.z; z < slab.end.z; ++z)
            for (std::int64_t y = slab.begin.y; y < slab.end.y; ++y) {
                const Index3 first{slab.begin.x, y, z};
                RunRow row{rowIndexOf(shape.size, labels.subresource.frame, first),
                           runsOfRow(labels.described(),
                                     texels.data() + (slab.offsetOf(first) * shape.texelBytes()), slab,
                                     relabel)};
                if (!row.runs.empty()) rows.push_back(std::move(row));
            }
    });
    return rows;
}

std::int64_t labelAt(DeviceContext& context, const ImageRequest& labels, const Index3& texel,
                     const Task& task) {
    const Relabelling keep = [](std::int64_t label) { return label; };
    return runsOf(context, labels, Region::texel(texel), keep, task).front().runs.front().label;
}

RunRows connectedTo(const RunRows& rows, const Index3& size, std::int64_t frame, const Index3& seed) {
    std::vector<std::vector<bool>> isReached(rows.size());
    std::vector<std::pair<const RunRow*, LabelRun>> front;
    const auto reach = [&](const Index3& texel, std::int64_t end) {
        if (!Region::whole(size).contains(Region::texel(texel))) return;
        const std::int64_t index = rowIndexOf(size, frame, texel);
        const auto row = std::ranges::lower_bound(rows, index, {}, &RunRow::index);
        if (row == rows.end() || row->index != index) return;
        std::vector<bool>& flags = isReached[row - rows.begin()];
        flags.resize(row->runs.size());
        for (auto run = std::ranges::upper_bound(row->runs, texel.x, {}, &LabelRun::end);
             run != row->runs.end() && run->begin < end; ++run) {
            if (flags[run - row->runs.begin()]) continue;
            flags[run - row->runs.begin()] = true;
            front.emplace_back(&*row, *run);
        }
    };
    reach(seed, seed.x + 1);
    while (!front.empty()) {
        const auto [row, run] = front.back();
        front.pop_back();
        for (const Index3& step : {Index3{0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}})
            reach(startOf(run, *row, size) + step, run.end);
    }
    RunRows connected;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        RunRow own{rows[row].index};
        for (std::size_t run = 0; run < isReached[row].size(); ++run)
            if (isReached[row][run]) own.runs.push_back(rows[row].runs[run]);
        if (!own.runs.empty()) connected.push_back(std::move(own));
    }
    return connected;
}

Region boundsOf(const RunRows& rows, const Index3& size) {
    Region box{size, {}};
    for (const RunRow& row : rows) {
        const Index3 first = startOf(row.runs.front(), row, size);
        box = box.united({first, {row.runs.back().end, first.y + 1, first.z + 1}});
    }
    return box;
}

RunRows runsWhere(const Index3& size, std::int64_t frame, const Region& region, std::int64_t label,
                  const std::function<bool(const Index3&)>& takes) {
    RunRows rows;
    for (std::int64_t z = region.begin.z; z < region.end.z; ++z)
        for (std::int64_t y = region.begin.y; y < region.end.y; ++y) {
            RunRow row{rowIndexOf(size, frame, {0, y, z})};
            for (std::int64_t x = region.begin.x; x < region.end.x; ++x)
                if (takes({x, y, z})) extend(row, x, label);
            if (!row.runs.empty()) rows.push_back(std::move(row));
        }
    return rows;
}

RunRows partsWhere(const RunRows& rows, const Index3& size, const std::function<bool(const Index3&)>& keeps) {
    RunRows parts;
    for (const RunRow& row : rows) {
        RunRow kept{row.index};
        for (const LabelRun& run : row.runs)
            for (Index3 texel = startOf(run, row, size); texel.x < run.end; ++texel.x)
                if (keeps(texel)) extend(kept, texel.x, run.label);
        if (!kept.runs.empty()) parts.push_back(std::move(kept));
    }
    return parts;
}

}  // namespace texelscope
