#include "core/view/Wording.h"

#include "core/view/export/ShellCommand.h"
#include "ui/dialogs/Dialogs.h"
#include "ui/menus/Menus.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace texelscope {
namespace {

bool isFiltered(const Item& item) {
    return !runningSteps(item.view.stack).empty();
}

void copyAsCommand(Workbench& bench) {
    const Item& item = *bench.document.current();
    const auto refuse = [&bench, name = qt(item.original->name)](const std::exception_ptr& failure) {
        if (!isA<Cancelled>(failure))
            bench.messages.post({Severity::Error,
                                 Actions::tr("No command was copied for %1: %2").arg(name, textOf(failure))});
    };
    bench.jobs.read(
        {.label = Actions::tr("Checking the command"), .onFailure = refuse},
        [id = item.id, items = itemsBehind({item.id}, bench.document.finder())](const Task&) {
            return qt(filterCommandFor(id, items));
        },
        [&bench](const QString& command) {
            QApplication::clipboard()->setText(command);
            bench.messages.post({Severity::Notice, Actions::tr("Copied: %1").arg(command)});
        });
}

void toggleWipe(Item& item) {
    Comparing& comparing = item.view.comparing;
    const bool wipes = item.comparesWithOriginal() && comparing.mode == CompareMode::Wipe;
    comparing.referenceId = wipes ? 0 : item.id;
    comparing.mode = wipes ? CompareMode::Flip : CompareMode::Wipe;
}

/// Adds an action for each filter to `menu`, and returns a second menu of those alone. The groups are
/// submenus, because one list of all filters is higher than a laptop's screen.
QMenu* addSteps(Actions& actions, QMenu& menu, Workbench& bench, QWidget& window) {
    // The titles follow the order of `filterGroups`. The filters of any further group get no submenu.
    const QStringList titles{Actions::tr("&Smoothing"),    Actions::tr("&Morphology"),
                             Actions::tr("&Edges"),        Actions::tr("&Intensity"),
                             Actions::tr("Com&bining"),    Actions::tr("&Geometry"),
                             Actions::tr("Vector &Fields")};
    qsizetype index = 0;
    for (const std::vector<SharedFilter>& group : filterGroups()) {
        QMenu* const holder = index < titles.size() ? menu.addMenu(titles[index++]) : &menu;
        holder->setToolTipsVisible(holder != &menu);
        for (const SharedFilter& filter : group) {
            const bool needsFile = static_cast<bool>(filter->fromFile);
            QAction* const action = actions.add(
                *holder, {needsFile ? Actions::tr("Your Own Kernel…") : qt(filter->title), {}, {}, anyItem},
                [=, &bench, &window] {
                    if (needsFile)
                        askForKernel(bench, &window);
                    else
                        bench.stacks.add(Step(filter));
                });
            action->setToolTip(qt(filter->summary));
        }
    }
    auto* const steps = new QMenu(&window);
    steps->setToolTipsVisible(true);
    steps->addActions(menu.actions());
    return steps;
}

}  // namespace

FilterActions addFilterMenu(Actions& actions, Workbench& bench, QWidget& window) {
    QMenu& menu = actions.addMenu(Actions::tr("Fi&lter"));
    QMenu* const steps = addSteps(actions, menu, bench, window);
    menu.addSeparator();
    actions.addSwitch(menu,
                      {Actions::tr("Show the &Original\tHold O"),
                       {},
                       {},
                       [](const Item& item) { return !item.view.stack.empty(); }},
                      [](ViewState& view) -> bool& { return view.showsOriginal; });
    const auto canWipe = [](const Item& item) {
        return item.comparesWithOriginal() ||
               (isFiltered(item) && shapeMismatch(*item.dataset, *item.original).empty());
    };
    const auto wipes = [](const Item& item) {
        return item.comparesWithOriginal() && item.view.comparing.mode == CompareMode::Wipe;
    };
    const FilterActions made{
        steps,
        actions.addEdit(menu,
                        {Actions::tr("&Wipe to the Original"), Actions::tr("Shift+O"), {}, canWipe, wipes},
                        toggleWipe),
        actions.add(menu,
                    {Actions::tr("&Copy as Command"),
                     Actions::tr("Ctrl+Shift+C"),
                     {},
                     [](const Item& item) { return isFiltered(item) || item.origin; }},
                    [&bench] { copyAsCommand(bench); })};
    actions.add(menu,
                {Actions::tr("Open the Result as an &Item"),
                 {},
                 {},
                 [](const Item& item) { return item.isComplete() && !item.graph.applied.empty(); }},
                [&bench] { bench.loader.openResult(bench.document.current()->graph.applied.back().id); });
    actions.add(menu,
                {Actions::tr("&Remove All Filters"),
                 {},
                 {},
                 [](const Item& item) { return !item.view.stack.empty(); }},
                [&bench] { bench.stacks.edit([](Stack& stack) { stack.clear(); }); });
    return made;
}

}  // namespace texelscope
