#include "core/link/LinkService.h"

#include "core/base/HostBudget.h"
#include "core/engine/live/LiveSource.h"
#include "core/engine/live/Receiving.h"
#include "core/link/Fetching.h"

#include "core/engine/graph/Graph.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

/// Widens bfloat16 to float in place. The bfloat16s are in the second half, and each float is written before
/// the next is read.
void widenBfloat16(WritableBytes floats) {
    const std::size_t count = floats.size() / 4;
    for (std::size_t index = 0; index < count; ++index) {
        std::array<std::byte, 4> whole{};
        std::memcpy(&whole[2], &floats[2 * (count + index)], 2);
        std::memcpy(&floats[4 * index], whole.data(), 4);
    }
}

void requirePayloadOf(const LiveArray& incoming, const LiveArrayPlan& plan, std::int64_t bytes) {
    const std::int64_t stored = plan.array.checkedBytes();
    const std::int64_t sent = incoming.type.isBfloat16 ? stored / 2 : stored;
    if (bytes != sent)
        throw BadData(fmt::format("its shape and type make {} bytes, and {} were sent.", sent, bytes));
    requireHostMemory(stored, "it comes through the host");
}

[[noreturn]] void failAsNotOpen(const std::string& name) {
    throw BadData(fmt::format("no item called \"{}\" is open.", name));
}

/// Whether an item is a live one whose steps read no file, neither as a kernel nor as a second image.
bool isWhollyLive(const ImageRequest& item) {
    return item.node && std::ranges::all_of(topologicalOrder(item.node), [](const SharedNode& node) {
               return node->isSource() ? LiveSource::of(*node->source()) != nullptr
                                       : !std::holds_alternative<UserKernel>(node->operation({}));
           });
}

/// Runs `work`, and hides the text of its errors from a forwarded client. The engine's errors may name other
/// items and kernel files.
template <class Work>
void withholdingErrors(const Envelope& request, const Work& work) {
    try {
        work();
    } catch (const Disconnected&) {
        throw;
    } catch (const std::exception&) {
        if (request.isLocal) throw;
        throw BadData("the window has no room for it, or its device has failed. See the window.");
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
    case MessageKind::Show: reply.kind = answerShow(request, connection, task); break;
    case MessageKind::Fetch: answerFetch(request, connection, task); return;
    case MessageKind::Open: answerOpen(request); break;
    default: throw BadData("this window does not know that kind of request.");
    }
    reply.writeTo(connection);
}

MessageKind LinkService::answerShow(const Envelope& request, const Connection& connection, const Task& task) {
    LiveArray incoming = parseLiveArray(request.header);
    // A handle could name the memory of any program on this machine.
    if (incoming.onDevice && !request.isLocal) return MessageKind::SendBytes;
    return namingFile(incoming.name, [&] {
        if (incoming.over == incoming.name) throw BadData("it cannot overlay itself.");
        const LiveArrayPlan plan(incoming, latestOf(incoming.name).get(), nullptr);
        if (!incoming.onDevice) requirePayloadOf(incoming, plan, request.payloadBytes);
        if (request.isLocal && !incoming.over.empty() && !itemNamed(incoming.over).node)
            failAsNotOpen(incoming.over);
        bool isShown = false;
        withholdingErrors(request, [&] {
            if (!incoming.onDevice)
                incoming.onHost = readPayload(incoming, plan.array.checkedBytes(), connection, task);
            // An interrupted job keeps its image, so the live array would need another. Most jobs end in a
            // moment, so wait briefly.
            m_engine->wait(
                {.priority = Priority::View, .task = task, .patience = std::chrono::milliseconds(50)},
                [&](DeviceContext& context, const Task&) { isShown = show(incoming, context); });
        });
        return isShown ? MessageKind::Done : MessageKind::SendBytes;
    });
}

