#include "ui/session/Loader.h"

#include "core/io/Open.h"
#include "core/io/formats/raw/Raw.h"
#include "core/view/Wording.h"
#include "core/view/scene/ItemWork.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

constexpr std::string_view loadKey = "load";

/// Gives a new reading of an item what still fits of the listed one's view.
void inheritView(Item& item, const Item& listed) {
    item.rangeGroup = listed.rangeGroup;
    const ImageShape& before = listed.original->layout.image;
    const ImageShape& now = item.original->layout.image;
    if (listed.ready && before.type == now.type && before.channels == now.channels) {
        // A file that has been read again has been looked at anew for labels.
        const std::optional<bool> holdsLabels = (item.isLive() ? listed : item).view.holdsLabels;
        item.view = listed.view;
        item.view.holdsLabels = holdsLabels;
        if (item.isLive() && item.view.subresource.frame == listed.original->layout.frames - 1)
            item.view.subresource.frame = item.original->layout.frames - 1;
    } else {
        item.keepWorkOf(listed.view);
    }
}

}  // namespace

void Loader::offerAlternative(const Listing& listing) {
    const Item& item = listing.items[listing.preferred];
    const QString name = qt(item.dataset->name);
    if (listing.isPartOfSeries)
        m_messages->post({Severity::Notice, tr("%1 is one file of a series.").arg(name),
                          tr("Open the series"), [this, id = item.id, path = item.path] {
                              Q_EMIT closingAsked({id}, [this, path] {
                                  open({absolute(path).parent_path()}, {.options = {.seriesOf = path}});
                              });
                          }});
    else if (const auto& files = item.opening.options.files; !files.empty() && listing.items.size() == 1)
        m_messages->post({Severity::Notice, tr("These %1 files were opened as one stack.").arg(files.size()),
                          tr("Open them separately"), [this, id = item.id, files] {
                              Q_EMIT closingAsked({id}, [this, files] { open(files, {}, {}, false); });
                          }});
    else if (!listing.numbered.empty())
        offerFrames(listing.numbered);
    else if (!listing.fields.empty())
        m_messages->post({Severity::Notice,
                          tr("%1 look like the components of a vector field.")
                              .arg(qt(listing.fields.front()).replace(',', ", ")),
                          tr("Show the field"), [this, item, field = listing.fields.front()] {
                              open({item.path}, {item.opening.options, field});
                          }});
}

void Loader::offerFrames(const std::vector<std::filesystem::path>& files) {
    const auto replaceItems = [this, files] {
        const std::set<std::filesystem::path> paths(files.begin(), files.end());
        const std::string folder = identityOf(absolute(files.front()).parent_path());
        std::vector<int> ids;
        for (const Item& item : m_document->items())
            if (!item.opening.options.asFrames &&
                (paths.contains(item.path) || identityOf(item.path) == folder))
                ids.push_back(item.id);
        Q_EMIT closingAsked(ids, [this, files] { openAsFrames(files); });
    };
    m_messages->post({Severity::Notice,
                      tr("These %1 files are numbered, and may be a series in time.").arg(files.size()),
                      tr("Open as frames"), replaceItems});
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
    m_jobs->read({.label = tr("Opening %1").arg(qt(displayName(paths.front())))},
                 std::bind_front(listingsOf, paths, opening, asSeries),
                 [this, start, asSeries](std::vector<Listing> listings) {
                     const auto first = std::ranges::find(listings, nullptr, &Listing::failure);
                     addListings(listings, start);
                     if (first == listings.end()) return;
                     load(first->items[first->preferred], true);
                     if (asSeries) offerAlternative(*first);
                 });
}

/// What is open already is not listed twice. Of each listing's items, only the preferred one stays valid, and
/// it gets its id.
void Loader::addListings(std::vector<Listing>& listings, const InitialView& start) {
    std::set<std::string_view> names;
    for (const Listing& listing : listings)
        for (const Item& item : listing.items) names.insert(item.original->name);
    std::map<std::string, std::string> identities;
    std::map<std::pair<std::string, std::string>, int> listed;
    for (const Item& item : m_document->items()) {
        if (item.isLive() || !names.contains(item.original->name)) continue;
        std::string& identity = identities[item.path.string()];
        if (identity.empty()) identity = identityOf(item.path);
        listed.try_emplace({identity, item.original->name}, item.id);
    }

    const auto sharedStart = std::make_shared<const InitialView>(start);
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
            m_starts[item.id] = sharedStart;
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
        m_messages->post({Severity::Error, textOf(failure), tr("Open as raw data…"),
                          [this, path] { Q_EMIT needsRawLayout(path); }});
}

