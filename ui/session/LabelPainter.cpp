#include "ui/session/LabelPainter.h"
#include "core/engine/analysis/Statistics.h"
#include "core/engine/paint/SliceFilling.h"
#include "core/scene/items/ItemObjects.h"
#include "core/scene/items/LabelLayers.h"
#include "core/scene/items/Scene.h"
#include "core/scene/items/Space.h"
#include <set>

namespace texelscope {
namespace {

/// The label of a mask, which is the top of its range. Nothing for a layer of many labels.
std::optional<std::int64_t> maskLabelOf(const Item& scene, const Item& labels) {
    const Layer* const layer = findLayer(scene.view, labels.id);
    const double high = labels.view.valueTone.range.high;
    const bool isMask = layer != nullptr && layer->colour && (high <= 1 || high == 255 || high == 65535);
    return isMask ? std::optional(std::max(std::llround(high), 1LL)) : std::nullopt;
}

/// A width of about a thirtieth of the image, in one or two digits.
double firstDiameterFor(const Item& scene) {
    const Transform space = Metric(scene).evenSpace();
    const double width =
        std::max(std::max(lengthOf(space.axes.x), lengthOf(space.axes.y)) / 30, Metric(scene).spacing(0));
    const double decade = std::pow(10, std::floor(std::log10(width)));
    return std::round(width / decade) * decade;
}

Real3 fractionAt(const Tile& tile, const QPointF& pixel) {
    return tile.evenAt(pixel) / tile.size.as<double>();
}

}  // namespace

LabelPainter::LabelPainter(Document& document, History& history, LayerEditor& layers, ObjectFinder& objects,
                           Jobs& jobs)
    : m_document(&document), m_history(&history), m_layers(&layers), m_objects(&objects), m_jobs(&jobs) {
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &LabelPainter::busyChanged);
    connect(&document, &Document::changed, this, &LabelPainter::follow);
    connect(&document, &Document::dataChanged, this, &LabelPainter::dropSavedPaintings, Qt::QueuedConnection);
}

void LabelPainter::noteSaved(int id, const Painting& painting) {
    if (const Item* const item = m_document->find(id))
        m_saved[id] = {painting, item->original->source->version()};
}

void LabelPainter::dropSavedPaintings() {
    for (const auto& [id, saved] : std::exchange(m_saved, {})) {
        const Item* const item = m_document->find(id);
        // Strokes that were made since the export stay, and lie as well on the new file.
        if (item == nullptr || item->work.painting != saved.first) continue;
        if (item->original->source->version() == saved.second)
            m_saved[id] = saved;
        else
            m_history->forgetPainting(id);
    }
}

void LabelPainter::follow() {
    const Item* const scene = m_document->current();
    const Item* const labels = scene != nullptr ? paintedItemOf(*scene) : nullptr;
    if (labels == nullptr) {
        if (m_tool) setTool(std::nullopt);
        return;
    }
    const bool isOtherScene = std::exchange(m_sceneId, scene->id) != scene->id;
    const bool isOtherLayer = std::exchange(m_paintedId, labels->id) != labels->id;
    if (isOtherScene) {
        m_settings.diameter = firstDiameterFor(*scene);
        m_settings.isLimited = false;
        m_settings.range = {};
    }
    if (isOtherLayer) m_settings.label = maskLabelOf(*scene, *labels).value_or(1);
    if (isOtherScene || isOtherLayer) Q_EMIT changed();
}

void LabelPainter::setTool(std::optional<Tool> tool) {
    if (tool && paintedItemOf(*m_document->current()) == nullptr) {
        m_layers->addBlank([this, tool] {
            if (m_document->current() != nullptr && paintedItemOf(*m_document->current()) != nullptr)
                setTool(tool);
        });
        return;
    }
    if (std::exchange(m_tool, tool) == tool) return;
    release();
    Q_EMIT toolChanged();
    Q_EMIT changed();
}

void LabelPainter::editSettings(const std::function<void(Settings&)>& change) {
    change(m_settings);
    const Item* const scene = m_document->current();
    if (m_settings.isLimited && m_settings.range == ValueRange() && scene != nullptr) {
        // What is to be painted is usually the brighter half of what is on screen.
        const ValueRange shown = drawnItem(*scene).view.valueTone.range;
        m_settings.range = {std::midpoint(shown.low, shown.high), HUGE_VAL};
    }
    Q_EMIT changed();
}

