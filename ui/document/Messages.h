#pragma once

#include <QObject>

#include "core/base/Warning.h"
#include <functional>

namespace texelscope {

enum class Severity : std::uint8_t { Notice, Warning, Error };

struct Message {
    Severity severity = Severity::Error;
    QString text;
    /// A way out, offered as a button.
    QString remedyLabel;
    std::function<void()> remedy;
    /// A second button.
    QString alternativeLabel;
    std::function<void()> alternative;
    /// Many messages of one kind fold into one with a count. A message without a kind stands alone.
    QString kind;
    /// The message is a notice that outlasts later messages, since it offers something worth thinking over.
    bool lingers = false;
};

/// The message for a warning about a dataset.
Message messageOf(const Warning& warning, const std::string& datasetName);

/// What the user is asked before something is lost. Cancelling is always an answer too, and does nothing.
struct Question {
    QString text;
    /// The answer that loses nothing, if there is one.
    QString keepLabel;
    std::function<void()> keep;
    /// The answer that accepts the loss.
    QString discardLabel;
    std::function<void()> discard;
};

/// The first few of some lines of a question, and how many more there are.
QString shortList(const QStringList& lines);

/// What the user has yet to dismiss, oldest first.
class Messages : public QObject {
    Q_OBJECT

public:
    const std::vector<Message>& all() const { return m_messages; }

    /// Adds a message. No text is there twice, and a notice only lasts until the next message. Of very many
    /// messages, the oldest go.
    void post(Message message);
    void dismiss(const QString& text);
    void clear();
    void ask(const Question& question) { Q_EMIT asked(question); }

Q_SIGNALS:
    void changed();
    void posted(texelscope::Severity severity);
    void asked(const texelscope::Question& question);

private:
    std::vector<Message> m_messages;
};

}  // namespace texelscope
