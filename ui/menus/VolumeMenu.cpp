#include "ui/menus/Menus.h"

#include "core/scene/slices/Planes.h"
#include "core/view/Wording.h"
#include "core/view/layout/VolumeLayout.h"
#include "ui/views/SlabControls.h"

#include <QMenu>

namespace texelscope {
namespace {

void addSides(Actions& actions, QMenu& menu) {
    for (const auto& [text, yaw, pitch] : {std::tuple(Actions::tr("The &Front"), 0, 0),
                                           {Actions::tr("The &Back"), 180, 0},
                                           {Actions::tr("The &Left Side"), -90, 0},
                                           {Actions::tr("The &Right Side"), 90, 0},
                                           {Actions::tr("&Above"), 0, 90},
                                           {Actions::tr("Belo&w"), 0, -90}})
        actions.addEdit(menu, {text, {}, {}, &Item::isVolume}, [yaw = yaw, pitch = pitch](Item& item) {
            // A patient faces the viewer, and has sides of their own.
            item.view.framing.orbit.yaw = item.dataset->geometry.oriented ? -yaw : yaw;
            item.view.framing.orbit.pitch = pitch;
        });
}

void addClipping(Actions& actions, QMenu& menu) {
    const auto isClipped = [](const Item& item) { return item.view.rendering.clipNormal.has_value(); };
    actions.addEdit(menu,
                    {Actions::tr("Clippin&g Plane"), Actions::tr("Shift+K"), {}, &Item::isVolume, isClipped},
                    [isClipped](Item& item) {
                        if (isClipped(item))
                            item.view.rendering.clipNormal.reset();
                        else
                            clipFacingTheEye(item);
                    });
    actions.addEdit(menu, {Actions::tr("Clip &from Here"), {}, {}, isClipped}, clipFacingTheEye);
    actions.addSwitch(menu, {Actions::tr("Spare La&bels"), {}, {}, isClipped},
                      [](ViewState& view) -> bool& { return view.rendering.clipSparesLabels; });
}

}  // namespace

void addVolumeMenu(Actions& actions, QMenu& menu) {
    for (const RenderMode mode : volumeModes)
        actions.addEdit(menu,
                        {renderModeTitle(mode),
                         {},
                         {},
                         &Item::isVolume,
                         [mode](const Item& item) { return item.view.rendering.mode == mode; }},
                        [mode](Item& item) { item.view.rendering.mode = mode; });
    actions.addEdit(menu, {Actions::tr("&Next 3D Mode"), Qt::Key_Y, {}, &Item::isVolume}, [](Item& item) {
        RenderMode& mode = item.view.rendering.mode;
        mode = volumeModes.at((std::ranges::find(volumeModes, mode) - volumeModes.begin() + 1) %
                              volumeModes.size());
    });
    menu.addSeparator();
    addSides(actions, *menu.addMenu(Actions::tr("&Look From")));
    actions.addSwitch(menu, {Actions::tr("&Perspective"), Actions::tr("Shift+P"), {}, &Item::isVolume},
                      [](ViewState& view) -> bool& { return view.framing.orbit.isPerspective; });
    actions.addSwitch(menu, {Actions::tr("&Slices in 3D"), Actions::tr("Shift+S"), {}, &Item::isVolume},
                      [](ViewState& view) -> bool& { return view.rendering.showsPlanes; });
    actions.addSwitch(menu, {Actions::tr("S&ee Through Volumes"), {}, {}, &Item::isVolume},
                      [](ViewState& view) -> bool& { return view.rendering.seesThrough; });
    actions.addSwitch(menu, {Actions::tr("Shado&ws"), {}, {}, &Item::isVolume},
                      [](ViewState& view) -> bool& { return view.rendering.hasShadows; });
    menu.addSeparator();
    addClipping(actions, menu);
    actions.addSwitch(menu, {Actions::tr("&Crop Box"), Actions::tr("Shift+B"), {}, &Item::isVolume},
                      [](ViewState& view) -> bool& { return view.rendering.showsCropBox; });
    actions.addEdit(menu,
                    {Actions::tr("&Undo the Crop"),
                     {},
                     {},
                     [](const Item& item) {
                         const Rendering& rendering = item.view.rendering;
                         return rendering.cropHigh - rendering.cropLow != Real3{1, 1, 1};
                     }},
                    [](Item& item) {
                        item.view.rendering.cropLow = Rendering().cropLow;
                        item.view.rendering.cropHigh = Rendering().cropHigh;
                    });
    menu.addSeparator();
    for (const RenderMode mode : slabModes)
        actions.addEdit(menu,
                        {slabTitle(mode),
                         {},
                         {},
                         &Item::showsSlices,
                         [mode](const Item& item) { return item.view.slab.mode == mode; }},
                        [mode](Item& item) { setSlabMode(item, mode); });
    actions.addEdit(menu, {Actions::tr("S&traighten the Slices"), Actions::tr("Shift+R"), {}, isTurned},
                    [](Item& item) { item.view.framing.rotations = {}; });
    actions.addSwitch(menu, {Actions::tr("&Zero Lines"), {}, {}, &Item::usesColourMap},
                      [](ViewState& view) -> bool& { return view.showsZeroLines; });
    menu.addSeparator();
    for (const auto& [text, key, flag] :
         {std::tuple(Actions::tr("&Arrows"), "Shift+A", &FieldView::showsArrows),
          {Actions::tr("St&reamlines"), "Shift+L", &FieldView::showsStreamlines},
          {Actions::tr("Part&icles"), "Shift+D", &FieldView::showsParticles}})
        actions.addSwitch(
            menu, {text, QKeySequence(key), {}, [](const Item& item) { return item.field != nullptr; }},
            [flag = flag](ViewState& view) -> bool& { return view.field.*flag; });
}

}  // namespace texelscope
