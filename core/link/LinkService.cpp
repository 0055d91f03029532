#include "core/link/LinkService.h"

#include "core/base/HostBudget.h"
#include "core/engine/live/LiveSource.h"
#include "core/engine/live/Receiving.h"
#include "core/link/Fetching.h"

#include "core/engine/graph/Graph.h"
#include "core/io/text/Json.h"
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

UpdateSummary summaryOfChange(const std::shared_ptr<const Dataset>& version, const LiveArrayPlan& plan,
                              DeviceContext& context) {
    UpdateSummary summary;
    const SharedNode node = sourceNode(version);
    for (const Subresource& image : plan.array.layout().subresources())
        summary.add(UpdateSummary::of(
            context,
            {node, {.frame = plan.first.frame + image.frame, .layer = plan.first.layer + image.layer}}));
    return summary;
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
    case MessageKind::Show:
        if (answerShow(request, connection, task)) return;
        reply.kind = MessageKind::SendBytes;
        break;
    case MessageKind::Fetch: answerFetch(request, connection, task); return;
    case MessageKind::Open: answerOpen(request); break;
    case MessageKind::List: reply.header = namesOfItems(request); break;
    default: throw BadData("this window does not know that kind of request.");
    }
    reply.writeTo(connection);
}

bool LinkService::answerShow(const Envelope& request, const Connection& connection, const Task& task) {
    LiveArray incoming = parseLiveArray(request.header);
    // A handle could name the memory of any program on this machine.
    if (incoming.onDevice && !request.isLocal) return false;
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
            std::optional<UpdateSummary> summary;
            if (!incoming.onDevice && !incoming.at)
                summary = UpdateSummary::of(incoming.type.stored, incoming.onHost.bytes());
            // An interrupted job keeps its image, so the live array would need another. Most jobs end in a
            // moment, so wait briefly.
            m_engine->wait(
                {.priority = Priority::View, .task = task, .patience = std::chrono::milliseconds(50)},
                [&](DeviceContext& context, const Task&) {
                    isShown = show(incoming, summary, connection, context);
                });
        });
        return isShown;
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
    // A live item that lies over a file has that file's geometry.
    namingFile(name, [&] {
        withholdingErrors(request, [&] { sendArray(item, request.isLocal, *m_engine, connection, task); });
    });
}

std::string LinkService::namesOfItems(const Envelope& request) const {
    std::vector<std::string> names;
    const std::scoped_lock lock(m_mutex);
    for (const ImageRequest& item : m_open)
        if (const Dataset& source = *item.node->source();
            request.isLocal || LiveSource::of(source) != nullptr)
            names.push_back(source.name);
    // The window may not have taken the latest ones yet.
    for (const auto& [name, latest] : m_latest)
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    return Json{{"names", names}}.dump(-1, ' ', false, Json::error_handler_t::replace);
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

void LinkService::followSender(const LiveArray& incoming, int process) {
    const std::scoped_lock lock(m_mutex);
    Sender& sender = m_senders[incoming.name];
    if (sender.process != process) {
        // Workers that take turns are one run, and so are commands that each show one update.
        if (incoming.replacesAll() && sender.updates > 1 && !isRunning(sender.process))
            m_histories.erase(incoming.name);
        sender = {process};
    }
    ++sender.updates;
}

std::shared_ptr<const Dataset> LinkService::makeRoom(const std::string& name, const Layout& layout,
                                                     std::int64_t budget) {
    // The program that is watched needs the same GPU, so older versions take little of it.
    const std::int64_t largest = std::min(budget, hostBudget()) / 8;
    const std::scoped_lock lock(m_mutex);
    LiveHistory& history = m_histories[name];
    return history.makeRoom(layout, std::min<std::int64_t>(largest, 1 << 30) / std::ssize(m_histories),
                            largest / std::ssize(m_histories));
}

bool LinkService::show(const LiveArray& incoming, const std::optional<UpdateSummary>& summary,
                       const Connection& connection, DeviceContext& context) {
    const std::shared_ptr<const Dataset> old = latestOf(incoming.name);
    const SharedNode under = incoming.over.empty() ? nullptr : itemNamed(incoming.over).node;
    const LiveArrayPlan plan(incoming, old.get(), under ? under->source().get() : nullptr);
    followSender(incoming, connection.peerProcess());
    const std::shared_ptr<const Dataset> reused =
        incoming.replacesAll() ? makeRoom(incoming.name, plan.result.layout, context.budget().bytes()) : old;
    std::optional<Dataset> received = receive(incoming, plan, reused.get(), *m_engine, context);
    if (!received) return false;
    const auto next = std::make_shared<const Dataset>(std::move(*received));
    announce([&](News& news) {
        auto entry = std::ranges::find(news.shown, incoming.name,
                                       [](const Shown& shown) { return shown.dataset->name; });
        if (entry == news.shown.end()) entry = news.shown.emplace(entry);
        m_latest[incoming.name] = entry->dataset = next;
        m_histories[incoming.name].add(summary.value_or(UpdateSummary()), next, incoming.replacesAll());
        const LiveLook& look = incoming.look;
        if (look.range) entry->look.range = look.range;
        if (!look.colourMap.empty()) entry->look.colourMap = look.colourMap;
        if (!look.sideBySide.empty()) entry->look.sideBySide = look.sideBySide;
        if (!incoming.over.empty())
            std::tie(entry->over, entry->isLabels) = std::tie(incoming.over, incoming.isLabels);
    });
    // The program goes on while its array is summarised. Nothing that fails from here on undoes the showing.
    failureOf([&] { Envelope().writeTo(connection); });
    if (summary) return true;
    failureOf([&] {
        const UpdateSummary found = summaryOfChange(next, plan, context);
        announce([&](News&) {
            if (const auto history = m_histories.find(incoming.name); history != m_histories.end())
                history->second.summariseLatest(found);
        });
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

LiveHistory::Overview LinkService::historyOf(const std::string& name, std::size_t mostStretches) const {
    const std::scoped_lock lock(m_mutex);
    const auto history = m_histories.find(name);
    return history != m_histories.end() ? history->second.overview(mostStretches) : LiveHistory::Overview();
}

std::shared_ptr<const Dataset> LinkService::hold(const std::string& name,
                                                 std::optional<std::int64_t> update) {
    std::unique_lock lock(m_mutex);
    const auto history = m_histories.find(name);
    const std::shared_ptr<const Dataset> version =
        history != m_histories.end() ? history->second.hold(update) : nullptr;
    lock.unlock();
    return version ? version : latestOf(name);
}

void LinkService::close(const std::string& name) {
    const std::scoped_lock lock(m_mutex);
    m_histories.erase(name);
    m_senders.erase(name);
    m_latest.erase(name);
    if (m_news) std::erase_if(m_news->shown, [&](const Shown& shown) { return shown.dataset->name == name; });
}

}  // namespace texelscope
