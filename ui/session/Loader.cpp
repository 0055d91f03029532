#include "ui/session/Loader.h"

#include "core/io/Open.h"
#include "core/io/formats/raw/Raw.h"
#include "core/scene/opening/InheritedView.h"
#include "core/scene/opening/Openings.h"
#include "core/view/Wording.h"
#include "core/view/WorkSummary.h"
#include "ui/session/Alternatives.h"

#include "core/io/audit/TextureFiles.h"
#include <fmt/core.h>

namespace texelscope {
namespace {

constexpr std::string_view loadKey = "load";

}  // namespace

Loader::Loader(Document& document, StackEditor& stacks, Jobs& jobs, Messages& messages)
    : m_document(&document), m_jobs(&jobs), m_messages(&messages), m_starts(document) {
    connect(&stacks, &StackEditor::aboutToRead, this, [this](int id) { m_starts.bringStepsForward(id); });
}

void Loader::open(const std::vector<std::filesystem::path>& paths, const Opening& opening,
                  const InitialView& start) {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& path : paths) {
        if (hasExtension(path, workspaceExtension))
            Q_EMIT workspaceAsked(path);
        else
            files.push_back(path);
    }
    open(files, opening, start, true);
}

void Loader::open(const std::vector<std::filesystem::path>& paths, const Opening& opening,
                  const InitialView& start, bool asSeries) {
    if (paths.empty()) return;
    const bool mayBrowse = paths.size() == 1 && opening.options == OpenOptions() && !opening.dataset &&
                           !opening.selection.region && start.steps.empty() && start.others.empty() &&
                           start.overlays.empty();
    const auto list = [=](const Task& task) {
        if (mayBrowse && isFolderOfTextures(paths.front())) return std::vector<Listing>();
        std::vector<Listing> listings = listingsOf(paths, opening, asSeries, task);
        for (const OtherInput& other : start.others) listings.push_back(listingOf(other.path, other.opening));
        for (const OtherInput& other : start.overlays)
            listings.push_back(listingOf(other.path, other.opening));
        return listings;
    };
    const auto take = [this, start, asSeries, folder = paths.front()](std::vector<Listing> listings) {
        if (listings.empty()) {
            Q_EMIT browserAsked(folder);
            return;
        }
        const std::span own =
            std::span(listings).first(listings.size() - start.others.size() - start.overlays.size());
        const int shownId = chosen();
        const int firstRow = m_document->rowCount();
        const auto view = std::make_shared<InitialView>(start);
        addListings(own, view);
        const auto first = std::ranges::find(own, nullptr, &Listing::failure);
        if (first == own.end()) return;
        const Item& item = first->items[first->preferred];
        std::vector<int> ids = m_document->ids();
        ids.erase(ids.begin(), ids.begin() + firstRow);
        std::size_t index = own.size();
        for (const OtherInput& other : start.others)
            view->bindings[other.name] = addOtherInput(listings[index++], item.id);
        std::vector<int> layerIds;
        while (index < listings.size()) layerIds.push_back(addOtherInput(listings[index++], item.id));
        load(item, true);
        if (layerIds.empty())
            Q_EMIT listed(ids, shownId);
        else
            Q_EMIT layersAsked(item.id, layerIds);
        if (const auto offer = asSeries ? alternativeTo(*first, *this, *m_document) : std::nullopt)
            m_messages->post(*offer);
    };
    m_jobs->read({.label = tr("Opening %1").arg(qt(displayName(paths.front())))}, list, take);
}

int Loader::addOtherInput(Listing& listing, int shownId) {
    addListings({&listing, 1}, nullptr);
    if (listing.failure) return m_document->newId();
    const Item& item = listing.items[listing.preferred];
    // An item cannot read its own result, so its dataset is listed a second time.
    if (item.id == shownId) return m_document->add(item);
    // A dataset beside the one on screen has been listed with the steps that are to read it.
    m_starts.erase(item.id);
    return item.id;
}

/// What is open already is not listed twice. Of each listing's items, only the preferred one stays valid, and
/// it gets its id.
void Loader::addListings(std::span<Listing> listings, const std::shared_ptr<const InitialView>& start) {
    std::set<std::string_view> names;
    for (const Listing& listing : listings)
        for (const Item& item : listing.items) names.insert(item.original->name);
    std::map<std::string, std::string> identities;
    std::map<std::pair<std::string, std::string>, int> listed;
    for (const Item& item : m_document->items()) {
        if (!item.hasFile() || !names.contains(item.original->name)) continue;
        std::string& identity = identities[item.path.string()];
        if (identity.empty()) identity = identityOf(item.path);
        listed.try_emplace({identity, item.original->name}, item.id);
    }

    std::vector<Item> added;
    added.reserve(names.size());
    for (Listing& listing : listings) {
        if (listing.failure) {
            report(listing.path, listing.failure);
            continue;
        }
        for (Item& item : listing.items) {
            if (const auto same = listed.find({listing.identity, item.original->name});
                same != listed.end()) {
                item.id = same->second;
                continue;
            }
            item.id = item.rangeGroup = m_document->newId();
            if (start) m_starts.set(item.id, start);
            added.push_back(&item == &listing.items[listing.preferred] ? item : std::move(item));
        }
    }
    m_document->insert(std::move(added));
}

