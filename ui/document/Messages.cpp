#include "ui/document/Messages.h"

namespace texelscope {

Message messageOf(const Warning& warning, const std::string& datasetName) {
    return {.severity = Severity::Warning,
            .text = QString::fromStdString(datasetName + ": " + warning.text),
            .kind = QString("warning %1").arg(static_cast<int>(warning.kind))};
}

QString shortList(const QStringList& lines) {
    constexpr qsizetype most = 6;
    QStringList shown = lines.mid(0, lines.size() > most ? most - 1 : most);
    if (lines.size() > most) shown << Messages::tr("and %1 more").arg(lines.size() - shown.size());
    return shown.join('\n');
}

void Messages::post(Message message) {
    std::erase_if(m_messages, [&](const Message& old) {
        return old.text == message.text || (old.severity == Severity::Notice && !old.lingers);
    });
    constexpr std::size_t most = 100;
    if (m_messages.size() == most) m_messages.erase(m_messages.begin());
    m_messages.push_back(std::move(message));
    Q_EMIT posted(m_messages.back().severity);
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
