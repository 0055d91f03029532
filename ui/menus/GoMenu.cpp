#include <QMenu>

#include "core/scene/slices/Planes.h"
#include "core/view/Wording.h"
#include "ui/dialogs/Dialogs.h"
#include "ui/menus/Menus.h"

namespace texelscope {
namespace {

/// A pair of actions that step through a dataset's images of one kind.
void addSteps(Actions& actions, QMenu& menu, const QString& noun, const char* nextKey,
              const char* previousKey, std::int64_t Layout::* count,
              const std::function<void(Item&, int)>& stepBy) {
    const auto hasSeveral = [count](const Item& item) { return item.dataset->layout.*count > 1; };
    for (const auto& [text, key, step] :
         {std::tuple(Actions::tr("Next %1"), nextKey, 1), {Actions::tr("Previous %1"), previousKey, -1}})
        actions.addEdit(menu, {text.arg(noun), QKeySequence(key), {}, hasSeveral},
                        [stepBy, step = step](Item& item) { stepBy(item, step); });
}

void addPlaying(Actions& actions, QMenu& menu, Player& player) {
    const auto hasFrames = [](const Item& item) { return item.dataset->layout.frames > 1; };
    actions.add(menu, {Actions::tr("P&lay or Pause"), Qt::Key_P, {}, hasFrames},
                [&] { player.setPlaying(!player.isPlaying()); });
    for (const auto& [text, flag] :
         {std::pair(Actions::tr("L&oop"), &Player::Settings::loops),
          {Actions::tr("S&kip Frames to Keep the Rate"), &Player::Settings::skips}})
        actions.add(
            menu,
            {text, {}, {}, hasFrames, [&, flag = flag](const Item&) { return player.settings().*flag; }},
            [&, flag = flag] {
                Player::Settings settings = player.settings();
                settings.*flag = !(settings.*flag);
                player.setSettings(settings);
            });
}

void addItemSteps(Actions& actions, QMenu& menu, Workbench& bench) {
    const auto showRow = [&bench](int row) {
        if (row < bench.document.rowCount()) bench.loader.show(bench.document.items()[row].id);
    };
    const auto stepItem = [&bench, showRow](int step) {
        const int count = bench.document.rowCount();
        showRow((bench.document.rowOf(bench.loader.chosen()) + step + count) % count);
    };
    actions.add(menu, {Actions::tr("Next &Item"), Actions::tr("Ctrl+Tab"), {}, anyItem},
                [=] { stepItem(1); });
    actions.add(menu, {Actions::tr("Previous I&tem"), Actions::tr("Ctrl+Shift+Tab"), {}, anyItem},
                [=] { stepItem(-1); });
    QMenu* const numbered = menu.addMenu(Actions::tr("To an Ite&m"));
    for (int row = 0; row < 9; ++row) {
        QAction* const action =
            numbered->addAction({}, QKeySequence(Qt::Key_1 + row), numbered, [=] { showRow(row); });
        const auto follow = [&document = bench.document, numbered, action, row] {
            numbered->setEnabled(document.rowCount() > 0);
            action->setVisible(row < document.rowCount());
            if (row < document.rowCount())
                action->setText(plainCaption(qt(document.items()[row].original->name)));
        };
        QObject::connect(&bench.document, &Document::rowsInserted, action, follow);
        QObject::connect(&bench.document, &Document::rowsRemoved, action, follow);
        QObject::connect(&bench.document, &Document::rowsMoved, action, follow);
        follow();
    }
}

}  // namespace

void addGoMenu(Actions& actions, QMenu& menu, Workbench& bench, ViewArea& views) {
    actions.add(menu, {Actions::tr("To a &Position…"), Actions::tr("Ctrl+G"), {}, anyItem},
                [&] { askForPosition(bench, views.window()); });
    actions.add(menu, {Actions::tr("To the Next &NaN or Infinity"), Qt::Key_N, {}, anyItem}, [&bench] {
        bench.cursor.hover(std::nullopt);
        bench.goToNextNonFinite();
    });
    actions.add(
        menu,
        {Actions::tr("To the Largest &Error"),
         Qt::Key_J,
         {},
         [](const Item& item) { return item.view.comparing.reference && !item.comparesWithOriginal(); }},
        [&bench] {
            bench.cursor.hover(std::nullopt);
            bench.comparer.goToLargestError();
        });
    for (const auto& [text, key, rows] : {std::tuple(Actions::tr("To the Next E&xtreme Texel"), "Ctrl+J", 1),
                                          {Actions::tr("To the Previous Extreme Texel"), "Ctrl+Shift+J", -1}})
        actions.add(menu, {text, QKeySequence(key), {}, anyItem}, [&bench, rows = rows] {
            bench.cursor.hover(std::nullopt);
            bench.extremes.step(rows);
        });

    menu.addSeparator();
    const auto stepSlice = [&](int step) {
        bench.document.editItem(
            [&](Item& item) { stepCrosshair(item, views.activeAxis(), views.activeAxis(), step); });
        bench.cursor.hover(std::nullopt);
    };
    actions.add(menu, {Actions::tr("Next Slice"), Qt::Key_PageUp, {}, &Item::isVolume},
                [=] { stepSlice(1); });
    actions.add(menu, {Actions::tr("Previous Slice"), Qt::Key_PageDown, {}, &Item::isVolume},
                [=] { stepSlice(-1); });
    addSteps(actions, menu, Actions::tr("Mip"), "M", "Shift+M", &Layout::levels, [](Item& item, int step) {
        item.setLevel(static_cast<double>(item.view.subresource.level + step));
    });
    addSteps(actions, menu, Actions::tr("Face"), "]", "[", &Layout::faces, [](Item& item, int step) {
        showFace(item, static_cast<int>(item.view.subresource.face + step + 6) % 6);
    });
    addSteps(actions, menu, Actions::tr("Layer"), "}", "{", &Layout::layers,
             [](Item& item, int step) { item.view.subresource.layer += step; });
    addSteps(actions, menu, Actions::tr("Frame"), ".", ",", &Layout::frames,
             [](Item& item, int step) { item.view.subresource.frame += step; });
    addPlaying(actions, menu, bench.player);

    menu.addSeparator();
    addItemSteps(actions, menu, bench);
}

}  // namespace texelscope
