#pragma once

#include "ui/session/Workbench.h"

#include <QWidget>

// The small dialogs. Each returns at once, and acts when the user accepts it.

namespace texelscope {

void askForUrl(Workbench& bench, QWidget* parent);
void askForPosition(Workbench& bench, QWidget* parent);
/// Asks for one of the open items, when there are more than a menu can list. `choose` gets the item's id.
void askForItem(Document& document, QWidget* parent, const QString& title,
                const std::function<void(int)>& choose);

/// Lists the mouse's gestures, and the key of every action that has one.
void showKeys(const QList<QAction*>& actions, QWidget* parent);

void showAbout(QWidget* parent);

}  // namespace texelscope