PaintJob LabelPainter::jobFor(std::int64_t label) const {
    const Item& scene = *m_document->current();
    PaintJob job = paintJobFor(scene, label);
    if (m_settings.isLimited) job.limit = valueLimitFor(scene, m_settings.range);
    return job;
}

int LabelPainter::axisOfLabels(int sceneAxis) const {
    const Item& scene = *m_document->current();
    return axesUnder(fractionsBetween(paintedItemOf(scene)->input->description(), *scene.dataset))
        .at(sceneAxis);
}

std::shared_ptr<LabelPainter::Stroke> LabelPainter::newStroke(const QString& futility) const {
    const Item& scene = *m_document->current();
    return std::make_shared<Stroke>(Stroke{{paintedItemOf(scene)->id, scene.id}, futility});
}

void LabelPainter::press(const Tile& tile, const QPointF& pixel) {
    if (hasBrush()) {
        m_stroke = newStroke();
        m_brushAt.reset();
        move(tile, pixel);
        return;
    }
    const Item& scene = *m_document->current();
    const PaintJob job = jobFor(m_settings.label);
    const std::optional<Index3> texel = texelUnder(scene, fractionAt(tile, pixel), job.labels);
    if (!texel) return;
    if (m_tool == Tool::Pick) {
        setLabel([=](DeviceContext& context, const Task& task) {
            return labelAt(context, job.labels, *texel, task);
        });
        return;
    }
    const std::optional<int> axis =
        m_settings.isRound ? std::nullopt : std::optional(axisOfLabels(tile.axes.normal));
    paint(
        {tr("Filling"), {Priority::Loading}},
        newStroke(
            job.limit
                ? tr("Nothing was filled: that texel has this label already, or lies outside the range.")
                : QString()),
        [=](DeviceContext& context, const Task& task) { return flooded(context, job, *texel, axis, task); });
}

void LabelPainter::move(const Tile& tile, const QPointF& pixel) {
    const Item& scene = *m_document->current();
    if (!m_stroke || m_stroke->edit.sceneId != scene.id || m_stroke->edit.itemId != m_paintedId) return;
    const bool wasBusy = isBusy();
    m_pause.start(std::chrono::milliseconds(300));
    if (!wasBusy) Q_EMIT busyChanged();
    const Transform space = Metric(scene).evenSpace();
    BrushMove step{.to = space(fractionAt(tile, pixel)), .radius = m_settings.diameter / 2};
    step.from = std::exchange(m_brushAt, step.to).value_or(step.to);
    if (!m_settings.isRound || !scene.isVolume()) {
        const Real3 normal = normalised(
            tile.plane().through(space * Transform::scaling(tile.size.as<double>()).inverted()).normal());
        // The wheel may have moved the slice since the last move.
        step.from = step.from - (normal * normal.dot(step.from - step.to));
        step.normal = normal;
    }
    paint({tr("Painting"), {Priority::View}}, m_stroke,
          [step, job = jobFor(m_tool == Tool::Eraser ? 0 : m_settings.label)](
              DeviceContext& context, const Task& task) { return brushed(context, job, step, task); });
}

void LabelPainter::release() {
    if (!std::exchange(m_stroke, nullptr)) return;
    m_pause.stop();
    Q_EMIT busyChanged();
    Q_EMIT painted();
}

void LabelPainter::paint(Jobs::Order order, const std::shared_ptr<Stroke>& stroke, const RunFinder& find) {
    ++m_working;
    order.onFailure = [this](const std::exception_ptr& failure) {
        --m_working;
        Q_EMIT m_jobs->failed(failure);
    };
    m_jobs->compute(std::move(order), find, [this, stroke](const RunRows& rows) {
        --m_working;
        apply(*stroke, rows);
        Q_EMIT applied();
        if (stroke != m_stroke) Q_EMIT painted();
    });
}

void LabelPainter::apply(Stroke& stroke, const RunRows& rows) {
    const Item* const item = m_document->find(stroke.edit.itemId);
    if (item == nullptr || !canBePainted(*item)) return;
    const bool isChanged =
        m_history->edit(stroke.edit, [&, size = item->original->layout.image.size](Work& work) {
            work.painting = (work.painting.isEmpty() ? Painting(size) : work.painting).with(rows);
        });
    if (!isChanged && !stroke.futility.isEmpty()) Q_EMIT foundNothing(stroke.futility);
    if (!isChanged || std::exchange(stroke.edit.continues, true)) return;
    std::int64_t highest = 0;
    for (const RunRow& row : rows)
        for (const LabelRun& run : row.runs) highest = std::max(highest, run.label);
    showLabels(stroke.edit, highest);
}

