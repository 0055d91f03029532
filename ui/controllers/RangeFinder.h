#pragma once

#include "core/engine/analysis/FittingRange.h"
#include "ui/document/Document.h"
#include "ui/document/Jobs.h"

namespace texelscope {

/// Sets the current item's display range from its data.
class RangeFinder {
public:
    RangeFinder(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {}

    /// Sets the range to the robust range.
    void fit();
    /// Sets the range to that of a first sight. That of a live item then follows its values again.
    void reset();
    /// Sets the range to the extremes.
    void showAll();
    /// Sets the range to the extremes over every frame.
    void showAllFrames();
    /// Fits an item's range to what its filters or its program make, unless the user has chosen one.
    void followValues(int id);
    /// Makes the range logarithmic or linear, and fits it if it cannot stay.
    void setLogarithmic(bool isLogarithmic);
    void abandon();

private:
    struct Fitting {
        Derivation derivation;
        /// The range of each channel that has a look, and then that of the channels on screen.
        std::vector<FittingRange> ranges;
        TransferFunction transfer;
    };

    void take(int id, const Fitting& found);
    static void follow(Item& item, const Fitting& found);

    using Finder =
        std::function<FittingRange(DeviceContext&, const ImageRequest&, std::span<const int>, const Task&)>;

    /// A range that is to be logarithmic but does not start above 0 gives way to that of the positive values.
    void find(Finder finder, std::optional<bool> isLogarithmic = {});

    Document* m_document;
    Jobs* m_jobs;
};

}  // namespace texelscope
