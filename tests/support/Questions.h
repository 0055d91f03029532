#pragma once

#include "tests/support/Driver.h"

namespace texelscope::test {

/// The box that the window shows on top, or null.
inline QMessageBox* questionBoxOf(const Driver& driver) {
    QMessageBox* top = nullptr;
    for (QMessageBox* const box : driver.window.findChildren<QMessageBox*>())
        if (box->isVisible()) top = box;
    return top;
}

/// The text of the window's question. The text is empty if the window asks nothing.
inline QString questionOf(const Driver& driver) {
    const QMessageBox* const box = questionBoxOf(driver);
    return box != nullptr ? box->text() : QString();
}

inline void answer(Driver& driver, const QString& label) {
    const QMessageBox* const box = questionBoxOf(driver);
    if (box == nullptr) throw std::runtime_error("the window asks nothing");
    const QList<QAbstractButton*> buttons = box->buttons();
    const auto found = std::ranges::find(buttons, label, &QAbstractButton::accessibleName);
    if (found == buttons.end()) throw std::runtime_error("the question has no answer " + label.toStdString());
    (*found)->click();
    driver.settle();
}

inline QStringList itemNamesOf(const Driver& driver) {
    QStringList names;
    for (const Item& item : driver.bench.document.items())
        names << QString::fromStdString(item.original->name);
    return names;
}

/// Draws a ruler across the picture, or the z slice, as a user does.
inline void drawRuler(Driver& driver) {
    const std::int64_t z = driver.item().view.framing.crosshair.z;
    const auto row = std::ssize(driver.item().work.measurements) + 1;
    driver.press(Qt::Key_U);
    driver.drag(driver.canvas(2), Qt::LeftButton, driver.pointOf({1, row, z}), driver.pointOf({6, row, z}));
    driver.press(Qt::Key_V);
}

}  // namespace texelscope::test
