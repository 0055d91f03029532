#pragma once

#include "ui/session/Loader.h"
#include <QDialog>

class QMainWindow;
class QTreeWidget;

namespace texelscope {

/// Finds any action of the menus, or any open item, by a few typed letters.
class CommandPalette : public QDialog {
    Q_OBJECT

public:
    CommandPalette(QMainWindow& window, Document& document, Loader& loader);

protected:
    /// Passes the keys that move through the list on from the text field.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Entry {
        QString name;
        /// The menus that the action is in, or the item's file.
        QString place;
        QString key;
        /// Further words that it is found by.
        QString summary;
        std::function<void()> act;
    };

    void addActions(const QList<QAction*>& actions, const QString& place);
    void search(const QString& text);
    void run();

    std::vector<Entry> m_entries;
    QTreeWidget* m_list;
};

}  // namespace texelscope
