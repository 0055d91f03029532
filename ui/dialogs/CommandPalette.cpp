#include "ui/dialogs/CommandPalette.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QPointer>
#include <QRegularExpression>
#include <QTreeWidget>

namespace texelscope {
namespace {

/// How well a word is found: at the start of a name, of one of its words, within it, or only beside it.
enum Match : std::uint8_t { AtStart = 0, AtWord = 1, InName = 2, Elsewhere = 3, Nowhere = 100 };

Match matchOf(const QString& word, const QString& name, const QString& rest) {
    if (name.startsWith(word, Qt::CaseInsensitive)) return AtStart;
    if (name.contains(' ' + word, Qt::CaseInsensitive)) return AtWord;
    // A step's own name, such as tophat, has no spaces.
    if (QString(name).remove(' ').contains(word, Qt::CaseInsensitive)) return InName;
    return rest.contains(word, Qt::CaseInsensitive) ? Elsewhere : Nowhere;
}

}  // namespace

CommandPalette::CommandPalette(QMainWindow& window, Document& document, Loader& loader)
    : QDialog(&window, Qt::Popup),
      m_list(described(new QTreeWidget, tr("Matching actions"), tr("Return runs the marked one"))) {
    setObjectName("palette");
    setAttribute(Qt::WA_DeleteOnClose);
    m_entries.reserve(document.items().size());
    for (const Item& item : document.items())
        m_entries.push_back({qt(item.dataset->name),
                             item.isOneOfSeveral ? qtPath(item.path.filename()) : tr("Open item"),
                             {},
                             {},
                             [&loader, id = item.id] { loader.show(id); }});
    addActions(window.menuBar()->actions(), {});

    auto* const field = described(new QLineEdit, tr("Find an action"),
                                  tr("A few letters of an action, a filter or an open item"));
    field->setPlaceholderText(tr("Find an action, a filter or an open item"));
    field->installEventFilter(this);
    m_list->setColumnCount(3);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const int line = fontMetrics().height();
    m_list->setColumnWidth(0, 19 * line);
    m_list->setColumnWidth(1, 11 * line);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(8, 8, 8, 8);
    column->addWidget(field);
    column->addWidget(m_list);
    connect(field, &QLineEdit::textChanged, this, &CommandPalette::search);
    connect(field, &QLineEdit::returnPressed, this, &CommandPalette::run);
    connect(m_list, &QTreeWidget::itemClicked, this, &CommandPalette::run);
    search({});
    resize(39 * line, 23 * line);
    move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 5 * line)));
    field->setFocus();
}

void CommandPalette::addActions(const QList<QAction*>& actions, const QString& place) {
    for (QAction* const action : actions) {
        if (!action->isEnabled() || !action->isVisible() || action->isSeparator()) continue;
        const QString name = action->text().section('\t', 0, 0).replace(QRegularExpression("&(.)"), "\\1");
        if (QMenu* const menu = action->menu()) {
            // Some menus are filled as they open.
            Q_EMIT menu->aboutToShow();
            addActions(menu->actions(), place.isEmpty() ? name : place + " › " + name);
        } else {
            m_entries.push_back({name, place, action->shortcut().toString(QKeySequence::NativeText),
                                 action->toolTip(), [action = QPointer(action)] {
                                     if (action) action->trigger();
                                 }});
        }
    }
}

void CommandPalette::search(const QString& text) {
    constexpr std::size_t mostListed = 60;
    const QStringList words = text.split(' ', Qt::SkipEmptyParts);
    std::vector<std::tuple<int, qsizetype, std::size_t>> ranked;
    for (std::size_t index = 0; index < m_entries.size(); ++index) {
        const Entry& entry = m_entries[index];
        int score = 0;
        for (const QString& word : words)
            score += matchOf(word, entry.name, entry.place + ' ' + entry.summary);
        if (score < Nowhere) ranked.emplace_back(score, words.isEmpty() ? 0 : entry.name.size(), index);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), mostListed));
    m_list->clear();
    for (const auto& [score, length, index] : ranked) {
        const Entry& entry = m_entries[index];
        auto* const row = new QTreeWidgetItem(m_list, {entry.name, entry.place, entry.key});
        row->setData(0, Qt::UserRole, QVariant::fromValue(index));
        row->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
        for (const int column : {1, 2}) row->setForeground(column, theme().quiet);
    }
    if (ranked.empty())
        (new QTreeWidgetItem(m_list, {tr("Nothing matches. Try other words.")}))->setFlags(Qt::NoItemFlags);
    else
        m_list->setCurrentItem(m_list->topLevelItem(0));
}

void CommandPalette::run() {
    if (m_list->currentItem() == nullptr) return;
    const std::function<void()> act =
        m_entries.at(m_list->currentItem()->data(0, Qt::UserRole).value<std::size_t>()).act;
    accept();
    act();
}

bool CommandPalette::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent&>(*event).key() : 0;
    if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
        return false;
    QApplication::sendEvent(m_list, event);
    return true;
}

}  // namespace texelscope
