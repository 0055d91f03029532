#pragma once

#include <QWidget>

class QLabel;
class QSlider;

namespace texelscope {

/// Chooses one of several slices, frames or layers, and shows its index beside the last one.
class IndexSlider : public QWidget {
    Q_OBJECT

public:
    IndexSlider(const QString& name, const QString& tip);

    /// Writes its name in front of it.
    void showName();
    void setIndex(std::int64_t index, std::int64_t count);

Q_SIGNALS:
    /// By the user.
    void moved(int index);

private:
    QSlider* m_slider;
    QLabel* m_label;
};

}  // namespace texelscope
