#include "ui/browser/TextureFolder.h"
#include "core/base/Text.h"
#include "core/io/audit/TextureFiles.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/FileThumbnail.h"
#include <QGuiApplication>
#include <QThread>
#include <ranges>

namespace texelscope {

TextureFolder::TextureFolder(Jobs& jobs) : m_jobs(&jobs) {
    m_asked.setSingleShot(true);
    connect(&m_asked, &QTimer::timeout, this, &TextureFolder::work);
}

void TextureFolder::browse(const std::filesystem::path& folder) {
    std::exchange(m_task, {}).cancel();
    beginResetModel();
    m_folder = folder;
    m_entries.clear();
    m_duplicates = {};
    m_thumbnails.clear();
    m_wanted.clear();
    m_drawing.clear();
    m_running = 0;
    m_nextHeader = m_nextTexels = m_checked = 0;
    m_isListing = true;
    endResetModel();
    Q_EMIT started();
    const auto list = [folder](const Task& task) {
        Entries entries;
        for (std::filesystem::path& path : textureFilesBelow(folder, task)) {
            QString name = qtPath(path.lexically_relative(folder));
            entries.push_back({std::move(path), std::move(name)});
        }
        return entries;
    };
    const auto take = [this, task = m_task](Entries entries) {
        if (task.cancelled()) return;
        beginResetModel();
        m_entries = std::move(entries);
        m_isListing = false;
        endResetModel();
        Q_EMIT progressed();
        work();
    };
    const auto fail = [this, take](const std::exception_ptr& failure) {
        take({});
        Q_EMIT m_jobs->failed(failure);
    };
    m_jobs->read({.terms = {.task = m_task}, .onFailure = fail}, list, take);
}

void TextureFolder::work() {
    // Each job may hold a whole picture, and the reader threads have other work too.
    const int most = std::clamp(QThread::idealThreadCount(), 2, 4);
    constexpr std::size_t headersAtOnce = 128;
    constexpr std::int64_t bytesAtOnce = 4 << 20;
    for (; m_running < most; ++m_running) {
        if (!m_wanted.empty()) {
            drawThumbnail(m_wanted.front());
            m_wanted.erase(m_wanted.begin());
        } else if (m_nextHeader < m_entries.size()) {
            const std::size_t count =
                std::min(m_nextHeader == 0 ? 48 : headersAtOnce, m_entries.size() - m_nextHeader);
            readBatch(std::exchange(m_nextHeader, m_nextHeader + count), count, false);
        } else if (m_nextTexels < m_entries.size() && m_running < most - 1) {
            std::size_t count = 0;
            for (std::int64_t bytes = 0;
                 bytes < bytesAtOnce && count < headersAtOnce && m_nextTexels + count < m_entries.size();
                 ++count) {
                const std::optional<TextureAudit>& audit = m_entries[m_nextTexels + count].audit;
                bytes += audit ? audit->layout.checkedBytes() : bytesAtOnce;
            }
            readBatch(std::exchange(m_nextTexels, m_nextTexels + count), count, true);
        } else {
            return;
        }
    }
}

void TextureFolder::drawThumbnail(int row) {
    m_drawing.insert(row);
    const auto draw = [path = m_entries[row].path,
                       side = qRound(128 * qGuiApp->devicePixelRatio())](const Task&) {
        // The row says why a file cannot be read.
        QImage image;
        failureOf([&] { image = fileThumbnailOf(path, side); });
        return image;
    };
    m_jobs->read({.terms = {.task = m_task}}, draw, [this, row, task = m_task](const QImage& image) {
        if (task.cancelled()) return;
        --m_running;
        m_drawing.erase(row);
        m_thumbnails.insert(row, new QImage(image));
        Q_EMIT dataChanged(index(row, Name), index(row, Name), {ThumbnailRole});
        work();
    });
}

void TextureFolder::readBatch(std::size_t first, std::size_t count, bool readsTexels) {
    const std::span own = std::span(m_entries).subspan(first, count);
    const auto read = [given = Entries(own.begin(), own.end()), readsTexels](const Task& task) {
        Entries batch = given;
        for (Entry& entry : batch) {
            task.throwIfCancelled();
            if (const std::exception_ptr failure = failureOf([&] {
                    entry.audit = readsTexels ? TextureAudit::ofTexels(entry.path, task.quietly())
                                              : TextureAudit::ofHeader(entry.path);
                }))
                entry.failure = textOf(failure);
        }
        return batch;
    };
    m_jobs->read({.terms = {.task = m_task}}, read, [=, this, task = m_task](Entries batch) {
        if (!task.cancelled()) takeBatch(first, std::move(batch), readsTexels);
    });
}

void TextureFolder::takeBatch(std::size_t first, Entries batch, bool hasTexels) {
    --m_running;
    std::size_t firstChanged = first;
    std::size_t lastChanged = first + batch.size() - 1;
    for (std::size_t row = first; Entry & read : batch) {
        Entry& entry = m_entries[row++];
        // A header may arrive after the texels.
        if (hasTexels || !entry.audit) entry = std::move(read);
        if (!hasTexels || !entry.audit || !entry.audit->alpha) continue;
        for (const std::size_t changed : m_duplicates.add(*entry.audit, row - 1)) {
            firstChanged = std::min(firstChanged, changed);
            lastChanged = std::max(lastChanged, changed);
        }
    }
    if (hasTexels) m_checked += batch.size();
    Q_EMIT dataChanged(index(static_cast<int>(firstChanged), 0),
                       index(static_cast<int>(lastChanged), ColumnCount - 1));
    Q_EMIT progressed();
    work();
}

std::vector<Finding> TextureFolder::findingsOf(int row) const {
    const std::optional<TextureAudit>& audit = m_entries[row].audit;
    if (!audit) return {};
    std::vector<Finding> findings = audit->findings;
    if (const auto duplicate = m_duplicates.findingOf(
            *audit, row, [this](std::size_t other) { return m_entries[other].name.toStdString(); }))
        findings.push_back(*duplicate);
    return findings;
}

QImage TextureFolder::thumbnailOf(int row) const {
    // Rows that have scrolled by are forgotten.
    constexpr std::size_t mostWanted = 200;
    if (const QImage* const image = m_thumbnails[row]) return *image;
    if (m_drawing.contains(row)) return {};
    if (!m_asked.isActive()) m_freshlyWanted = 0;
    if (std::ranges::count(m_wanted | std::views::take(m_freshlyWanted), row) > 0) return {};
    // The rows of the newest paint go first, in their order.
    std::erase(m_wanted, row);
    m_wanted.insert(m_wanted.begin() + std::min(m_freshlyWanted++, std::ssize(m_wanted)), row);
    m_wanted.resize(std::min(m_wanted.size(), mostWanted));
    m_asked.start(0);
    return {};
}

QString TextureFolder::cellText(int row, Column column) const {
    const auto& [path, name, audit, failure] = m_entries[row];
    if (column == Name) return name;
    if (column == Findings && !failure.isEmpty()) return tr("Cannot be read");
    if (!audit) return {};
    const Layout& layout = audit->layout;
    switch (column) {
    case TexelFormatName: return qt(audit->texelFormat);
    case Size:
        return qt(formatSize(layout.image.size)) + (layout.faces > 1 ? tr(", cube") : "") +
               (layout.layers > 1 ? tr(", %1 layers").arg(layout.layers) : "");
    case Mips: return QString::number(layout.levels);
    case Srgb: return audit->srgb ? tr("yes") : tr("no");
    case Alpha: return audit->alpha ? qt(alphaUseNames.at(static_cast<std::size_t>(*audit->alpha))) : "…";
    case GpuBytes: return qt(formatBytes(audit->bytes));
    default: break;
    }
    QStringList titles;
    for (const Finding& finding : findingsOf(row))
        titles << qt(findingNames.at(static_cast<std::size_t>(finding.kind)).title);
    return titles.join(", ");
}

QVariant TextureFolder::sortKeyOf(int row, Column column) const {
    const std::optional<TextureAudit>& audit = m_entries[row].audit;
    switch (column) {
    case Name: return row;
    case Size: return qlonglong{audit ? audit->layout.image.size.product() : 0};
    case Mips: return qlonglong{audit ? audit->layout.levels : 0};
    case GpuBytes: return qlonglong{audit ? audit->bytes : 0};
    default: return cellText(row, column);
    }
}

QVariant TextureFolder::data(const QModelIndex& index, int role) const {
    const auto column = static_cast<Column>(index.column());
    const int row = index.row();
    const Entry& entry = m_entries.at(row);
    switch (role) {
    case Qt::DisplayRole: return cellText(row, column);
    case Qt::TextAlignmentRole: return headerData(column, Qt::Horizontal, role);
    case Qt::ForegroundRole:
        if (column != Findings) return {};
        return entry.failure.isEmpty() ? theme().warning : theme().error;
    case SortRole: return sortKeyOf(row, column);
    case ThumbnailRole: return thumbnailOf(row);
    case SearchRole:
        return QStringList{entry.name, cellText(row, TexelFormatName), cellText(row, Size),
                           cellText(row, Alpha), cellText(row, Findings)}
            .join(' ');
    case Qt::ToolTipRole: break;
    default: return {};
    }
    QStringList lines{entry.name};
    if (entry.audit)
        lines << QStringList{cellText(row, TexelFormatName), cellText(row, Size), cellText(row, GpuBytes)}
                     .join(" · ");
    if (!entry.failure.isEmpty()) lines << entry.failure;
    for (const Finding& finding : findingsOf(row)) lines << qt(finding.text);
    return plainTip(lines.join('\n'));
}

QVariant TextureFolder::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    if (role == Qt::TextAlignmentRole)
        return ((section == Mips || section == GpuBytes ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter)
            .toInt();
    if (role != Qt::DisplayRole) return {};
    return QStringList{tr("Name"), tr("Texel format"), tr("Size"),     tr("Mips"),
                       tr("sRGB"), tr("Alpha"),        tr("On a GPU"), tr("Findings")}
        .value(section);
}

}  // namespace texelscope
