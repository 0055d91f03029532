#pragma once

#include "core/io/audit/Audit.h"
#include "ui/document/Jobs.h"
#include <QAbstractTableModel>
#include <QCache>
#include <QImage>
#include <QTimer>
#include <set>

namespace texelscope {

/// The textures below a folder, one to a row. Their names come first, then their headers, and then what their
/// texels show. Thumbnails are made for the rows that a view asks about, and only the last few hundred are
/// kept.
class TextureFolder : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        Name,
        TexelFormatName,
        Size,
        Mips,
        Srgb,
        Alpha,
        GpuBytes,
        Findings,
        ColumnCount
    };
    enum Role : std::uint16_t { SortRole = Qt::UserRole, ThumbnailRole, SearchRole };

    struct Entry {
        std::filesystem::path path;
        /// The path from the folder.
        QString name;
        std::optional<TextureAudit> audit;
        /// Why the file cannot be read.
        QString failure;
    };

    explicit TextureFolder(Jobs& jobs);

    /// Lists a folder in place of any other, or lists it again.
    void browse(const std::filesystem::path& folder);
    const std::filesystem::path& folder() const { return m_folder; }
    const Entry& entry(int row) const { return m_entries.at(row); }
    /// The findings of a row, with that of a duplicate.
    std::vector<Finding> findingsOf(int row) const;
    bool isListing() const { return m_isListing; }
    /// The number of files whose texels have been read, or that have failed.
    std::size_t checked() const { return m_checked; }

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : ColumnCount;
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

Q_SIGNALS:
    /// Browsing has begun, also of the same folder again.
    void started();
    /// More is known, or the list has changed.
    void progressed();

private:
    using Entries = std::vector<Entry>;

    QString cellText(int row, Column column) const;
    QVariant sortKeyOf(int row, Column column) const;
    QImage thumbnailOf(int row) const;
    /// Starts as many jobs as may run at once: thumbnails, then headers, then texels.
    void work();
    void drawThumbnail(int row);
    void readBatch(std::size_t first, std::size_t count, bool readsTexels);
    void takeBatch(std::size_t first, Entries batch, bool hasTexels);

    Jobs* m_jobs;
    std::filesystem::path m_folder;
    Entries m_entries;
    DuplicateFinder m_duplicates;
    /// Cancels all the work on one folder.
    Task m_task;
    bool m_isListing = false;
    int m_running = 0;
    std::size_t m_nextHeader = 0;
    std::size_t m_nextTexels = 0;
    std::size_t m_checked = 0;
    QCache<int, QImage> m_thumbnails{500};
    /// The rows that views have asked about, how many of those in the present paint, and the rows that are
    /// being drawn.
    mutable std::vector<int> m_wanted;
    mutable std::ptrdiff_t m_freshlyWanted = 0;
    std::set<int> m_drawing;
    mutable QTimer m_asked;
};

}  // namespace texelscope