void LinkService::answerFetch(const Envelope& request, const Connection& connection, const Task& task) {
    const std::string name = parseFetch(request.header);
    const ImageRequest item = itemNamed(name);
    if (!request.isLocal && !isWhollyLive(item))
        throw BadData(fmt::format("\"{}\" is no live item, or its filters read a file. Only a program on the "
                                  "window's machine, with "
                                  "an up-to-date texelscope package, can fetch what comes from a file.",
                                  name));
    if (!item.node) failAsNotOpen(name);
    if (const std::scoped_lock lock(m_mutex); m_incomplete.contains(name))
        throw BadData(
            fmt::format("one of the filters of \"{}\" cannot run. Its card in the window says why.", name));
    namingFile(name,
               [&] { withholdingErrors(request, [&] { sendArray(item, *m_engine, connection, task); }); });
}

void LinkService::answerOpen(const Envelope& request) {
    if (!request.isLocal) throw BadData("only a program on the window's machine can have it open files.");
    const OpeningRequest opening = parseOpening(request.header);
    if (opening.desktop != desktopOfProcess()) throw BadData("this window is on another desktop.");
    announce([&](News& news) {
        std::ranges::copy(opening.paths, std::back_inserter(news.paths ? *news.paths : news.paths.emplace()));
    });
}

HostBuffer LinkService::readPayload(const LiveArray& incoming, std::int64_t stored,
                                    const Connection& connection, const Task& task) {
    const auto book = [&](DeviceContext& context, const Task&) {
        return context.ledger()->book({incoming.name, MemoryKind::Host, stored});
    };
    HostBuffer payload(stored, m_engine->call(book, task, Priority::View));
    connection.read(payload.bytes().last(incoming.type.isBfloat16 ? stored / 2 : stored));
    if (incoming.type.isBfloat16) widenBfloat16(payload.bytes());
    return payload;
}

bool LinkService::show(const LiveArray& incoming, DeviceContext& context) {
    const std::shared_ptr<const Dataset> old = latestOf(incoming.name);
    const SharedNode under = incoming.over.empty() ? nullptr : itemNamed(incoming.over).node;
    const LiveArrayPlan plan(incoming, old.get(), under ? under->source().get() : nullptr);
    std::optional<Dataset> next = receive(incoming, plan, old.get(), *m_engine, context);
    if (!next) return false;
    announce([&](News& news) {
        auto entry = std::ranges::find(news.shown, incoming.name,
                                       [](const Shown& shown) { return shown.dataset->name; });
        if (entry == news.shown.end()) entry = news.shown.emplace(entry);
        m_latest[incoming.name] = entry->dataset = std::make_shared<const Dataset>(std::move(*next));
        if (!incoming.over.empty())
            std::tie(entry->over, entry->isLabels) = std::tie(incoming.over, incoming.isLabels);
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
    const std::shared_ptr<const Dataset> latest = latestOf(name);
    const std::scoped_lock lock(m_mutex);
    const auto open = std::ranges::find_if(m_open, [&](const ImageRequest& listed) {
        const Dataset& source = *listed.node->source();
        return source.name == name && (LiveSource::of(source) != nullptr) == (latest != nullptr);
    });
    if (open == m_open.end()) return latest ? ImageRequest(latest) : ImageRequest();
    return {latest ? withSourceReplaced(open->node, *open->node->source(), latest) : open->node};
}

LinkService::News LinkService::takeNews() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_news, std::nullopt).value_or(News());
}

void LinkService::setOpenItems(std::vector<ImageRequest> items, std::set<std::string> incomplete) {
    const std::scoped_lock lock(m_mutex);
    m_open.swap(items);
    m_incomplete.swap(incomplete);
}

void LinkService::reopen(const std::shared_ptr<const Dataset>& dataset) {
    const std::scoped_lock lock(m_mutex);
    m_latest.try_emplace(dataset->name, dataset);
}

void LinkService::close(const std::string& name) {
    const std::scoped_lock lock(m_mutex);
    m_latest.erase(name);
    if (m_news) std::erase_if(m_news->shown, [&](const Shown& shown) { return shown.dataset->name == name; });
}

}  // namespace texelscope
