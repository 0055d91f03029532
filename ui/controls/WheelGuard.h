#pragma once

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>

namespace texelscope {

/// Makes the wheel scroll a long panel, and not change whichever control passes under the pointer.
class WheelGuard : public QObject {
public:
    explicit WheelGuard(QObject* parent) : QObject(parent) {
        QApplication::instance()->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() != QEvent::Wheel) return false;
        const bool isControl = qobject_cast<QSlider*>(watched) != nullptr ||
                               qobject_cast<QComboBox*>(watched) != nullptr ||
                               qobject_cast<QAbstractSpinBox*>(watched) != nullptr;
        for (const QObject* owner = watched; isControl && owner != nullptr; owner = owner->parent())
            if (const auto* const area = qobject_cast<const QScrollArea*>(owner);
                area != nullptr && area->verticalScrollBar()->maximum() > 0) {
                QApplication::sendEvent(area->verticalScrollBar(), event);
                return true;
            }
        return false;
    }
};

}  // namespace texelscope
