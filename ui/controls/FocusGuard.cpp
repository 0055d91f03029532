#include "ui/controls/FocusGuard.h"

#include <QApplication>
#include <QDockWidget>
#include <QKeyEvent>

namespace texelscope {
namespace {

/// Whether any of a control lies within all of its ancestors. A dock behind another tab is moved off its
/// window.
bool isInSight(const QWidget& control) {
    QRect seen = control.rect();
    for (const QWidget* inner = &control; !inner->isWindow(); inner = inner->parentWidget())
        seen = seen.translated(inner->pos()) & inner->parentWidget()->rect();
    return control.isVisible() && !seen.isEmpty();
}

}  // namespace

FocusGuard::FocusGuard(QWidget& window, std::function<void()> focusViews)
    : QObject(&window), m_window(&window), m_focusViews(std::move(focusViews)) {
    QApplication::instance()->installEventFilter(this);
    for (const QDockWidget* const dock : window.findChildren<QDockWidget*>())
        connect(dock, &QDockWidget::visibilityChanged, this, &FocusGuard::check, Qt::QueuedConnection);
}

void FocusGuard::check() {
    if (QWidget* const control = focusedControl(); control != nullptr && !isInSight(*control))
        takeFocusFrom(*control);
}

bool FocusGuard::eventFilter(QObject* watched, QEvent* event) {
    // Qt asks the focused control whether it wants a key before it looks for a shortcut or delivers the key.
    const bool asks = event->type() == QEvent::ShortcutOverride;
    if (!asks && (event->type() != QEvent::Hide || event->spontaneous())) return false;
    QWidget* const control = focusedControl();
    if (control != watched || isInSight(*control)) return false;
    const int key = asks ? dynamic_cast<QKeyEvent&>(*event).key() : 0;
    if (key == Qt::Key_Tab || key == Qt::Key_Backtab || key == Qt::Key_Shift) return false;
    takeFocusFrom(*control);
    return asks;
}

QWidget* FocusGuard::focusedControl() const {
    QWidget* const control = QApplication::focusWidget();
    if (control == nullptr || !m_window->isVisible()) return nullptr;
    const QWidget* const top = control->window();
    const bool isFloatingDock = top->parentWidget() == m_window && top->windowType() == Qt::Tool;
    return top == m_window || isFloatingDock ? control : nullptr;
}

void FocusGuard::takeFocusFrom(QWidget& control) {
    control.clearFocus();
    m_focusViews();
}

}  // namespace texelscope
