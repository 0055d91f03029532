#include "ui/models/Watcher.h"

namespace texelscope {

Watcher::Watcher(Document& document) : m_document(&document) {
    connect(&m_watch, &FileWatch::changed, this, &Watcher::report);
    connect(&document, &Document::rowsInserted, this, &Watcher::follow);
    connect(&document, &Document::rowsRemoved, this, &Watcher::follow);
    connect(&document, &Document::dataChanged, this, &Watcher::follow);
}

void Watcher::follow() {
    FileWatch::Files files;
    for (const Item& item : m_document->items()) files.insert(item.files.begin(), item.files.end());
    m_watch.watch(files);
}

void Watcher::report(const FileWatch::Files& changed) {
    if (!m_enabled) return;
    for (const Item& item : m_document->items())
        if (std::ranges::any_of(item.files, [&](const auto& file) { return changed.contains(file); }))
            Q_EMIT itemChanged(item.id);
}

}  // namespace texelscope
