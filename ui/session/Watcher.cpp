#include "ui/session/Watcher.h"

namespace texelscope {

Watcher::Watcher(Document& document) : m_document(&document) {
    connect(&m_watch, &FileWatch::changed, this, &Watcher::report);
    connect(&document, &Document::rowsInserted, this, &Watcher::follow);
    connect(&document, &Document::rowsRemoved, this, &Watcher::follow);
    connect(&document, &Document::dataChanged, this, &Watcher::follow);
}

void Watcher::follow() {
    // Qt's watcher takes quadratic time. An unseen item beyond this limit is checked when it is first shown.
    constexpr std::size_t mostFilesOfUnseen = 1000;
    FileWatch::Files files;
    for (const bool areSeen : {false, true}) {
        const std::vector<std::filesystem::path>* last = nullptr;
        for (const Item& item : m_document->items()) {
            if (item.ready != areSeen || (last != nullptr && *last == item.files)) continue;
            if (!areSeen && files.size() >= mostFilesOfUnseen) break;
            files.insert(item.files.begin(), item.files.end());
            last = &item.files;
        }
    }
    m_watch.watch(files);
}

void Watcher::report(const FileWatch::Files& changed) {
    if (!m_enabled || changed.empty()) return;
    std::vector<int> ids;
    for (const Item& item : m_document->items())
        if (std::ranges::any_of(item.files, [&](const auto& file) { return changed.contains(file); }))
            ids.push_back(item.id);
    Q_EMIT itemsChanged(ids);
}

}  // namespace texelscope
