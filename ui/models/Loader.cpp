#include "ui/models/Loader.h"

#include "core/io/Open.h"
#include "core/io/Raw.h"
#include "ui/style/Wording.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

constexpr std::string_view loadKey = "load";

}  // namespace

void Loader::offerAlternative(const Listing& listing) {
    const Item& item = listing.items[listing.preferred];
    const QString name = qt(item.dataset->name);
    if (listing.isPartOfSeries)
        m_messages->post({Severity::Notice, tr("%1 is one file of a series.").arg(name),
                          tr("Open the series"), [this, id = item.id, path = item.path] {
                              close(id);
                              open({absolute(path).parent_path()}, {.options = {.seriesOf = path}});
                          }});
    else if (const auto& files = item.opening.options.files; !files.empty() && listing.items.size() == 1)
        m_messages->post({Severity::Notice, tr("These %1 files were opened as one stack.").arg(files.size()),
                          tr("Open them separately"), [this, id = item.id, files] {
                              close(id);
                              open(files, {}, {}, false);
                          }});
    else if (!listing.numbered.empty())
        m_messages->post(
            {Severity::Notice,
             tr("These %1 files are numbered, and may be a series in time.").arg(listing.numbered.size()),
             tr("Open as frames"), [this, files = listing.numbered] {
                 for (const Item& other : std::vector(m_document->items()))
                     if (!other.opening.options.asFrames &&
                         (std::ranges::count(files, other.path) > 0 ||
                          isSameFile(other.path, absolute(files.front()).parent_path())))
                         close(other.id);
                 openAsFrames(files);
             }});
    else if (!listing.fields.empty())
        m_messages->post({Severity::Notice,
                          tr("%1 look like the components of a vector field.")
                              .arg(qt(listing.fields.front()).replace(',', ", ")),
                          tr("Show the field"), [this, item, field = listing.fields.front()] {
                              open({item.path}, {item.opening.options, field});
                          }});
}

void Loader::open(const std::vector<std::filesystem::path>& paths, const Opening& opening,
                  const StartingView& start) {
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
                  const StartingView& start, bool asSeries) {
    if (paths.empty()) return;
    m_jobs->read({.label = tr("Opening %1").arg(qt(displayName(paths.front())))},
                 std::bind_front(listingsOf, paths, opening, asSeries),
                 [this, start, asSeries](std::vector<Listing> listings) {
                     bool shown = false;
                     for (Listing& listing : listings) {
                         const std::optional<int> id = addListing(listing, start);
                         if (!id || std::exchange(shown, true)) continue;
                         listing.items[listing.preferred].id = *id;
                         load(listing.items[listing.preferred]);
                         if (asSeries) offerAlternative(listing);
                     }
                 });
}

/// Returns the id of its preferred item. What is open already is not listed twice.
std::optional<int> Loader::addListing(const Listing& listing, const StartingView& start) {
    if (listing.failure) {
        report(listing.path, listing.failure);
        return std::nullopt;
    }
    std::vector<int> ids;
    for (const Item& item : listing.items) {
        const auto& open = m_document->items();
        const auto same = std::ranges::find_if(open, [&](const Item& other) {
            return other.dataset->name == item.dataset->name && isSameFile(other.path, item.path);
        });
        const bool isNew = same == open.end();
        ids.push_back(isNew ? m_document->add(item) : same->id);
        if (isNew) m_starts[ids.back()] = start;
    }
    return ids[listing.preferred];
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
    const Measurement part{
        .points = {item.shareOf(shown.begin.as<double>()), item.shareOf(shown.end.as<double>())}};
    const Region region = areaOf(part, item.original->layout.imageAt(level).size).box;
    const Index3 corner = opening.selection.region.value_or(Region()).begin;
    if (!opening.selection.region) opening.selection.level = level > 0 ? std::optional(level) : std::nullopt;
    opening.selection.region = {region.begin + corner, region.end + corner};
    const Tone& tone = item.view.valueTone;
    open({item.path}, opening,
         {.range = tone.range, .colourMap = tone.colourMap, .transfer = item.view.transfer, .steps = steps});
}

