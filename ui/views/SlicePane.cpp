#include "ui/views/SlicePane.h"

#include "core/scene/slices/Planes.h"
#include "core/view/pictures/TexelLabels.h"
#include "ui/controls/IndexSlider.h"

#include <QVBoxLayout>

namespace texelscope {

namespace {

std::int64_t sliceIndexOf(const Item& item, int axis) {
    // A depth goes by distance, and so is not the index of an unevenly spaced slice.
    if (!rotationOf(item, axis)) return item.view.framing.crosshair[axis];
    return std::clamp<std::int64_t>(std::llround(std::floor(depthOf(item, axis))), 0, item.size()[axis] - 1);
}

}  // namespace

SlicePane::SlicePane(Workbench& bench, MeasureGestures& measuring, int axis)
    : m_canvas(new SliceCanvas(bench, axis)), m_gestures(new PaneGestures(bench, *m_canvas, measuring)),
      m_slider(new IndexSlider(tr("Slice along %1").arg("xyz"[axis]),
                               tr("Move this slice (wheel, Page Up, Page Down)"))) {
    setObjectName("pane");
    setAttribute(Qt::WA_StyledBackground);
    m_canvas->setAccessibleName(tr("View across %1").arg("xyz"[axis]));
    m_slider->setContentsMargins(8, 0, 8, 4);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_canvas, 1);
    column->addWidget(m_slider);

    connect(m_slider, &IndexSlider::moved, this, [this, &bench](int index) {
        if (m_canvas->item() == nullptr) return;
        if (!m_canvas->showsCurrent()) bench.loader.show(m_canvas->item()->id);
        bench.document.editItem([&, own = m_canvas->axis()](Item& item) {
            stepCrosshair(item, own, own, index - sliceIndexOf(item, own));
        });
    });
    connect(&bench.analysis, &Analysis::changed, m_canvas, &ShaderCanvas::redraw);
    connect(&bench.renderer, &Renderer::rendered, m_canvas, &ShaderCanvas::redraw);
}

PaneRequest SlicePane::requestFor(const Item& item) const {
    const Scene scene(item);
    return {scene, m_canvas->layoutOf(item), roomForLabels(scene.base), devicePixelRatio()};
}

void SlicePane::showItem(const Item& item) {
    m_slider->setVisible(item.isVolume());
    m_slider->setIndex(sliceIndexOf(item, m_canvas->axis()), item.size()[m_canvas->axis()]);
    m_canvas->redraw();
}

}  // namespace texelscope
