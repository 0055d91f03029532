#pragma once

#include "core/engine/analysis/ObjectTable.h"

namespace texelscope {

/// What the user has chosen to see of a table. Columns go by their names, which outlast a table.
struct ListingChoice {
    bool operator==(const ListingChoice&) const = default;

    std::string sortColumn;
    bool descends = false;
    /// The plot's columns. Without a second, the plot is a histogram.
    std::string across;
    std::string up;
    std::string colourColumn;
};

/// One number for each row of a table.
struct ColumnValues {
    std::string heading;
    std::vector<double> values;
    /// The finite values' range, which is never empty.
    ValueRange range;
};

/// A table of objects with all that is worked out from its rows. That takes a while for millions of them, so
/// it is made off the GUI thread.
struct ObjectListing {
    ObjectListing(MeasuredImages measured, std::shared_ptr<const ObjectTable> objects,
                  std::optional<double> ofWhole, ListingChoice chosen);

    /// An image of the labels in which each object has a number of its own, or NaN for none.
    ImageRequest imageOf(std::string_view title, const std::function<float(std::size_t row)>& numberOf) const;

    MeasuredImages images;
    std::shared_ptr<const ObjectTable> table;
    /// The fraction of the chosen mask that the objects cover. Nothing if no mask is chosen.
    std::optional<double> shareOfMask;
    ListingChoice choice;
    double totalVolume;
    /// The rows in the order of the sorted column.
    std::shared_ptr<const std::vector<std::uint32_t>> order;
    ColumnValues across;
    std::optional<ColumnValues> up;
    /// The column that colours the objects, and its image.
    std::optional<ImageRequest> colours;
    ValueRange colourRange;
};

}  // namespace texelscope