void Loader::show(int id) {
    const Item* const item = m_document->find(id);
    if (item == nullptr || id == chosen()) return;
    if (!item->ready) {
        load(*item);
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
    m_jobs->read(
        {.label = tr("Opening %1").arg(qt(current->dataset->name))},
        [path = current->path, opening](const Task&) { return listingOf(path, opening); },
        [this, id = current->id](Listing listing) {
            if (m_document->find(id) == nullptr) return;
            if (listing.failure) {
                report(listing.path, listing.failure);
                return;
            }
            listing.items[listing.preferred].id = id;
            load(listing.items[listing.preferred]);
        });
}

void Loader::refresh(int id) {
    const Item& old = *m_document->find(id);
    const auto keepOld = [this, id](const std::exception_ptr& failure) {
        if (isA<Cancelled>(failure) || m_document->find(id) == nullptr) return;
        m_messages->dismiss(m_staleNotices[id]);
        m_staleNotices[id] = tr("%1 The picture is from before the file changed.").arg(textOf(failure));
        m_messages->post({Severity::Notice, m_staleNotices[id]});
    };
    const auto order = [keepOld, id, name = qt(old.dataset->name)] {
        return Jobs::Order{tr("Reading %1").arg(name),
                           {.priority = Priority::Statistics, .key = fmt::format("refresh {}", id)},
                           keepOld};
    };
    const auto read = [old](const Task& task) {
        Listing listing = listingOf(old.path, old.opening);
        if (listing.failure) std::rethrow_exception(listing.failure);
        Item& item = listing.items[listing.preferred];
        item.id = old.id;
        if (old.ready) item.dataset->source->prepare(task);
        return item;
    };
    const auto take = [this](Item item) {
        if (const auto notice = m_staleNotices.extract(item.id)) m_messages->dismiss(notice.mapped());
        succeed(std::move(item));
    };
    m_jobs->read(order(), read, [=, this, wasReady = old.ready](const Item& item) {
        if (wasReady)
            m_jobs->compute(order(), std::bind_front(afterFirstLook, item, true), take);
        else if (item.id != m_pending)
            take(item);
    });
}

void Loader::load(const Item& item) {
    const auto giveUp = [this, id = item.id](const std::exception_ptr& failure) {
        const Item* const listed = m_document->find(id);
        // An item that only lacks room stays listed, to be tried again.
        if (listed != nullptr && !listed->ready && (isA<FileError>(failure) || isA<Cancelled>(failure)))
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
        m_jobs->compute(order(), std::bind_front(afterFirstLook, item, listed != nullptr && listed->ready),
                        [this](const Item& seen) { arrive(seen); });
    });
    setPending(item.id);
}

void Loader::succeed(Item item) {
    const Item* const listed = m_document->find(item.id);
    if (listed == nullptr) {
        release(item);
        return;
    }
    if (listed->original != item.original && !item.isLive()) release(*listed);
    item.rangeGroup = listed->rangeGroup;
    const ImageShape& before = listed->original->layout.image;
    const ImageShape& now = item.original->layout.image;
    if (listed->ready && before.type == now.type && before.channels == now.channels) {
        const Framing home = item.view.framing;
        item.view = listed->view;
        // A framing counts in the texels of the dataset that it was made for.
        if (before.size != now.size)
            item.view.framing = home;
        else
            item.dataset = listed->dataset;
        if (item.isLive() && item.view.subresource.frame == listed->original->layout.frames - 1)
            item.view.subresource.frame = item.original->layout.frames - 1;
    } else {
        item.keepWorkOf(listed->view);
    }
    m_document->replace(std::move(item));
}

void Loader::arrive(const Item& item) {
    succeed(item);
    if (m_document->find(item.id) == nullptr) return;
    m_document->setCurrent(item.id);
    if (const auto start = m_starts.extract(item.id)) {
        m_stacks->tryEdit([&](Stack& stack) {
            for (const Step& step : start.mapped().steps) stack.push_back({step});
        });
        m_document->editItem([&](Item& shown) { applyStart(shown, start.mapped()); });
    }
    setPending(0);
    for (const std::string& warning : item.dataset->warnings)
        m_messages->post({Severity::Warning, qt(fmt::format("{}: {}", item.dataset->name, warning))});
    Q_EMIT opened(item.path);
}

Steps Loader::stepsAwaiting(int id) const {
    const auto start = m_starts.find(id);
    return start != m_starts.end() ? start->second.steps : Steps();
}

void Loader::close(int id, bool showsNext) {
    const Item* const item = m_document->find(id);
    if (item == nullptr) return;
    const int row = m_document->rowOf(id);
    if (id == m_pending) m_jobs->abandon(loadKey);
    release(*item);
    m_starts.erase(id);
    m_staleNotices.erase(id);
    m_document->remove(id);
    setPending(id == m_pending ? 0 : m_pending);
    if (showsNext && chosen() == 0 && m_document->rowCount() > 0)
        show(m_document->items().at(std::min(row, m_document->rowCount() - 1)).id);
}

void Loader::release(const Item& item) {
    const auto forget = [dataset = item.original](Pipeline& pipeline, const Task&) {
        pipeline.forget(dataset);
        return true;
    };
    m_jobs->compute({}, forget, [](bool) {});
}

void Loader::releaseIfClosed(const Item& item) {
    if (std::ranges::count(m_document->items(), item.original, &Item::original) == 0) release(item);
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
