#pragma once

#include "core/engine/steps/Threshold.h"
#include "ui/controllers/Analysis.h"
#include <QWidget>

namespace texelscope {

/// The histogram of a threshold's input, with a handle at each level. Dragging one sets the level by hand.
class LevelHistogram : public QWidget {
    Q_OBJECT

public:
    /// Takes new arguments. The second argument says that a drag goes on.
    using Take = std::function<void(const ThresholdArguments&, bool)>;

    explicit LevelHistogram(Take take);

    /// `facts` is null for a step that has not run.
    void showStep(const Step& step, const Analysis::StepFacts* facts);
    /// Mends a step whose method has just been changed: a method drops the bounds, and they start from its
    /// level.
    void reconcile(Step& step) const;
    double xOf(double value) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF plot() const;
    /// The values that are 1 in the mask. For a method they end at its level, once that is known.
    ValueRange kept() const;
    void moveTo(double x, bool continues);

    Take m_take;
    ThresholdArguments m_arguments;
    Histogram m_histogram;
    std::optional<Number> m_level;
    bool m_hasWholeValues = false;
    bool m_dragsHigh = false;
};

}  // namespace texelscope
