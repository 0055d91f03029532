#include "core/scene/items/ItemObjects.h"
#include "ui/dialogs/Dialogs.h"
#include "ui/dialogs/FileDialogs.h"
#include "ui/menus/Menus.h"
#include <QMenu>

namespace texelscope {
namespace {

void askForLayer(Workbench& bench, QWidget& window) {
    askForItem(bench.document, &window, Actions::tr("Choose a layer"), [&bench](int id) {
        if (const Item* const scene = bench.document.current()) bench.layers.layOver({id, scene->id});
    });
}

/// Lists the other items, each with a tick while it is a layer of the current one.
void listItems(QMenu& menu, Workbench& bench, QWidget& window) {
    constexpr int mostListed = 30;
    const Document& document = bench.document;
    const Item& scene = *document.current();
    menu.clear();
    for (const Item& other : document.items()) {
        const bool isLayer = scene.layerItems.contains(other.id);
        if (other.id == scene.id || (document.rowOf(other.id) >= mostListed && !isLayer)) continue;
        QAction* const action = menu.addAction(plainCaption(qt(other.dataset->name)), &menu,
                                               [&bench, id = other.id, sceneId = scene.id](bool on) {
                                                   if (on)
                                                       bench.layers.add({id, sceneId});
                                                   else
                                                       bench.layers.remove(sceneId, id);
                                               });
        action->setCheckable(true);
        action->setChecked(isLayer);
    }
    if (document.rowCount() > mostListed)
        menu.addAction(Actions::tr("&Another Item…"), &menu, [&] { askForLayer(bench, window); });
}

bool hasActiveLayer(const Item& scene) {
    return scene.view.activeLayerId != 0;
}

/// Shows or hides the active layer, or else the uppermost, or else the scene's own objects.
void toggleLayer(Item& scene) {
    Layers& layers = scene.view.layers;
    const auto active = std::ranges::find(layers, scene.view.activeLayerId, &Layer::itemId);
    bool& isVisible = layers.empty() ? scene.view.objects.isVisible
                                     : (active != layers.end() ? *active : layers.back()).isVisible;
    isVisible = !isVisible;
}

}  // namespace

void addLayerMenu(Actions& actions, QMenu& menu, Workbench& bench, QWidget& window) {
    Document& document = bench.document;
    QMenu& others = *menu.addMenu(Actions::tr("Lay an Item &Over"));
    others.setObjectName("otherItems");
    QObject::connect(&others, &QMenu::aboutToShow, &others, [&] { listItems(others, bench, window); });
    actions.follow(others.menuAction(), {.enabled = [&](const Item&) { return document.rowCount() > 1; }});
    actions.add(menu, {Actions::tr("&New Label Layer"), Actions::tr("Ctrl+L"), {}, anyItem},
                [&bench] { bench.layers.addBlank(); });
    actions.add(menu,
                {Actions::tr("New Label Layer from the Ob&jects"),
                 Actions::tr("Ctrl+Shift+L"),
                 {},
                 [](const Item& item) { return item.isComplete() && showsObjects(item); }},
                [&bench] { bench.painter.copyObjects(); });
    menu.addSeparator();
    actions.addEdit(menu,
                    {Actions::tr("&Hide or Show the Layer"),
                     Qt::Key_H,
                     {},
                     [](const Item& item) { return !item.view.layers.empty() || isTinted(item); }},
                    toggleLayer);
    for (const auto& [text, key, places] : {std::tuple(Actions::tr("Bring the Layer &Forward"), "Ctrl+]", 1),
                                            {Actions::tr("Send the Layer &Backward"), "Ctrl+[", -1}})
        actions.add(menu,
                    {text,
                     QKeySequence(key),
                     {},
                     [](const Item& item) { return hasActiveLayer(item) && item.view.layers.size() > 1; }},
                    [&bench, places = places] { bench.layers.shiftActive(places); });
    const auto activeId = [&document] { return document.current()->view.activeLayerId; };
    actions.add(menu, {Actions::tr("Show the Layer by &Itself"), {}, {}, hasActiveLayer},
                [=, &bench] { bench.loader.show(activeId()); });
    actions.add(menu, {Actions::tr("&Export the Layer…"), {}, {}, hasActiveLayer},
                [=, &bench, &window] { askWhereToExport(bench, &window, *bench.document.find(activeId())); });
    actions.add(menu, {Actions::tr("&Remove the Layer"), {}, {}, hasActiveLayer},
                [=, &bench] { bench.layers.remove(bench.document.current()->id, activeId()); });
}

}  // namespace texelscope
