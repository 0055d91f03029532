#pragma once

#include "core/engine/surveys/Survey.h"
#include <list>

namespace texelscope {

/// Keeps the surveys of the images that have been streamed last, also while they are under way.
class Surveys {
public:
    /// Gives the cells and the joined findings that other processes have made for an image, or null.
    using Archive = std::function<std::shared_ptr<const Surveyed>(const ImageRequest&)>;

    /// Completes an image's survey. What a cancelled call has inspected is not inspected again.
    std::shared_ptr<const Surveyed> of(DeviceContext& context, const ImageRequest& image,
                                       const Survey& survey, const Task& task);

    void setArchive(Archive archive) { m_archive = std::move(archive); }
    void forget(const std::function<bool(const ImageRequest&)>& unwanted);

private:
    struct Entry {
        ImageRequest image;
        std::vector<Region> cells;
        std::vector<Findings> inspected;
        std::shared_ptr<const Surveyed> complete;
    };

    std::shared_ptr<Entry> entryFor(DeviceContext& context, const ImageRequest& image, const Survey& survey);

    Archive m_archive;
    /// The entries, with the one that was used last in front.
    std::list<std::shared_ptr<Entry>> m_entries;
};

}  // namespace texelscope
