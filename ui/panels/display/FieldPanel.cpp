#include "ui/panels/display/FieldPanel.h"

#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/controls/ItemChoices.h"

#include "core/data/geometry/FieldGrid.h"
#include <QCheckBox>
#include <QPushButton>

namespace texelscope {
namespace {

constexpr int newSeeds = -1;

SliderField::Scale byOctaves() {
    return {[](int steps) { return QString::number(std::exp2(steps / 12.0), 'g', 2).toDouble(); },
            [](double value) { return 12 * std::log2(value); }};
}

}  // namespace

FieldPanel::FieldPanel(Document& document, Hardware& hardware, Measurer& measurer, Loader& loader, Flow& flow,
                       Messages& messages)
    : m_document(&document), m_measurer(&measurer), m_loader(&loader), m_flow(&flow), m_messages(&messages),
      m_form(new Form), m_controls(new QWidget),
      m_colour(
          choiceBox(tr("Colour of the field"), tr("What the slices and the 3D view show of each vector"))),
      m_seeds(choiceBox(
          tr("Seeds"),
          tr("Where streamlines and particles start. Drag a box in any slice to move or reshape it"))),
      m_remark(described(paragraph(), tr("Remark on the field"), {})) {
    addRow(*m_form, tr("Colour"), m_colour);
    addVectorRows();
    m_form->setContentsMargins({});
    m_controls->setLayout(m_form);
    m_combiner = makeCombiner();
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 10, 10, 10);
    for (QWidget* const part : std::initializer_list<QWidget*>{m_controls, m_remark, m_combiner})
        column->addWidget(part);
    column->addStretch(1);
    connect(m_colour, &QComboBox::activated, this, &FieldPanel::chooseColour);
    connect(m_seeds, &QComboBox::activated, this, &FieldPanel::chooseSeeds);
    connect(&document, &Document::changed, this, &FieldPanel::showItem);
    connect(&hardware, &Hardware::switched, this, &FieldPanel::showItem);
    showItem();
}

void FieldPanel::addVectorRows() {
    const auto slider = [this](const QString& name, const QString& tip, const ValueRange& allowed,
                               const std::function<void(FieldView&, double)>& set) {
        return new SliderField(*m_messages, name, tip, byOctaves(), [=, this](double value) {
            edit([&](FieldView& view) { set(view, std::clamp(value, allowed.low, allowed.high)); });
        });
    };
    const auto addSwitched = [this](const QString& name, const QString& tip, bool FieldView::* flag,
                                    QWidget* amount) {
        auto* const box = described(new QCheckBox(name), name, tip);
        connect(box, &QCheckBox::clicked, this,
                [=, this](bool on) { edit([&](FieldView& view) { view.*flag = on; }); });
        box->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
        m_form->addRow(box, amount);
        return box;
    };
    m_arrowLength = slider(tr("Length of the arrows"), tr("How long the arrows are"), {0.01, 100},
                           [](FieldView& view, double length) { view.arrowLength = length; });
    m_streamlineCount =
        slider(tr("Number of streamlines"), tr("How many there are"), {1, FieldView::mostStreamlines},
               [](FieldView& view, double count) { view.streamlines = qRound(count); });
    m_particleCount = slider(tr("Number of particles"), tr("How many there are. The CPU takes at most 20000"),
                             {1, mostParticles(true)},
                             [](FieldView& view, double count) { view.particles = qRound(count); });
    m_pace = slider(tr("Pace"), tr("How fast the particles go"), {0.01, 100},
                    [](FieldView& view, double pace) { view.pace = pace; });
    m_exaggeration =
        slider(tr("Vertical exaggeration"), tr("Stretches heights and upward winds in every view"),
               {1e-3, 1e6}, [](FieldView& view, double factor) { view.exaggeration = factor; });
    m_arrows = addSwitched(tr("Arrows"), tr("The part of each vector that lies in the slice (Shift+A)"),
                           &FieldView::showsArrows, m_arrowLength);
    m_streamlines = addSwitched(tr("Streamlines"), tr("Lines along the field of this frame (Shift+L)"),
                                &FieldView::showsStreamlines, m_streamlineCount);
    m_particles = addSwitched(tr("Particles"), tr("Specks that the field carries along (Shift+D)"),
                              &FieldView::showsParticles, m_particleCount);
    addRow(*m_form, tr("Pace"), m_pace);
    addRow(*m_form, tr("Seeds"), m_seeds);
    addRow(*m_form, tr("Exaggeration"), m_exaggeration);
}

QWidget* FieldPanel::makeCombiner() {
    auto* const combiner = new QWidget;
    Form* const fields = new Form;
    for (int axis = 0; axis < 3; ++axis) {
        const QString name = tr("Along %1").arg("xyz"[axis]);
        addRow(*fields, name,
               m_components.at(axis) =
                   choiceBox(name, tr("The open item that is this component, before its filters")));
    }
    auto* const combine =
        described(new QPushButton(tr("Combine")), tr("Combine"), tr("Open them together as a new item"));
    fields->addRow(combine);
    fields->setContentsMargins({});
    combiner->setLayout(fields);
    connect(combine, &QPushButton::clicked, this, [this] {
        std::vector<int> ids;
        for (const QComboBox* const box : m_components)
            if (box->currentData().toInt() != 0) ids.push_back(box->currentData().toInt());
        m_loader->openCombined(ids);
    });
    return combiner;
}