void Loader::openAsFrames(const std::vector<std::filesystem::path>& files) {
    open({absolute(files.front()).parent_path()},
         {.options = {.files = files.size() > 1 ? files : std::vector<std::filesystem::path>(),
                      .asFrames = true}});
}

void Loader::openCombined(const std::vector<int>& ids) {
    const Item& first = *m_document->find(ids.front());
    Opening opening{first.opening.options};
    QStringList names;
    bool isOneFile = true;
    for (const int id : ids) {
        const Item& item = *m_document->find(id);
        opening.components.push_back(
            {item.path, item.opening.options, *item.opening.dataset, item.opening.selection});
        names << qt(item.original->name);
        isOneFile = isOneFile && item.path == first.path && !item.opening.selection.region;
    }
    opening.dataset = names.join(',').toStdString();
    if (isOneFile) opening.components.clear();
    open({first.path}, opening);
}

void Loader::openPart(const Region& shown) {
    const Item& item = *m_document->current();
    const Steps steps = runningSteps(item.view.stack);
    if (std::ranges::any_of(steps, [](const Step& step) { return step.filter->name == "rotate"; })) {
        m_messages->post(
            {Severity::Error, tr("A part of a rotated image is not a part of its file. Export the "
                                 "rotated image, and crop that.")});
        return;
    }
    Opening opening = item.opening;
    const std::int64_t level = item.view.subresource.level;
    const Region region = regionInFile(item, shown);
    const Index3 corner = opening.selection.region.value_or(Region()).begin;
    if (!opening.selection.region) opening.selection.level = level > 0 ? std::optional(level) : std::nullopt;
    opening.selection.region = {region.begin + corner, region.end + corner};
    const ToneMapping& tone = item.view.valueTone;
    open({item.path}, opening,
         {.range = tone.range, .colourMap = tone.colourMap, .transfer = item.view.transfer, .steps = steps});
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

void Loader::reload(const std::optional<OpenOptions>& options) {
    const Item* const current = m_document->current();
    if (current == nullptr || current->isLive()) return;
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
        if (listed != nullptr && !isFresh && isA<StaleFile>(failure)) {
            reopen(*listed, listed->opening);
            setPending(0);
            return;
        }
        // An item that only lacks room stays listed, to be tried again, and so does one that has work on it.
        if (listed != nullptr && !listed->ready && ItemWork(listed->view).isEmpty() &&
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
        m_jobs->compute(order(), std::bind_front(withInitialLook, item, listed != nullptr && listed->ready),
                        [this](const Item& seen) { arrive(seen); });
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
            outdated.push_back(item.original);
            continue;
        }
        if (listed->original->source != item.original->source && !item.isLive())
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
    if (const auto start = m_starts.extract(item.id)) {
        m_stacks->tryEdit([&](Stack& stack) {
            for (const Step& step : start.mapped()->steps) stack.push_back({step});
        });
        m_document->editItem([&](Item& shown) { applyStart(shown, *start.mapped()); });
    }
    setPending(0);
    for (const Warning& warning : item.dataset->warnings)
        m_messages->post({Severity::Warning, qt(fmt::format("{}: {}", item.dataset->name, warning.text))});
    Q_EMIT opened(item.path);
}

Steps Loader::stepsAwaiting(int id) const {
    const auto start = m_starts.find(id);
    return start != m_starts.end() ? start->second->steps : Steps();
}

void Loader::closeAll(std::span<const int> ids, bool showsNext) {
    int row = m_document->rowCount();
    std::vector<std::shared_ptr<const Dataset>> datasets;
    for (const int id : ids) {
        const Item* const item = m_document->find(id);
        if (item == nullptr) continue;
        row = std::min(row, m_document->rowOf(id));
        if (id == m_pending) m_jobs->abandon(loadKey);
        datasets.push_back(item->original);
        m_starts.erase(id);
    }
    if (datasets.empty()) return;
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
            return std::ranges::any_of(datasets, [&](const auto& dataset) { return held.uses(dataset); });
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
    if (std::ranges::none_of(m_document->items(), hasItsSource)) release({item.original});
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
