#pragma once

#include "core/base/HostBuffer.h"
#include "core/data/Layout.h"
#include <functional>
#include <memory>

namespace texelscope {

/// A stretch of one row that holds one label. Its end is left out.
struct LabelRun {
    std::int32_t begin = 0;
    std::int32_t end = 0;
    std::int64_t label = 0;

    bool operator==(const LabelRun&) const = default;
};

/// The runs of one row, which are in order and do not overlap. Rows are numbered through all planes and
/// frames.
struct RunRow {
    std::int64_t index = 0;
    std::vector<LabelRun> runs;
};

/// Texels with their labels, in the order of their rows.
using RunRows = std::vector<RunRow>;

/// The number of the row that a texel of a frame lies in, in images of the given size.
constexpr std::int64_t rowIndexOf(const Index3& size, std::int64_t frame, const Index3& texel) {
    return (((frame * size.z) + texel.z) * size.y) + texel.y;
}

/// The texels that a user has painted on an image of labels. A painting never changes. Each stroke gives a
/// new one that shares all other rows with the last, so a history of paintings takes memory only for what was
/// painted.
class Painting {
public:
    static constexpr std::int64_t mostRows = std::int64_t{1} << 48;

    Painting() = default;
    explicit Painting(const Index3& size) : m_size(size) {}

    bool isEmpty() const { return m_root == nullptr; }
    /// The size of the images that were painted on.
    const Index3& size() const { return m_size; }
    /// The highest label that has ever been painted, even if it has been painted over since.
    std::int64_t highestLabel() const { return m_highestLabel; }

    Painting with(const RunRows& stroke) const;

    /// Visits the painted rows from `first` up to `end`, in order.
    void forEachRow(std::int64_t first, std::int64_t end,
                    const std::function<void(const RunRow&)>& visit) const;
    /// Writes the painted texels of a frame's region over those in `texels`.
    void applyTo(std::int64_t frame, const Region& region, ScalarType type, WritableBytes texels) const;
    /// Boxes that hold every texel of a frame in which two paintings differ. Rows that they share take no
    /// time.
    std::vector<Region> differencesFrom(const Painting& other, std::int64_t frame) const;

    /// Paintings are equal only if one is a copy of the other.
    bool operator==(const Painting& other) const { return m_root == other.m_root; }

    /// A node of the radix tree over the numbers of the rows.
    struct Branch;

private:
    Index3 m_size;
    std::shared_ptr<const Branch> m_root;
    std::int64_t m_highestLabel = 0;
};

}  // namespace texelscope
