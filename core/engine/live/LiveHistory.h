#pragma once

#include "core/engine/DeviceContext.h"

#include <deque>

namespace texelscope {

/// What one update of a live item held, or several together. The extremes and the mean cover finite values.
struct UpdateSummary {
    static UpdateSummary of(ScalarType type, Bytes scalars);
    static UpdateSummary of(DeviceContext& context, const ImageRequest& image);

    void add(const UpdateSummary& other);
    double mean() const { return sum / static_cast<double>(finite); }

    double minimum = std::numeric_limits<double>::quiet_NaN();
    double maximum = std::numeric_limits<double>::quiet_NaN();
    double sum = 0;
    std::int64_t finite = 0;
    std::int64_t nan = 0;
};

/// The updates of a live item, counted from 0: a summary of each, and the versions of some. Those are the
/// latest, the first with a NaN, the one before that, and the one that the user is looking at.
class LiveHistory {
public:
    /// All that a plot of the history needs.
    struct Overview {
        /// The number of updates, and the first that still has a summary.
        std::int64_t count = 0;
        std::int64_t first = 0;
        /// Summaries of equal stretches of the updates from `first` on.
        std::vector<UpdateSummary> stretches;
        /// The updates whose versions are kept, in order.
        std::vector<std::int64_t> kept;
        std::optional<std::int64_t> firstNan;
        std::optional<std::int64_t> held;
        /// The summary of the held update, or else of the latest.
        UpdateSummary shown;
    };

    /// Drops versions to make room for one more of a layout. Older versions may take `allowance` bytes, and
    /// there is at least one of them unless it is larger than `largest`. Returns a dropped version, whose
    /// memory may be used again.
    std::shared_ptr<const Dataset> makeRoom(const Layout& layout, std::int64_t allowance,
                                            std::int64_t largest);
    /// Adds an update. One that changes or extends the latest version takes its place.
    void add(const UpdateSummary& summary, std::shared_ptr<const Dataset> version, bool replacesAll);
    /// Replaces the summary of the latest update, if there is one.
    void summariseLatest(const UpdateSummary& summary);

    /// Keeps an update's version for as long as it is held, and returns it. Null if it is gone, and nothing
    /// is held then.
    std::shared_ptr<const Dataset> hold(std::optional<std::int64_t> update);

    Overview overview(std::size_t mostStretches) const;

private:
    struct Version {
        std::shared_ptr<const Dataset> dataset;
        UpdateSummary summary;
    };

    std::int64_t m_count = 0;
    std::deque<UpdateSummary> m_summaries;
    std::map<std::int64_t, Version> m_versions;
    std::optional<std::int64_t> m_firstNan;
    std::optional<std::int64_t> m_held;
};

}  // namespace texelscope
