#pragma once

#include "ui/document/Messages.h"

#include <QTimer>
#include <QWidget>

namespace texelscope {

/// Rewords the advice in a message of the engine, which names options and steps as a command line has them,
/// so that it names the window's controls.
QString withWindowAdvice(QString message);

/// The newest few messages, which float over the views. Dismissing one uncovers an older one.
class MessageBar : public QWidget {
    Q_OBJECT

public:
    explicit MessageBar(Messages& messages);

private:
    void showMessages();
    /// Makes the row of some messages of one kind, which shows the newest.
    QWidget* makeRow(const std::vector<Message>& folded);
    void showAll(const QStringList& texts);

    Messages* m_messages;
    /// Many messages at once make the rows anew only once.
    QTimer m_update;
};

}  // namespace texelscope
