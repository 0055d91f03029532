#pragma once

#include "ui/models/Messages.h"

#include <QLineEdit>

namespace texelscope {

/// A field that shows a value of a model, and passes on what is typed over it.
class ValueField : public QLineEdit {
    Q_OBJECT

public:
    /// `take` throws Error for text that it refuses. That becomes a message, and the old text comes back.
    ValueField(Messages& messages, const QString& name, const QString& tip,
               std::function<void(const std::string&)> take);

    /// It never overwrites typing that is under way.
    void showValue(const QString& text);

    QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance("-0000.00"), QLineEdit::sizeHint().height()};
    }

private:
    QString m_shown;
    QString m_refusal;
};

}  // namespace texelscope
