#include "ui/controls/IndexSlider.h"

#include "ui/controls/Controls.h"

#include <QSlider>

namespace texelscope {

IndexSlider::IndexSlider(const QString& name, const QString& tip)
    : m_slider(described(new QSlider(Qt::Horizontal), name, tip)), m_label(quietLabel()) {
    m_label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* const layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_label);
    connect(m_slider, &QSlider::valueChanged, this, &IndexSlider::moved);
}

void IndexSlider::showName() {
    qobject_cast<QBoxLayout*>(layout())->insertWidget(0, quietLabel(m_slider->accessibleName()));
}

void IndexSlider::setIndex(std::int64_t index, std::int64_t count) {
    const QSignalBlocker blocker(m_slider);
    m_slider->setMaximum(static_cast<int>(count - 1));
    m_slider->setValue(static_cast<int>(index));
    m_label->setText(QString("%1 / %2").arg(index).arg(count - 1));
    m_label->setMinimumWidth(fontMetrics().horizontalAdvance(QString("%1 / %1").arg(count - 1)) + 2);
}

}  // namespace texelscope
