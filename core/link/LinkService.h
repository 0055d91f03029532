#pragma once

#include "core/engine/Engine.h"
#include "core/link/Message.h"

#include <map>
#include <mutex>

namespace texelscope {

/// Answers the live link's requests, and keeps the latest version of each name until the window takes it. No
/// request waits for the GUI thread. Safe to use from any thread.
///
/// A request that does not prove to be local is taken to be forwarded from another machine. It may show bytes
/// and fetch live items. It cannot name a file or a GPU's memory, and no answer to it tells which files are
/// open.
class LinkService {
public:
    struct Shown {
        std::shared_ptr<const Dataset> dataset;
        std::string over;
        std::optional<bool> isLabels;
    };

    struct News {
        /// One for each name, however often it was shown.
        std::vector<Shown> shown;
        /// Present if the window was asked to open files, even none.
        std::optional<std::vector<std::filesystem::path>> paths;
    };

    /// `notify` is called on any thread when there is news, and not again until that is taken.
    LinkService(Engine& engine, std::function<void()> notify)
        : m_engine(&engine), m_notify(std::move(notify)) {}

    /// Reads one request, and answers it. Whatever fails ends that connection alone.
    void serve(const Connection& connection, const Task& task);

    News takeNews();
    /// What the window has open, each with its filters.
    void setOpenItems(std::vector<ImageRequest> items);
    void close(const std::string& name);
    /// Undoes `close`, unless the name has been shown since.
    void reopen(const std::shared_ptr<const Dataset>& dataset);

private:
    void answer(const Envelope& request, const Connection& connection, const Task& task);
    MessageKind answerShow(const Envelope& request, const Connection& connection, const Task& task);
    void answerFetch(const Envelope& request, const Connection& connection, const Task& task);
    void answerOpen(const Envelope& request);
    HostBuffer readPayload(const LiveArray& incoming, std::int64_t stored, const Connection& connection,
                           const Task& task);
    /// Returns false if the texels must come through the host.
    bool show(const LiveArray& incoming, DeviceContext& context);
    /// A live item comes before a file of that name. Its dataset is null if there is neither.
    ImageRequest itemNamed(const std::string& name) const;
    std::shared_ptr<const Dataset> latestOf(const std::string& name) const;
    void announce(const std::function<void(News&)>& add);

    Engine* m_engine;
    std::function<void()> m_notify;
    mutable std::mutex m_mutex;
    std::map<std::string, std::shared_ptr<const Dataset>> m_latest;
    std::vector<ImageRequest> m_open;
    std::optional<News> m_news;
};

}  // namespace texelscope