void FieldPanel::edit(const std::function<void(FieldView&)>& change) const {
    m_document->edit([&](ViewState& view) { change(view.field); });
}

void FieldPanel::chooseColour(int row) const {
    using enum FieldView::Colour;
    // The row after the components is that of a complex number.
    const bool isPolar = row == 2 + m_document->current()->field->layout.image.channels;
    edit([&](FieldView& view) {
        view.colour = isPolar ? Polar : std::array{Magnitude, Direction, Components}.at(std::min(row, 2));
    });
    if (row >= 2 && !isPolar) m_document->editItem([&](Item& item) { item.showAlone(row - 2); });
}

/// A new box is around the crosshair.
void FieldPanel::chooseSeeds() const {
    int id = m_seeds->currentData().toInt();
    if (id == newSeeds) {
        const Item& item = *m_document->current();
        const Real3 middle = item.fractionOf(item.pinned().position);
        const Real3 half{0.12, 0.12, item.isVolume() ? 0.12 : 0.5};
        const Region box = item.texelsBetween(middle - half, middle + half);
        m_measurer->add(Measurement::Kind::Box,
                        {item.fractionOf(box.begin.as<double>()), item.fractionOf(box.end.as<double>())},
                        tr("Seeds"));
        id = m_measurer->selected()->id;
    }
    edit([&](FieldView& view) {
        view.seedsId = id;
        view.showsStreamlines = view.showsStreamlines || !view.showsParticles;
    });
}

void FieldPanel::showItem() {
    const Item* const item = m_document->current();
    const bool isField = item != nullptr && item->field;
    listComponents();
    m_controls->setVisible(isField);
    m_combiner->setVisible(!isField && m_components[0]->count() > 1);
    if (isField)
        showField(*item);
    else
        m_remark->setText(
            tr("Open a vector field, or combine two or three open scalars of one size into one."));
}

void FieldPanel::showField(const Item& item) {
    const FieldView& view = item.view.field;
    Choices colours{{0, tr("Magnitude")}, {0, tr("Direction")}};
    for (const std::string& name : item.field->channelNames)
        colours.emplace_back(0, tr("Component %1").arg(qt(name)));
    if (item.field->layout.image.channels == 2) colours.emplace_back(0, tr("Magnitude and phase"));
    setChoices(*m_colour, colours);
    const int component = item.view.channel ? 2 + *item.view.channel : -1;
    m_colour->setCurrentIndex(std::array{component, 0, 1, 4}.at(static_cast<std::size_t>(view.colour)));
    Choices seeds{{0, tr("Everywhere")}};
    for (const Measurement& each : item.work.measurements)
        if (each.kind == Measurement::Kind::Box) seeds.emplace_back(each.id, qt(each.name));
    seeds.emplace_back(newSeeds, tr("A new box"));
    setChoices(*m_seeds, seeds);
    m_seeds->setCurrentIndex(std::max(m_seeds->findData(view.seedsId), 0));
    m_arrows->setChecked(view.showsArrows);
    m_streamlines->setChecked(view.showsStreamlines);
    m_particles->setChecked(view.showsParticles);
    m_arrowLength->showValue(view.arrowLength, 0.25, 8);
    m_streamlineCount->showValue(view.streamlines, 10, 2000);
    const bool onGpu = m_flow->isOnGpu();
    m_particleCount->showValue(particleCount(view, onGpu), 500, mostParticles(onGpu));
    m_pace->showValue(view.pace, 0.125, 8);
    m_exaggeration->showValue(view.exaggeration, 0.5, 200);
    m_form->setRowVisible(m_pace, view.showsParticles);
    m_form->setRowVisible(m_exaggeration, item.isVolume());
    const std::string obstacle = m_flow->obstacle();
    m_remark->setText(obstacle.empty() ? "" : tr("There can be no paths, because %1").arg(qt(obstacle)));
}

bool FieldPanel::appliesTo(const Item& item, const Document& document) {
    if (item.field)
        return isField(*item.field) || item.view.field.showsVectors() ||
               (isFloat(item.field->layout.image.type) &&
                (!item.field->isColour || item.field->layout.image.channels == 2));
    const auto isComponent = [&](const Item& other) {
        const Dataset& own = *other.original;
        return other.hasFile() && own.layout.image.channels == 1 && own.kind == ValueKind::Quantity &&
               !own.isColour && own.layout.image.size == item.original->layout.image.size;
    };
    return std::ranges::count_if(document.items(), isComponent) > 1;
}

void FieldPanel::listComponents() {
    const Document& document = *m_document;
    std::vector<int> scalars;
    for (const Item& item : document.items())
        if (item.original->layout.image.channels == 1 && item.hasFile()) scalars.push_back(item.id);
    const auto nameOf = [&document](int id) {
        const Item* const item = document.find(id);
        return item != nullptr ? qt(item->original->name) : tr("None");
    };
    for (int axis = 0; QComboBox* const box : m_components) {
        if (axis == 2) scalars.push_back(0);
        if (setItemChoices(*box, scalars, nameOf))
            box->setCurrentIndex(axis < 2 || scalars.size() == 4 ? axis : box->count() - 1);
        ++axis;
    }
}

}  // namespace texelscope