void Loader::report(const std::filesystem::path& path, const std::exception_ptr& failure) {
    if (!isA<UnknownFormat>(failure))
        Q_EMIT m_jobs->failed(failure);
    else if (hasRawExtension(path))
        Q_EMIT needsRawLayout(path);
    else
        m_messages->post({Severity::Error,
                          textOf(failure),
                          tr("Open as raw data…"),
                          [this, path] { Q_EMIT needsRawLayout(path); },
                          {},
                          {},
                          "unknown format"});
}

void Loader::openAsFrames(const std::vector<std::filesystem::path>& files) {
    open({absolute(files.front()).parent_path()},
         {.options = {.files = files.size() > 1 ? files : std::vector<std::filesystem::path>(),
                      .asFrames = true}});
}

void Loader::openCombined(const std::vector<int>& ids) {
    std::vector<const Item*> components(ids.size());
    std::ranges::transform(ids, components.begin(), m_document->finder());
    open({components.front()->path}, openingOfField(components));
}

void Loader::openPart(const Region& shown) {
    const Item& item = *m_document->current();
    const ViewState& view = item.view;
    const InitialView start{.range = view.valueTone.range,
                            .colourMap = view.valueTone.colourMap,
                            .transfer = view.transfer,
                            .steps = runningSteps(item.work.stack),
                            .bindings = item.work.bindings};
    if (const std::exception_ptr failure =
            failureOf([&] { open({item.path}, openingOfPart(item, shown), start); }))
        m_messages->post({Severity::Error, textOf(failure)});
}

void Loader::openResult(int stepId) {
    const Item& source = *m_document->current();
    const Step& step = source.graph.applied.at(source.graph.indexOf(stepId).value()).step;
    const Dataset like{.name = fmt::format("{} › {}", source.original->name,
                                           step.resultName.empty() ? step.filter->title
                                                                   : std::string_view(step.resultName))};
    show(m_document->add(resultItemOf({source.id, stepId}, like, m_document->finder())));
}

void Loader::show(int id) {
    const Item* const item = m_document->find(id);
    if (item == nullptr || id == chosen()) return;
    if (!item->ready) {
        load(*item, false);
        return;
    }
    m_jobs->abandon(loadKey);
    m_document->setCurrent(id);
    setPending(0);
}

void Loader::prepare(int id, const std::function<void()>& then) {
    const Item* const item = m_document->find(id);
    if (item == nullptr) return;
    // A live item gets its first look as its versions arrive.
    if (item->ready || item->isLive()) {
        then();
        return;
    }
    const Jobs::Order order{tr("Reading %1").arg(qt(item->dataset->name)),
                            {.priority = Priority::Statistics}};
    const auto take = [this, then](const Item& seen) {
        const Item* const listed = m_document->find(seen.id);
        if (listed == nullptr) return;
        if (!listed->ready) {
            succeed(seen);
            m_starts.erase(seen.id);
            warnOf(*seen.dataset);
        }
        then();
    };
    m_jobs->read(
        order,
        [item = *item](const Task& task) {
            item.dataset->source->prepare(task);
            return item;
        },
        [=, this](const Item& decoded) {
            m_jobs->compute({order.label, {.priority = Priority::Statistics}},
                            std::bind_front(initialItem, decoded, m_starts.viewFor(decoded.id)), take);
        });
}

void Loader::reload(const std::optional<OpenOptions>& options) {
    const Item* const current = m_document->current();
    if (current == nullptr || !current->hasFile()) return;
    Opening opening = current->opening;
    if (options) opening = {*options, opening.dataset, {}, opening.components};
    for (DatasetPlace& component : opening.components)
        if (options)
            std::tie(component.options.spacing, component.options.unit) =
                std::tie(options->spacing, options->unit);
    if (options) m_corrected.insert(current->id);
    reopen(*current, opening);
}

void Loader::reopen(const Item& item, const Opening& opening) {
    m_jobs->read(
        {.label = tr("Opening %1").arg(qt(item.dataset->name))},
        [path = item.path, opening](const Task&) { return listingOf(path, opening); },
        [this, id = item.id](Listing listing) {
            if (m_document->find(id) == nullptr) return;
            if (listing.failure) {
                report(listing.path, listing.failure);
                return;
            }
            listing.items[listing.preferred].id = id;
            load(listing.items[listing.preferred], true);
        });
}

