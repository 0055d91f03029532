#include "ui/session/LayerEditor.h"
#include "core/scene/items/LabelLayers.h"
#include "core/scene/items/Scene.h"
#include "core/scene/items/Space.h"
#include "core/scene/opening/InitialLayer.h"
#include "core/view/export/Export.h"

namespace texelscope {
namespace {

/// Moves a layer to under another, or with the id 0, to the top.
void moveUnder(Layers& layers, int itemId, int underId) {
    const auto own = std::ranges::find(layers, itemId, &Layer::itemId);
    if (own == layers.end() || itemId == underId) return;
    Layer layer = std::move(*own);
    layers.erase(own);
    layers.insert(std::ranges::find(layers, underId, &Layer::itemId), std::move(layer));
}

}  // namespace

LayerEditor::LayerEditor(Document& document, History& history, Loader& loader, Jobs& jobs, Messages& messages)
    : m_document(&document), m_history(&history), m_loader(&loader), m_jobs(&jobs), m_messages(&messages) {
    connect(&loader, &Loader::listed, this, &LayerEditor::offerPairs);
    connect(&loader, &Loader::layersAsked, this,
            [this](int sceneId, const std::vector<int>& ids) { addAll(sceneId, ids, false); });
    connect(&document, &Document::rowsRemoved, this, [this] { m_messages->dismiss(m_offer); });
}

void LayerEditor::add(const Addition& addition, const std::function<void()>& then) {
    m_loader->prepare(addition.itemId, [=, this] {
        const Item& over = *m_document->find(addition.itemId);
        const auto look = [over, isLabels = addition.isLabels](DeviceContext& context, const Task& task) {
            if (over.ready) return initialLayerOf(over, isLabels, context, task);
            // The look of its own that the style `Colours` takes is yet to be found.
            const std::optional<bool> stated =
                over.shownChannels().size() > 1 ? isLabels.value_or(false) : isLabels;
            return initialLayerOf(withInitialLook(over, true, context, task), stated, context, task);
        };
        m_jobs->compute({tr("Reading %1").arg(qt(over.dataset->name)), {Priority::Statistics}}, look,
                        [=, this](const Layer& layer) {
                            if (m_document->find(addition.itemId) == nullptr ||
                                m_document->find(addition.sceneId) == nullptr)
                                return;
                            take(addition, layer);
                            then();
                        });
    });
}

void LayerEditor::take(const Addition& addition, const Layer& layer) {
    m_messages->dismiss(m_offer);
    Item over = *m_document->find(addition.itemId);
    const Dataset& under = *m_document->find(addition.sceneId)->dataset;
    if (!meets(*over.dataset, under))
        m_messages->post(
            {Severity::Warning,
             tr("%1 lies wholly outside %2. Compare their origins and spacings in the Info panel.")
                 .arg(qt(over.dataset->name), qt(under.name))});
    const std::shared_ptr<const Dataset> before = over.original;
    followStyle(over, layer);
    if (over.original != before) m_document->replace(std::move(over));

    const auto change = [&](Layers& layers) {
        addOnTop(layers, layer);
        moveUnder(layers, layer.itemId, addition.underId);
    };
    if (addition.isUndoable) m_history->editLayers(addition.sceneId, change);
    m_document->editItem(addition.sceneId, [&](Item& scene) {
        if (!addition.isUndoable) change(scene.view.layers);
        scene.view.activeLayerId = layer.itemId;
    });
}

void LayerEditor::layOver(const Addition& addition) {
    const Item* const scene = m_document->find(addition.sceneId);
    if (scene == nullptr || addition.itemId == addition.sceneId) return;
    if (findLayer(scene->view, addition.itemId) != nullptr)
        m_history->editLayers(addition.sceneId,
                              [&](Layers& layers) { moveUnder(layers, addition.itemId, addition.underId); });
    else
        add(addition);
    m_loader->show(addition.sceneId);
}

void LayerEditor::addAll(int sceneId, std::vector<int> ids, bool isUndoable) {
    std::erase_if(ids, [this](int id) { return m_document->find(id) == nullptr; });
    if (ids.empty()) return;
    add({.itemId = ids.front(), .sceneId = sceneId, .isUndoable = isUndoable},
        [=, this] { addAll(sceneId, {ids.begin() + 1, ids.end()}, isUndoable); });
}

void LayerEditor::addBlank(const std::function<void()>& then) {
    const Item& scene = *m_document->current();
    const int sceneId = scene.id;
    const auto isTaken = [this](const std::string& name) {
        return std::ranges::any_of(m_document->items(),
                                   [&](const Item& item) { return item.original->name == name; });
    };
    const std::string stem = fileStemOf(scene).toStdString() + "-labels";
    std::string name = stem;
    for (int number = 2; isTaken(name); ++number) name = stem + '-' + std::to_string(number);
    add({m_document->add(blankLabelsLike(*scene.dataset, name)), sceneId, true}, then);
}

void LayerEditor::remove(int sceneId, int itemId) {
    m_history->editLayers(sceneId, [&](Layers& layers) {
        std::erase_if(layers, [&](const Layer& layer) { return layer.itemId == itemId; });
    });
}

void LayerEditor::shiftActive(int places) {
    const Item& scene = *m_document->current();
    m_history->editLayers(scene.id, [&](Layers& layers) {
        const auto from =
            std::ranges::find(layers, scene.view.activeLayerId, &Layer::itemId) - layers.begin();
        if (from < std::ssize(layers) && from + places >= 0 && from + places < std::ssize(layers))
            std::swap(layers[from], layers[from + places]);
    });
}

void LayerEditor::editLook(int sceneId, int itemId, const std::function<void(Layer&)>& change) {
    std::optional<Layer> restyled;
    m_document->editItem(sceneId, [&](Item& scene) {
        const auto layer = std::ranges::find(scene.view.layers, itemId, &Layer::itemId);
        if (layer == scene.view.layers.end()) return;
        const Layer::Style before = layer->style;
        change(*layer);
        if (layer->style != before) restyled = *layer;
    });
    if (!restyled) return;
    Item over = *m_document->find(itemId);
    followStyle(over, *restyled);
    if (over.original != m_document->find(itemId)->original) m_document->replace(std::move(over));
}

void LayerEditor::toggleBeside(int id) {
    std::vector<int> ids = m_document->onScreen();
    if (std::erase(ids, id) > 0) {
        if (!ids.empty() && m_document->current()->id == id) m_loader->show(ids.front());
        m_document->setSideBySide(ids);
    } else if (ids.size() >= Document::mostSideBySide) {
        m_messages->post({Severity::Notice, tr("At most %1 items are shown side by side.").arg(ids.size())});
    } else if (ids.empty()) {
        m_loader->show(id);
    } else {
        m_loader->prepare(id, [this, id] {
            std::vector<int> shown = m_document->onScreen();
            if (std::ranges::count(shown, id) == 0) shown.push_back(id);
            m_document->setSideBySide(shown);
        });
    }
}

void LayerEditor::showAllSideBySide() {
    std::set<int> layerIds;
    for (const Item& item : m_document->items())
        for (const Layer& layer : item.view.layers) layerIds.insert(layer.itemId);
    const int currentId = m_document->current()->id;
    std::vector<int> ids = m_document->ids();
    // A layer is seen in its scene, unless that would leave the scene with nothing beside it.
    if (ids.size() > layerIds.size() + 1)
        std::erase_if(ids, [&](int id) { return id != currentId && layerIds.contains(id); });
    const std::ptrdiff_t count = std::ssize(ids);
    const std::ptrdiff_t most = std::min<std::ptrdiff_t>(count, Document::mostSideBySide);
    const auto first = ids.begin() + std::min(std::ranges::find(ids, currentId) - ids.begin(), count - most);
    ids = std::vector(first, first + most);
    // Each item joins the others as soon as it is ready, so that one that cannot be read keeps none back.
    for (const int id : ids) m_loader->prepare(id, [this, ids] { m_document->setSideBySide(ids); });
}

}  // namespace texelscope
