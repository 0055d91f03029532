#include "ui/controls/ValueField.h"

#include "core/data/Errors.h"
#include "ui/controls/Controls.h"

namespace texelscope {

ValueField::ValueField(Messages& messages, const QString& name, const QString& tip,
                       std::function<void(const std::string&)> take) {
    describe(*this, name, tip);
    setAlignment(Qt::AlignRight);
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

}  // namespace texelscope
