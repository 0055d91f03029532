#pragma once

#include "ui/document/Preferences.h"
#include "ui/session/Loader.h"

#include <QWidget>

class QVBoxLayout;

namespace texelscope {

/// What the window shows while nothing is open.
class Welcome : public QWidget {
    Q_OBJECT

public:
    Welcome(Preferences& preferences, Loader& loader);

Q_SIGNALS:
    void openAsked();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addLink(const QString& caption, const std::filesystem::path& path);

    Preferences* m_preferences;
    Loader* m_loader;
    QVBoxLayout* m_links;
};

}  // namespace texelscope
