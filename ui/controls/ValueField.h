#pragma once

#include "ui/document/Messages.h"

#include <QLineEdit>

namespace texelscope {

/// A field that shows a value of a model, and passes on what is typed over it.
class ValueField : public QLineEdit {
    Q_OBJECT

public:
    /// `take` throws Error for text that it refuses. That becomes a message, and the old text comes back.
    ValueField(Messages& messages, const QString& name, const QString& tip,
               std::function<void(const std::string&)> take);

    /// Shows a value, but never overwrites typing that is under way.
    void showValue(const QString& text);

    /// As wide as the longest text that it has had, so that a slider beside it keeps still during a drag.
    QSize sizeHint() const override;

protected:
    bool event(QEvent* event) override;
    /// Text that has no room even so is rounded or ends in an ellipsis, and is whole in the tooltip.
    void paintEvent(QPaintEvent* event) override;

private:
    /// Where the text is drawn.
    QRect textRect() const;
    bool isElided() const;

    int m_widest = 0;
    QString m_shown;
    QString m_refusal;
};

}  // namespace texelscope
