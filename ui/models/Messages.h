#pragma once

#include <QObject>

#include <functional>

namespace texelscope {

enum class Severity : std::uint8_t { Notice, Warning, Error };

struct Message {
    Severity severity = Severity::Error;
    QString text;
    /// A way out, offered as a button.
    QString remedyLabel;
    std::function<void()> remedy;
};

/// What the user has yet to dismiss, oldest first.
class Messages : public QObject {
    Q_OBJECT

public:
    const std::vector<Message>& all() const { return m_messages; }

    /// The same text is never there twice, and a notice only lasts until the next message.
    void post(Message message);
    void dismiss(const QString& text);
    void clear();

Q_SIGNALS:
    void changed();

private:
    std::vector<Message> m_messages;
};

}  // namespace texelscope
