#pragma once

#include <QWidget>

#include <functional>

namespace texelscope {

/// Keeps keys from going to a control that the user cannot see. Qt leaves the focus in a dock whose tab is
/// behind another, or in a field that is scrolled away, and hands it to any next field when its own is
/// hidden.
class FocusGuard : public QObject {
    Q_OBJECT

public:
    /// The guard belongs to the window. `focusViews` gives the focus to the views.
    FocusGuard(QWidget& window, std::function<void()> focusViews);

    /// Takes the focus from a control that is out of sight. A field then hands in what was typed.
    void check();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// The control with the focus, if it is in the window or in one of its docks.
    QWidget* focusedControl() const;
    void takeFocusFrom(QWidget& control);

    QWidget* m_window;
    std::function<void()> m_focusViews;
};

}  // namespace texelscope
