#pragma once

#include "ui/session/Workbench.h"

#include <QListView>

namespace texelscope {

/// The list of open items. Choosing one puts it on screen.
class OpenPanel : public QListView {
    Q_OBJECT

public:
    explicit OpenPanel(Workbench& bench);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyboardSearch(const QString& /*letters*/) override {}  // Letters are the window's shortcuts.

private:
    void showChosen();

    Workbench* m_bench;
};

}  // namespace texelscope
