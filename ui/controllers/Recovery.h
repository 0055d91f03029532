#pragma once

#include "ui/controllers/Hardware.h"
#include "ui/document/StackEditor.h"

namespace texelscope {

/// Keeps the window working when the GPU is lost, or held by a kernel that does not end.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(StackEditor& stacks, Hardware& hardware, Messages& messages);

    /// Switches off the step that is to blame, moves to the CPU, and offers a restart.
    void recoverFrom(const std::exception_ptr& deviceLost);

    /// Whether the results of a user's kernel went with the GPU.
    bool hasLost(const std::filesystem::path& kernel) const { return m_culprit == kernel; }

Q_SIGNALS:
    void restartAsked();

private:
    void watchKernels();

    StackEditor* m_stacks;
    Hardware* m_hardware;
    Messages* m_messages;
    QTimer m_watch;
    QString m_overdueText;
    bool m_isMoving = false;
    std::optional<std::filesystem::path> m_culprit;
};

}  // namespace texelscope
