#pragma once

#include "core/backend/Storage.h"
#include "core/base/Task.h"
#include "core/data/sources/ReadCache.h"
#include "core/engine/graph/ImageRequest.h"

namespace texelscope {

class DeviceContext;

/// What a survey has found, as lists of words that can be sent to another process.
using Findings = std::vector<std::vector<std::uint64_t>>;

/// A survey that is complete.
struct Surveyed {
    Surveyed(std::vector<Region> inspected, Findings joined)
        : cells(std::move(inspected)), findings(std::move(joined)) {}

    std::vector<Region> cells;
    Findings findings;
    /// Each cell's result, such as its labels, for reads after the survey has finished.
    ReadCache cache;
};

/// Streams an image whose texels depend on all of its input. The input is first inspected cell by cell, in
/// any order and by any process. Once those findings are joined, any region of the image can be made by
/// itself.
class Survey : public Interface {
public:
    virtual std::vector<Region> cellsOf(const Index3& size) const = 0;
    virtual Findings inspect(DeviceContext& context, const Region& cell, const Task& task) const = 0;
    /// Joins the findings of all the cells, which are in the cells' order.
    virtual Findings join(std::vector<Findings> ofCells) const = 0;
};

/// The survey of a node, which also makes its texels.
class NodeSurvey : public Survey {
public:
    /// The survey of an image's own operation, or null if that has none.
    static std::unique_ptr<NodeSurvey> of(const ImageRequest& image);

    virtual void read(DeviceContext& context, const Surveyed& surveyed, const Region& region,
                      WritableBytes out, const Task& task) const = 0;
};

/// The size of the cells in which to survey a box: powers of two, of at most so many texels.
Index3 cellSizeFor(const Index3& box, std::int64_t mostTexels);
/// The size of the cells in which to survey an image within the budget, at so many bytes for each texel.
Index3 cellSizeFor(DeviceContext& context, const Index3& image, std::int64_t texelBytes);

}  // namespace texelscope