/// Makes sure that what has just been painted can be seen, and told from the other labels.
void LabelPainter::showLabels(const History::Edit& edit, std::int64_t highest) {
    const Item* const scene = m_document->find(edit.sceneId);
    const std::optional<std::int64_t> ofMask =
        scene != nullptr ? maskLabelOf(*scene, *m_document->find(edit.itemId)) : std::nullopt;
    m_layers->editLook(edit.sceneId, edit.itemId, [&](Layer& layer) {
        layer.isVisible = true;
        if (ofMask && highest != 0 && highest != *ofMask) layer.colour.reset();
    });
    m_document->editItem(edit.itemId, [&](Item& item) {
        ValueRange& range = item.view.valueTone.range;
        if (item.shown == item.input) range.high = std::max(range.high, static_cast<double>(highest));
    });
}

void LabelPainter::setLabel(const std::function<std::int64_t(DeviceContext&, const Task&)>& find) {
    m_jobs->compute({tr("Reading the labels"), {Priority::Loading, "label"}}, find,
                    [this](std::int64_t label) {
                        m_settings.label = label;
                        if (m_tool == Tool::Pick || m_tool == Tool::Eraser) setTool(Tool::Brush);
                        Q_EMIT changed();
                    });
}

void LabelPainter::takeUnusedLabel() {
    setLabel([labels = jobFor(0).labels](DeviceContext& context, const Task& task) {
        return std::max<std::int64_t>(labelOfValue(statistics(context, labels, 0, task).maximum), 0) + 1;
    });
}

void LabelPainter::fillBetweenSlices(int axis) {
    paint({tr("Filling between slices"), {Priority::Loading}},
          newStroke(tr("Nothing was filled. Paint the label %1 in two slices with others between them.")
                        .arg(m_settings.label)),
          [job = jobFor(m_settings.label), usual = axisOfLabels(axis)](DeviceContext& context,
                                                                       const Task& task) {
              return filledBetweenSlices(context, job, usual, task);
          });
}

bool LabelPainter::hasSelected(std::size_t least) const {
    const Item* const scene = m_document->current();
    return scene != nullptr && paintedItemOf(*scene) != nullptr && m_objects->isCurrent() &&
           m_objects->selectedCount() >= least &&
           m_objects->listing()->images.labels == paintJobFor(*scene, 0).labels;
}

void LabelPainter::relabelSelected(bool deletes) {
    const ObjectTable& table = *m_objects->listing()->table;
    std::set<std::int64_t> labels;
    Region box{Index3{1, 1, 1} * maxAxisLength, {}};
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (!m_objects->selected()[row]) continue;
        labels.insert(labelOfValue(table.labelOf(row)));
        box = box.united(table.boxOf(row));
    }
    const std::int64_t kept = deletes ? 0 : labels.extract(labels.begin()).value();
    paint({deletes ? tr("Deleting objects") : tr("Merging objects"), {Priority::Loading}}, newStroke(),
          [=, image = jobFor(0).labels](DeviceContext& context, const Task& task) {
              const Relabelling relabel = [&](std::int64_t label) {
                  return labels.contains(label) ? std::optional(kept) : std::nullopt;
              };
              return runsOf(context, image, box, relabel, task);
          });
}

void LabelPainter::copyObjects() {
    const int sceneId = m_document->current()->id;
    const SharedNode objects = labelsOf(*m_document->current()).node;
    m_layers->addBlank([this, sceneId, objects] {
        m_document->editItem(sceneId, [](Item& scene) { scene.view.objects.isVisible = false; });
        const auto read = [objects](DeviceContext& context, const Task& task) {
            const Relabelling nonZero = [](std::int64_t label) {
                return label != 0 ? std::optional(label) : std::nullopt;
            };
            RunRows rows;
            for (std::int64_t frame = 0; frame < objects->layout().frames; ++frame)
                std::ranges::move(runsOf(context, {objects, {.frame = frame}},
                                         objects->layout().image.region(), nonZero, task),
                                  std::back_inserter(rows));
            return rows;
        };
        paint({tr("Copying the objects"), {Priority::Statistics}},
              std::make_shared<Stroke>(Stroke{{m_document->find(sceneId)->view.activeLayerId, sceneId}}),
              read);
    });
}

}  // namespace texelscope
