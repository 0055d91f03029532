#pragma once

#include <QTreeWidget>

#include "core/data/Dataset.h"

namespace texelscope {

/// A dataset's metadata, nested by the slashes in its keys.
class MetadataTree : public QTreeWidget {
    Q_OBJECT

public:
    MetadataTree();

    void setEntries(const std::vector<MetadataEntry>& entries);
    /// Shows only the entries whose path or value has all of these words, in any case.
    void search(const QString& words);
    /// The selected entries, or else all that are shown: a line for each, with a tab between path and value.
    QString selectedText() const;

protected:
    bool event(QEvent* event) override;

private:
    QStringList m_words;
};

}  // namespace texelscope
