#include "core/engine/paint/Painting.h"
#include "core/data/VisitScalar.h"
#include <algorithm>
#include <map>
#include <span>

namespace texelscope {

/// An inner node has a child for each hexadecimal digit, which is null where nothing is painted. A leaf has
/// one row.
struct Painting::Branch {
    std::vector<std::shared_ptr<const Branch>> children;
    RunRow row;
};

namespace {

using SharedBranch = std::shared_ptr<const Painting::Branch>;

constexpr std::int64_t fanOut = 16;

void appendRun(std::vector<LabelRun>& runs, const LabelRun& run) {
    if (run.begin >= run.end) return;
    if (!runs.empty() && runs.back().end == run.begin && runs.back().label == run.label)
        runs.back().end = run.end;
    else
        runs.push_back(run);
}

std::vector<LabelRun> paintedOver(std::span<const LabelRun> under, std::span<const LabelRun> over) {
    std::vector<LabelRun> runs;
    std::int32_t covered = 0;
    const auto keepUpTo = [&](std::int32_t x) {
        for (; !under.empty(); under = under.subspan(1)) {
            const auto [begin, end, label] = under.front();
            appendRun(runs, {std::max(begin, covered), std::min(end, x), label});
            if (end > x) break;
        }
    };
    for (const LabelRun& run : over) {
        keepUpTo(run.begin);
        appendRun(runs, run);
        covered = run.end;
    }
    keepUpTo(std::numeric_limits<std::int32_t>::max());
    runs.shrink_to_fit();
    return runs;
}

/// A branch that spans `span` rows, after some of them are painted. It is the old one if that changes
/// nothing.
SharedBranch branchWith(const SharedBranch& old, std::int64_t span, std::span<const RunRow> rows) {
    Painting::Branch branch;
    if (span == 1) {
        const std::vector<LabelRun> none;
        const std::vector<LabelRun>& under = old ? old->row.runs : none;
        branch.row = {rows.front().index, paintedOver(under, rows.front().runs)};
        return branch.row.runs == under ? old : std::make_shared<const Painting::Branch>(std::move(branch));
    }
    const std::int64_t childSpan = span / fanOut;
    branch.children = old ? old->children : std::vector<SharedBranch>(fanOut);
    bool isChanged = false;
    while (!rows.empty()) {
        const std::int64_t part = rows.front().index / childSpan;
        const auto count =
            std::ranges::lower_bound(rows, (part + 1) * childSpan, {}, &RunRow::index) - rows.begin();
        SharedBranch& child = branch.children[part % fanOut];
        const SharedBranch painted = branchWith(child, childSpan, rows.first(count));
        isChanged = std::exchange(child, painted) != painted || isChanged;
        rows = rows.subspan(count);
    }
    return isChanged ? std::make_shared<const Painting::Branch>(std::move(branch)) : old;
}

/// Visits the rows within a range that two trees do not share. A row that one tree lacks is null.
struct UnsharedRows {
    void walk(const Painting::Branch* one, const Painting::Branch* other, std::int64_t start = 0,
              std::int64_t span = Painting::mostRows) const {
        if (one == other || start >= end || start + span <= first) return;
        if (span == 1) {
            visit(one != nullptr ? &one->row : nullptr, other != nullptr ? &other->row : nullptr);
            return;
        }
        for (std::int64_t digit = 0; digit < fanOut; ++digit)
            walk(one != nullptr ? one->children[digit].get() : nullptr,
                 other != nullptr ? other->children[digit].get() : nullptr, start + (digit * (span / fanOut)),
                 span / fanOut);
    }

    std::int64_t first;
    std::int64_t end;
    std::function<void(const RunRow*, const RunRow*)> visit;
};

/// The range of x outside which two rows have the same runs.
std::pair<std::int64_t, std::int64_t> differingRange(std::span<const LabelRun> one,
                                                     std::span<const LabelRun> other) {
    while (!one.empty() && !other.empty() && one.front() == other.front())
        std::tie(one, other) = std::pair(one.subspan(1), other.subspan(1));
    while (!one.empty() && !other.empty() && one.back() == other.back())
        std::tie(one, other) = std::pair(one.first(one.size() - 1), other.first(other.size() - 1));
    std::int64_t low = maxAxisLength;
    std::int64_t high = 0;
    for (const std::span<const LabelRun> runs : {one, other}) {
        if (runs.empty()) continue;
        low = std::min<std::int64_t>(low, runs.front().begin);
        high = std::max<std::int64_t>(high, runs.back().end);
    }
    return {low, high};
}

}  // namespace

Painting Painting::with(const RunRows& stroke) const {
    if (stroke.empty()) return *this;
    Painting painted = *this;
    painted.m_root = branchWith(m_root, mostRows, stroke);
    for (const RunRow& row : stroke)
        for (const LabelRun& run : row.runs)
            painted.m_highestLabel = std::max(painted.m_highestLabel, run.label);
    return painted;
}

void Painting::forEachRow(std::int64_t first, std::int64_t end,
                          const std::function<void(const RunRow&)>& visit) const {
    UnsharedRows{first, end, [&](const RunRow* row, const RunRow*) { visit(*row); }}.walk(m_root.get(),
                                                                                          nullptr);
}

void Painting::applyTo(std::int64_t frame, const Region& region, ScalarType type,
                       WritableBytes texels) const {
    for (std::int64_t z = region.begin.z; z < region.end.z && !isEmpty(); ++z) {
        const std::int64_t plane = rowIndexOf(m_size, frame, {0, 0, z});
        forEachRow(plane + region.begin.y, plane + region.end.y, [&](const RunRow& row) {
            std::byte* const scalars =
                &texels[region.offsetOf({region.begin.x, row.index - plane, z}) * bytesOf(type)];
            visitScalar(type, [&]<class T>() {
                for (const auto [begin, end, label] : row.runs) {
                    const std::int64_t last = std::min<std::int64_t>(end, region.end.x) - region.begin.x;
                    for (std::int64_t x = std::max<std::int64_t>(begin - region.begin.x, 0); x < last; ++x)
                        storeScalar<T>(scalars, x, static_cast<Arithmetic<T>>(label));
                }
            });
        });
    }
}

std::vector<Region> Painting::differencesFrom(const Painting& other, std::int64_t frame) const {
    // The differences of a group of neighbouring rows make one box, since each box is a transfer of its own.
    constexpr std::int64_t groupSide = 64;
    const Index3 size = isEmpty() ? other.m_size : m_size;
    const std::int64_t first = rowIndexOf(size, frame, {});
    std::map<std::pair<std::int64_t, std::int64_t>, Region> boxes;
    const auto runsOf = [](const RunRow* row) {
        return row != nullptr ? std::span<const LabelRun>(row->runs) : std::span<const LabelRun>();
    };
    const auto note = [&](const RunRow* own, const RunRow* theirs) {
        const auto [low, high] = differingRange(runsOf(own), runsOf(theirs));
        if (low >= high) return;
        const std::int64_t index = (own != nullptr ? own : theirs)->index - first;
        const Region row{{low, index % size.y, index / size.y},
                         {high, (index % size.y) + 1, (index / size.y) + 1}};
        Region& box =
            boxes.try_emplace({row.begin.z / groupSide, row.begin.y / groupSide}, row).first->second;
        box = box.united(row);
    };
    UnsharedRows{first, rowIndexOf(size, frame + 1, {}), note}.walk(m_root.get(), other.m_root.get());
    std::vector<Region> regions;
    regions.reserve(boxes.size());
    for (const auto& [group, box] : boxes) regions.push_back(box);
    return regions;
}

}  // namespace texelscope
