#include "ui/panels/MetadataTree.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

#include "core/view/Wording.h"
#include "ui/controls/Controls.h"

namespace texelscope {
namespace {

/// An entry's path and value, as one line. A branch has none.
constexpr int lineRole = Qt::UserRole;

/// Returns whether anything of it is left in sight.
bool keepMatches(QTreeWidgetItem& item, const QStringList& words) {
    const QString line = item.data(0, lineRole).toString();
    bool matches = !line.isEmpty() && std::ranges::all_of(words, [&](const QString& word) {
        return line.contains(word, Qt::CaseInsensitive);
    });
    for (int index = 0; index < item.childCount(); ++index)
        matches = keepMatches(*item.child(index), words) || matches;
    item.setHidden(!matches);
    return matches;
}

}  // namespace

MetadataTree::MetadataTree() {
    describe(*this, tr("Metadata"), tr("Ctrl+C copies the selected rows"));
    setColumnCount(2);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(12);
    setSelectionMode(ExtendedSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    header()->setSectionResizeMode(QHeaderView::Stretch);
}

void MetadataTree::setEntries(const std::vector<MetadataEntry>& entries) {
    clear();
    QHash<QString, QTreeWidgetItem*> branches;
    for (const MetadataEntry& entry : entries) {
        const QString path = qt(entry.key);
        const QString value = qt(entry.value).simplified();
        QTreeWidgetItem* parent = invisibleRootItem();
        qsizetype start = 0;
        for (qsizetype end = path.indexOf('/', 1); end > 0 && end + 1 < path.size();
             end = path.indexOf('/', start)) {
            QTreeWidgetItem*& branch = branches[path.left(end)];
            if (branch == nullptr) branch = new QTreeWidgetItem(parent, {path.mid(start, end - start)});
            branch->setFirstColumnSpanned(true);
            std::tie(parent, start) = std::pair(branch, end + 1);
        }
        auto* const leaf = new QTreeWidgetItem(parent, {path.mid(start), value.left(200)});
        leaf->setData(0, lineRole, path + '\t' + value);
        for (const int column : {0, 1})
            leaf->setToolTip(column, plainTip(path + '\n' + qt(entry.value).left(2000)));
    }
    search(m_words.join(' '));
}

void MetadataTree::search(const QString& words) {
    constexpr int fewEntries = 12;
    m_words = words.split(' ', Qt::SkipEmptyParts);
    for (int index = 0; index < topLevelItemCount(); ++index) keepMatches(*topLevelItem(index), m_words);
    collapseAll();
    if (!m_words.isEmpty())
        expandAll();
    else if (topLevelItemCount() < fewEntries)
        expandToDepth(0);
}

QString MetadataTree::selectedText() const {
    QString text;
    const auto wanted =
        selectedItems().isEmpty() ? QTreeWidgetItemIterator::NotHidden : QTreeWidgetItemIterator::Selected;
    for (QTreeWidgetItemIterator item(const_cast<MetadataTree*>(this), wanted); *item != nullptr; ++item)
        if (const QString line = (*item)->data(0, lineRole).toString(); !line.isEmpty()) text += line + '\n';
    return text;
}

bool MetadataTree::event(QEvent* event) {
    return copiesText(*event, [this] { return selectedText(); }) || QTreeWidget::event(event);
}

}  // namespace texelscope
