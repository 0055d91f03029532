#include "core/view/ImageNames.h"
#include "core/view/Wording.h"

#include "core/view/export/ShellCommand.h"
#include "ui/dialogs/FileDialogs.h"
#include "ui/menus/Menus.h"

#include "core/engine/analysis/CountingSteps.h"
#include "core/engine/analysis/ObjectCsv.h"
#include "core/engine/steps/Filters.h"
#include "core/engine/steps/Threshold.h"
#include "core/scene/items/ItemObjects.h"
#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace texelscope {
namespace {

bool isFiltered(const Item& item) {
    return !runningSteps(item.work.stack).empty();
}

bool listsObjects(const Item& item) {
    return listedItemOf(item) != nullptr;
}

/// Whether an item's steps have labelled objects, which are there to be measured.
bool countsObjects(const Item& item) {
    return hasObjects(item) && item.graph.result()->description().kind == ValueKind::Labels &&
           std::ranges::any_of(topologicalOrder(item.graph.result()), [](const SharedNode& node) {
               return !node->isSource() && algorithmIn(node->operation({})) != nullptr;
           });
}

void copyAsCommand(Workbench& bench, bool measures) {
    const Item& scene = *bench.document.current();
    const Item& item = measures ? *listedItemOf(scene) : scene;
    const int valuesId =
        scene.view.objects.valuesId != 0 || &item == &scene ? scene.view.objects.valuesId : scene.id;
    ItemCopies items = itemsBehind({item.id, valuesId}, bench.document.finder());
    items.at(item.id).view.objects.valuesId = valuesId;
    const auto refuse = [&bench, name = qt(item.original->name)](const std::exception_ptr& failure) {
        if (!isA<Cancelled>(failure))
            bench.messages.post({Severity::Error,
                                 Actions::tr("No command was copied for %1: %2").arg(name, textOf(failure))});
    };
    bench.jobs.read(
        {.label = Actions::tr("Checking the command"), .onFailure = refuse},
        [measures, id = item.id, items = std::move(items)](const Task&) {
            return qt(measures ? measureCommandFor(id, items) : filterCommandFor(id, items));
        },
        [&bench](const QString& command) {
            QApplication::clipboard()->setText(command);
            bench.messages.post({Severity::Notice, Actions::tr("Copied: %1").arg(command)});
        });
}

void countObjects(Workbench& bench) {
    const Item& item = *bench.document.current();
    bench.jobs.compute(
        {Actions::tr("Sizing up the objects"), {Priority::Statistics, "counting steps"}},
        [image = item.shownImage().imageOf(item.graph.result()),
         channel = item.view.channel](DeviceContext& context, const Task& task) {
            return countingStepsFor(context, image, channel, task);
        },
        [&bench, id = item.id, before = item.work.stack](const Steps& steps) {
            const Item* const now = bench.document.current();
            if (now == nullptr || now->id != id || now->work.stack != before) return;
            bench.stacks.addAll(steps);
            if (std::ranges::none_of(steps,
                                     [](const Step& step) { return step.filter == filterNamed("split"); }))
                bench.messages.post(
                    {Severity::Notice,
                     Actions::tr("%1 is too large to be split in memory, so objects that touch count as one.")
                         .arg(qt(now->original->name))});
        });
}

void exportObjects(Workbench& bench, QWidget& window) {
    const Item& item = *bench.document.current();
    const std::shared_ptr<const ObjectListing> listing =
        bench.objects.isCurrent() ? bench.objects.listing() : nullptr;
    // A table that is out of date or out of sight is measured for the file.
    const Item* const values = bench.document.find(item.view.objects.valuesId);
    const auto write = [&engine = bench.jobs.engine(), listing, labels = labelsOf(*listedItemOf(item)),
                        under = values != nullptr ? values->graph.result() : valuesUnder(item),
                        image = listedImageOf(item)](const std::filesystem::path& path, const Task& task) {
        const auto measure = [&](DeviceContext& context, const Task& running) {
            return std::make_shared<const ObjectTable>(
                ObjectTable::of(context, MeasuredImages::of(labels.node, under, image), running));
        };
        writeObjects(std::array{ObjectRows{{},
                                           image.frame,
                                           listing ? listing->table : engine.call(measure, task),
                                           listing ? listing->order : nullptr}},
                     path, task);
        return Warnings();
    };
    askForFileToSave(bench, &window, Actions::tr("Export the Objects"),
                     fileStemOf(*listedItemOf(item)) + "-objects", "csv",
                     [&bench, write](const std::filesystem::path& path) {
                         bench.exporter.exportFile(path, std::bind_front(write, path));
                     });
}

/// Whether an item is compared with another whose texels lie elsewhere.
bool isOffGridOfReference(const Document& document, const Item& item) {
    const Comparing& comparing = item.view.comparing;
    const Item* const reference = document.find(comparing.referenceId);
    if (reference == nullptr || item.comparesWithOriginal() || !item.isComplete()) return false;
    return comparing.reference ? comparing.isByIndex : item.size() != reference->size();
}

void regridOntoReference(Workbench& bench) {
    const Item& item = *bench.document.current();
    const ImageNames names(item, item.work.stack.size(), bench.document.items());
    const auto append = [&](Stack& stack, Bindings& bindings) {
        stack.push_back({Step::parse("regrid:like=" + names.ofItem(item.view.comparing.referenceId))});
        names.adopt(stack, bindings);
    };
    if (const std::exception_ptr failure = failureOf([&] { bench.stacks.editWithBindings(append); }))
        bench.messages.post({Severity::Error, textOf(failure)});
}

/// A step as the window adds it. A threshold that passed everything would leave nothing to see, and a
/// projection through one slice would change nothing.
Step firstStepOf(const SharedFilter& filter, const Item& item) {
    if (filter == filterNamed("project") && item.size().z == 1 && item.dataset->layout.frames > 1)
        return Step::parse("project:axis=t,mode=mean");
    Step step(filter);
    if (ThresholdArguments::of(step)) ThresholdArguments{LevelMethod::Otsu}.putInto(step);
    return step;
}

void toggleWipe(Item& item) {
    Comparing& comparing = item.view.comparing;
    const bool wipes = item.comparesWithOriginal() && comparing.mode == CompareMode::Wipe;
    comparing.referenceId = wipes ? 0 : item.id;
    comparing.mode = wipes ? CompareMode::Toggle : CompareMode::Wipe;
}

/// Adds an action for each filter to `menu`, and returns a second menu of those alone. The groups are
/// submenus, because one list of all filters is higher than a laptop's screen.
QMenu* addSteps(Actions& actions, QMenu& menu, Workbench& bench, QWidget& window) {
    // The titles follow the order of `filterGroups`. The filters of any further group get no submenu.
    const QStringList titles{Actions::tr("&Smoothing"), Actions::tr("&Morphology"),
                             Actions::tr("&Edges"),     Actions::tr("&Intensity"),
                             Actions::tr("Ob&jects"),   Actions::tr("Com&bining"),
                             Actions::tr("&Geometry"),  Actions::tr("Vector &Fields")};
    qsizetype index = 0;
    for (const std::vector<SharedFilter>& group : filterGroups()) {
        QMenu* const holder = index < titles.size() ? menu.addMenu(titles[index++]) : &menu;
        holder->setToolTipsVisible(holder != &menu);
        for (const SharedFilter& filter : group) {
            const bool isKernel = filter->name == kernelFilter().name;
            QAction* const action =
                actions.add(*holder,
                            {isKernel ? Actions::tr("Your Own Kernel…")
                                      : qt(filter->title) + (filter->fromFile ? "…" : ""),
                             {},
                             {},
                             anyItem},
                            [=, &bench, &window] {
                                if (isKernel)
                                    askForKernel(bench, &window);
                                else if (filter->fromFile)
                                    askForColourTable(bench, &window);
                                else
                                    bench.stacks.add(firstStepOf(filter, *bench.document.current()));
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

FilterActions addFilterMenu(Actions& actions, QMenu& menu, Workbench& bench, QWidget& window) {
    QMenu* const steps = addSteps(actions, menu, bench, window);
    QAction* const count = actions.add(menu,
                                       {Actions::tr("Cou&nt Objects"),
                                        Actions::tr("Ctrl+Shift+N"),
                                        {},
                                        [](const Item& item) { return item.isComplete(); }},
                                       [&bench] { countObjects(bench); });
    count->setToolTip(
        Actions::tr("Add steps that smooth, threshold, split touching objects and drop the small ones. "
                    "They give the number and sizes of nuclei or pores, and the porosity"));
    steps->addAction(count);
    menu.addSeparator();
    actions.addEdit(menu,
                    {Actions::tr("Show the &Original\tHold O"),
                     {},
                     {},
                     [](const Item& item) { return !item.work.stack.empty(); },
                     &Item::showsOriginal},
                    [](Item& item) { item.showsOriginal = !item.showsOriginal; });
    const auto canWipe = [](const Item& item) {
        return item.comparesWithOriginal() ||
               (isFiltered(item) && shapeMismatch(*item.dataset, item.originalNode()->description()).empty());
    };
    const auto wipes = [](const Item& item) {
        return item.comparesWithOriginal() && item.view.comparing.mode == CompareMode::Wipe;
    };
    const auto isOffGrid = std::bind_front(isOffGridOfReference, std::cref(bench.document));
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
                    [&bench] { copyAsCommand(bench, countsObjects(*bench.document.current())); }),
        actions.add(menu, {Actions::tr("Copy the Measure Comman&d"), {}, {}, listsObjects},
                    [&bench] { copyAsCommand(bench, true); }),
        actions.add(menu,
                    {Actions::tr("Export the O&bjects as CSV…"),
                     {},
                     {},
                     [](const Item& item) { return listsObjects(item) && listedItemOf(item)->isComplete(); }},
                    [&bench, &window] { exportObjects(bench, window); }),
        actions.add(menu, {Actions::tr("Regrid onto the Re&ference"), {}, {}, isOffGrid},
                    [&bench] { regridOntoReference(bench); })};
    made.regridOntoReference->setToolTip(
        Actions::tr("Add a step that resamples this item onto its reference's grid, by position"));
    actions.showWhile(made.regridOntoReference, isOffGrid);
    actions.showWhile(made.copyMeasureCommand, listsObjects);
    actions.showWhile(made.exportObjects, listsObjects);
    actions.showWhile(actions.add(menu, {Actions::tr("Copy the Filter Co&mmand"), {}, {}, countsObjects},
                                  [&bench] { copyAsCommand(bench, false); }),
                      countsObjects);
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
                 [](const Item& item) { return !item.work.stack.empty(); }},
                [&bench] { bench.stacks.edit([](Stack& stack) { stack.clear(); }); });
    return made;
}

}  // namespace texelscope
