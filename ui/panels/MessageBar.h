#pragma once

#include "ui/models/Messages.h"

#include <QWidget>

namespace texelscope {

/// The newest few messages, above the views. Dismissing one uncovers an older one.
class MessageBar : public QWidget {
    Q_OBJECT

public:
    explicit MessageBar(Messages& messages);

private:
    void showMessages();
    QWidget* makeRow(const Message& message);

    Messages* m_messages;
};

}  // namespace texelscope
