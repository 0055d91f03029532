#include "ui/controls/Controls.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"

#include "core/view/looks/ColourImages.h"
#include "ui/style/Styling.h"
#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QStyledItemDelegate>
#include <QtMath>

namespace texelscope {

void describe(QWidget& control, const QString& name, const QString& tip) {
    control.setAccessibleName(name);
    control.setToolTip(plainTip(tip));
}

QLabel* plainLabel(const QString& text) {
    auto* const label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* quietLabel(const QString& text) {
    QLabel* const label = plainLabel(text);
    label->setProperty("quiet", true);
    return label;
}

QLabel* paragraph(const QString& text) {
    QLabel* const label = quietLabel(text);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

QComboBox* choiceBox(const QString& name, const QString& tip) {
    auto* const box = described(new QComboBox, name, tip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(4);
    box->setMaxVisibleItems(20);
    box->setItemDelegate(new QStyledItemDelegate(box));  // The box's own ignores the style sheet.
    return box;
}

QSpinBox* numberBox(const QString& name, const QString& tip, const ValueRange& allowed, const QString& unit,
                    int value) {
    auto* const box = described(new QSpinBox, name, tip);
    box->setRange(qCeil(allowed.low), qFloor(allowed.high));
    box->setSuffix(' ' + unit);
    box->setValue(value);
    box->setKeyboardTracking(false);
    return box;
}

QToolButton* iconButton(const QString& iconName, const QString& name, const QString& tip) {
    auto* const button = described(new QToolButton, name, tip);
    button->setIcon(icon(iconName, &Theme::quiet));
    button->setIconSize({12, 12});
    return button;
}

QToolButton* toolButton(QAction& action, const QString& iconName) {
    auto* const button = new QToolButton;
    action.setIcon(icon(iconName));
    action.setIconVisibleInMenu(false);
    button->setDefaultAction(&action);
    button->setAutoRaise(true);
    button->setAccessibleName(action.iconText().remove(u'…'));
    return button;
}

QWidget* textButton(QAction& action, const QString& text) {
    auto* const button = described(new QPushButton(text), text, action.toolTip());
    button->setEnabled(action.isEnabled());
    QObject::connect(&action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    QObject::connect(button, &QPushButton::clicked, &action, &QAction::trigger);
    return button;
}

bool setChoices(QComboBox& box, const Choices& choices) {
    Choices listed(box.count());
    for (int row = 0; row < box.count(); ++row) listed[row] = {box.itemData(row).toInt(), box.itemText(row)};
    if (listed == choices) return false;
    box.clear();
    for (const auto& [number, text] : choices) box.addItem(text, number);
    return true;
}

void showColourMap(QComboBox& box, const std::string& name) {
    constexpr QSize swatchSize(36, 10);
    const auto add = [&](const char* map) {
        box.addItem(QPixmap::fromImage(colourMapImage(map).scaled(swatchSize * 4)), map);
    };
    if (box.count() == 0) {
        box.setIconSize(swatchSize);
        std::ranges::for_each(offeredColourMaps, add);
    }
    if (box.findText(qt(name)) < 0) add(name.c_str());
    box.setCurrentText(qt(name));
}

QIcon swatchOf(QRgb colour) {
    QPixmap square(40, 40);
    square.fill(colour);
    QIcon swatch(square);
    swatch.addPixmap(square, QIcon::Selected);
    return swatch;
}

void addRow(Form& form, const QString& label, QWidget* field) {
    form.addRow(quietLabel(label), field);
}

QWidget* row(std::initializer_list<std::pair<QWidget*, int>> widgets) {
    auto* const holder = new QWidget;
    auto* const layout = new QHBoxLayout(holder);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    for (const auto& [widget, stretch] : widgets) layout->addWidget(widget, stretch);
    return holder;
}

bool copiesText(QEvent& event, const std::function<QString()>& text) {
    const auto* const key = dynamic_cast<QKeyEvent*>(&event);
    if (key == nullptr || !key->matches(QKeySequence::Copy)) return false;
    event.accept();
    if (event.type() == QEvent::KeyPress) QGuiApplication::clipboard()->setText(text());
    return true;
}

void drawCornerLabel(QPainter& painter, const QRectF& chart, Qt::Alignment corner, const QString& text) {
    const QRectF box = painter.boundingRect(chart.adjusted(4, 2, -4, -2), static_cast<int>(corner), text);
    QColor plate = theme().field;
    plate.setAlphaF(0.92F);
    painter.fillRect(box.adjusted(-2, 0, 2, 0), plate);
    painter.drawText(box, text);
}

QWidget* scrolling(QWidget* content) {
    auto* const area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

void clearLayout(QLayout& layout) {
    while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
}

}  // namespace texelscope
