#include <QMenu>

#include "core/view/Wording.h"
#include "ui/controllers/Overlays.h"
#include "ui/dialogs/Dialogs.h"
#include "ui/menus/Menus.h"
#include "ui/panels/ComparePanel.h"
#include "ui/views/ImageBar.h"

namespace texelscope {
namespace {

/// The first of the choices after the current arrangement that the item offers, or else a single image.
void arrangeNext(Item& item, std::span<const Arrangement> choices) {
    const auto current = std::ranges::find(choices, item.view.framing.arrangement);
    const auto next = std::find_if(current == choices.end() ? choices.begin() : current + 1, choices.end(),
                                   [&](Arrangement choice) { return item.offers(choice); });
    arrange(item, next == choices.end() ? Arrangement::Single : *next);
}

void addArrangements(Actions& actions, QMenu& menu, ViewArea& views) {
    const auto showsThree = [](const Item& item) {
        return item.showsSlices() && !item.view.framing.soleAxis;
    };
    const auto showsOne = [](const Item& item) {
        return item.view.framing.arrangement == Arrangement::Single &&
               (!item.isVolume() || item.view.framing.soleAxis);
    };
    actions.addEdit(
        menu,
        {Actions::tr("&Three Slices and 3D"), Actions::tr("Ctrl+4"), "grid", &Item::isVolume, showsThree},
        [](Item& item) {
            arrange(item, Arrangement::Single);
            item.view.framing.soleAxis.reset();
        });
    actions.addEdit(menu,
                    {Actions::tr("&One Image or View"), Actions::tr("Ctrl+1"), "square", anyItem, showsOne},
                    [&views](Item& item) {
                        arrange(item, Arrangement::Single);
                        item.view.framing.soleAxis = views.activePane();
                    });
    actions.addEdit(
        menu,
        {Actions::tr("&3D Alone"),
         Actions::tr("Ctrl+3"),
         {},
         &Item::isVolume,
         [](const Item& item) { return item.showsSlices() && item.view.framing.soleAxis == volumePane; }},
        [](Item& item) {
            arrange(item, Arrangement::Single);
            item.view.framing.soleAxis = volumePane;
        });

    static constexpr std::array sheets{Arrangement::Mips, Arrangement::Faces, Arrangement::Layers,
                                       Arrangement::Slices};
    const auto hasSheets = [](const Item& item) {
        return std::ranges::any_of(sheets, [&](Arrangement sheet) { return item.offers(sheet); });
    };
    const auto showsSheet = [](const Item& item) {
        return std::ranges::count(sheets, item.view.framing.arrangement) > 0;
    };
    actions.addEdit(menu,
                    {Actions::tr("&Sheet of Mips, Faces, Layers or Slices"), Qt::Key_S, "grid-3x3-gap",
                     hasSheets, showsSheet},
                    [](Item& item) { arrangeNext(item, sheets); });
    actions.addEdit(
        menu,
        {Actions::tr("&Cube as a Cross or a Panorama"), Qt::Key_C, "box",
         [](const Item& item) { return item.offers(Arrangement::Cross); },
         [](const Item& item) { return item.view.framing.arrangement >= Arrangement::Cross; }},
        [](Item& item) { arrangeNext(item, std::array{Arrangement::Cross, Arrangement::Panorama}); });
}

void addZoom(Actions& actions, QMenu& menu, ViewArea& views) {
    actions.addEdit(menu, {Actions::tr("&Fit"), Qt::Key_F, "arrows-fullscreen", anyItem}, [](Item& item) {
        item.view.framing.cameras = {};
        item.view.framing.orbit.zoom = Orbit().zoom;
        item.view.framing.orbit.focus = Orbit().focus;
        item.view.framing.panoramaCamera.fieldOfView = PanoramaCamera().fieldOfView;
    });
    actions.add(
        menu,
        {Actions::tr("One Texel per &Pixel"), Actions::tr("Ctrl+0"), "aspect-ratio",
         [](const Item& item) { return !item.showsSlices() || item.view.framing.soleAxis != volumePane; }},
        [&views] { views.zoomToOneTexelPerPixel(); });
    actions.add(menu, {Actions::tr("Zoom &In"), Qt::Key_Plus, {}, anyItem}, [&views] { views.zoomBy(2); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    actions.add(menu, {Actions::tr("Zoom O&ut"), Qt::Key_Minus, {}, anyItem},
                [&views] { views.zoomBy(0.5); });
}

void addSampling(Actions& actions, QMenu& menu) {
    const auto interpolates = [](const Item& item) {
        return item.view.sampling.sampler.interpolation != Interpolation::Nearest;
    };
    actions.addEdit(menu, {Actions::tr("Interpo&late"), Qt::Key_I, "bezier2", anyItem, interpolates},
                    [=](Item& item) {
                        item.view.sampling.sampler.interpolation =
                            interpolates(item) ? Interpolation::Nearest : Interpolation::Linear;
                    });
    static constexpr Vector3<Address> wrapping{Address::Wrap, Address::Wrap, Address::Wrap};
    const auto tiles = [](const Item& item) {
        return item.view.beyondEdges && item.view.sampling.sampler.address == wrapping &&
               item.view.framing.arrangement == Arrangement::Single;
    };
    actions.addEdit(menu, {Actions::tr("Til&e, to Check Seams"), Qt::Key_T, "grid-3x3", anyItem, tiles},
                    [=](Item& item) {
                        ViewState& view = item.view;
                        view.beyondEdges = !tiles(item);
                        view.byDirection = !view.beyondEdges;
                        view.sampling.sampler.address = view.beyondEdges ? wrapping : Vector3<Address>();
                        arrange(item, Arrangement::Single);
                    });
    actions.addSwitch(menu, {Actions::tr("Show &Beyond the Edges"), Actions::tr("Shift+T")},
                      [](ViewState& view) -> bool& { return view.beyondEdges; });
}

void addComparing(Actions& actions, QMenu& menu, Workbench& bench) {
    const auto hasReference = [](const Item& item) { return item.view.comparing.reference.has_value(); };
    const QStringList names = compareModeNames();
    for (int index = 0; index < names.size(); ++index) {
        const auto mode = static_cast<CompareMode>(index);
        actions.add(menu,
                    {names[index],
                     {},
                     {},
                     hasReference,
                     [mode](const Item& item) { return item.view.comparing.mode == mode; }},
                    [&bench, mode] { bench.comparer.setMode(mode); });
    }
    menu.addSeparator();
    actions.addSwitch(menu, {Actions::tr("Show the &Reference\tHold X"), {}, {}, hasReference},
                      [](ViewState& view) -> bool& { return view.comparing.flipped; });
    actions.add(menu, {Actions::tr("&Next Way of Comparing"), Qt::Key_D, {}, hasReference},
                [&bench, count = names.size()] {
                    bench.comparer.setMode(static_cast<CompareMode>(
                        (static_cast<int>(bench.document.current()->view.comparing.mode) + 1) % count));
                });
}

void askForOverlay(Workbench& bench, QWidget& parent) {
    askForItem(bench.document, parent.window(), Actions::tr("Choose an overlay"), [&bench](int id) {
        const Item* const under = bench.document.current();
        if (under != nullptr && under->id != id)
            addOverlay(bench.document, bench.jobs, bench.messages, id, under->id);
    });
}

QMenu& addOverlayMenu(Actions& actions, QMenu& parent, Workbench& bench) {
    QMenu& menu = *parent.addMenu(Actions::tr("O&verlay"));
    Document& document = bench.document;
    QObject::connect(&menu, &QMenu::aboutToShow, &menu, [&] {
        menu.clear();
        constexpr int mostListed = 30;
        for (const Item& other : document.items()) {
            const bool isLaidOver =
                std::ranges::count(document.current()->view.overlays, other.id, &Overlay::itemId) > 0;
            if (&other == document.current() || (document.rowOf(other.id) >= mostListed && !isLaidOver))
                continue;
            QAction* const action =
                menu.addAction(plainCaption(qt(other.dataset->name)), &menu, [&, id = other.id](bool on) {
                    if (on)
                        addOverlay(document, bench.jobs, bench.messages, id, document.current()->id);
                    else
                        document.edit([&](ViewState& view) {
                            std::erase_if(view.overlays,
                                          [&](const Overlay& overlay) { return overlay.itemId == id; });
                        });
                });
            action->setCheckable(true);
            action->setChecked(isLaidOver);
        }
        if (document.rowCount() > mostListed)
            menu.addAction(Actions::tr("&Another Item…"), &menu,
                           [&] { askForOverlay(bench, *parent.parentWidget()); });
    });
    actions.follow(menu.menuAction(), {.enabled = [&](const Item&) { return document.rowCount() > 1; }});
    return menu;
}

}  // namespace

QMenu& addViewMenu(Actions& actions, Workbench& bench, ViewArea& views) {
    QMenu& menu = actions.addMenu(Actions::tr("&View"));
    actions.tools().addSeparator();
    addArrangements(actions, menu, views);
    menu.addSeparator();
    actions.tools().addSeparator();
    addZoom(actions, menu, views);
    menu.addSeparator();
    actions.tools().addSeparator();
    addSampling(actions, menu);
    addComparing(actions, *menu.addMenu(Actions::tr("Co&mpare")), bench);
    QMenu& overlays = addOverlayMenu(actions, menu, bench);
    menu.addSeparator();
    actions.add(menu, {Actions::tr("&Reset View"), Qt::Key_Home, {}, anyItem}, [&bench] {
        bench.document.editItem([](Item& item) {
            item.view.framing = item.homeFraming();
            item.view.tone().gamma = 1;
            item.view.beyondEdges = false;
            if (item.dataset->isColour || !item.dataset->channelDisplays.empty())
                item.showAlone(std::nullopt);
        });
        bench.ranges.reset();
    });
    return overlays;
}

}  // namespace texelscope
