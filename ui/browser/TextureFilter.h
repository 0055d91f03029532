#pragma once

#include "ui/browser/TextureFolder.h"
#include <QSortFilterProxyModel>

namespace texelscope {

/// Sorts a folder's textures, and keeps those that match a search.
class TextureFilter : public QSortFilterProxyModel {
    Q_OBJECT

public:
    TextureFilter(TextureFolder& folder, QObject* parent) : QSortFilterProxyModel(parent), m_folder(&folder) {
        setSourceModel(&folder);
        setSortRole(TextureFolder::SortRole);
    }

    /// Keeps the textures whose name, format, size, alpha or findings have every word of a text.
    void search(const QString& text, bool needsFindings) {
        m_words = text.split(' ', Qt::SkipEmptyParts);
        m_needsFindings = needsFindings;
        invalidateRowsFilter();
    }

    const TextureFolder::Entry& entryAt(int row) const {
        return m_folder->entry(mapToSource(index(row, 0)).row());
    }

protected:
    bool filterAcceptsRow(int row, const QModelIndex& /*parent*/) const override {
        if (m_needsFindings && m_folder->index(row, TextureFolder::Findings).data().toString().isEmpty())
            return false;
        if (m_words.isEmpty()) return true;
        const QString text = m_folder->index(row, 0).data(TextureFolder::SearchRole).toString();
        return std::ranges::all_of(
            m_words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    }

private:
    TextureFolder* m_folder;
    QStringList m_words;
    bool m_needsFindings = false;
};

}  // namespace texelscope
