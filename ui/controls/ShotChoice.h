#pragma once

#include "core/view/pictures/Shot.h"
#include <QComboBox>

namespace texelscope {

/// Chooses one of the panes in sight, or all of them.
class ShotChoice : public QComboBox {
    Q_OBJECT

public:
    ShotChoice(std::vector<Shot> shots, int first);

    const std::vector<Shot>& all() const { return m_shots; }
    std::vector<Shot> chosen() const;
    /// The start of the name of a file that shows the choice.
    QString fileStem() const;

private:
    std::vector<Shot> m_shots;
};

}  // namespace texelscope
