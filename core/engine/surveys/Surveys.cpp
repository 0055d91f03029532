#include "core/engine/surveys/Surveys.h"
#include "core/engine/DeviceContext.h"

namespace texelscope {

std::shared_ptr<const Surveyed> Surveys::of(DeviceContext& context, const ImageRequest& image,
                                            const Survey& survey, const Task& task) {
    // A more urgent job may cut in at any checkpoint, and go on with the same survey.
    const std::shared_ptr<Entry> entry = entryFor(context, image, survey);
    while (!entry->complete) {
        const std::size_t next = entry->inspected.size();
        if (next == entry->cells.size()) {
            entry->complete = std::make_shared<const Surveyed>(
                entry->cells, survey.join(std::exchange(entry->inspected, {})));
            break;
        }
        task.checkpoint(next, entry->cells.size());
        Findings findings =
            survey.inspect(context, entry->cells[next], entry->cells.size() > 1 ? task.quietly() : task);
        if (!entry->complete && entry->inspected.size() == next)
            entry->inspected.push_back(std::move(findings));
    }
    return entry->complete;
}

std::shared_ptr<Surveys::Entry> Surveys::entryFor(DeviceContext& context, const ImageRequest& image,
                                                  const Survey& survey) {
    if (const auto found = std::ranges::find(m_entries, image, &Entry::image); found != m_entries.end()) {
        m_entries.splice(m_entries.begin(), m_entries, found);
        return m_entries.front();
    }
    // A level takes no room, and is asked for again once all the frames are written.
    constexpr int most = 8;
    std::erase_if(m_entries, [large = 0](const std::shared_ptr<Entry>& entry) mutable {
        return entry->image.shape().size.product() > 1 && ++large >= most;
    });
    const ImageShape input = image.imageOf(image.node->inputs().front()).shape();
    return m_entries.emplace_front(std::make_shared<Entry>(Entry{
        .image = image,
        .cells = survey.cellsOf(cellSizeFor(context, input.size, input.texelBytes() + (4 * input.channels))),
        .complete = m_archive ? m_archive(image) : nullptr}));
}

void Surveys::forget(const std::function<bool(const ImageRequest&)>& unwanted) {
    std::erase_if(m_entries, [&](const std::shared_ptr<Entry>& entry) { return unwanted(entry->image); });
}

}  // namespace texelscope
