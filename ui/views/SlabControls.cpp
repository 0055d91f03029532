#include "ui/views/SlabControls.h"

#include "core/scene/slices/Planes.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include "ui/style/Styling.h"
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

namespace texelscope {
namespace {

double roundedToThreeDigits(double number) {
    return QString::number(number, 'g', 3).toDouble();
}

}  // namespace

void setSlabMode(Item& item, RenderMode mode) {
    const Metric metric(item);
    Slab& slab = item.view.slab;
    if (slab == Slab())
        slab.thickness =
            roundedToThreeDigits(10 * std::max({metric.spacing(0), metric.spacing(1), metric.spacing(2)}));
    slab.mode = mode;
}

SlabControls::SlabControls(Document& document, Messages& messages)
    : m_mode(choiceBox(tr("Slab"),
                       tr("Thin slices, or slabs that show the greatest, least or mean value through them"))),
      m_thickness(new SliderField(
          messages, tr("Thickness"), tr("Of each slab"),
          {[this](int steps) { return roundedToThreeDigits(m_finest * std::exp2(steps / 12.0)); },
           [this](double thickness) { return 12 * std::log2(thickness / m_finest); }},
          [&document](double thickness) {
              if (thickness <= 0) throw Error("it should be more than 0.");
              document.edit([&](ViewState& view) { view.slab.thickness = thickness; });
          })),
      m_unit(quietLabel()) {
    for (const RenderMode mode : slabModes) m_mode->addItem(slabTitle(mode));
    m_mode->setMinimumContentsLength(10);
    m_mode->setFocusPolicy(Qt::TabFocus);
    auto* const straighten =
        described(new QPushButton(icon("arrow-counterclockwise"), tr("Straighten")), tr("Straighten"),
                  tr("Turn the slices back to the volume's axes (Shift+R)"));
    m_straighten = straighten;
    auto* const line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(8);
    for (QWidget* const part : std::initializer_list<QWidget*>{m_mode, m_thickness, m_unit, straighten})
        line->addWidget(part);
    m_thickness->setMaximumWidth(200);
    connect(m_mode, &QComboBox::activated, this, [&document](int row) {
        document.editItem([&](Item& item) { setSlabMode(item, slabModes.at(row)); });
    });
    connect(straighten, &QPushButton::clicked, this,
            [&document] { document.edit([](ViewState& view) { view.framing.rotations = {}; }); });
}

void SlabControls::showItem(const Item& item) {
    setVisible(item.showsSlices());
    if (!item.showsSlices()) return;
    const Slab& slab = item.view.slab;
    const Metric metric(item);
    m_finest = std::min({metric.spacing(0), metric.spacing(1), metric.spacing(2)});
    // A slab reaches to both sides of the crosshair, wherever that is.
    const double whole = roundedToThreeDigits(2 * lengthOf(metric.placeOf({1, 1, 1}) - metric.placeOf({})));
    m_mode->setCurrentIndex(static_cast<int>(slab.mode));
    m_thickness->showValue(slab.thickness.value_or(whole), m_finest, whole);
    m_unit->setText(qt(metric.unit()));
    m_thickness->setVisible(slab.mode != RenderMode::Slice);
    m_unit->setVisible(slab.mode != RenderMode::Slice);
    m_straighten->setVisible(isTurned(item));
}

}  // namespace texelscope
