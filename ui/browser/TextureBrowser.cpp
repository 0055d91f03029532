#include "ui/browser/TextureBrowser.h"
#include "core/base/Text.h"
#include "ui/browser/TextureDelegate.h"
#include "ui/controls/Controls.h"
#include "ui/style/Styling.h"
#include <QCheckBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListView>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTreeView>
#include <numeric>

namespace texelscope {

TextureBrowser::TextureBrowser(TextureFolder& folder)
    : m_folder(&folder), m_filter(new TextureFilter(folder, this)),
      m_title(described(plainLabel(), tr("Folder"), {})),
      m_search(described(new QLineEdit, tr("Search the textures"),
                         tr("Words of a name, a format, a size or a finding"))),
      m_withFindings(described(new QCheckBox(tr("With findings")), tr("Only textures with findings"),
                               tr("Leave out the textures in which nothing was found"))),
      m_order(choiceBox(tr("Order of the textures"), tr("What the textures are sorted by"))),
      m_pages(new QStackedWidget), m_grid(described(new QListView, tr("Thumbnails of the textures"), {})),
      m_table(described(new QTreeView, tr("Table of the textures"), {})),
      m_totals(described(quietLabel(), tr("Totals of the textures"), {})) {
    setObjectName("browser");
    setAttribute(Qt::WA_StyledBackground);
    setUpViews();
    m_totals->setContentsMargins(12, 6, 12, 6);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(makeBar());
    column->addWidget(m_pages, 1);
    column->addWidget(m_totals);
    setFocusProxy(m_grid);

    m_totalsDue.setSingleShot(true);
    connect(&m_totalsDue, &QTimer::timeout, this, &TextureBrowser::showTotals);
    connect(&folder, &TextureFolder::progressed, this, [this] {
        constexpr int calmMilliseconds = 200;
        if (m_folder->checked() == static_cast<std::size_t>(m_folder->rowCount()))
            showTotals();
        else if (!m_totalsDue.isActive())
            m_totalsDue.start(calmMilliseconds);
    });
    connect(&folder, &TextureFolder::started, this, &TextureBrowser::showTotals);
    showTotals();
}

void TextureBrowser::setUpViews() {
    m_grid->setModel(m_filter);
    m_table->setModel(m_filter);
    m_grid->setSelectionModel(m_table->selectionModel());
    m_grid->setItemDelegate(new TextureDelegate(true, this));
    m_grid->setViewMode(QListView::IconMode);
    m_grid->setMovement(QListView::Static);
    m_grid->setResizeMode(QListView::Adjust);
    m_grid->setUniformItemSizes(true);
    m_grid->setMouseTracking(true);
    m_table->setItemDelegateForColumn(TextureFolder::Name, new TextureDelegate(false, this));
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->sortByColumn(TextureFolder::Name, Qt::AscendingOrder);
    m_table->setSortingEnabled(true);
    for (int column = 0; const int letters : {44, 24, 21, 8, 8, 10, 13})
        m_table->setColumnWidth(column++, letters * fontMetrics().horizontalAdvance('0'));
    for (QAbstractItemView* const view : std::initializer_list<QAbstractItemView*>{m_grid, m_table}) {
        view->setSelectionMode(QAbstractItemView::ExtendedSelection);
        view->setSelectionBehavior(QAbstractItemView::SelectRows);
        view->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
        view->installEventFilter(this);
        m_pages->addWidget(view);
        connect(view, &QAbstractItemView::activated, this, &TextureBrowser::openSelected);
    }
}

QWidget* TextureBrowser::makeBar() {
    m_search->setPlaceholderText(tr("Search"));
    m_search->addAction(icon("search"), QLineEdit::LeadingPosition);
    m_search->installEventFilter(this);
    const auto search = [this] {
        m_filter->search(m_search->text(), m_withFindings->isChecked());
        showTotals();
    };
    connect(m_search, &QLineEdit::textChanged, this, search);
    connect(m_withFindings, &QCheckBox::toggled, this, search);

    for (int column = 0; column < TextureFolder::ColumnCount; ++column)
        m_order->addItem(m_folder->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString());
    m_order->setMinimumContentsLength(11);
    // The largest and the faulty come first.
    connect(m_order, &QComboBox::activated, this, [this](int column) {
        m_table->sortByColumn(column, column > TextureFolder::TexelFormatName ? Qt::DescendingOrder
                                                                              : Qt::AscendingOrder);
    });
    connect(m_table->header(), &QHeaderView::sortIndicatorChanged, m_order, &QComboBox::setCurrentIndex);

    QToolButton* const grid = iconButton("grid", tr("Show thumbnails"), tr("Show thumbnails"));
    QToolButton* const table = iconButton("list-ul", tr("Show a table"), tr("Show a table"));
    for (int page = 0; QToolButton* const button : {grid, table}) {
        button->setCheckable(true);
        button->setAutoExclusive(true);
        connect(button, &QToolButton::clicked, this, [this, page] {
            m_pages->setCurrentIndex(page);
            setFocusProxy(m_pages->currentWidget());
            setFocus();
        });
        ++page;
    }
    grid->setChecked(true);
    QToolButton* const reload =
        iconButton("arrow-counterclockwise", tr("Read the folder again"), tr("Read the folder again"));
    connect(reload, &QToolButton::clicked, this,
            [this] { m_folder->browse(std::filesystem::path(m_folder->folder())); });
    QToolButton* const close =
        iconButton("x-lg", tr("Leave the browser"), tr("Go back to the open items (Ctrl+B)"));
    connect(close, &QToolButton::clicked, this, &TextureBrowser::closeAsked);

    QWidget* const bar = row({{m_title, 0},
                              {m_search, 1},
                              {m_withFindings, 0},
                              {quietLabel(tr("Sort by")), 0},
                              {m_order, 0},
                              {grid, 0},
                              {table, 0},
                              {reload, 0},
                              {close, 0}});
    bar->layout()->setContentsMargins(12, 8, 8, 8);
    bar->layout()->setSpacing(10);
    return bar;
}

void TextureBrowser::resizeEvent(QResizeEvent* /*event*/) {
    QStyleOptionViewItem option;
    option.initFrom(m_grid);
    const QSize tile = m_grid->itemDelegate()->sizeHint(option, {});
    const int room = width() - m_grid->verticalScrollBar()->sizeHint().width() - 4;
    m_grid->setGridSize({room / std::max(room / tile.width(), 1), tile.height()});
}

bool TextureBrowser::eventFilter(QObject* watched, QEvent* event) {
    // The window's keys for slices would take those that move through the textures.
    if (event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress) {
        auto* const key = dynamic_cast<QKeyEvent*>(event);
        const bool isPlain =
            (key->modifiers() & (Qt::ControlModifier | Qt::AltModifier)) == 0 &&
            (key->key() < Qt::Key_Escape || (key->key() >= Qt::Key_Home && key->key() <= Qt::Key_PageDown));
        if (event->type() == QEvent::ShortcutOverride && isPlain) event->accept();
        if (event->type() == QEvent::KeyPress && watched == m_search && key->key() == Qt::Key_Down)
            setFocus();
        if (event->type() == QEvent::KeyPress && watched != m_search && isPlain &&
            !key->text().trimmed().isEmpty()) {
            m_search->setFocus(Qt::OtherFocusReason);
            m_search->insert(key->text());
            return true;
        }
    }
    return watched != m_search && copiesText(*event, [this] { return selectedText(); });
}

std::vector<int> TextureBrowser::selectedRows() const {
    std::set<int> rows;
    for (const QItemSelectionRange& range : m_table->selectionModel()->selection())
        for (int row = range.top(); row <= range.bottom(); ++row) rows.insert(row);
    return {rows.begin(), rows.end()};
}

void TextureBrowser::openSelected() {
    // Each open item keeps its file open.
    constexpr std::size_t mostOpened = 256;
    std::vector<std::filesystem::path> paths;
    for (const int row : selectedRows())
        if (paths.size() < mostOpened) paths.push_back(m_filter->entryAt(row).path);
    if (!paths.empty()) Q_EMIT openAsked(paths);
}

QString TextureBrowser::selectedText() const {
    std::vector<int> rows = selectedRows();
    if (rows.empty()) {
        rows.resize(m_filter->rowCount());
        std::iota(rows.begin(), rows.end(), 0);
    }
    QString text;
    for (const int row : rows)
        for (int column = 0; column < TextureFolder::ColumnCount; ++column)
            text += m_filter->index(row, column).data().toString().simplified() +
                    (column + 1 < TextureFolder::ColumnCount ? '\t' : '\n');
    return text;
}

void TextureBrowser::showTotals() {
    m_title->setText(fontMetrics().elidedText(qt(displayName(m_folder->folder())), Qt::ElideMiddle, 260));
    m_title->setToolTip(plainTip(qtPath(m_folder->folder())));
    const int total = m_folder->rowCount();
    if (total == 0) {
        m_totals->setText(m_folder->isListing() ? tr("Looking for textures…")
                                                : tr("This folder and its subfolders hold no textures."));
        return;
    }
    const int shown = m_filter->rowCount();
    std::int64_t bytes = 0;
    int flagged = 0;
    for (int row = 0; row < shown; ++row) {
        if (const std::optional<TextureAudit>& audit = m_filter->entryAt(row).audit) bytes += audit->bytes;
        flagged += m_filter->index(row, TextureFolder::Findings).data().toString().isEmpty() ? 0 : 1;
    }
    const QLocale grouping(QLocale::English);
    const QString all = total == 1 ? tr("1 texture") : tr("%1 textures").arg(grouping.toString(total));
    QStringList parts{shown == total ? all : tr("%1 of %2").arg(grouping.toString(shown), all),
                      tr("%1 on a GPU").arg(qt(formatBytes(bytes))),
                      tr("%1 with findings").arg(grouping.toString(flagged))};
    if (m_folder->checked() < static_cast<std::size_t>(total))
        parts << tr("%1 checked so far").arg(percentText(static_cast<double>(m_folder->checked()) / total));
    m_totals->setText(parts.join(" · "));
}

}  // namespace texelscope
