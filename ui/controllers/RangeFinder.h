#pragma once

#include "core/engine/analysis/FittingRange.h"
#include "ui/document/Document.h"
#include "ui/document/Jobs.h"

namespace texelscope {

/// Sets the current item's display range from its data.
class RangeFinder {
public:
    RangeFinder(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {}

    /// To the robust range.
    void fit();
    /// To that of a first sight.
    void reset();
    /// To the extremes.
    void showAll();
    /// To the extremes over every frame.
    void showAllFrames();
    /// To that of what its filters make, unless the user has chosen one.
    void followSteps();
    void abandon();

private:
    using Finder =
        std::function<FittingRange(DeviceContext&, const ImageRequest&, std::span<const int>, const Task&)>;

    void find(Finder finder);

    Document* m_document;
    Jobs* m_jobs;
};

}  // namespace texelscope
