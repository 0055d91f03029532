#include "core/scene/items/LabelLayers.h"
#include "ui/menus/Menus.h"
#include "ui/panels/layers/PaintBar.h"
#include <QMenu>

namespace texelscope {
namespace {

void addTools(Actions& actions, QMenu& menu, Workbench& bench) {
    using enum LabelPainter::Tool;
    LabelPainter& painter = bench.painter;
    const auto canHaveLabels = [](const Item& item) {
        const Layout& layout = item.dataset->layout;
        return layout.layers * layout.faces == 1;
    };
    for (auto [spec, tool] : std::initializer_list<std::pair<Actions::Spec, LabelPainter::Tool>>{
             {{Actions::tr("Br&ush"), Qt::Key_Z, "brush"}, Brush},
             {{Actions::tr("Era&ser"), Actions::tr("Shift+Z"), "eraser"}, Eraser},
             {{Actions::tr("&Fill"), Actions::tr("Shift+F"), "paint-bucket"}, Fill},
             {{Actions::tr("Pick a &Label"), Actions::tr("Shift+I"), "eyedropper"}, Pick}}) {
        spec.enabled = canHaveLabels;
        spec.checked = [&painter, tool = tool](const Item&) { return painter.tool() == tool; };
        if (tool != Brush) spec.suitsToolBar = [&painter](const Item&) { return painter.tool().has_value(); };
        actions.add(menu, spec, [&bench, tool = tool] {
            bench.document.editItem([](Item& item) {
                if (item.view.framing.arrangement != Arrangement::Single) arrange(item, Arrangement::Single);
                if (item.view.framing.soleAxis == volumePane) item.view.framing.soleAxis.reset();
            });
            bench.painter.setTool(tool);
        });
    }
}

}  // namespace

QWidget* addPaintingTools(Actions& actions, QMenu& menu, Workbench& bench, ViewArea& views) {
    using Settings = LabelPainter::Settings;
    LabelPainter& painter = bench.painter;
    addTools(actions, menu, bench);
    menu.addSeparator();
    const auto hasLabels = [](const Item& item) { return paintedItemOf(item) != nullptr; };
    const auto hasVolumeOfLabels = [=](const Item& item) { return hasLabels(item) && item.isVolume(); };
    QMenu& settings = *menu.addMenu(Actions::tr("Pa&inting"));
    QAction* const unused =
        actions.add(settings, {Actions::tr("Take an &Unused Label"), Actions::tr("Shift+H"), {}, hasLabels},
                    [&painter] { painter.takeUnusedLabel(); });
    for (const auto& [text, key, factor] : {std::tuple(Actions::tr("&Wider Brush"), Qt::Key_Greater, 1.25),
                                            {Actions::tr("&Narrower Brush"), Qt::Key_Less, 0.8}})
        actions.add(settings, {text, key, {}, hasLabels}, [&painter, factor = factor] {
            painter.editSettings(
                [&](Settings& own) { own.diameter = std::clamp(own.diameter * factor, 1e-30, 1e30); });
        });
    const auto addFlag = [&](Actions::Spec spec, bool Settings::* flag) {
        spec.checked = [&painter, flag](const Item&) { return painter.settings().*flag; };
        return actions.add(settings, spec, [&painter, flag] {
            painter.editSettings([&](Settings& own) { own.*flag = !(own.*flag); });
        });
    };
    QAction* const round =
        addFlag({Actions::tr("Paint and Fill in &3D"), Actions::tr("Shift+Y"), {}, hasVolumeOfLabels},
                &Settings::isRound);
    QAction* const limited =
        addFlag({Actions::tr("Paint Only within a &Range of the Image"),
                 Actions::tr("Shift+J"),
                 {},
                 [=](const Item& item) {
                     return hasLabels(item) && (!canBePainted(item) || !item.view.layers.empty());
                 }},
                &Settings::isLimited);
    actions.add(
        menu,
        {Actions::tr("Fill bet&ween Painted Slices"), Actions::tr("Ctrl+Shift+F"), {}, hasVolumeOfLabels},
        [&] { painter.fillBetweenSlices(views.activeAxis()); });
    actions.add(menu,
                {Actions::tr("Delete the Selected &Objects"),
                 Actions::tr("Shift+Del"),
                 {},
                 [&painter](const Item&) { return painter.hasSelected(1); }},
                [&painter] { painter.relabelSelected(true); });
    actions.add(menu,
                {Actions::tr("Merge the Selected Ob&jects"),
                 Actions::tr("Ctrl+M"),
                 {},
                 [&painter](const Item&) { return painter.hasSelected(2); }},
                [&painter] { painter.relabelSelected(false); });
    return new PaintBar(bench.document, painter, bench.messages, *unused, *round, *limited);
}

}  // namespace texelscope
