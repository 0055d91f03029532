#include "core/link/LinkService.h"

#include "core/data/HostBudget.h"
#include "core/engine/LiveSource.h"
#include "core/engine/Receiving.h"
#include "core/link/Fetching.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

/// The bfloat16s are in the second half, and each float is written before the next is read.
void widenBfloat16(WritableBytes floats) {
    const std::size_t count = floats.size() / 4;
    for (std::size_t index = 0; index < count; ++index) {
        std::array<std::byte, 4> whole{};
        std::memcpy(&whole[2], &floats[2 * (count + index)], 2);
        std::memcpy(&floats[4 * index], whole.data(), 4);
    }
}

}  // namespace

void LinkService::serve(const Connection& connection, const Task& task) {
    try {
        answer(Envelope::readFrom(connection), connection, task);
    } catch (const Disconnected&) {
        return;
    } catch (const std::exception& error) {
        failureOf([&] { Envelope{MessageKind::Refused, error.what()}.writeTo(connection); });
    }
}

void LinkService::answer(const Envelope& request, const Connection& connection, const Task& task) {
    Envelope reply;
    switch (request.kind) {
    case MessageKind::Ping: break;
    case MessageKind::Show: {
        Showing showing = parseShowing(request.header);
        namingFile(showing.name, [&] {
            if (!showing.onDevice)
                showing.onHost = readPayload(showing, request.payloadBytes, connection, task);
            // A job that is cut into keeps its image, and the showing then needs another. Most end in a
            // moment.
            m_engine->wait(
                {.priority = Priority::View, .task = task, .patience = std::chrono::milliseconds(50)},
                [&](Pipeline& pipeline, const Task&) {
                    reply.kind = show(showing, pipeline) ? MessageKind::Done : MessageKind::SendBytes;
                });
        });
        break;
    }
    case MessageKind::Fetch:
        sendArray(itemNamed(parseFetch(request.header)), *m_engine, connection, task);
        return;
    case MessageKind::Open: {
        const OpeningRequest opening = parseOpening(request.header);
        if (opening.desktop != desktopOfProcess()) throw BadData("this window is on another desktop.");
        announce([&](News& news) {
            std::ranges::copy(opening.paths,
                              std::back_inserter(news.paths ? *news.paths : news.paths.emplace()));
        });
        break;
    }
    default: throw BadData("this window does not know that kind of request.");
    }
    reply.writeTo(connection);
}

HostBuffer LinkService::readPayload(const Showing& showing, std::int64_t bytes, const Connection& connection,
                                    const Task& task) {
    const ShowingPlan plan(showing, latestOf(showing.name).get(), nullptr);
    const std::int64_t stored = plan.array.checkedBytes();
    const std::int64_t sent = showing.type.isBfloat16 ? stored / 2 : stored;
    if (bytes != sent)
        throw BadData(fmt::format("its shape and type make {} bytes, and {} were sent.", sent, bytes));
    requireHostRoom(stored, "it comes through the host");

    const auto book = [&](Pipeline& pipeline, const Task&) {
        return pipeline.ledger()->book({showing.name, MemoryKind::Host, stored});
    };
    HostBuffer payload(stored, m_engine->call(book, task, Priority::View));
    connection.read(payload.bytes().last(sent));
    if (showing.type.isBfloat16) widenBfloat16(payload.bytes());
    return payload;
}

bool LinkService::show(const Showing& showing, Pipeline& pipeline) {
    if (showing.over == showing.name) throw BadData("it cannot overlay itself.");
    const std::shared_ptr<const Dataset> old = latestOf(showing.name);
    const ShowingPlan plan(showing, old.get(),
                           showing.over.empty() ? nullptr : itemNamed(showing.over).dataset.get());
    std::optional<Dataset> next = receive(showing, plan, old.get(), *m_engine, pipeline);
    if (!next) return false;
    announce([&](News& news) {
        auto entry = std::ranges::find(news.shown, showing.name,
                                       [](const Shown& shown) { return shown.dataset->name; });
        if (entry == news.shown.end()) entry = news.shown.emplace(entry);
        m_latest[showing.name] = entry->dataset = std::make_shared<const Dataset>(std::move(*next));
        if (!showing.over.empty())
            std::tie(entry->over, entry->isLabels) = std::tie(showing.over, showing.isLabels);
    });
    return true;
}

void LinkService::announce(const std::function<void(News&)>& add) {
    std::unique_lock lock(m_mutex);
    const bool isFirst = !m_news;
    add(isFirst ? m_news.emplace() : *m_news);
    lock.unlock();
    if (isFirst) m_notify();
}

std::shared_ptr<const Dataset> LinkService::latestOf(const std::string& name) const {
    const std::scoped_lock lock(m_mutex);
    const auto latest = m_latest.find(name);
    return latest == m_latest.end() ? nullptr : latest->second;
}

ImageRequest LinkService::itemNamed(const std::string& name) const {
    ImageRequest item{latestOf(name)};
    const std::scoped_lock lock(m_mutex);
    const auto open = std::ranges::find_if(m_open, [&](const ImageRequest& listed) {
        return listed.dataset->name == name &&
               (LiveSource::of(*listed.dataset) != nullptr) == (item.dataset != nullptr);
    });
    if (open != m_open.end()) item = {item.dataset ? item.dataset : open->dataset, {}, open->steps};
    if (!item.dataset) throw BadData(fmt::format("no item called \"{}\" is open.", name));
    return item;
}

LinkService::News LinkService::takeNews() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_news, std::nullopt).value_or(News());
}

void LinkService::setOpenItems(std::vector<ImageRequest> items) {
    const std::scoped_lock lock(m_mutex);
    m_open.swap(items);
}

void LinkService::close(const std::string& name) {
    const std::scoped_lock lock(m_mutex);
    m_latest.erase(name);
    if (m_news) std::erase_if(m_news->shown, [&](const Shown& shown) { return shown.dataset->name == name; });
}

}  // namespace texelscope
