#include "ui/models/Messages.h"

namespace texelscope {

void Messages::post(Message message) {
    std::erase_if(m_messages, [&](const Message& old) {
        return old.text == message.text || old.severity == Severity::Notice;
    });
    m_messages.push_back(std::move(message));
    Q_EMIT changed();
}

void Messages::dismiss(const QString& text) {
    if (std::erase_if(m_messages, [&](const Message& old) { return old.text == text; }) > 0) Q_EMIT changed();
}

void Messages::clear() {
    m_messages.clear();
    Q_EMIT changed();
}

}  // namespace texelscope
