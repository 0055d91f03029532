#include "ui/session/Refresher.h"

#include "core/view/Wording.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

constexpr std::string_view refreshKey = "refresh";

std::string refreshKeyOf(int id) {
    return fmt::format("{} {}", refreshKey, id);
}

}  // namespace

Refresher::Refresher(Document& document, Loader& loader, Jobs& jobs, Messages& messages)
    : m_document(&document), m_loader(&loader), m_jobs(&jobs), m_messages(&messages) {
    connect(&document, &Document::rowsRemoved, this, [this] {
        std::erase_if(m_notices,
                      [this](const auto& entry) { return m_document->find(entry.first) == nullptr; });
    });
}

void Refresher::refresh(const std::vector<int>& ids) {
    for (const int id : ids) {
        m_due.insert(id);
        if (m_document->find(id)->ready) m_jobs->abandon(refreshKeyOf(id));
    }
    if (!m_jobs->isRunning(refreshKey)) readHeaders();
}

void Refresher::readHeaders() {
    struct Origin {
        int id = 0;
        std::filesystem::path path;
        Opening opening;
    };
    std::vector<Origin> origins;
    for (const int id : std::exchange(m_due, {}))
        if (const Item* const item = m_document->find(id)) origins.push_back({id, item->path, item->opening});
    if (origins.empty()) return;
    const QString label = tr("Reading %1").arg(qt(displayName(origins.front().path)));
    const auto read = [origins = std::move(origins)](const Task& task) {
        HeaderCache headers;
        std::vector<Reading> readings;
        readings.reserve(origins.size());
        task.forEach(origins, [&](const Origin& origin) {
            Reading& reading = readings.emplace_back();
            reading.failure = failureOf([&] { reading.item = headers.itemFor(origin.path, origin.opening); });
            reading.item.id = origin.id;
        });
        return readings;
    };
    m_jobs->read(
        {label, {.key = std::string(refreshKey)}, [this](const std::exception_ptr&) { readHeaders(); }}, read,
        [this](std::vector<Reading> readings) {
            take(std::move(readings));
            readHeaders();
        });
}

void Refresher::take(std::vector<Reading> readings) {
    std::vector<Item> unseen;
    for (auto& [item, failure] : readings) {
        const Item* const listed = m_document->find(item.id);
        if (listed == nullptr || m_due.contains(item.id)) continue;
        if (failure)
            keepOld(item.id, failure);
        else if (listed->ready)
            readTexels(item);
        else if (item.id != m_loader->chosen())
            unseen.push_back(std::move(item));
    }
    m_loader->succeedAll(std::move(unseen));
}

void Refresher::readTexels(const Item& item) {
    const auto order = [this, id = item.id, name = qt(item.dataset->name)] {
        return Jobs::Order{tr("Reading %1").arg(name),
                           {.priority = Priority::Statistics, .key = refreshKeyOf(id)},
                           std::bind_front(&Refresher::keepOld, this, id)};
    };
    const auto decode = [item](const Task& task) {
        item.dataset->source->prepare(task);
        return true;
    };
    m_jobs->read(order(), decode, [=, this](bool) {
        m_jobs->compute(order(), std::bind_front(withInitialLook, item, true), [this](Item seen) {
            if (const auto notice = m_notices.extract(seen.id)) m_messages->dismiss(notice.mapped());
            m_loader->succeed(std::move(seen));
        });
    });
}

void Refresher::keepOld(int id, const std::exception_ptr& failure) {
    const Item* const item = m_document->find(id);
    if (isA<Cancelled>(failure) || item == nullptr || !item->ready) return;
    m_messages->dismiss(m_notices[id]);
    m_notices[id] = tr("%1 The picture is from before the file changed.").arg(textOf(failure));
    m_messages->post({Severity::Notice, m_notices[id]});
}

}  // namespace texelscope
