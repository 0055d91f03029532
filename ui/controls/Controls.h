#pragma once

#include "core/data/Values.h"
#include "ui/controls/Form.h"
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

// The small widgets that panels are made of, in the one style.

namespace texelscope {

void describe(QWidget& control, const QString& name, const QString& tip);

/// Gives a control its accessible name and its tooltip.
template <class Control>
Control* described(Control* control, const QString& name, const QString& tip) {
    describe(*control, name, tip);
    return control;
}

/// Labels that never take their text for markup.
QLabel* plainLabel(const QString& text = {});
QLabel* quietLabel(const QString& text = {});

/// Wraps, and never makes its panel wider.
QLabel* paragraph(const QString& text = {});

QComboBox* choiceBox(const QString& name, const QString& tip);
/// A box for a whole number, with its unit.
QSpinBox* numberBox(const QString& name, const QString& tip, const ValueRange& allowed, const QString& unit,
                    int value);
QToolButton* iconButton(const QString& iconName, const QString& name, const QString& tip);

/// Buttons that do what an action does, and are enabled while it is.
QToolButton* toolButton(QAction& action, const QString& iconName);
QWidget* textButton(QAction& action, const QString& text);
/// Each has a number, which becomes its data.
using Choices = std::vector<std::pair<int, QString>>;
/// Returns whether they differ from those that the box had.
bool setChoices(QComboBox& box, const Choices& choices);
/// Makes a box offer the usual colour maps, and show one of any.
void showColourMap(QComboBox& box, const std::string& name);

/// A square of one colour.
QIcon swatchOf(QRgb colour);

void addRow(Form& form, const QString& label, QWidget* field);

/// Side by side, each with its stretch factor.
QWidget* row(std::initializer_list<std::pair<QWidget*, int>> widgets);

/// Handles Copy among a widget's events, in place of the window's own action, and puts a text on the
/// clipboard. Returns whether the event was that key.
bool copiesText(QEvent& event, const std::function<QString()>& text);

/// Writes a label in a corner of a chart, on a plate that keeps it legible over the data.
void drawCornerLabel(QPainter& painter, const QRectF& chart, Qt::Alignment corner, const QString& text);

/// Scrolls up and down only.
QWidget* scrolling(QWidget* content);

/// Empties a layout. Its widgets go once control is back in the event loop, so one of them may be the caller.
void clearLayout(QLayout& layout);

}  // namespace texelscope
