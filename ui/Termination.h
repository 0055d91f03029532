#pragma once

#include <QObject>

namespace texelscope {

/// Turns SIGTERM, SIGINT and SIGHUP into a call on the GUI thread, so that the window can keep its work. The
/// process still ends by that signal, when this object does, or is killed a few seconds after the signal.
class Termination : public QObject {
    Q_OBJECT

public:
    Termination();
    ~Termination() override;

Q_SIGNALS:
    void requested();
};

}  // namespace texelscope
