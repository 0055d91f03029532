#pragma once

#include "core/engine/Engine.h"
#include "core/engine/live/LiveHistory.h"
#include "core/link/Message.h"

#include <map>
#include <mutex>
#include <set>

namespace texelscope {

/// Answers the live link's requests, and keeps the latest version of each name until the window takes it. No
/// request waits for the GUI thread. Safe to use from any thread.
///
/// A request that does not prove to be local is taken to be forwarded from another machine. Such a request
/// may show bytes and fetch live items. It cannot name a file or a GPU's memory, and no answer to it tells
/// which files are open.
class LinkService {
public:
    struct Shown {
        std::shared_ptr<const Dataset> dataset;
        std::string over;
        std::optional<bool> isLabels;
        LiveLook look;
    };

    struct News {
        /// The latest version of each name, however often that name was shown.
        std::vector<Shown> shown;
        /// The files that the window was asked to open, if it was asked. The list may be empty.
        std::optional<std::vector<std::filesystem::path>> paths;
    };

    /// `notify` is called on any thread when there is news, and not again until the news has been taken.
    LinkService(Engine& engine, std::function<void()> notify)
        : m_engine(&engine), m_notify(std::move(notify)) {}

    /// Reads one request, and answers it. A failure ends only this connection.
    void serve(const Connection& connection, const Task& task);

    News takeNews();
    /// Tells the service which items the window has open, each with its filters. Those that are named as
    /// `incomplete` have a step that cannot run, so they cannot be fetched.
    void setOpenItems(std::vector<ImageRequest> items, std::set<std::string> incomplete = {});
    /// The history of a name in so many stretches. It has no updates if the name is not live.
    LiveHistory::Overview historyOf(const std::string& name, std::size_t mostStretches) const;
    /// Holds an update's version, and returns it. For none, or one that is gone, it returns the latest.
    std::shared_ptr<const Dataset> hold(const std::string& name, std::optional<std::int64_t> update);
    void close(const std::string& name);
    /// Undoes `close`, unless the name has been shown since.
    void reopen(const std::shared_ptr<const Dataset>& dataset);

private:
    /// The process that showed a name last, and how often it has done so in a row.
    struct Sender {
        int process = 0;
        std::int64_t updates = 0;
    };

    void answer(const Envelope& request, const Connection& connection, const Task& task);
    /// Returns false, and leaves the reply to the caller, if the texels must be sent through host memory.
    bool answerShow(const Envelope& request, const Connection& connection, const Task& task);
    void answerFetch(const Envelope& request, const Connection& connection, const Task& task);
    std::string namesOfItems(const Envelope& request) const;
    void answerOpen(const Envelope& request);
    HostBuffer readPayload(const LiveArray& incoming, std::int64_t stored, const Connection& connection,
                           const Task& task);
    /// Shows a live array, and tells its program so. Returns false if its texels must be sent through host
    /// memory. Without a summary, one is made of the images that the array has changed.
    bool show(const LiveArray& incoming, const std::optional<UpdateSummary>& summary,
              const Connection& connection, DeviceContext& context);
    /// Starts the history of an array's name afresh if the array begins another run of its program.
    void followSender(const LiveArray& incoming, int process);
    /// The version whose memory an array may take, or null.
    std::shared_ptr<const Dataset> makeRoom(const std::string& name, const Layout& layout,
                                            std::int64_t budget);
    /// The item with this name, preferring a live item to a file. The result's dataset is null if there is
    /// neither.
    ImageRequest itemNamed(const std::string& name) const;
    std::shared_ptr<const Dataset> latestOf(const std::string& name) const;
    void announce(const std::function<void(News&)>& add);

    Engine* m_engine;
    std::function<void()> m_notify;
    mutable std::mutex m_mutex;
    std::map<std::string, std::shared_ptr<const Dataset>> m_latest;
    std::map<std::string, LiveHistory> m_histories;
    std::map<std::string, Sender> m_senders;
    std::vector<ImageRequest> m_open;
    std::set<std::string> m_incomplete;
    std::optional<News> m_news;
};

}  // namespace texelscope