void Loader::load(const Item& item, bool isFresh) {
    const auto giveUp = [this, id = item.id, isFresh](const std::exception_ptr& failure) {
        const Item* const listed = m_document->find(id);
        if (listed != nullptr && listed->hasFile() && !isFresh && isA<StaleFile>(failure)) {
            reopen(*listed, listed->opening);
            setPending(0);
            return;
        }
        // An item that only lacks room stays listed, to be tried again, and so does one that has work on it.
        if (listed != nullptr && listed->hasFile() && !listed->ready &&
            WorkSummary(listed->work, listed->view).isEmpty() &&
            (isA<FileError>(failure) || isA<Cancelled>(failure)))
            close(id);
        setPending(0);
        m_refused = id;
        Q_EMIT m_jobs->failed(failure);
    };
    const auto order = [giveUp, name = qt(item.dataset->name)] {
        return Jobs::Order{tr("Reading %1").arg(name),
                           {.priority = Priority::Statistics, .key = std::string(loadKey)},
                           giveUp};
    };
    const auto decode = [item](const Task& task) {
        item.dataset->source->prepare(task);
        return item;
    };

    m_jobs->read(order(), decode, [=, this](const Item&) {
        const Item* const listed = m_document->find(item.id);
        const auto look = [item, replaces = listed != nullptr && listed->ready,
                           view = m_starts.viewFor(item.id)](DeviceContext& context, const Task& task) {
            return replaces ? withInitialLook(item, true, context, task)
                            : initialItem(item, view, context, task);
        };
        m_jobs->compute(order(), look, [this](const Item& seen) { arrive(seen); });
    });
    setPending(item.id);
}

void Loader::succeed(Item item) {
    succeedAll({std::move(item)});
}

void Loader::succeedAll(std::vector<Item> items) {
    std::vector<std::shared_ptr<const Dataset>> outdated;
    for (Item& item : items) {
        const Item* const listed = m_document->find(item.id);
        if (listed == nullptr) {
            if (!item.origin) outdated.push_back(item.original);
            continue;
        }
        if (listed->original->source != item.original->source && item.hasFile())
            outdated.push_back(listed->original);
        inheritView(item, *listed);
    }
    release(std::move(outdated));
    m_document->replaceAll(std::move(items));
}

void Loader::arrive(const Item& item) {
    succeed(item);
    if (m_document->find(item.id) == nullptr) return;
    m_document->setCurrent(item.id);
    if (const std::shared_ptr<const InitialView> start = m_starts.find(item.id)) {
        m_starts.erase(item.id);
        // The item has just taken the framing and range of those that it is linked to, which the start
        // overrules.
        m_document->editItem([&](Item& shown) { applyStart(shown, *start); });
        if (const std::exception_ptr failure =
                failureOf([this] { m_document->current()->requireComplete(); }))
            m_messages->post({Severity::Error, textOf(failure)});
    }
    setPending(0);
    warnOf(*item.dataset);
    Q_EMIT opened(item.path);
}

void Loader::warnOf(const Dataset& dataset) {
    for (const Warning& warning : dataset.warnings) m_messages->post(messageOf(warning, dataset.name));
}

void Loader::closeAll(std::span<const int> ids, bool showsNext) {
    int row = m_document->rowCount();
    std::vector<std::shared_ptr<const Dataset>> datasets;
    for (const int id : ids) {
        const Item* const item = m_document->find(id);
        if (item == nullptr) continue;
        row = std::min(row, m_document->rowOf(id));
        if (id == m_pending) m_jobs->abandon(loadKey);
        if (!item->origin) datasets.push_back(item->original);
        m_starts.erase(id);
    }
    if (row == m_document->rowCount()) return;
    release(std::move(datasets));
    m_document->remove(ids);
    setPending(m_document->find(m_pending) == nullptr ? 0 : m_pending);
    if (showsNext && chosen() == 0 && m_document->rowCount() > 0)
        show(m_document->items().at(std::min(row, m_document->rowCount() - 1)).id);
}

void Loader::release(std::vector<std::shared_ptr<const Dataset>> datasets) {
    if (datasets.empty()) return;
    const auto forget = [datasets = std::move(datasets)](DeviceContext& context, const Task&) {
        context.forget([&](const ImageRequest& held) {
            return std::ranges::any_of(datasets,
                                       [&](const auto& dataset) { return held.node->uses(*dataset); });
        });
        context.forget(datasets.back());  // This overload also hands the freed memory back, which is slow.
        return true;
    };
    m_jobs->compute({}, forget, [](bool) {});
}

void Loader::releaseIfClosed(const Item& item) {
    const auto hasItsSource = [&](const Item& open) {
        return open.original->source == item.original->source;
    };
    if (std::ranges::none_of(m_document->items(), hasItsSource))
        release({item.origin ? item.input->source() : item.original});
}

int Loader::chosen() const {
    const Item* const current = m_document->current();
    return m_pending != 0 || current == nullptr ? m_pending : current->id;
}

void Loader::setPending(int id) {
    m_pending = id;
    m_refused = 0;
    Q_EMIT chosenChanged();
}

}  // namespace texelscope
