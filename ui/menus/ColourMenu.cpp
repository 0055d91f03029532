#include <QMenu>

#include "ui/menus/Menus.h"
#include "ui/panels/textures/TextureControls.h"

namespace texelscope {
namespace {

/// The channel that one of the keys R, G, B and A stands for: in the group on screen, or else by number.
std::optional<int> channelFor(const Item& item, int key) {
    if (item.groups.empty()) {
        const std::int64_t count = item.dataset->layout.image.channels;
        return count > 1 && key < count ? std::optional(key) : std::nullopt;
    }
    const ChannelGroup& group = item.groups[item.view.group];
    if (key == 3) return group.alpha;
    return key < std::ssize(group.colour) ? std::optional(group.colour[key]) : std::nullopt;
}

bool hasFloats(const Item& item) {
    return isFloat(item.dataset->layout.image.type);
}

void addChannels(Actions& actions, QMenu& menu) {
    actions.tools().addSeparator();
    const std::array names{Actions::tr("Red, or the First Channel"), Actions::tr("Green, or the Second"),
                           Actions::tr("Blue, or the Third"), Actions::tr("Alpha, or the Fourth")};
    for (int key = 0; key < 4; ++key) {
        const QString letter("RGBA"[key]);
        const auto isAlone = [key](const Item& item) {
            return item.view.channel && !item.isBlended() && item.view.channel == channelFor(item, key);
        };
        const Actions::Spec spec{names.at(key),
                                 letter,
                                 {},
                                 [key](const Item& item) { return channelFor(item, key).has_value(); },
                                 isAlone};
        QAction* const action = actions.addEdit(menu, spec, [=](Item& item) {
            item.showAlone(isAlone(item) ? std::nullopt : channelFor(item, key));
        });

        action->setIconText(letter);
        action->setToolTip(Actions::tr("%1, alone (%2)").arg(names.at(key), letter));
        actions.addTool(*action, [](const Item& item) { return !item.groups.empty(); })
            .setAccessibleName(names.at(key));
    }
}

void addCtWindows(Actions& actions, QMenu& menu) {
    const auto isGrey = [](const Item& item) { return !item.dataset->isColour; };
    for (int key = 1; const auto& [name, level, width] : {std::tuple(Actions::tr("Soft Tissue"), 40.0, 400.0),
                                                          {Actions::tr("Lung"), -600, 1500},
                                                          {Actions::tr("Bone"), 400, 1800},
                                                          {Actions::tr("Brain"), 40, 80},
                                                          {Actions::tr("Liver"), 60, 160},
                                                          {Actions::tr("Vessels"), 300, 600}}) {
        const ValueRange range{level - (width / 2), level + (width / 2)};
        actions.addEdit(menu,
                        {Actions::tr("%1 (level %2, width %3)").arg(name).arg(level).arg(width),
                         QString("Alt+%1").arg(key++),
                         {},
                         isGrey,
                         [range](const Item& item) { return item.view.valueTone.range == range; }},
                        [range](Item& item) { item.view.valueTone.setRange(range); });
    }
}

}  // namespace

void addColourMenu(Actions& actions, QMenu& menu, Workbench& bench) {
    actions.tools().addSeparator();
    actions.add(menu, {Actions::tr("&Automatic Range"), Qt::Key_W, "circle-half", anyItem},
                [&bench] { bench.ranges.fit(); });
    actions.add(menu, {Actions::tr("&Full Range"), Actions::tr("Shift+W"), {}, anyItem},
                [&bench] { bench.ranges.showAll(); });
    actions.add(menu,
                {Actions::tr("Range &over All Frames"),
                 Actions::tr("Ctrl+Shift+W"),
                 {},
                 [](const Item& item) { return item.dataset->layout.frames > 1; }},
                [&bench] { bench.ranges.showAllFrames(); });
    actions.add(
        menu,
        {Actions::tr("&Logarithmic Range"),
         Actions::tr("Ctrl+Shift+G"),
         {},
         anyItem,
         [](const Item& item) { return item.view.tone().isLogarithmic; }},
        [&bench] { bench.ranges.setLogarithmic(!bench.document.current()->view.tone().isLogarithmic); });
    addCtWindows(actions, *menu.addMenu(Actions::tr("CT &Window")));
    for (const auto& [text, key, stops] : {std::tuple(Actions::tr("Exposure &Up"), "E", 0.5),
                                           {Actions::tr("Exposure &Down"), "Shift+E", -0.5}})
        actions.addEdit(menu, {text, QKeySequence(key), {}, anyItem}, [stops = stops](Item& item) {
            item.view.tone().setExposure(item.view.tone().exposure + stops);
        });
    menu.addSeparator();
    actions.addSwitch(menu, {Actions::tr("Encode Linear Light as &sRGB"), Qt::Key_L},
                      [](ViewState& view) -> bool& { return view.tone().encodesSrgb; });
    actions.addEdit(menu,
                    {Actions::tr("Next &Tone Mapping"),
                     Actions::tr("Ctrl+T"),
                     {},
                     [](const Item& item) { return item.view.tone().showsLight(); }},
                    [](Item& item) {
                        ViewTransform& transform = item.view.tone().transform;
                        transform = {static_cast<ViewTransform::Kind>(
                            transform.usesOcio() ? 0 : static_cast<int>(transform.kind) + 1)};
                    });
    actions.addSwitch(menu, {Actions::tr("Alpha over a Chec&kerboard"), Qt::Key_K, {}, &Item::hasAlpha},
                      [](ViewState& view) -> bool& { return view.checkerboard; });
    menu.addSeparator();
    for (const auto& [spec, mark] :
         {std::pair(Actions::Spec{Actions::tr("Mark &NaN")}, &Marks::nan),
          {{Actions::tr("Mark &Infinities")}, &Marks::infinite},
          {{Actions::tr("Mark Ne&gative Values"), Actions::tr("Shift+N"), "dash-circle", {}, {}, hasFloats},
           &Marks::negative},
          {{Actions::tr("Mark &Clipped Values"),
            Actions::tr("Shift+C"),
            "exclamation-diamond",
            {},
            {},
            hasFloats},
           &Marks::clipped}})
        actions.addSwitch(menu, spec, [mark = mark](ViewState& view) -> bool& { return view.marks.*mark; });
    menu.addSeparator();
    actions.addEdit(
        menu,
        {Actions::tr("Next View of Nor&mals"), Actions::tr("Ctrl+Shift+M"), {}, TextureControls::appliesTo},
        [](Item& item) {
            NormalView::Style& style = item.view.normals.style;
            style = static_cast<NormalView::Style>((static_cast<int>(style) + 1) % 4);
        });
    addChannels(actions, menu);
}

}  // namespace texelscope
