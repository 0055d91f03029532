#include <QMenu>

#include "core/view/Wording.h"
#include "ui/menus/Menus.h"
#include "ui/panels/ComparePanel.h"
#include "ui/panels/textures/BlockPanel.h"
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

void addArrangements(Actions& actions, QMenu& menu, Workbench& bench, ViewArea& views) {
    Document& document = bench.document;
    const auto isAlone = [&document] { return document.onScreen().size() == 1; };
    const auto showsThree = [=](const Item& item) {
        return isAlone() && item.showsSlices() && !item.view.framing.soleAxis;
    };
    const auto showsOne = [=](const Item& item) {
        return isAlone() && item.view.framing.arrangement == Arrangement::Single &&
               (!item.isVolume() || item.view.framing.soleAxis);
    };
    const auto showsVolume = [=](const Item& item) {
        return isAlone() && item.showsSlices() && item.view.framing.soleAxis == volumePane;
    };
    const auto showAlone = [&document](std::optional<int> pane) {
        document.setSideBySide({});
        document.editItem([&](Item& item) {
            arrange(item, Arrangement::Single);
            item.view.framing.soleAxis = pane;
        });
    };
    actions.add(
        menu,
        {Actions::tr("&Three Slices and 3D"), Actions::tr("Ctrl+4"), "grid", &Item::isVolume, showsThree},
        [=] { showAlone(std::nullopt); });
    actions.add(menu, {Actions::tr("&One Image or View"), Actions::tr("Ctrl+1"), "square", anyItem, showsOne},
                [=, &views] { showAlone(views.activePane()); });
    actions.add(menu, {Actions::tr("&3D Alone"), Actions::tr("Ctrl+3"), {}, &Item::isVolume, showsVolume},
                [=] { showAlone(volumePane); });
    actions.add(menu,
                {Actions::tr("Items Si&de by Side"), Actions::tr("Ctrl+2"), "layout-three-columns",
                 [&document](const Item&) { return document.rowCount() > 1; },
                 [=](const Item&) { return !isAlone(); }},
                [=, &bench] {
                    if (isAlone())
                        bench.layers.showAllSideBySide();
                    else
                        bench.document.setSideBySide({});
                });
    actions.addEdit(
        menu, {Actions::tr("One Slice across the Next A&xis"), Actions::tr("Shift+X"), {}, &Item::isVolume},
        [](Item& item) { item.view.framing.soleAxis = (PaneAxes::mainAxisOf(item) + 2) % 3; });

    static constexpr std::array sheets{Arrangement::Mips, Arrangement::Faces, Arrangement::Layers,
                                       Arrangement::Slices, Arrangement::Channels};
    const auto hasSheets = [](const Item& item) {
        return std::ranges::any_of(sheets, [&](Arrangement sheet) { return item.offers(sheet); });
    };
    const auto showsSheet = [](const Item& item) {
        return std::ranges::count(sheets, item.view.framing.arrangement) > 0;
    };
    actions.addEdit(menu,
                    {Actions::tr("&Sheet of Mips, Faces, Layers, Slices or Channels"), Qt::Key_S,
                     "grid-3x3-gap", hasSheets, showsSheet},
                    [](Item& item) { arrangeNext(item, sheets); });
    actions.addEdit(
        menu,
        {Actions::tr("&Cross or Panorama"), Qt::Key_C, "box",
         [](const Item& item) { return item.offers(Arrangement::Panorama); },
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
    actions.addEdit(menu, {Actions::tr("I&nterpolate"), Qt::Key_I, "bezier2", anyItem, interpolates},
                    [=](Item& item) {
                        item.view.sampling.sampler.interpolation =
                            interpolates(item) ? Interpolation::Nearest : Interpolation::Linear;
                    });
    static constexpr Vector3<Address> wrapping{Address::Wrap, Address::Wrap, Address::Wrap};
    const auto tiles = [](const Item& item) {
        return item.view.beyondEdges && item.view.sampling.sampler.address == wrapping &&
               item.view.framing.arrangement == Arrangement::Single;
    };
    actions.addEdit(menu,
                    {Actions::tr("Til&e, to Check Seams"), Qt::Key_T, "grid-3x3", anyItem, tiles,
                     [](const Item& item) { return !item.isVolume(); }},
                    [=](Item& item) {
                        ViewState& view = item.view;
                        view.beyondEdges = !tiles(item);
                        view.byDirection = !view.beyondEdges;
                        view.sampling.sampler.address = view.beyondEdges ? wrapping : Vector3<Address>();
                        arrange(item, Arrangement::Single);
                    });
    actions.addSwitch(
        menu, {Actions::tr("Grid of Compressed Bloc&ks"), Actions::tr("Shift+G"), {}, BlockPanel::appliesTo},
        [](ViewState& view) -> bool& { return view.showsBlocks; });
    actions.addSwitch(menu,
                      {Actions::tr("Plot as a C&urve"),
                       {},
                       {},
                       [](const Item& item) { return dimensionsOf(item.fullSize()) == 1; }},
                      [](ViewState& view) -> bool& { return view.plotsCurve; });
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
                      [](ViewState& view) -> bool& { return view.comparing.showsReference; });
    actions.add(menu, {Actions::tr("&Next Way of Comparing"), Qt::Key_D, {}, hasReference},
                [&bench, count = names.size()] {
                    bench.comparer.setMode(static_cast<CompareMode>(
                        (static_cast<int>(bench.document.current()->view.comparing.mode) + 1) % count));
                });
}

}  // namespace

void addLayouts(Actions& actions, QMenu& menu, Workbench& bench, ViewArea& views) {
    actions.tools().addSeparator();
    addArrangements(actions, menu, bench, views);
}

void addViewMenu(Actions& actions, QMenu& menu, Workbench& bench, ViewArea& views) {
    menu.addSeparator();
    actions.tools().addSeparator();
    addZoom(actions, menu, views);
    menu.addSeparator();
    addSampling(actions, menu);
    menu.addSeparator();
    addColourMenu(actions, *menu.addMenu(Actions::tr("Co&lour")), bench);
    addVolumeMenu(actions, *menu.addMenu(Actions::tr("&Volume")));
    addGoMenu(actions, *menu.addMenu(Actions::tr("&Go")), bench, views);
    addComparing(actions, *menu.addMenu(Actions::tr("Co&mpare")), bench);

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
}

}  // namespace texelscope
