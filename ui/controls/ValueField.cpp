#include "ui/controls/ValueField.h"

#include "core/base/Errors.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"

#include <QHelpEvent>
#include <QStyleOptionFrame>
#include <QStylePainter>
#include <QToolTip>

namespace texelscope {
namespace {

/// What QLineEdit keeps free on each side of its text, and beside that for the cursor.
constexpr int lineEditMargin = 2;
constexpr int cursorRoom = 2;

/// Text within a width. A number gives up digits, since it would be misread without its exponent.
QString shortened(const QString& text, const QFontMetrics& metrics, int width) {
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    for (int digits = 9; isNumber && digits > 0; --digits)
        if (const QString rounded = QString::number(number, 'g', digits);
            metrics.horizontalAdvance(rounded) <= width)
            return rounded;
    return metrics.elidedText(text, Qt::ElideRight, width);
}

}  // namespace

ValueField::ValueField(Messages& messages, const QString& name, const QString& tip,
                       std::function<void(const std::string&)> take) {
    describe(*this, name, tip);
    setAlignment(Qt::AlignRight);
    connect(this, &QLineEdit::textChanged, this, [this](const QString& changed) {
        const int advance = fontMetrics().horizontalAdvance(changed);
        if (advance <= m_widest) return;
        m_widest = advance;
        updateGeometry();
    });
    connect(this, &QLineEdit::editingFinished, this, [this, &messages, take = std::move(take)] {
        if (!isModified()) return;
        const std::string typed = text().replace(u'−', '-').replace(u'×', 'x').toStdString();
        setText(m_shown);
        messages.dismiss(std::exchange(m_refusal, {}));
        try {
            take(typed);
        } catch (const Error& error) {
            m_refusal = QString("%1: %2").arg(accessibleName(), error.what());
            messages.post({Severity::Error, m_refusal});
        }
    });
}

void ValueField::showValue(const QString& text) {
    m_shown = text;
    if (isModified() || text == this->text()) return;
    setText(text);
    setCursorPosition(0);
}

QSize ValueField::sizeHint() const {
    const QFontMetrics metrics = fontMetrics();
    const int advance = std::clamp(std::max(m_widest, metrics.horizontalAdvance(text())),
                                   metrics.horizontalAdvance("0000.0"), 24 * metrics.horizontalAdvance('0'));
    QStyleOptionFrame frame;
    initStyleOption(&frame);
    const QSize content(advance + (2 * lineEditMargin) + cursorRoom, metrics.height());
    return {style()->sizeFromContents(QStyle::CT_LineEdit, &frame, content, this).width(),
            QLineEdit::sizeHint().height()};
}

QRect ValueField::textRect() const {
    QStyleOptionFrame frame;
    initStyleOption(&frame);
    return style()
        ->subElementRect(QStyle::SE_LineEditContents, &frame, this)
        .adjusted(lineEditMargin, 0, -lineEditMargin, 0);
}

bool ValueField::isElided() const {
    return !hasFocus() && fontMetrics().horizontalAdvance(text()) > textRect().width();
}

bool ValueField::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !isElided()) return QLineEdit::event(event);
    QToolTip::showText(dynamic_cast<QHelpEvent&>(*event).globalPos(), plainTip(text()) + toolTip(), this);
    return true;
}

void ValueField::paintEvent(QPaintEvent* event) {
    if (!isElided()) {
        QLineEdit::paintEvent(event);
        return;
    }
    QStyleOptionFrame frame;
    initStyleOption(&frame);
    QStylePainter painter(this);
    painter.drawPrimitive(QStyle::PE_PanelLineEdit, frame);
    painter.drawItemText(textRect(), Qt::AlignRight | Qt::AlignVCenter, frame.palette, isEnabled(),
                         shortened(text(), fontMetrics(), textRect().width()), QPalette::Text);
}

}  // namespace texelscope
