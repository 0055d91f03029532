#pragma once

#include "ui/session/Workbench.h"

#include <QWidget>

class QVBoxLayout;

namespace texelscope {

/// What the window shows while nothing is open.
class Welcome : public QWidget {
    Q_OBJECT

public:
    explicit Welcome(Workbench& bench);

Q_SIGNALS:
    void openAsked();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addLink(const QString& caption, const std::filesystem::path& path);

    Workbench* m_bench;
    QVBoxLayout* m_links;
};

}  // namespace texelscope
